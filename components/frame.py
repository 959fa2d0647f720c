"""The masthead, and the choice of page beneath it."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl

from dash import (
    ClientsideFunction,
    Dash,
    Input,
    Output,
    dcc,
    html,
)

from components.access.identity import current_user
from components.address import View, query_of, view_in
from components.example import BUILT_IN
from components.links import MANAGER, link_to, page_of
from components.pages import allocation, as_saved, data, evidence, lab, manager, pack, performance, review
from components.shell import entries, files, switch, unplaced, upload
from components.shell.notices import notice
from components.shell.widgets import aria
from components.workspace import KEY_LENGTH, NoLongerReads, Opened, StaleView, link_of, workspace
from core.errors import InputError
from core.phrases import counted
from core.report.book import unranked_in_words
from core.source import SEEDED
from core.storage.reviews import SavedReview

PAGES = {
    "": ("Review", review),
    "performance": ("Performance", performance),
    "allocation": ("Allocation", allocation),
    "evidence": ("Evidence", evidence),
    "pack": ("Pack", pack),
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
        html.Div(id="switch"),
        html.Div(
            dcc.Upload(html.Button("Upload records"), id="upload", multiple=True),
            id="upload-holder",
            hidden=True,
        ),
        html.Button("Copy link", id="copy-link", hidden=True),
        html.Div(id="account"),
    ]
    masthead = [
        html.Span("Shortlist", className="brand"),
        html.Nav(id="nav"),
        html.Div(actions, className="actions"),
    ]
    offline = [
        html.P(
            "The server is not answering, so the page is out of date. It will catch up when the server does."
        ),
        html.Button("Try again", id="try-again"),
    ]
    return html.Div(
        [
            dcc.Store(id="redraw"),
            dcc.Store(id="asked"),
            dcc.Store(id="opened-view"),
            html.Header(
                [
                    html.Div(masthead, className="masthead"),
                    html.P(id="data-name"),
                    *upload.layout(),
                    *files.layout(),
                    html.Div(id="notice", role="alert"),
                    html.Div(id="working", role="status"),
                    html.Div(offline, id="connection", className="notice problem", role="alert"),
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


def _data_name(path: str, opened: Opened) -> list[Any]:
    dataset, saved = opened.review.dataset, opened.saved
    records = dataset.records
    facts = [counted(len(records), "manager") + unranked_in_words(dataset)]
    read, has_returns = dataset.readback.facts, records.returns is not None
    if has_returns:
        facts.append(f"{read['start']} to {read['end']}")
    if saved is None:
        facts += [f"cash: {read['cash']}"] if has_returns else []
        return [html.Strong(dataset.label), *(f" · {fact}" for fact in facts)]
    changed = [f"opened with changes to its {part}, not saved" for part in workspace().unsaved(opened)[:1]]
    is_own = opened.has_saved_data and not dataset.simulated  # then the review's name stands for its files
    return _saved_name(path, saved, *changed, *[dataset.label] * (not is_own), *facts)


def _saved_name(path: str, saved: SavedReview, *more: str) -> list[Any]:
    facts = [
        *filter(None, [saved.title]),
        f"version {saved.version}, saved {saved.saved_at[:10]} by {saved.saved_by}",
        *more,
    ]
    parts = [html.Strong(saved.name), *(f" · {fact}" for fact in facts)]
    if (latest := workspace().reviews.open(saved.token)).version > saved.version:
        is_meeting = latest.title and (latest.as_of or "") > (saved.as_of or latest.as_of or "")
        said = (
            f"There is a later {f'meeting, {latest.title}' if is_meeting else f'version, {latest.version}'}"
        )
        parts += [
            " · ",
            html.A(said, href=link_to(f"/{path}") + query_of(link_of(latest)), id="later-version"),
        ]
    return parts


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
    can_share: bool = False  # whether someone else could open its address


def _layout(path: str, opened: Opened) -> list[Any]:
    return (
        PAGES[path][1].layout(opened) if path in PAGES else manager.layout(opened, path.removeprefix(MANAGER))
    )


def _opened_page(path: str, view: View, problem: str = "") -> Shown:
    opened = workspace().open(view, forgiving=True)
    if opened.refused:
        problem = (
            f"Some settings could not be used, and are back at their defaults. {' '.join(opened.refused)}"
        )
    stood, drift = as_saved.in_place_of(path, opened)
    page = [unplaced.layout(opened), *(stood or _layout(path, opened))]
    can_share = opened.has_saved_data or opened.review.dataset.key in BUILT_IN
    warning = notice(problem) if problem else drift
    return Shown(page, opened.view, _data_name(path, opened), warning, can_share)


def _page(path: str, view: View) -> Shown:
    try:
        if path not in PAGES and not path.startswith(MANAGER):
            raise InputError("There is no page at this address.")
        try:
            return _opened_page(path, view)
        except StaleView as stale:
            link = {name: view[name] for name in ("review", "version") if name in view}
            return _opened_page(path, link or workspace().landing(), str(stale))
    except NoLongerReads as error:
        if "draft" in view:  # its file, being read again
            return _page(path, {"draft": view["draft"], "data": SEEDED.key[:KEY_LENGTH]})
        saved = error.saved
        return Shown(as_saved.unreadable(error), link_of(saved), _saved_name(path, saved), can_share=True)
    except InputError as error:
        home = html.A("Go to the Review page", href=link_to("/"))
        return Shown([html.H1("This page cannot be shown"), html.P(str(error), className="reason"), home])


def _message(asked: dict[str, Any]) -> html.Div | None:
    said = asked.get("problem") or asked.get("message")
    return notice(said, problem=bool(asked.get("problem"))) if said else None


def register(app: Dash, prefix: str) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "route"), Output("asked", "data"), Input("redraw", "data")
    )

    @app.callback(
        Output("page", "children"),
        Output("nav", "children"),
        Output("data-name", "children"),
        Output("notice", "children"),
        Output("account", "children"),
        Output("opened-view", "data"),
        Output("switch", "children"),
        Output("upload-holder", "hidden"),
        Output("copy-link", "hidden"),
        Input("asked", "data"),
    )
    def show_page(asked: dict[str, Any]) -> tuple[Any, ...]:
        path, view = page_of(asked["path"]), view_in(parse_qsl(asked["query"]))
        if path != "data" or not current_user().is_analyst:
            view.pop("draft", None)
        shown = _page(path, view or workspace().landing())
        if shown.view and asked.get("chosen"):
            shown = replace(shown, warning=[shown.warning, switch.arrive(path, shown.view)])
        return (
            # A new key makes the page start afresh instead of inheriting the last one's controls.
            html.Div(shown.page, key=f"{path} {asked.get('once')}"),
            _navigation(path),
            shown.data_name,
            [_message(asked), html.Div(shown.warning)],
            _account(),
            shown.view,
            switch.layout(path if path in PAGES else "", shown.view or {}),
            not current_user().is_analyst,
            not shown.can_share,
        )

    app.clientside_callback(ClientsideFunction("shortlist", "opened"), Input("opened-view", "data"))
    app.clientside_callback(ClientsideFunction("shortlist", "working"), Input("working", "children"))
    files.register(app, data.TAKERS)
    unplaced.register(app)
    as_saved.register(app)
    for _, page in PAGES.values():
        page.register(app)
    readers = {
        name: read for _, page in PAGES.values() for name, read in getattr(page, "ENTRY_READERS", {}).items()
    }
    entries.register(app.server, prefix, readers)
