"""Page one: all that a member who reads no further must know."""

import contextlib
import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from components.figures.performance import platform_growth
from components.figures.review import shrinkage
from components.pack.blocks import (
    Block,
    Chapter,
    Columns,
    Listing,
    Plot,
    Words,
    caution,
    finding,
    note,
    or_reason,
)
from components.pack.paper import Paper
from components.tables.of_allocation import decision_table, trades_table
from components.tables.table import Table
from core.allocation.allocation import Plan
from core.allocation.decision import Decision, hindsight
from core.errors import InputError
from core.phrases import money, percent
from core.report import decision as words
from core.report import paper as paper_words
from core.report import performance as results
from core.report.dates import date_of, day_in_words
from core.report.flags import attention_finding, flag_labels
from core.report.meetings import since_findings, since_title
from core.report.minutes import decision_finding, hindsight_finding, stale_holdings
from core.report.proposal import judgement
from core.report.robustness import verdict_under_others
from core.report.verdict import verdict

MOST_TRADES, MOST_BREACHES = 6, 3
PERIODS = {
    "return_3m": "Return, 3 months",
    "return_ytd": "Return, year to date",
    "return_12m": "Return, 1 year",
}


@dataclass(frozen=True)
class Front:
    dates: str
    figures: dict[str, str]
    parts: list[Chapter]
    to_sign: bool


def _dates(paper: Paper) -> str:
    said = [f"As of {day_in_words(np.datetime64(paper.as_of))}"] if paper.as_of else []
    if paper.has_returns:
        returns = paper.performance.managers.returns
        said.append(f"Returns from {date_of(returns, 0)} to {date_of(returns, -1)}")
    said.append(f"Prepared {day_in_words(np.datetime64(date.today()))}")
    return " · ".join([*said, paper.review.dataset.label])


def _figures(paper: Paper) -> dict[str, str]:
    found = {"Assets": "Not given", "Managers ranked": f"{len(paper.review.records):,}"}
    with contextlib.suppress(InputError):
        if not (portfolio := paper.allocation.portfolio).illustration:
            found = {
                "Assets": money(portfolio.total, portfolio.roster.money),
                "Managers held": f"{np.count_nonzero(portfolio.current):,}",
            }
    with contextlib.suppress(InputError):
        returns = {
            label: getattr(paper.performance.platform.results, key)[0] for key, label in PERIODS.items()
        }
        if returns[PERIODS["return_ytd"]] == returns[PERIODS["return_12m"]]:  # as in every December
            del returns[PERIODS["return_ytd"]]
        found |= {label: percent(each, signed=True) for label, each in returns.items() if math.isfinite(each)}
    return found


def _results(paper: Paper) -> list[Block]:
    performance = paper.performance
    return [
        finding(results.platform_headline(performance)),
        Words(results.platform_detail(performance)),
        Words(attention_finding(performance)),
        caution(results.platform_cautions(performance)),
    ]


def _performance(paper: Paper) -> list[Block]:
    review, said = paper.review, verdict(paper.review)
    warnings = [caution(*said.cautions, said.what_if)]
    if not paper.has_returns:
        left = [finding(said.headline), Words(said.detail), *or_reason(lambda: _results(paper))]
        return [Columns(left, [Plot(lambda: shrinkage(review))]), *warnings]
    left = [*or_reason(lambda: _results(paper)), Words(said.headline)]
    basis = or_reason(lambda: [Words(results.platform_basis(paper.performance), "spare")])
    return [Columns(left, [Plot(lambda: platform_growth(paper.performance))]), *warnings, *basis]


def _changes(paper: Paper) -> Chapter:
    said = [" ".join(since_findings(paper.since))] if paper.since else []
    last = paper.last_decision
    if last and (outcome := hindsight(last, paper.review.dataset.platform)):
        said.append(hindsight_finding(last, outcome))
    title = since_title(paper.since) if paper.since else "Since the last meeting"
    return Chapter(
        title, [*map(Words, said)] or [note("No earlier meeting is saved, so nothing is compared.")]
    )


def _largest(table: Table) -> Listing:
    """The largest trades come first, in the order that they had."""
    sizes = np.abs(next(column.values for column in table.columns if column.key == "trade"))
    order = np.argsort(-sizes, kind="stable")
    rows = np.r_[np.sort(order[:MOST_TRADES]), order[MOST_TRADES:]]
    return Listing(table.without("target").rows_at(rows), MOST_TRADES, "largest", "trades")


def _flags(paper: Paper) -> dict[str, str]:
    names = paper.performance.roster.names if paper.flagged else ()
    return {names[row]: flag_labels(paper.performance, row).lower() for row in paper.flagged}


def _asked(paper: Paper, plan: Plan) -> list[Block]:
    own = plan is paper.allocation.proposed
    key, action = ("proposal", "the proposal") if own else ("suggestion", "Shortlist's suggestion")
    broken = words.breach_sentences(plan)
    more = [f"And {len(broken) - MOST_BREACHES:,} more."] * (len(broken) > MOST_BREACHES)
    doubted = paper_words.doubtful_purchases(plan, paper.ranking, _flags(paper))
    stale = stale_holdings(paper.last_decision, plan.limits.portfolio) if paper.last_decision else ""
    return [
        finding(paper_words.request(plan, action)),
        Words(f"{judgement(paper.allocation, action, plan)} {words.plan_detail(plan)}"),
        *or_reason(lambda: _robustness(paper, key, action)),
        caution(stale),
        caution(*broken[:MOST_BREACHES], *more, doubted, *paper_words.final_sales(plan)),
        _largest(trades_table(plan, reasons=not own)),
    ]


def _robustness(paper: Paper, key: str, action: str) -> list[Block]:
    if getattr(paper.sensitivity.base, key) is None:
        return []
    said = f"Under other reasonable assumptions: {verdict_under_others(paper.sensitivity, key, action)}"
    return [Words(said, "caution" if paper.sensitivity.overturns(key) else "plain")]


def _to_decide(paper: Paper) -> list[Block]:
    allocation = paper.allocation
    if allocation.portfolio.illustration:
        return [finding(paper_words.NO_CAPITAL)]
    if paper.asked:
        return _asked(paper, paper.asked)
    # A plan that cannot be made or judged raises its reason here.
    if allocation.proposed:
        return [finding(words.plan_finding("the proposal", allocation.proposed))]
    return [finding("Keep the holdings as they are."), Words(words.suggestion_finding(allocation))]


def _to_decide_or_why_not(paper: Paper) -> list[Block]:
    try:
        return _to_decide(paper)
    except InputError as reason:
        return [finding("None can be put to the committee."), caution(str(reason))]


def _departs(paper: Paper, decision: Decision) -> bool:
    """Whether the paper has a proposal other than what was approved."""
    if not (paper.asked and (plan := paper.allocation.proposed)):
        return False
    holdings = decision.holdings
    approved = [holdings.get(id, 0) for id in plan.limits.portfolio.roster.ids]
    return not np.allclose(plan.amounts, approved)


def _taken(paper: Paper, decision: Decision) -> list[Block]:
    return [
        finding(decision_finding(decision)),
        Words(f"Why: {decision.reason}"),
        note(f"At the time: {decision.finding}"),
        caution("The proposal in this review is not what was approved." * _departs(paper, decision)),
        _largest(decision_table(decision)),
    ]


def front_of(paper: Paper) -> Front:
    decisions = (
        Chapter("The decision taken", _taken(paper, paper.decision))
        if paper.decision
        else Chapter("Decisions asked for", _to_decide_or_why_not(paper))
    )
    parts = [
        Chapter("How we did" if paper.has_returns else "What the records are worth", _performance(paper)),
        _changes(paper),
        decisions,
    ]
    return Front(_dates(paper), _figures(paper), parts, bool(paper.decision or paper.asked))
