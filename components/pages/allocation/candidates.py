"""A manager who is not yet held: its estimate, and the effect of hiring it."""

from typing import Any

import numpy as np
from dash import Dash, Input, Output, State, html

from components.address import View
from components.pages.allocation.proposal import cautions_on
from components.pages.allocation.settings import CONTROLS, change, in_unit
from components.shell.actions import Action, Press
from components.shell.widgets import (
    MOST_CHOICES,
    choice_field,
    finding,
    linked_finding,
    notes,
    number_field,
    or_reason,
    panel,
    row,
    section,
)
from components.workspace import review_of
from core.allocation.allocation import Allocation
from core.allocation.candidates import EVERYONE, NEW_MONEY, Candidate, candidates_of
from core.errors import InputError
from core.report.decision import plan_detail
from core.report.trades import candidate_finding, funding_finding, unranked_candidates

HIRE = Action("hire", "Updating…")
FIELDS = ("candidate-who", "candidate-amount", "candidate-source")
NONE_YET = (
    "There is no candidate. To consider a manager, add its returns on the Data page as one more file, and"
    " under “Facts about managers” give it a strategy and, as “Invested since”, the date it went live."
)


def layout(allocation: Allocation) -> html.Section:
    portfolio, roster = allocation.portfolio, allocation.portfolio.roster
    unranked = unranked_candidates(allocation)
    if not (found := candidates_of(allocation)[:MOST_CHOICES]):
        return section("Candidates", html.P(unranked or NONE_YET, className="about"))
    choices = {roster.ids[each.row]: each.name for each in found}
    payers = [
        each
        for each in np.argsort(-portfolio.current)
        if portfolio.tradable[each] and portfolio.current[each]
    ]
    sources = {EVERYONE: "All who can deal, pro rata", NEW_MONEY: "New money"}
    sources |= {roster.ids[each]: roster.names[each] for each in payers[:MOST_CHOICES]}
    return section(
        "Candidates",
        row(
            html.Div(
                choice_field("candidate-who", "Candidate", choices, next(iter(choices))), className="wide"
            ),
            number_field("candidate-amount", in_unit("Amount", portfolio), found[0].usual_amount),
            html.Div(choice_field("candidate-source", "From", sources, EVERYONE), className="wide"),
            HIRE.button("Add to the proposal", id="hire-candidate"),
        ),
        panel("candidate"),
        notes([unranked]) if unranked else None,
        HIRE.store(),
    )


def _effect(candidate: Candidate, typed: str, source: str) -> html.Div:
    amount = candidate.allocation.portfolio.amount(typed, "The amount")
    plan = candidate.funded(amount, source)
    return html.Div(
        [finding(funding_finding(candidate, amount, source)), html.P(plan_detail(plan)), cautions_on(plan)]
    )


def _candidate(view: View, id: str) -> Candidate:
    allocation = Allocation(review_of(view))
    return Candidate(allocation, allocation.portfolio.roster.position(id))


def register(app: Dash) -> None:
    @app.callback(Output("candidate", "children"), CONTROLS.view, *(Input(id, "value") for id in FIELDS))
    def weigh(view: View, id: str, typed: str, source: str) -> list[Any]:
        candidate = _candidate(view, id)
        said = linked_finding(candidate_finding(candidate), candidate.allocation.review)
        return [said, or_reason(lambda: _effect(candidate, typed, source))]

    @HIRE.handler(app, *(State(id, "value") for id in FIELDS))
    def hire(press: Press, id: str, typed: str, source: str) -> None:
        candidate = _candidate(press.view, id)
        portfolio, policy = candidate.allocation.portfolio, candidate.allocation.review.policy
        plan = candidate.funded(portfolio.amount(typed, "The amount"), source)
        amounts = portfolio.with_amounts(policy.proposed) + (plan.amounts - portfolio.current)
        if amounts.min() < 0:
            payer = portfolio.roster.names[amounts.argmin()]
            raise InputError(f"The proposal leaves too little with {payer} to pay for this.")
        change(proposed=portfolio.changes_in(amounts), flow=policy.flow + plan.limits.flow or None)
