"""Recording what was approved, and looking back at what was approved last time."""

import logging
import secrets
from typing import Any

from dash import Dash, Output, State, html

from components.access.identity import current_user, require_analyst
from components.address import View
from components.history import decisions_of
from components.pages.allocation.settings import CONTROLS
from components.shell.actions import Action, Press, form
from components.shell.notices import notice, redraw
from components.shell.widgets import (
    choice_field,
    field,
    finding,
    folded,
    notes,
    section,
    small_table,
    text_input,
)
from components.tables.of_allocation import decision_table
from components.workspace import Opened, link_of, review_of, workspace
from core.allocation.allocation import CURRENT, PROPOSED, SUGGESTED, Allocation
from core.allocation.decision import Decision, approved_amounts, decision_on, hindsight
from core.allocation.portfolio import portfolio_of
from core.errors import InputError
from core.report.decision import breach_sentences
from core.report.minutes import adoption, decision_finding, hindsight_finding, hindsight_notes, stale_holdings
from core.report.paper import checked_commentary
from core.report.proposal import judgement
from core.report.snapshot import Snapshot
from core.storage.decisions import Decisions
from core.storage.reviews import SavedReview

RECORD = Action("record", "Recording…")
ADOPT = Action("adopt-holdings", "Updating…")
SAVE_FIRST = "A decision is recorded on a saved review. Save this one on the Data page first."
log = logging.getLogger("shortlist")


def _minute(decision: Decision, *remarks: str) -> list[Any]:
    table = decision_table(decision)
    return [
        html.P(f"{decision_finding(decision)} Why: {decision.reason}"),
        folded(
            "What was approved, and what was expected of it",
            html.P(decision.finding),
            small_table(table) if len(table) else None,
            notes(remarks),
        ),
    ]


def warning() -> html.Div:
    return html.Div([html.Div(id="stale-holdings"), ADOPT.store()])


def last_time(opened: Opened) -> html.Section | None:
    if (decision := decisions_of(opened).last) is None:
        return None
    since = hindsight(decision, opened.review.dataset.platform)
    return section(
        "The last decision",
        finding(hindsight_finding(decision, since), "hindsight") if since else None,
        *_minute(decision, *(hindsight_notes(since) if since else [])),
    )


def _form() -> list[Any]:
    return [
        form(
            "record-decision",
            choice_field("decision-plan", "What was approved", {}, None, placeholder="Choose"),
            field("By whom", text_input("decision-by", "", name="by")),
            html.Div(field("Why", text_input("decision-why", "", name="why")), className="widest"),
            RECORD.button(
                "Record the decision", secrets.token_hex(8), id="record-decision", className="primary"
            ),
        ),
        notes(["The review is saved as it stands. A later decision replaces this one; both are kept."]),
        RECORD.store(),
    ]


def layout(opened: Opened) -> html.Section:
    if not (opened.saved and opened.has_saved_data):
        return section("The decision", html.P(SAVE_FIRST, className="about"))
    standing, here = decisions_of(opened).standing, Decisions(workspace().database).on(opened.saved)
    said = _minute(standing) if standing else [notes(["None has been recorded for this meeting."])]
    if here and here != standing:
        said.append(folded("It replaced the decision on this version", *_minute(here)))
    return section(
        "The decision", html.Div(said, id="decision"), *(_form() if current_user().is_analyst else [])
    )


def _version_for(opened: Opened, by: str, once: str) -> SavedReview:
    """The one that is open, if it is what the page shows and has no decision yet; or else the next."""
    space, saved, review = workspace(), opened.saved, opened.confirmed
    if saved is None or not opened.has_saved_data:
        raise InputError(SAVE_FIRST)
    snapshot = Snapshot.of(review)
    if (
        not space.unsaved(opened)
        and space.snapshot(saved) == snapshot
        and not Decisions(space.database).on(saved)
    ):
        return saved
    kept: dict[str, Any] = {name: getattr(saved, name) for name in ("token", "title", "as_of")}
    kept["commentary"] = checked_commentary(opened.commentary)
    bundle = space.datasets.bundle(saved.bundle)
    return space.reviews.save(saved.name, bundle, review.settings, vars(snapshot), by, once=once, **kept)


def register(app: Dash) -> None:
    @app.callback(Output("decision-plan", "options"), CONTROLS.view)
    def offer(view: View) -> list[dict[str, str]]:
        policy = review_of(view).policy
        names = [PROPOSED] * bool(policy.proposed) + [each.name for each in policy.scenarios] + [SUGGESTED]
        return [*({"value": name, "label": name} for name in names), {"value": CURRENT, "label": "No trades"}]

    @app.callback(Output("stale-holdings", "children"), CONTROLS.view)
    def warn(view: View) -> html.Div | None:
        opened = workspace().open(view)
        decision = decisions_of(opened).last
        said = decision and stale_holdings(decision, portfolio_of(opened.review))
        adopt = ADOPT.button("Use the approved holdings", id="use-decision")
        return notice(said, adopt) if said else None

    @RECORD.handler(app, State("decision-plan", "value"))
    def record(press: Press, name: str | None) -> None:
        user, space = require_analyst(), workspace()
        opened = space.open(press.view)
        allocation = Allocation(opened.review)
        plan = allocation.named(name or "")
        expected = " ".join([judgement(allocation, "the decision", plan), *breach_sentences(plan)])
        decision = decision_on(plan, expected, press.fields["why"], press.fields["by"])
        saved = _version_for(opened, user.name, press.choice)
        Decisions(space.database).record(saved, decision, user.name)
        log.info("%r recorded a decision on %r, version %d", user.name, saved.name, saved.version)
        redraw(link_of(saved), f"The decision is recorded on “{saved.name}”, version {saved.version}.")

    @ADOPT.handler(app)
    def adopt(press: Press) -> None:
        opened = workspace().open(press.view)
        if decision := decisions_of(opened).last:
            portfolio = portfolio_of(opened.review)
            changes = portfolio.changes_in(approved_amounts(decision, portfolio))
            capital = dict(opened.review.policy.capital) | changes
            redraw({**press.view, "capital": capital}, adoption(decision, portfolio))
