"""What the pack says, for both of its forms."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from components.figures import review as figures
from components.figures.allocation import forest
from components.figures.style import Chart
from components.tables import of_allocation
from components.tables import of_review as tables
from components.tables.of_readback import facts_table
from components.tables.table import Table, text
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from core.errors import InputError
from core.evidence.backtest import backtest
from core.evidence.sensitivity import sensitivity
from core.posterior.result import SEED
from core.report.backtest import backtest_design, backtest_finding
from core.report.bridge import bridge_sentence, step_meanings
from core.report.decision import (
    ILLUSTRATION,
    allocation_notes,
    breach_sentences,
    limits_in_force,
    plan_detail,
    proposal_line,
    suggestion_finding,
    suggestion_notes,
)
from core.report.ranks import head_to_head, list_findings, time_to_know
from core.report.robustness import sensitivity_finding
from core.report.verdict import Verdict, priors_in_use, verdict
from core.review.review import Review
from core.version import VERSION

FOREST_ROWS, FOREST_NAME_LENGTH = 30, 70


@dataclass(frozen=True)
class Chapter:
    title: str
    findings: list[str]
    table: Table | None = None
    notes: list[str] = field(default_factory=list)
    chart: Chart | None = None


@dataclass(frozen=True)
class Pack:
    data_name: str
    verdict: Verdict
    decision: Chapter
    robustness: list[str]  # the sensitivity table's conclusion, which belongs beside the decision
    charts: list[Chart]
    chapters: list[Chapter]


def _or_reason(title: str, build: Callable[[str, Review], Chapter], review: Review) -> Chapter:
    try:
        return build(title, review)
    except InputError as reason:
        return Chapter(title, [], notes=[str(reason)])


def _decision(title: str, review: Review) -> Chapter:
    plan = Allocation(review).on_the_table
    if not (line := proposal_line(review)):
        return Chapter(title, [], notes=[ILLUSTRATION])
    return Chapter(title, [line], notes=[plan_detail(plan), *breach_sentences(plan)])


def _managers(title: str, review: Review) -> Chapter:
    return Chapter(
        title, [], tables.managers_table(review).rows_at(np.argsort(-review.records.raw, kind="stable"))
    )


def _bridges(title: str, review: Review) -> Chapter:
    table = tables.bridge_table(review).rows_at(np.argsort(-review.records.raw, kind="stable"))
    return Chapter(title, [bridge_sentence(review)], table, step_meanings(review))


def _lists(title: str, review: Review) -> Chapter:
    ranking = Ranking(Allocation(review))
    table = of_allocation.ranks_table(ranking).rows_at(ranking.order)
    return Chapter(
        title,
        list_findings(ranking),
        table,
        [head_to_head(ranking), time_to_know(review)],
        forest(ranking, FOREST_ROWS, FOREST_NAME_LENGTH),
    )


def _weights(title: str, review: Review) -> Chapter:
    allocation = Allocation(review)
    return Chapter(
        title,
        [suggestion_finding(allocation)],
        of_allocation.trades_table(allocation.suggested),
        [limits_in_force(allocation), *suggestion_notes(allocation), *allocation_notes(allocation)],
    )


def _holdings(title: str, review: Review) -> Chapter:
    allocation = Allocation(review)
    order = np.argsort(-allocation.portfolio.current, kind="stable")
    return Chapter(title, [], of_allocation.holdings_table(allocation).rows_at(order))


def _backtest(title: str, review: Review) -> Chapter:
    result = backtest(review)
    return Chapter(
        title, [backtest_finding(result)], tables.backtest_table(result), [backtest_design(result)]
    )


def _sensitivity(title: str, review: Review) -> Chapter:
    result = sensitivity(review)
    return Chapter(title, [sensitivity_finding(result, review)], tables.sensitivity_table(result, review))


def _excluded(title: str, review: Review) -> Chapter:
    table = tables.excluded_table(review)
    return Chapter(title, [], table) if len(table) else Chapter(title, [], notes=["No manager was excluded."])


def _provenance(title: str, review: Review) -> Chapter:
    dataset, policy = review.dataset, review.policy
    options = "; ".join(
        f"{name.replace('_', ' ')}: {value}" for name, value in dataset.files[0].options.items()
    )
    facts = {
        "Data": dataset.label,
        "SHA-256": dataset.sha256 or "none: there is no file",
        **dict(facts_table(dataset.readback).text_rows),  # type: ignore[arg-type]
        "Recipe" if dataset.simulated else "Overrides": options or "the defaults",
        "Priors": priors_in_use(review).removeprefix("Priors: "),
        "Departures from the defaults": "; ".join(verdict(review).departures) or "none",
        "Horizon and hurdle": f"{review.assumptions.horizon:g} years; {review.number(review.hurdle)}",
        "Committee's limits": (
            f"{policy.confidence:g}% confidence; {policy.turnover:g}% of capital moved;"
            f" {policy.false_picks:g}% false picks"
        ),
        "Computation": "numerical integration; ranks and chances of being best from joint draws",
        "Seed of the draws": str(SEED),
        "Shortlist version": VERSION,
    }
    return Chapter(
        title,
        [],
        Table(title, [text("what", "Item", list(facts)), text("value", "Detail", list(facts.values()))]),
        list(dataset.platform.notes),
    )


CHAPTERS = {
    "Managers": _managers,
    "From record to estimate": _bridges,
    "Shortlist and watch list": _lists,
    "Suggested trades": _weights,
    "Holdings": _holdings,
    "Backtest": _backtest,
    "Sensitivity": _sensitivity,
    "Excluded": _excluded,
    "Data and assumptions": _provenance,
}


def pack_of(review: Review) -> Pack:
    charts = [figures.shrinkage(review), figures.predictive(review), figures.tau_posterior(review)]
    chapters = [_or_reason(title, build, review) for title, build in CHAPTERS.items()]
    robustness = chapters[list(CHAPTERS).index("Sensitivity")].findings
    return Pack(
        review.dataset.label,
        verdict(review),
        _or_reason("Decision", _decision, review),
        robustness,
        charts,
        chapters,
    )
