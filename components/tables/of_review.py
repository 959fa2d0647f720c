"""The tables of a review, its allocation and its evidence."""

import numpy as np

from components.tables.table import Column, Table, text
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from core.evidence.backtest import Backtest
from core.evidence.priors import Comparison
from core.evidence.sensitivity import Sensitivity
from core.report.figures import manager_figures
from core.review.review import Review


def managers_table(review: Review) -> Table:
    """In the file's order."""
    records, figures = review.records, manager_figures(review)

    def figure(key: str, label: str) -> Column:
        return Column(key, label, figures[key], places=review.decimals)

    columns = [
        text("name", "Manager", records.names),
        figure("sharpe", "Record" if records.is_sharpe else f"Record ({records.metric})"),
    ]
    if records.smoothing is not None:
        columns.append(figure("estimate", "Corrected record"))
    if review.recorded_years:
        columns.append(Column("years", "Years", figures["years"], places=1))
    columns += [
        figure("se", "Standard error"),
        figure("mean", "Shrunk estimate"),
        figure("low", "95% low"),
        figure("high", "95% high"),
        Column("own_weight", "Weight on own record", figures["own_weight"], "chance"),
        Column("p_above", f"Chance above {review.number(review.hurdle)}", figures["p_above"], "chance"),
        Column("p_best", "Chance truly best", figures["p_best"], "chance"),
    ]
    if any(remarks := _remarks(review)):
        columns.append(text("remarks", "Remarks", remarks))
    return Table("Managers", columns)


def _remarks(review: Review) -> list[str]:
    records = review.records
    remarks: list[list[str]] = [[] for _ in records.names]
    if records.autocorrelation is not None:
        for manager in np.flatnonzero(records.looks_smoothed):
            remarks[manager].append(f"smoothed (autocorr. {records.autocorrelation[manager]:.2f})")
    for manager in np.flatnonzero(records.roster.closed):
        remarks[manager].append("closed")
    return ["; ".join(each).capitalize() for each in remarks]


def excluded_table(review: Review) -> Table:
    excluded = review.records.excluded
    return Table(
        "Excluded",
        [
            text("name", "Manager", [each.name for each in excluded]),
            text("reason", "Reason", [each.reason for each in excluded]),
        ],
    )


def weights_table(allocation: Allocation, with_suggestion: bool = True) -> Table:
    review, places = (
        allocation.review,
        1 if len(allocation.current) <= 100 else 2 if len(allocation.current) <= 2000 else 4,
    )
    columns = [
        text("name", "Manager", review.records.names),
        Column("mean", "Shrunk estimate", review.posterior.mean),
        Column("capital", "Capital", allocation.capital),
        Column("current", "Current", allocation.current, "percent", places),
    ]
    if with_suggestion:
        columns += [
            Column("suggested", "Suggested", allocation.suggested, "percent", places),
            Column("face", "At face value", allocation.at_face_value, "percent", places),
        ]
    return Table("Weights", columns)


def ranks_table(ranking: Ranking) -> Table:
    review, (best, worst) = ranking.review, ranking.rank_intervals
    return Table(
        "Ranks",
        [
            text("name", "Manager", review.records.names),
            Column("mean", "Shrunk estimate", review.posterior.mean),
            Column("best", "Rank, at best", best, places=0),
            Column("worst", "Rank, at worst", worst, places=0),
            Column("p_top", "Chance in top five", ranking.p_top, "chance"),
            text("list", "List", ranking.labels),
        ],
    )


def backtest_table(result: Backtest) -> Table:
    winners = result.winners
    return Table(
        "Backtest",
        [
            text("method", "Forecast", result.methods),
            Column("error", "Squared error", result.error, places=3),
            Column("bias", "Mean error", result.bias),
            Column("coverage", "95% range held", result.coverage, "percent", 0),
            Column("forecast", "Forecast for the winner", winners[:-1]),
            Column("delivered", "Winner delivered", np.full(len(result.methods), winners[-1])),
        ],
    )


def sensitivity_table(result: Sensitivity, review: Review) -> Table:
    variants = result.variants
    columns = [
        text("variant", "Choice", [each.label for each in variants]),
        *(
            Column(key, label, [getattr(each, key) for each in variants], places=places)
            for key, label, places in (
                ("mean", "Estimate", review.decimals),
                ("low", "95% low", review.decimals),
                ("high", "95% high", review.decimals),
                ("rank", "Rank", 0),
                ("among", "Among", 0),
            )
        ),
    ]
    if any(each.diagnostics for each in variants):
        sampled = [each.diagnostics for each in variants]
        columns.append(
            Column("ess", "Effective draws", [each.ess if each else np.nan for each in sampled], places=0)
        )
        columns.append(Column("rhat", "R-hat", [each.rhat if each else np.nan for each in sampled], places=3))
    return Table("Sensitivity", columns)


def scores_table(comparison: Comparison) -> Table:
    labels = {"total": "Score", "se": "±", "behind": "Behind the best", "behind_se": "± on the gap"}
    scores = comparison.scores
    numbers = [
        Column(key, label, [getattr(score, key) for score in scores], places=1)
        for key, label in labels.items()
    ]
    return Table(
        "Leave-one-out scores", [text("prior", "Prior", [score.prior for score in scores]), *numbers]
    )
