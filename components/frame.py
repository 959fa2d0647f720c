"""The masthead, and the choice of page beneath it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from dash import (
    ClientsideFunction,
    Dash,
    Input,
    Output,
    ctx,
    dcc,
    html,
)

from components.access.identity import current_user
from components.address import View, view_in
from components.links import link_to, page_of
from components.pages import allocation, as_saved, data, evidence, lab, review
from components.shell import unplaced, upload
from components.shell.notices import notice
from components.shell.widgets import aria
from components.workspace import KEY_LENGTH, NoLongerReads, Opened, StaleView, link_of, workspace
from core.errors import InputError
from core.phrases import counted
from core.source import SEEDED
from core.storage.reviews import SavedReview

PAGES = {
    "": ("Review", review),
    "allocation": ("Allocation", allocation),
    "evidence": ("Evidence", evidence),
    "data": ("Data", data),
    "lab": ("Lab", lab),
}
INDEX = """<!doctype html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>{%favicon%}{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def layout() -> html.Div:
    """The same for everyone: it holds no data."""
    actions = [
        html.Button("Back to the seeded platform", id="use-seeded", hidden=True),
        html.Div(dcc.Upload(html.Button("Upload records"), id="upload"), id="upload-holder", hidden=True),
        html.Button("Copy link", id="copy-link", hidden=True),
        html.Div(id="account"),
    ]
    masthead = [
        html.Span("Shortlist", className="brand"),
        html.Nav(id="nav"),
        html.Div(actions, className="actions"),
    ]
    return html.Div(
        [
            dcc.Location(id="url", refresh=False),
            dcc.Store(id="redraw"),
            dcc.Store(id="opened-view"),
            html.Header(
                [
                    html.Div(masthead, className="masthead"),
                    html.P(id="data-name"),
                    *upload.layout(),
                    html.Div(id="notice", role="alert"),
                ]
            ),
            html.Main(id="page", className="panel"),
        ],
        className="sheet",
    )


def _navigation(path: str) -> list[html.A]:
    return [
        html.A(
            title,
            href=link_to(f"/{each}"),
            className="page-link",
            **aria(current="page" if each == path else "false"),
        )
        for each, (title, _) in PAGES.items()
    ]


def _data_name(opened: Opened) -> list[Any]:
    dataset, saved = opened.review.dataset, opened.saved
    records = dataset.records
    facts = [counted(len(records), "manager")]
    if records.excluded:
        facts[0] += f", {len(records.excluded):,} excluded"
    if records.returns is not None:
        facts += [
            f"{dataset.readback.facts['start']} to {dataset.readback.facts['end']}",
            f"cash: {dataset.readback.facts['cash']}",
        ]
    if saved is None:
        return [html.Strong(dataset.label), *(f" · {fact}" for fact in facts)]
    return _saved_name(saved, dataset.label, *facts)


def _saved_name(saved: SavedReview, *more: str) -> list[Any]:
    facts = [f"version {saved.version}, saved {saved.saved_at[:10]} by {saved.saved_by}", *more]
    return [html.Strong(saved.name), *(f" · {fact}" for fact in facts)]


def _account() -> html.Form | None:
    if not (user := current_user()).signed_in:
        return None
    return html.Form(
        html.Button("Sign out", title=f"{user.name}, {user.role}"),
        action=link_to("/sign-out"),
        method="POST",
    )


@dataclass(frozen=True)
class Shown:
    page: Any
    view: dict[str, Any] | None = None
    data_name: list[Any] | None = None
    warning: Any = None


def _opened_page(path: str, opened: Opened, warning: Any) -> Shown:
    stood, drift = as_saved.in_place_of(path, opened)
    page = stood or PAGES[path][1].layout(opened)
    return Shown([unplaced.layout(opened), *page], opened.view, _data_name(opened), warning or drift)


def _page(path: str, view: View) -> Shown:
    try:
        if path not in PAGES:
            raise InputError("There is no page at this address.")
        try:
            return _opened_page(path, workspace().open(view), None)
        except StaleView as stale:
            link = {name: view[name] for name in ("review", "version") if name in view}
            return _opened_page(path, workspace().open(link), notice(str(stale)))
    except NoLongerReads as error:
        return Shown(as_saved.unreadable(error), link_of(error.saved), _saved_name(error.saved))
    except InputError as error:
        home = html.A("Go to the Review page", href=link_to("/"))
        return Shown([html.H1("This page cannot be shown"), html.P(str(error), className="reason"), home])


def register(app: Dash) -> None:
    @app.callback(
        Output("page", "children"),
        Output("nav", "children"),
        Output("data-name", "children"),
        Output("notice", "children"),
        Output("account", "children"),
        Output("opened-view", "data"),
        Output("use-seeded", "hidden"),
        Output("upload-holder", "hidden"),
        Output("copy-link", "hidden"),
        Input("url", "pathname"),
        Input("url", "search"),
        Input("redraw", "data"),
    )
    def show_page(pathname: str, search: str | None, redraw: dict[str, Any] | None) -> tuple[Any, ...]:
        path = page_of(pathname)
        asked: dict[str, Any] = (
            redraw
            if redraw and ctx.triggered_id == "redraw"
            else {"view": view_in(parse_qsl((search or "").lstrip("?")))}
        )
        shown, message = _page(path, asked["view"]), asked.get("message")
        view = shown.view or {}
        seeded = "review" not in view and view.get("data") == SEEDED.key[:KEY_LENGTH]
        return (
            # A new key makes the page start afresh instead of inheriting the last one's controls.
            html.Div(shown.page, key=f"{path} {search} {asked.get('once')}"),
            _navigation(path),
            shown.data_name,
            shown.warning or (message and notice(message, problem=False)),
            _account(),
            shown.view,
            seeded,
            not current_user().is_analyst,
            not (seeded or "review" in view),
        )

    app.clientside_callback(ClientsideFunction("shortlist", "opened"), Input("opened-view", "data"))
    unplaced.register(app)
    as_saved.register(app)
    for _, page in PAGES.values():
        page.register(app)
