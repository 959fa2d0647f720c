"""Changing this browser's active data."""

import base64
from dataclasses import replace
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html

from components.access.identity import browser_id, require_analyst
from components.links import link_to
from components.shell.notices import redraw, tell
from components.workspace import workspace
from core.errors import InputError
from core.reading.limits import MOST_BYTES, TOO_LARGE
from core.reading.options import Question, merged
from core.reading.readback import ReadBack
from core.source import Source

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


def adopt(source: Source, on_data_page: bool) -> None:
    """Makes the file the active data if it can be read. If not, the earlier data stays."""
    require_analyst()
    space, readback = workspace(), ReadBack()
    try:
        dataset = space.read(source, readback)
    except InputError as error:
        fixable = bool(readback.facts or readback.sheets)
        if fixable:
            space.uploads.put(browser_id(), "draft", source)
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
    space.uploads.put(browser_id(), "active", source)
    left_out = f"; {len(dataset.records.excluded):,} excluded" if dataset.records.excluded else ""
    redraw(message=f"Read {source.name}: {len(dataset.records):,} ranked{left_out}." if on_data_page else "")


def draft() -> Source | None:
    key = workspace().uploads.key(browser_id(), "draft")
    return workspace().source(key) if key else None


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
        adopt(Source("file", file["name"][:200], content), path.endswith("/data"))

    @app.callback(
        Input({"answer": ALL, "place": ALL}, "n_clicks"),
        State({"answers": ALL}, "data"),
        State("url", "pathname"),
        running=READING,
        prevent_initial_call=True,
    )
    def answer(_: list[int], answers: list[list[dict[str, Any]]], path: str) -> None:
        if ctx.triggered_id and ctx.triggered[0]["value"]:  # buttons also report when they first appear
            if (source := draft()) is None:
                raise InputError("That file has expired. Upload it again.")
            places = [state["id"]["answers"] for state in ctx.states_list[0]]
            changes = answers[places.index(ctx.triggered_id["place"])][ctx.triggered_id["answer"]]
            adopt(replace(source, options=merged(source.options, changes)), path.endswith("/data"))

    @app.callback(Input("use-seeded", "n_clicks"), prevent_initial_call=True)
    def use_seeded(_: int) -> None:
        workspace().uploads.clear(browser_id())
        redraw()
