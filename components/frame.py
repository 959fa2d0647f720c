"""The masthead, and the choice of page beneath it."""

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
from components.address import view_in
from components.links import link_to, page_of
from components.pages import allocation, data, evidence, lab, review
from components.shell import upload
from components.shell.notices import notice
from components.shell.widgets import aria
from components.workspace import Opened, StaleView, View, workspace
from core.errors import InputError
from core.phrases import counted
from core.source import SEEDED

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
    facts = [
        f"version {saved.version}, saved {saved.saved_at[:10]} by {saved.saved_by}",
        dataset.label,
        *facts,
    ]
    return [html.Strong(saved.name), *(f" · {fact}" for fact in facts)]


def _drift(opened: Opened) -> str:
    """A later release may compute a saved review differently. The reader must then see both."""
    saved, now = opened.saved, opened.review
    if saved is None or now.settings != saved.assumptions:
        return ""
    figures = [now.posterior.mean[now.focus], *now.focus_interval]
    if all(
        abs(figure - saved.results[name]) < 10**-now.decimals / 2
        for figure, name in zip(figures, ("mean", "low", "high"), strict=True)
    ):
        return ""
    return (
        "This release computes the review differently. As saved, it read:"
        f" “{' '.join(saved.results['verdict'][:2])}”"
    )


def _account() -> html.Form | None:
    if not (user := current_user()).signed_in:
        return None
    return html.Form(
        html.Button("Sign out", title=f"{user.name}, {user.role}"),
        action=link_to("/sign-out"),
        method="POST",
    )


def _page(path: str, view: View) -> tuple[Opened | None, Any, str]:
    message = ""
    try:
        try:
            opened = workspace().open(view)
        except StaleView as stale:
            opened, message = (
                workspace().open({name: view[name] for name in ("review", "version") if name in view}),
                str(stale),
            )
        if path not in PAGES:
            raise InputError("There is no page at this address.")
        return opened, PAGES[path][1].layout(opened), message or _drift(opened)
    except InputError as error:
        home = html.A("Go to the Review page", href=link_to("/"))
        return None, [html.H1("This page cannot be shown"), html.P(str(error), className="reason"), home], ""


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
        opened, page, warning = _page(path, asked["view"])
        message = warning or asked.get("message")
        seeded = opened is not None and opened.saved is None and opened.review.dataset.key == SEEDED.key
        return (
            # A new key makes the page start afresh instead of inheriting the last one's controls.
            html.Div(page, key=f"{path} {search} {asked.get('once')}"),
            _navigation(path),
            opened and _data_name(opened),
            message and notice(message, problem=bool(warning)),
            _account(),
            opened and opened.view,
            seeded,
            not current_user().is_analyst,
            not (seeded or (opened and opened.saved)),
        )

    app.clientside_callback(ClientsideFunction("shortlist", "opened"), Input("opened-view", "data"))
    for _, page in PAGES.values():
        page.register(app)
