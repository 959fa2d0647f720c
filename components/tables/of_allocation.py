"""The tables of an allocation."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from components.tables.table import Column, Table, text
from core.allocation.allocation import CURRENT, Allocation, Plan
from core.allocation.decision import Decision
from core.allocation.portfolio import Portfolio
from core.allocation.ranking import Ranking
from core.arrays import Floats
from core.evidence.weights import WeightsBacktest
from core.report.decision import over_cash
from core.report.trades import reason_for


def _most_places(amounts: Floats) -> int:
    """About four figures of a usual amount."""
    usual = np.abs(amounts[amounts != 0]).mean() if amounts.any() else 1
    return 0 if usual >= 1000 else 2 if usual >= 0.5 else 4


def _money(
    unit: str, places: int | None = None, **columns: tuple[str, Sequence[float] | Floats]
) -> list[Column]:
    """Each key has a label and amounts. By default, all get the fewest places that any of them needs."""
    if places is None:
        every = np.nan_to_num(np.concatenate([amounts for _, amounts in columns.values()]))
        most = _most_places(every)
        places = next((at for at in range(most) if np.allclose(every, every.round(at), rtol=0)), most)
    return [
        Column(key, f"{label}, {unit}" if unit else label, amounts, places=places)
        for key, (label, amounts) in columns.items()
    ]


def _day(day: date | None) -> str:
    return day.isoformat() if day else ""


def _terms(portfolio: Portfolio) -> list[str]:
    roster = portfolio.roster
    remarks = {
        "Not ranked": ~portfolio.is_ranked,
        "Candidate": portfolio.candidate,
        "Closed": roster.standing == "closed",
        "Terminated": roster.standing == "terminated",
        "Locked to {}": portfolio.locked,
        "No new money": ~roster.open_to_new & roster.active,
    }
    return [
        "; ".join(remark.format(roster.lock_up_end[row]) for remark, who in remarks.items() if who[row])
        for row in range(len(portfolio))
    ]


def holdings_table(allocation: Allocation, with_suggestion: bool = True) -> Table:
    """Current, proposed and suggested, in the order of the holdings."""
    portfolio, mean = allocation.portfolio, allocation.review.posterior.mean
    edits, ids = dict(allocation.review.policy.proposed), portfolio.roster.ids
    proposed = [edits.get(id, amount) for id, amount in zip(ids, portfolio.current, strict=True)]
    shares, places = (
        portfolio.current / (portfolio.total or 1),
        1 if len(ids) <= 100 else 2 if len(ids) <= 2000 else 4,
    )
    suggested = allocation.suggested.amounts if with_suggestion else np.full(len(portfolio), np.nan)
    capital, *planned = _money(
        portfolio.roster.money,
        _most_places(portfolio.current),  # or the columns would change while they are typed in
        capital=("Current", portfolio.current),
        proposed=("Proposed", proposed),
        suggested=("Suggested", suggested),
    )
    columns = [
        text("name", "Manager", portfolio.roster.names),
        Column("mean", "Shrunk estimate", np.append(mean, np.full(len(portfolio) - mean.size, np.nan))),
        capital,
        Column("current", "Share", shares, "percent", places),
        *planned,
    ]
    if portfolio.strategies:
        columns.insert(
            1, Column("strategy", "Strategy", portfolio.roster.strategy.tolist(), "text", folded=True)
        )
    if any(terms := _terms(portfolio)):
        columns.append(text("terms", "Terms", terms))
    return Table("Holdings", columns)


def trades_table(plan: Plan, reasons: bool = True) -> Table:
    """Sales, then purchases. The committee's own trades have its reasons, not Shortlist's."""
    trades, portfolio = plan.trades, plan.limits.portfolio
    columns = [
        text("name", "Manager", [trade.name for trade in trades]),
        *_money(
            portfolio.roster.money,
            current=("Current", [trade.current for trade in trades]),
            trade=("Trade", [trade.amount for trade in trades]),
            target=("After", [trade.target for trade in trades]),
        ),
    ]
    for key, label in (("notice_by", "Notice by"), ("deals_on", "Deals on")):
        if any(days := [_day(getattr(trade, key)) for trade in trades]):
            columns.append(text(key, label, days))
    if reasons:
        columns.append(text("reason", "Reason", [reason_for(trade) for trade in trades]))
    return Table(f"{plan.name} trades", columns)


def comparison_table(allocation: Allocation, plans: Sequence[Plan]) -> Table:
    """Each plan beside the current holdings. A figure that the data cannot give has no column."""
    plans = [allocation.current, *plans]
    rows = [plan.effect.after for plan in plans]
    better = [plan.effect.shown_chance if plan.effect.alters_mix else np.nan for plan in plans]
    bad_years = [float(f"{plan.bad_year:.3g}") for plan in plans]
    figures = [
        Column(
            "return",
            f"Return{over_cash(allocation.review)}",
            [row.expected_return for row in rows],
            "percent",
            1,
        ),
        Column("volatility", "Volatility", [row.volatility for row in rows], "percent", 1),
        Column("sharpe", "Sharpe ratio", [row.sharpe for row in rows]),
        Column("beta", "Beta", [plan.beta for plan in plans]),
        *_money(allocation.portfolio.roster.money, bad_year=("Bad year (1 in 20)", bad_years)),
        Column("better", "Chance it is better", better, "chance"),
    ]
    names = text("plan", "Allocation", [plan.name for plan in plans])
    return Table(
        "Allocations compared", [names, *(each for each in figures if not np.isnan(each.values).all())]
    )


def strategy_weights_table(allocation: Allocation, plans: Sequence[Plan]) -> Table:
    """Shares of the capital, beside the bands; in the order of `portfolio.strategies`."""
    portfolio, policy = allocation.portfolio, allocation.review.policy
    members = (
        np.array(list(portfolio.strategies.values()), dtype=object)[:, None] == portfolio.roster.strategy
    )
    shares = [(CURRENT, portfolio.current / (portfolio.total or 1))]
    shares += [(plan.name, plan.amounts / plan.limits.total) for plan in plans]
    return Table(
        "Capital by strategy",
        [
            text("strategy", "Strategy", list(portfolio.strategies.values())),
            *(
                Column(f"share_{at}", name, members @ each, "percent", 1)
                for at, (name, each) in enumerate(shares)
            ),
            *(
                Column(
                    key,
                    label,
                    [dict(getattr(policy, key)).get(id, np.nan) for id in portfolio.strategies],
                    places=1,
                )
                for key, label in (("band_low", "At least, %"), ("band_high", "At most, %"))
            ),
        ],
    )


def decision_table(decision: Decision) -> Table:
    before, after = np.array(decision.before), np.array(decision.after)
    rows = np.argsort(after - before, kind="stable")
    rows = rows[(after != before)[rows]]
    amounts = _money(
        decision.money,
        before=("Before", before[rows]),
        trade=("Trade", (after - before)[rows]),
        after=("Approved", after[rows]),
    )
    return Table(
        "Approved trades", [text("name", "Manager", [decision.names[row] for row in rows]), *amounts]
    )


def weights_backtest_table(result: WeightsBacktest) -> Table:
    return Table(
        "Backtest of weights",
        [
            text("method", "Weights", list(result.methods)),
            Column("promised", "Sharpe ratio promised", result.promised),
            Column("delivered", "Delivered", result.delivered.sharpe),
            Column("return", "Return, less any cash", result.delivered.annual_return, "percent", 1),
            Column("volatility", "Volatility", result.delivered.volatility, "percent", 1),
            Column("turnover", "Capital moved a year", result.turnover, "percent", 0),
        ],
    )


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
