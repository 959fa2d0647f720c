"""The tables of a review and its evidence."""

import numpy as np

from components.tables.table import Column, Table, text
from core.evidence.backtest import Backtest
from core.evidence.priors import Comparison
from core.evidence.sensitivity import Sensitivity
from core.report.bridge import STEPS
from core.report.figures import manager_figures
from core.review.peers import Peers
from core.review.review import Review


def managers_table(review: Review) -> Table:
    """In the file's order."""
    records, figures = review.records, manager_figures(review)

    labelled = any(records.roster.strategy)

    def figure(key: str, label: str, folded: bool = False) -> Column:
        return Column(key, label, figures[key], places=review.decimals, folded=folded)

    columns = [
        text("name", "Manager", records.names),
        *[text("strategy", "Strategy", records.roster.strategy.tolist())] * labelled,
        figure("sharpe", "Record" if records.is_sharpe else f"Record ({records.metric})"),
    ]
    if records.smoothing is not None:
        columns.append(figure("estimate", "Corrected record", folded=True))
    if review.recorded_years:
        columns.append(Column("years", "Years", figures["years"], places=1, folded=labelled))
    columns += [
        figure("se", "Standard error", folded=True),
        figure("mean", "Shrunk estimate"),
        figure("low", "95% low"),
        figure("high", "95% high"),
        Column("own_weight", "Weight on own record", figures["own_weight"], "chance", folded=True),
        Column("p_above", f"Chance above {review.number(review.hurdle)}", figures["p_above"], "chance"),
        Column("p_best", "Chance truly best", figures["p_best"], "chance", folded=True),
    ]
    if labelled:
        columns.append(Column("peer_rank", "Rank in strategy", figures["peer_rank"], places=0, folded=True))
    if any(remarks := _remarks(review)):
        columns.append(text("remarks", "Remarks", remarks))
    return Table("Managers", columns)


def _remarks(review: Review) -> list[str]:
    records, standing = review.records, review.records.roster.standing
    remarks: list[list[str]] = [[] for _ in records.names]
    marks = {"smoothed": records.looks_smoothed, "due diligence": review.exceptional}
    marks |= {each: standing == each for each in ("candidate", "terminated", "closed")}
    for remark, marked in marks.items():
        for manager in np.flatnonzero(marked):
            remarks[manager].append(remark)
    for manager in (
        np.flatnonzero(records.twin_of != np.arange(len(records))) if not review.model.plain else ()
    ):
        remarks[manager].append(f"one fund with {records.names[records.twin_of[manager]]}")
    return [(joined := "; ".join(each))[:1].upper() + joined[1:] for each in remarks]


def strategies_table(review: Review) -> Table:
    """Best first. It has no rows unless strategies are given."""
    peers, roster, places = Peers(review), review.records.roster, review.decimals
    if len(peers.strategies) == 1:
        return Table("Strategies", [text("strategy", "Strategy", [])])
    mean, (low, high) = peers.average(review.posterior.mean), peers.intervals
    capital = Column(
        "capital",
        "Share of capital",
        peers.total(np.nan_to_num(roster.capital)) / (np.nansum(roster.capital) or 1),
        "percent",
        0,
    )
    columns = [
        text("strategy", "Strategy", peers.strategies),
        Column("managers", "Managers", peers.sizes, places=0),
        *[capital] * roster.has_capital,
        Column("sharpe", "Average record", peers.average(review.records.raw), places=places),
        Column("mean", "Average estimate", mean, places=places),
        Column("low", "95% low", low, places=places),
        Column("high", "95% high", high, places=places),
    ]
    order = np.argsort(-mean)
    return Table("Strategies", columns).rows_at(order[peers.sizes[order] > 0])


def bridge_table(review: Review) -> Table:
    records, post, places = review.records, review.posterior, review.decimals
    return Table(
        "From record to estimate",
        [
            text("name", "Manager", records.names),
            Column("sharpe", "Record", records.raw, places=places),
            *(Column(key, label, post.bridge[key], places=places) for key, label in STEPS.items()),
            Column("mean", "Shrunk estimate", post.mean, places=places),
        ],
    )


def excluded_table(review: Review) -> Table:
    excluded = review.records.excluded
    return Table(
        "Excluded",
        [
            text("name", "Manager", [each.name for each in excluded]),
            text("reason", "Reason", [each.reason for each in excluded]),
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
    for key, label in (("proposal", "Proposal helps"), ("suggestion", "Suggested trades help")):
        if (effects := [getattr(each, key) for each in variants])[0]:
            columns.append(
                Column(key, label, [each.shown_chance if each else np.nan for each in effects], "chance")
            )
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
