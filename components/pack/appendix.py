"""The pack's appendix: the statistics, and where the figures came from."""

from collections.abc import Callable
from functools import partial

import numpy as np

from components.figures import review as figures
from components.figures.allocation import weights_delivered
from components.pack.blocks import Block, Chapter, Columns, Listing, Plot, Words, finding, note, or_reason
from components.pack.paper import Paper
from components.tables import of_allocation, of_performance
from components.tables import of_review as tables
from components.tables.of_book import restatements_table
from components.tables.of_readback import facts_table
from components.tables.table import Table, text
from core.book.sources import label_of
from core.evidence.kept import backtest_of, weights_backtest_of
from core.posterior.result import SEED
from core.report.backtest import backtest_design, backtest_finding
from core.report.book import joining_notes
from core.report.bridge import bridge_sentence, step_meanings
from core.report.decision import multiplying
from core.report.paper import shortcut_note
from core.report.ranks import head_to_head, time_to_know
from core.report.robustness import sensitivity_finding
from core.report.verdict import priors_in_use, verdict
from core.report.weights import weights_backtest_design, weights_backtest_finding
from core.review.dataset import Dataset
from core.source import Source
from core.version import VERSION

GLOSSARY = (
    "Record: what a manager showed, which is skill plus luck.",
    "Shrunk estimate: what to expect once the luck that the whole platform reveals is taken out.",
    "Spread of true skill (τ): how much managers really differ. The smaller it is, the less a record counts.",
)


def _best_first(paper: Paper, table: Table) -> Listing:
    return Listing(table.rows_at(np.argsort(-paper.review.records.raw, kind="stable")))


def _worth(paper: Paper) -> list[Block]:
    review, said = paper.review, verdict(paper.review)
    return [
        finding(said.headline),
        Words(said.detail),
        Columns([Plot(partial(figures.shrinkage, review))], [Plot(partial(figures.predictive, review))]),
        Columns([Plot(partial(figures.tau_posterior, review))], [*map(note, GLOSSARY), note(said.basis)]),
    ]


def _managers(paper: Paper) -> list[Block]:
    return [_best_first(paper, tables.managers_table(paper.review))]


def _bridges(paper: Paper) -> list[Block]:
    review = paper.review
    return [
        Words(bridge_sentence(review)),
        note(*step_meanings(review)),
        _best_first(paper, tables.bridge_table(review)),
    ]


def _ranks(paper: Paper) -> list[Block]:
    ranking = paper.ranking
    was_asked = {"focus", "rival"} & paper.review.settings.keys()
    return [
        note(head_to_head(ranking) if was_asked else "", time_to_know(paper.review)),
        Listing(of_allocation.ranks_table(ranking).rows_at(ranking.order)),
    ]


def _alphas(paper: Paper) -> list[Block]:
    if not (paper.has_returns and paper.performance.exposures.measurable):
        return []
    order = np.argsort(-paper.performance.exposures.shrunk.mean, kind="stable")
    return [Listing(of_performance.alphas_table(paper.performance).rows_at(order))]


def _backtest(paper: Paper) -> list[Block]:
    result = backtest_of(paper.review)
    return [
        finding(backtest_finding(result)),
        Listing(tables.backtest_table(result)),
        note(backtest_design(result)),
    ]


def _weights_backtest(paper: Paper) -> list[Block]:
    result = weights_backtest_of(paper.review)
    return [
        finding(weights_backtest_finding(result)),
        Listing(of_allocation.weights_backtest_table(result)),
        note(weights_backtest_design(result)),
        Plot(partial(weights_delivered, result)),
    ]


def _sensitivity(paper: Paper) -> list[Block]:
    result, review = paper.sensitivity, paper.review
    blocks: list[Block] = [
        finding(sensitivity_finding(result, review)),
        Listing(tables.sensitivity_table(result, review)),
    ]
    if result.base.proposal and not paper.allocation.proposed:
        blocks.append(note(shortcut_note(multiplying(paper.allocation))))
    return blocks


def _excluded(paper: Paper) -> list[Block]:
    table = tables.excluded_table(paper.review)
    return [Listing(table) if len(table) else note("No manager was excluded.")]


def _restated(paper: Paper) -> list[Block]:
    restated = paper.review.dataset.book.restatements
    return (
        [Listing(Table("Restated between files", restatements_table(restated).columns))] if restated else []
    )


def _overrides(source: Source) -> str:
    given = {name: value for name, value in source.options.items() if name not in ("sheet", "other_sheets")}
    return "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in given.items())


def _files(dataset: Dataset) -> dict[str, str]:
    if dataset.simulated:
        return {"Recipe": _overrides(dataset.files[0]) or "the defaults"}
    sums = {f"SHA-256 of {name}": sha256 for name, sha256 in dataset.sha256s.items()}
    overrides = {
        f"Overrides for {label_of(each)}": said for each in dataset.files if (said := _overrides(each))
    }
    return sums | (overrides or {"Overrides": "none"})


def _provenance(paper: Paper) -> list[Block]:
    review = paper.review
    dataset, policy = review.dataset, review.policy
    facts = {
        "Data": dataset.label,
        **_files(dataset),
        **dict(facts_table(dataset.readback).text_rows),  # type: ignore[arg-type]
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
    columns = [text("what", "Item", list(facts)), text("value", "Detail", list(facts.values()))]
    return [
        Listing(Table("Data and assumptions", columns)),
        note(*joining_notes(dataset.book), *dataset.platform.notes),
    ]


PARTS: dict[str, Callable[[Paper], list[Block]]] = {
    "What the best record is worth": _worth,
    "Sensitivity": _sensitivity,
    "Backtest": _backtest,
    "Backtest of weights": _weights_backtest,
    "Managers": _managers,
    "From record to estimate": _bridges,
    "Ranks": _ranks,
    "Beta and alpha": _alphas,
    "Excluded": _excluded,
    "Restated between files": _restated,
    "Data and assumptions": _provenance,
}


def chapters(paper: Paper) -> list[Chapter]:
    built = [
        (title, blocks) for title, build in PARTS.items() if (blocks := or_reason(partial(build, paper)))
    ]
    return [
        Chapter(f"A{at}. {title}", blocks, new_page=at == 1) for at, (title, blocks) in enumerate(built, 1)
    ]
