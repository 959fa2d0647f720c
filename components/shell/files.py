"""Files as they arrive from the browser, and what each button does with them."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, dcc, html

from components.access.identity import require_analyst
from components.shell.actions import Press
from components.shell.notices import tell
from components.shell.upload import ANSWER, Reading, adopt
from components.workspace import StaleView
from core.book.sources import bundled
from core.errors import InputError
from core.reading.limits import MOST_BYTES, TOO_LARGE
from core.source import Source

Taker = Callable[[list[Source], Press], None]  # `press.choice` is what the button was given


def picker(label: str, purpose: str, choice: int = 0, several: bool = True, **look: Any) -> dcc.Upload:
    """A button that chooses files, or takes those dropped on it, for the page's taker of that purpose."""
    id = {"purpose": purpose, "choice": choice}
    return dcc.Upload(html.Button(label, **look), id=id, multiple=several, className=f"picker {purpose}")


def parts_in(files: list[Source]) -> list[Source]:
    from core.book.sheets import parts_of  # pandas is slow to import

    return [part for file in files for part in parts_of(file)]


def _start_afresh(files: list[Source], press: Press) -> None:
    adopt(Reading(bundled(parts_in(files), {}), {}), press)


def layout() -> list[Any]:
    return [
        dcc.Store(id="file"),
        dcc.Store(id="file-limit", data={"bytes": MOST_BYTES, "message": TOO_LARGE}),
    ]


def register(app: Dash, takers: Mapping[str, Taker]) -> None:
    pickers = {"purpose": ALL, "choice": ALL}
    app.clientside_callback(
        ClientsideFunction("shortlist", "takeFiles"),
        Output("file", "data"),
        Input("upload", "contents"),
        Input(pickers, "contents"),
        State("upload", "filename"),
        State(pickers, "filename"),
        State("file-limit", "data"),
        prevent_initial_call=True,
    )

    @app.callback(Input("file", "data"), running=ANSWER.running, prevent_initial_call=True)
    def receive(sent: dict[str, Any]) -> None:
        require_analyst()
        files = [
            Source("file", each["name"][:200], base64.b64decode(each["contents"].partition(",")[2]))
            for each in sent["files"]
        ]
        press = Press(sent.get("view", {}), choice=sent.get("choice"), path=sent["path"])
        try:
            takers.get(sent.get("purpose", ""), _start_afresh)(files, press)
        except StaleView:
            raise
        except InputError as reason:
            tell(f"Could not use {files[0].name}: {reason}")
