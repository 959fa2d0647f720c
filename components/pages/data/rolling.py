"""Rolling a saved review forward to its next meeting."""

import logging
import secrets
from dataclasses import replace
from datetime import date

from dash import Dash, html

from components.access.identity import require_analyst
from components.address import query_of
from components.history import decisions_of
from components.links import link_to
from components.meetings import date_of, platform_saved
from components.pages.since import changes_in_full
from components.shell.actions import Action, Press, form
from components.shell.files import parts_in, picker
from components.shell.notices import redraw
from components.shell.upload import Reading, adopt, in_use
from components.shell.widgets import field, finding, notes, row, section, text_input
from components.workspace import Opened, link_of, workspace
from core.allocation.decision import last_date
from core.book.sources import EDITS
from core.errors import InputError
from core.meetings.changes import Changes
from core.meetings.rolling import carried, rolled, with_hires
from core.phrases import money
from core.report.meetings import changes_finding, meeting_title, to_check
from core.report.paper import checked_commentary
from core.report.snapshot import Snapshot
from core.review.review import Review
from core.source import Source
from core.storage.references import References
from core.storage.reviews import SavedReview

ACCEPT = Action("accept", "Saving…")
log = logging.getLogger("shortlist")


def roll(files: list[Source], press: Press) -> None:
    from core.book.kept import refreshed  # pandas is slow to import

    space, reading = workspace(), in_use(press.view)
    opened = space.open(press.view)
    before, bundle = opened.review.dataset, reading.bundle
    if decision := decisions_of(opened).standing:
        bundle = with_hires(bundle, before.platform.roster, decision.holdings)
    bundle = rolled(bundle, before, parts_in(files))
    kept = References(space.database).kept()
    reading = Reading(refreshed(bundle, kept.source) if kept else bundle, press.view)
    adopt(reading, press, in_place=True, after=last_date(before.platform))


def _new_parts(opened: Opened, saved: SavedReview) -> list[int]:
    datasets = workspace().datasets
    known = {each.sha256 for each in datasets.bundle(saved.bundle).sources}
    return [
        at
        for at, each in enumerate(datasets.bundle(opened.review.dataset.key).sources)
        if each.sha256 not in known
    ]


def is_rolling(opened: Opened) -> bool:
    """Whether its records run later than its meeting's or, where they have no dates, are other records."""
    saved, dataset = opened.saved, opened.review.dataset
    if saved is None or opened.has_saved_data:
        return False
    if latest := last_date(dataset.platform):
        before = platform_saved(saved)
        return latest > ((before and last_date(before)) or date_of(saved))
    holds = {dataset.readback.of_part(at).facts.get("holds") for at in _new_parts(opened, saved)}
    return bool(holds - {"managers"})


def _next_review(opened: Opened, saved: SavedReview) -> Review:
    dataset = opened.review.dataset
    files = [at for at in _new_parts(opened, saved) if dataset.files[at].name != EDITS]
    capital_is_new = any("capital" in dataset.readback.of_part(at).roles.values() for at in files)
    settings = carried(opened.review.settings, capital_is_new)
    if saved.format == 1:  # it is on the plain model only so that its figures stay as they were
        settings.pop("model", None)
    return Review.of(dataset, settings)


def _capital(review: Review, changes: Changes | None) -> str:
    roster, edits = review.dataset.platform.roster, dict(review.policy.capital)
    if not (changes and roster.has_capital):
        return ""
    then, now = (
        dict(zip(each.ids, each.capital.tolist(), strict=True)) for each in (changes.before.roster, roster)
    )
    if all(then.get(id) == amount for id, amount in now.items() if amount > 0):
        return "Capital is carried over as it was. Change it under “Facts about managers”, below."
    total = sum(amount for amount in (now | edits).values() if amount > 0)
    return f"Capital is now {money(total, roster.money)}, from the new files."


def screen(opened: Opened) -> html.Section | None:
    if (saved := opened.saved) is None:
        return None
    review, before = _next_review(opened, saved), platform_saved(saved)
    changes, latest = Changes(before, review) if before else None, last_date(review.dataset.platform)
    discard = html.A("Discard", href=link_to("/data") + query_of(link_of(saved)), className="button")
    return section(
        f"The next meeting of “{saved.name}”",
        finding(changes_finding(changes), "changes") if changes else None,
        *(html.P(each, className="caveats") for each in (to_check(changes) if changes else [])),
        *(changes_in_full(changes) if changes else []),
        notes(
            [
                _capital(review, changes),
                "Limits, overrides and facts that the new files do not give carry over; proposals do not.",
            ]
        ),
        form(
            "accept-meeting",
            field("Title", text_input("meeting-title", meeting_title(latest), name="title")),
            field("As of", text_input("meeting-date", latest, "such as 2027-03-31", name="as_of")),
            ACCEPT.button("Accept", secrets.token_hex(8), id="accept-meeting", className="primary"),
            discard,
        ),
        ACCEPT.store(),
    )


def offer(opened: Opened) -> html.Div | None:
    """Only the latest meeting of a saved review can be rolled forward."""
    if (saved := opened.saved) is None or opened.review.dataset.simulated:
        return None
    latest = workspace().reviews.open(saved.token)
    if latest.as_of != saved.as_of and date_of(latest) > date_of(saved):
        return None
    about = (
        "For the next meeting, drop in the new months or the whole updated file. You see what changed first."
    )
    return html.Div([row(picker("Roll forward", "roll")), notes([about])])


def _checked_date(typed: str, review: Review, saved: SavedReview) -> str:
    try:
        day = date.fromisoformat(typed.strip()).isoformat()
    except ValueError as error:
        raise InputError("Write the date as year, month and day, such as 2027-03-31.") from error
    if day < (latest := last_date(review.dataset.platform) or ""):
        raise InputError(f"The returns run to {latest}, so the meeting cannot be as of an earlier date.")
    if day <= (before := date_of(saved)):
        raise InputError(f"The last meeting was as of {before}. Give a later date.")
    return day


def register(app: Dash) -> None:
    @ACCEPT.handler(app)
    def accept(press: Press) -> None:
        user, space = require_analyst(), workspace()
        opened = space.open(press.view)
        if any(press.held.values()):
            raise InputError("There are changes below that are not applied yet. Apply them, then accept.")
        if (saved := opened.saved) is None or not is_rolling(opened):
            raise InputError("There are no new returns to accept.")
        review = _next_review(replace(opened, review=opened.confirmed), saved)
        day = _checked_date(press.fields["as_of"], review, saved)
        made = space.reviews.save(
            saved.name,
            space.datasets.bundle(review.dataset.key),
            review.settings,
            vars(Snapshot.of(review)),
            user.name,
            token=saved.token,
            once=press.choice,
            title=press.fields["title"] or meeting_title(day),
            as_of=day,
            commentary=checked_commentary(opened.commentary),
        )
        log.info("%r rolled %r forward to %s", user.name, made.name, day)
        redraw(
            link_of(made),
            f"Saved “{made.title}”, the next meeting of “{made.name}”.",
            link_to("/performance"),
        )
