"""Saving, listing and deleting reviews."""

import logging
from typing import Any
from urllib.parse import urlencode

from dash import ALL, Dash, Input, State, ctx, dcc, html

from components.access.identity import current_user, require_analyst
from components.address import View
from components.links import link_to
from components.shell.notices import redraw
from components.shell.widgets import aria, field, notes, row, section
from components.workspace import Opened, workspace
from core.report.snapshot import Snapshot
from core.report.verdict import verdict
from core.storage.reviews import SavedReview

log = logging.getLogger("shortlist")


def _link(label: str, saved: SavedReview) -> html.A:
    return html.A(
        label, href=f"{link_to('/')}?{urlencode({'review': saved.token, 'version': saved.version})}"
    )


def _entry(versions: list[SavedReview]) -> html.Li:
    latest, delete = versions[0], None
    earlier = [part for each in versions[1:] for part in (" · ", _link(f"version {each.version}", each))]
    if current_user().is_analyst:
        question = f"Delete “{latest.name}”, with every version? This cannot be undone."
        delete = dcc.ConfirmDialogProvider(
            html.Button("Delete", **aria(label=f"Delete {latest.name}")),
            id={"delete": latest.token},
            message=question,
        )
    when = latest.saved_at[:16].replace("T", " ")
    facts = html.P(
        [f"Version {latest.version}, saved {when} UTC by {latest.saved_by}", *earlier], className="note"
    )
    return html.Li(
        [
            html.Div([html.Strong(_link(latest.name, latest)), html.P(latest.headline["verdict"][0]), facts]),
            delete,
        ]
    )


def layout(opened: Opened) -> html.Section:
    by_review: dict[str, list[SavedReview]] = {}
    for saved in workspace().reviews.every_version():
        by_review.setdefault(saved.token, []).append(saved)
    form: list[Any] = []
    if current_user().is_analyst:
        name = field(
            "Name", dcc.Input(opened.saved.name if opened.saved else "", id="review-name", autoComplete="off")
        )
        kept = (
            f"Saves {opened.review.dataset.label} with its current assumptions, for everyone who can sign in."
            " An open review that keeps its name gains a version."
        )
        form = [
            row(
                html.Div(name, className="wide"),
                html.Button("Save review", id="save-review", className="primary"),
            ),
            notes([kept, verdict(opened.review).what_if]),
        ]
    listing = (
        html.Ul([_entry(each) for each in by_review.values()], id="saved-reviews")
        if by_review
        else html.P("Nothing has been saved yet.", className="reason")
    )
    return section("Saved reviews", *form, listing)


def register(app: Dash) -> None:
    @app.callback(
        Input("save-review", "n_clicks"),
        State("review-name", "value"),
        State("opened-view", "data"),
        prevent_initial_call=True,
    )
    def save(_: int, name: str | None, view: View) -> None:
        user, space = require_analyst(), workspace()
        opened = space.open(view)
        review, same_name = opened.confirmed, opened.saved and opened.saved.name == (name or "").strip()
        saved = space.reviews.save(
            name or "",
            space.datasets.bundle(review.dataset.key),
            review.settings,
            vars(Snapshot.of(review)),
            user.name,
            token=opened.saved.token if opened.saved and same_name else None,
        )
        log.info("%r saved %r, version %d", user.name, saved.name, saved.version)
        redraw(
            {"review": saved.token, "version": saved.version},
            f"Saved “{saved.name}”, version {saved.version}. “Copy link” gives its address.",
        )

    @app.callback(
        Input({"delete": ALL}, "submit_n_clicks"), State("opened-view", "data"), prevent_initial_call=True
    )
    def delete(_: list[int], view: dict[str, Any]) -> None:
        if not (ctx.triggered_id and ctx.triggered[0]["value"]):  # dialogs also report when they first appear
            return
        user, space, token = require_analyst(), workspace(), ctx.triggered_id["delete"]
        versions = [each for each in space.reviews.every_version() if each.token == token]
        space.reviews.delete(token)
        for version in versions:
            space.datasets.cache.discard(version.bundle)
        name = versions[0].name
        log.info("%r deleted %r", user.name, name)
        redraw(view if view.get("review", token) != token else None, f"Deleted “{name}”.")
