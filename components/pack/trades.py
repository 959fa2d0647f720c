"""The pack's chapters on the capital."""

from dataclasses import replace
from functools import partial

import numpy as np

from components.pack.blocks import (
    MOST_PRINTED_ROWS,
    Block,
    Chapter,
    Listing,
    Words,
    cautions,
    finding,
    heading,
    note,
    or_reason,
)
from components.pack.paper import Paper
from components.tables import of_allocation as tables
from core.allocation.allocation import SUGGESTED, Allocation, Plan
from core.allocation.decision import Decision, hindsight
from core.errors import InputError
from core.report import decision as words
from core.report.minutes import decision_finding, hindsight_finding, hindsight_notes
from core.report.paper import final_sales
from core.report.proposal import judgement
from core.report.trades import candidate_findings
from core.review.policy import Scenario

IN_FULL = None  # nobody can approve a trade that is not printed


def _own(allocation: Allocation, action: str, plan: Plan) -> list[Block]:
    return [
        finding(judgement(allocation, action, plan)),
        Words(words.plan_detail(plan)),
        *cautions([*words.breach_sentences(plan), *final_sales(plan)]),
        Listing(tables.trades_table(plan, reasons=False), IN_FULL),
    ]


def _suggested(allocation: Allocation) -> list[Block]:
    plan = allocation.suggested
    return [
        finding(words.suggestion_finding(allocation)),
        Listing(
            tables.trades_table(plan), MOST_PRINTED_ROWS if allocation.portfolio.illustration else IN_FULL
        ),
        note(
            *words.dealing_notes(plan), words.limits_in_force(allocation), *words.suggestion_notes(allocation)
        ),
    ]


def _shortcut(allocation: Allocation) -> list[Block]:
    plan = allocation.multiplied
    return [
        Words(
            f"{words.plan_finding(words.multiplying(allocation), plan)} {words.multiplied_detail(allocation)}"
        ),
        *cautions(words.breach_sentences(plan)),
    ]


def _minute(decision: Decision, title: str) -> list[Block]:
    return [
        heading(title),
        Words(f"{decision_finding(decision)} Why: {decision.reason}"),
        Listing(replace(tables.decision_table(decision), title=title), IN_FULL),
    ]


def _looking_back(paper: Paper, last: Decision) -> list[Block]:
    since = hindsight(last, paper.review.dataset.platform)
    outcome = [finding(hindsight_finding(last, since)), note(*hindsight_notes(since))] if since else []
    return [*outcome, *_minute(last, "Approved last time")]


def _proposed(allocation: Allocation) -> list[Block]:
    return (
        _own(allocation, "the proposal", allocation.proposed)
        if allocation.proposed
        else [note("It changes nothing.")]
    )


def _scenario(allocation: Allocation, scenario: Scenario) -> list[Block]:
    return _own(allocation, f"“{scenario.name}”", allocation.plan_of(scenario))


def _trades(paper: Paper) -> list[Block]:
    allocation, policy = paper.allocation, paper.review.policy
    blocks = cautions([words.ILLUSTRATION] * allocation.portfolio.illustration)
    if paper.decision:
        blocks += _minute(paper.decision, "Approved trades")
    if policy.proposed:
        blocks += [heading("The proposal"), *or_reason(lambda: _proposed(allocation))]
    blocks += [heading("Shortlist's suggestion"), *or_reason(lambda: _suggested(allocation))]
    for scenario in policy.scenarios:
        blocks += [
            heading(f"Scenario: {scenario.name}"),
            *or_reason(partial(_scenario, allocation, scenario)),
        ]
    if paper.has_what_if:
        blocks += [heading("What if"), *or_reason(lambda: _shortcut(allocation))]
    notes = [each for each in words.allocation_notes(allocation) if each != words.ILLUSTRATION]
    blocks += [
        heading("Side by side"),
        *or_reason(lambda: [Listing(tables.comparison_table(allocation, allocation.judged_plans))]),
        note(words.compared(allocation.review), *notes),
    ]
    if said := candidate_findings(allocation):
        blocks += [heading("Candidates"), *map(Words, said)]
    return blocks


def _holdings(allocation: Allocation) -> list[Block]:
    suggests = any(plan.name == SUGGESTED for plan in allocation.judged_plans)
    table = tables.holdings_table(allocation, suggests)
    if not allocation.review.policy.proposed:
        table = table.without("proposed")
    table = table.rows_at(np.argsort(-allocation.portfolio.current, kind="stable"))
    if allocation.portfolio.illustration and not allocation.review.policy.capital:
        return [note("Each is 1 unit, so the table is in the workbook alone."), Listing(table, most=0)]
    return [Listing(table)]


def chapters(paper: Paper) -> list[Chapter]:
    try:
        allocation = paper.allocation
    except InputError as reason:
        return [Chapter("Trades", [note(str(reason))])]
    last = paper.last_decision
    return [
        Chapter("Trades", or_reason(lambda: _trades(paper))),
        *([Chapter("The last decision", or_reason(partial(_looking_back, paper, last)))] if last else []),
        Chapter("Holdings", or_reason(lambda: _holdings(allocation))),
    ]
