"""Buttons that do something with the view. The script first finishes whatever is being typed."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from components.address import View
from components.shell.notices import tell
from components.shell.widgets import data
from components.workspace import StaleView
from core.errors import InputError


@dataclass(frozen=True)
class Press:
    """How things stood when a button was pressed."""

    view: View = field(default_factory=dict)
    held: dict[str, dict[str, Any]] = field(default_factory=dict)  # the grids' held edits, by setting and row
    fields: dict[str, str] = field(default_factory=dict)  # the named inputs of the button's `form`
    choice: Any = None  # what the button was given
    path: str | None = None


@dataclass(frozen=True)
class Action:
    """Its store must be on the page with its buttons. One runs at a time, and a double click is one."""

    name: str
    doing: str  # said while it runs
    applies: bool = (
        False  # whether it takes in the page's unapplied changes; if not, it asks before losing them
    )

    def store(self) -> dcc.Store:
        return dcc.Store(id=self.name)

    def button(self, label: str, choice: Any = None, **more: Any) -> html.Button:
        marks = data(action=self.name, choice=json.dumps(choice), applies="yes" * self.applies)
        return html.Button(label, **marks, **more)

    @property
    def running(self) -> list[tuple[Output, str, str]]:
        return [(Output("working", "children"), self.doing, "")]

    def handler(self, app: Dash, *states: State) -> Callable[[Callable[..., None]], None]:
        """Decorates a function of the `Press` and the states' values."""

        def register(handle: Callable[..., None]) -> None:
            @app.callback(Input(self.name, "data"), *states, running=self.running, prevent_initial_call=True)
            def pressed(sent: dict[str, Any] | None, *values: Any) -> None:
                if sent is not None:  # a store also reports when it first appears
                    known = {spec.name: sent[spec.name] for spec in fields(Press) if spec.name in sent}
                    try:
                        handle(Press(**known), *values)
                    except StaleView:
                        raise
                    except InputError as reason:  # nothing was done, so what the page shows still holds
                        tell(str(reason))

        return register


def form(submit: str, *children: Any, kind: str = "controls") -> html.Div:
    """Enter in any of its fields presses the button whose id is `submit`."""
    return html.Div(list(children), className=kind, **data(submit=submit))
