"""Changing this browser's active data."""

import base64
from dataclasses import replace
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html

from components.access.identity import owner_id, require_analyst
from components.links import link_to
from components.shell.notices import redraw, tell
from components.workspace import workspace
from core.errors import InputError
from core.reading.limits import MOST_BYTES, TOO_LARGE
from core.reading.options import Question, merged
from core.reading.readback import ReadBack
from core.source import Bundle, Source

READING = [(Output("reading", "hidden"), False, True)]


def layout() -> list[Any]:
    progress = html.Div(
        [html.Progress(), html.Span("Reading the file…")],
        id="reading",
        hidden=True,
        className="notice",
        role="status",
    )
    return [
        dcc.Store(id="file"),
        dcc.Store(id="file-limit", data={"bytes": MOST_BYTES, "message": TOO_LARGE}),
        progress,
    ]


def answer_buttons(error: InputError, place: str) -> list[Any]:
    if not isinstance(error, Question):
        return []
    buttons = [
        html.Button(label, id={"answer": index, "place": place}) for index, label in enumerate(error.answers)
    ]
    return [*buttons, dcc.Store(id={"answers": place}, data=list(error.answers.values()))]


def with_options(bundle: Bundle, options: dict[str, Any]) -> Bundle:
    return Bundle.of(replace(bundle.sources[0], options=options))


def adopt(bundle: Bundle, on_data_page: bool) -> None:
    """Makes the file the active data if it can be read. If not, the earlier data stays."""
    require_analyst()
    space, readback, source = workspace(), ReadBack(), bundle.sources[0]
    try:
        dataset = space.datasets.read(bundle, readback)
    except InputError as error:
        fixable = bool(readback.facts or readback.sheets)
        if fixable:
            space.uploads.put(owner_id(), bundle, readable=False)
        if fixable and on_data_page:
            redraw()
            return
        lead = "One question about" if isinstance(error, Question) else "Could not use"
        link = (
            html.A("See how it was read", href=link_to("/data"), className="page-link") if fixable else None
        )
        tell(
            f"{lead} {source.name}: {error} The data in use has not changed.",
            *answer_buttons(error, "notice"),
            link,
        )
        return
    key = space.uploads.put(owner_id(), bundle, readable=True).key
    space.datasets.keep(dataset, key)
    space.uploads.activate(owner_id(), key)
    left_out = f"; {len(dataset.records.excluded):,} excluded" if dataset.records.excluded else ""
    redraw(message=f"Read {source.name}: {len(dataset.records):,} ranked{left_out}." if on_data_page else "")


def draft() -> Bundle | None:
    uploads = workspace().uploads.of(owner_id())
    return workspace().datasets.bundle(uploads[0].key) if uploads and not uploads[0].readable else None


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "takeFile"),
        Output("file", "data"),
        Input("upload", "contents"),
        State("upload", "filename"),
        State("file-limit", "data"),
        prevent_initial_call=True,
    )

    @app.callback(Input("file", "data"), State("url", "pathname"), running=READING, prevent_initial_call=True)
    def receive(file: dict[str, str], path: str) -> None:
        require_analyst()
        content = base64.b64decode(file["contents"].partition(",")[2])
        adopt(Bundle.of(Source("file", file["name"][:200], content)), path.endswith("/data"))

    @app.callback(
        Input({"answer": ALL, "place": ALL}, "n_clicks"),
        State({"answers": ALL}, "data"),
        State("url", "pathname"),
        running=READING,
        prevent_initial_call=True,
    )
    def answer(_: list[int], answers: list[list[dict[str, Any]]], path: str) -> None:
        if ctx.triggered_id and ctx.triggered[0]["value"]:  # buttons also report when they first appear
            if (bundle := draft()) is None:
                raise InputError("That file has expired. Upload it again.")
            places = [state["id"]["answers"] for state in ctx.states_list[0]]
            changes = answers[places.index(ctx.triggered_id["place"])][ctx.triggered_id["answer"]]
            adopt(with_options(bundle, merged(bundle.sources[0].options, changes)), path.endswith("/data"))

    @app.callback(Input("use-seeded", "n_clicks"), prevent_initial_call=True)
    def use_seeded(_: int) -> None:
        workspace().uploads.activate(owner_id(), None)
        redraw()
