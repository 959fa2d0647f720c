"""What the pack says, for both of its forms."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from components.figures import review as figures
from components.figures.allocation import forest
from components.figures.style import Chart
from components.tables import of_review as tables
from components.tables.of_readback import facts_table
from components.tables.table import Table, text
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking, time_to_know
from core.errors import InputError
from core.evidence.backtest import backtest
from core.evidence.sensitivity import sensitivity
from core.posterior.result import SEED
from core.review.review import Review
from core.review.verdict import Verdict, priors_in_use, verdict
from core.version import VERSION

FOREST_ROWS, FOREST_NAME_LENGTH = 30, 70


@dataclass(frozen=True)
class Part:
    title: str
    findings: list[str]
    table: Table | None = None
    notes: list[str] = field(default_factory=list)
    chart: Chart | None = None


@dataclass(frozen=True)
class Pack:
    data_name: str
    verdict: Verdict
    decision: Part
    robustness: list[str]  # the sensitivity table's conclusion, which belongs beside the decision
    charts: list[Chart]
    parts: list[Part]


def _or_reason(title: str, build: Callable[[str, Review], Part], review: Review) -> Part:
    try:
        return build(title, review)
    except InputError as reason:
        return Part(title, [], notes=[str(reason)])


def _decision(title: str, review: Review) -> Part:
    proposal = Allocation(review).proposal
    return Part(title, [proposal.line], notes=[proposal.detail])


def _managers(title: str, review: Review) -> Part:
    return Part(
        title, [], tables.managers_table(review).rows_at(np.argsort(-review.records.sharpe, kind="stable"))
    )


def _lists(title: str, review: Review) -> Part:
    ranking = Ranking(Allocation(review))
    table = tables.ranks_table(ranking).rows_at(ranking.order)
    return Part(
        title,
        ranking.list_sentences(),
        table,
        [ranking.head_to_head, time_to_know(review)],
        forest(ranking, FOREST_ROWS, FOREST_NAME_LENGTH),
    )


def _weights(title: str, review: Review) -> Part:
    allocation = Allocation(review)
    order = np.lexsort((-review.posterior.mean, -allocation.suggested.round(6)))
    return Part(
        title, [allocation.weights_summary], tables.weights_table(allocation).rows_at(order), allocation.notes
    )


def _backtest(title: str, review: Review) -> Part:
    result = backtest(review.records)
    return Part(title, [result.outcome], tables.backtest_table(result), [result.design])


def _sensitivity(title: str, review: Review) -> Part:
    result = sensitivity(review)
    return Part(title, [result.conclusion], tables.sensitivity_table(result, review))


def _excluded(title: str, review: Review) -> Part:
    table = tables.excluded_table(review)
    return Part(title, [], table) if len(table) else Part(title, [], notes=["No manager was excluded."])


def _provenance(title: str, review: Review) -> Part:
    dataset, assumptions = review.dataset, review.assumptions
    options = "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in dataset.options.items())
    facts = {
        "Data": dataset.label,
        "SHA-256": dataset.sha256 or "none: there is no file",
        **dict(facts_table(dataset.readback).text_rows),  # type: ignore[arg-type]
        "Recipe" if dataset.simulated else "Overrides": options or "the defaults",
        "Priors": priors_in_use(review).removeprefix("Priors: "),
        "Departures from the defaults": "; ".join(verdict(review).departures) or "none",
        "Horizon and hurdle": f"{assumptions.horizon:g} years; {review.number(review.hurdle)}",
        "Committee's limits": (
            f"{assumptions.confidence:g}% confidence; {assumptions.turnover:g}% of capital moved;"
            f" {assumptions.false_picks:g}% false picks"
        ),
        "Computation": (
            f"sampled: {review.posterior.diagnostics}"
            if review.posterior.diagnostics
            else "numerical integration; ranks and chances of being best from joint draws"
        ),
        "Seed of the draws": str(SEED),
        "Shortlist version": VERSION,
    }
    return Part(
        title,
        [],
        Table(title, [text("what", "Item", list(facts)), text("value", "Detail", list(facts.values()))]),
        list(review.records.notes),
    )


PARTS = {
    "Managers": _managers,
    "Shortlist and watch list": _lists,
    "Suggested weights": _weights,
    "Backtest": _backtest,
    "Sensitivity": _sensitivity,
    "Excluded": _excluded,
    "Data and assumptions": _provenance,
}


def pack_of(review: Review) -> Pack:
    charts = [figures.shrinkage(review), figures.predictive(review), figures.tau_posterior(review)]
    parts = [_or_reason(title, build, review) for title, build in PARTS.items()]
    robustness = parts[list(PARTS).index("Sensitivity")].findings
    return Pack(
        review.dataset.label,
        verdict(review),
        _or_reason("Decision", _decision, review),
        robustness,
        charts,
        parts,
    )
