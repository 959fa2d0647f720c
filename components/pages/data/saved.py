"""Saving, listing and deleting reviews."""

import logging
import secrets
from itertools import groupby
from typing import Any

from dash import Dash, html

from components.access.identity import current_user, owner_id, require_analyst
from components.address import View, query_of
from components.example import BUILT_IN
from components.links import link_to
from components.meetings import as_of
from components.pages.data.overrides import OPTIONS, edited
from components.pages.data.rolling import is_rolling
from components.shell.actions import Action, Press, form
from components.shell.notices import redraw, tell
from components.shell.upload import refuse
from components.shell.widgets import aria, data, field, notes, section, text_input
from components.workspace import Opened, link_of, workspace
from core.allocation.decision import last_date
from core.errors import InputError
from core.reading.readback import ReadBack
from core.report.meetings import meeting_title
from core.report.paper import checked_commentary
from core.report.snapshot import Snapshot
from core.report.verdict import verdict
from core.storage.reviews import NameTaken, SavedReview

SAVE = Action("save", "Saving…", applies=True)
DELETE = Action("delete", "Deleting…")
log = logging.getLogger("shortlist")


class Overtaken(InputError):
    def __init__(self, latest: SavedReview) -> None:
        super().__init__(
            f"{latest.saved_by} has since saved version {latest.version}, whose changes are not on this page."
            " Open that version, or save this after it."
        )
        self.latest = latest


def _link(label: str, saved: SavedReview) -> html.A:
    return html.A(label, href=link_to("/") + query_of(link_of(saved)))


def _meeting(versions: list[SavedReview], is_latest: bool) -> html.P:
    """Its versions, newest first."""
    last, when = versions[0], versions[0].saved_at[:16].replace("T", " ")
    named: list[Any] = [_link(last.title or f"As of {last.as_of}", last), ": "] if last.as_of else []
    version = f"Version {last.version}"
    earlier = [part for each in versions[1:] for part in (" · ", _link(f"version {each.version}", each))]
    said: list[Any] = [
        version if named or is_latest else _link(version, last),
        f", saved {when} UTC by {last.saved_by}",
    ]
    return html.P([*named, *said, *earlier], className="note")


def _entry(versions: list[SavedReview]) -> html.Li:
    latest, delete = versions[0], None
    if current_user().is_analyst:
        question = f"Delete “{latest.name}”, with every meeting and version? This cannot be undone."
        delete = DELETE.button(
            "Delete", latest.token, **aria(label=f"Delete {latest.name}"), **data(confirm=question)
        )
    meetings = [
        _meeting(list(each), at == 0)
        for at, (_, each) in enumerate(groupby(versions, lambda each: each.as_of))
    ]
    heading = [html.Strong(_link(latest.name, latest)), html.P(latest.headline["verdict"][0])]
    return html.Li([html.Div([*heading, *meetings]), delete])


def save_form(opened: Opened) -> list[Any]:
    outlives_apply = {"persistence": opened.review.dataset.name, "persistence_type": "memory"}
    name = field(
        "Name of the review",
        text_input("review-name", opened.saved and opened.saved.name, name="name", **outlives_apply),
    )
    button = SAVE.button("Save review", {"once": secrets.token_hex(8)}, id="save-review", className="primary")
    kept = "Saves the data, settings and commentary as they stand, for everyone who can sign in."
    again = "The same name adds a version." * bool(opened.saved)
    return [
        form("save-review", html.Div(name, className="wide"), button),
        notes([kept, again, verdict(opened.review).what_if]),
        SAVE.store(),
    ]


def layout() -> html.Section | None:
    by_review: dict[str, list[SavedReview]] = {}
    for saved in workspace().reviews.every_version():
        by_review.setdefault(saved.token, []).append(saved)
    listing = html.Ul([_entry(each) for each in by_review.values()], id="saved-reviews")
    return section("Saved reviews", listing, DELETE.store()) if by_review else None


def _applied(press: Press) -> View | None:
    """The view once the page's changes are applied. None if they are refused, which the page then says."""
    if (reading := edited(press)) is None:
        return press.view
    readback = ReadBack()
    try:
        return reading.take(readback)[0]
    except InputError as error:
        refuse(reading, readback, error, press.view)
        return None


def _is_latest_unchanged(opened: Opened, snapshot: Snapshot) -> bool:
    space, saved = workspace(), opened.saved
    return bool(
        saved
        and not space.unsaved(opened)
        and space.reviews.open(saved.token).version == saved.version
        and space.snapshot(saved) == snapshot
    )


def _save(opened: Opened, name: str, once: str | None, token: str | None) -> None:
    user, space, review = require_analyst(), workspace(), opened.review
    snapshot = Snapshot.of(review)
    if opened.saved and opened.saved.name == " ".join(name.split()):
        if is_rolling(opened):
            raise InputError("These records are for the next meeting. Accept it on the Data page first.")
        if _is_latest_unchanged(opened, snapshot):
            redraw(opened.view, f"Nothing has changed since version {opened.saved.version} was saved.")
            return
        latest = space.reviews.open(opened.saved.token)
        is_behind = latest.version > opened.saved.version and latest.as_of == opened.saved.as_of
        if is_behind and token is None and not space.reviews.was_saved(once):
            raise Overtaken(latest)
        token = opened.saved.token
    bundle = space.datasets.bundle(review.dataset.key)
    day = as_of(opened) if token and opened.saved else last_date(review.dataset.platform)
    title = opened.saved.title if opened.saved and opened.saved.as_of == day else meeting_title(day)
    saved = space.reviews.save(
        name,
        bundle,
        review.settings,
        vars(snapshot),
        user.name,
        token=token,
        once=once,
        commentary=checked_commentary(opened.commentary),
        title=title,
        as_of=day or None,
    )
    log.info("%r saved %r, version %d", user.name, saved.name, saved.version)
    redraw(link_of(saved), f"Saved “{saved.name}”, version {saved.version}. “Copy link” gives its address.")


def _without_review(view: View) -> View | None:
    """What is on the page stays there, if its data is also built in, or an upload."""
    start = str(view.get("data"))
    is_kept = any(key.startswith(start) for key in BUILT_IN) or workspace().uploads.find(owner_id(), start)
    return (
        {name: value for name, value in view.items() if name not in ("review", "version")}
        if is_kept
        else None
    )


def register(app: Dash) -> None:
    @SAVE.handler(app, OPTIONS)
    def save(press: Press, _: list[Any]) -> None:
        require_analyst()
        name = press.choice.get("name") or press.fields["name"]
        if (view := _applied(press)) is None:
            return
        if (opened := workspace().open(view)).unplaced:
            redraw(view, problem="Not saved yet. Settle the edits below, then save again.")
            return
        try:
            _save(opened, name, press.choice.get("once"), press.choice.get("token"))
        except (NameTaken, Overtaken) as taken:
            choice = press.choice | {"name": name, "token": taken.latest.token}
            tell(
                str(taken),
                SAVE.button(f"Save as its version {taken.latest.version + 1}", choice, id="save-next"),
            )

    @DELETE.handler(app)
    def delete(press: Press) -> None:
        user, space, token, view = require_analyst(), workspace(), press.choice, press.view
        versions = [each for each in space.reviews.every_version() if each.token == token]
        space.reviews.delete(token)
        for version in versions:
            space.datasets.cache.discard(version.bundle)
        name = versions[0].name
        log.info("%r deleted %r", user.name, name)
        redraw(view if view.get("review", token) != token else _without_review(view), f"Deleted “{name}”.")
