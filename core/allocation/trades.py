"""Each trade, with its dates and the figures behind its reason."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from core.allocation.dealing import trade_dates
from core.allocation.limits import Breach, Limits
from core.allocation.outlook import Outlook
from core.arrays import Floats
from core.performance.likeness import each_with_all

ALIKE = 0.005  # correlations that would print as one
SLIGHT = 0.2  # a correlation that nobody would call an overlap
Motive = Literal[
    "limit", "more skill", "diversifies", "return", "placed",
    "less skill", "weak evidence", "overlaps", "concentrated", "low return", "raised",
]  # fmt: skip


@dataclass(frozen=True)
class Trade:
    row: int  # in the holdings
    name: str
    current: float
    target: float
    notice_by: date | None
    deals_on: date | None
    motive: Motive
    estimate: float
    record: float
    usual_estimate: float  # the platform's average, weighted by risk
    correlation: float  # with the rest of the platform
    risk_share: float  # of the platform's variance, today
    expected_return: float
    usual_return: float
    closest: tuple[str, float] | None = None  # the holding that it overlaps with, and their correlation
    cures: Breach | None = None

    @property
    def amount(self) -> float:
        return self.target - self.current


def closest_holdings(
    outlook: Outlook, rows: list[int], amounts: Floats, count: int
) -> dict[int, list[tuple[str, float]]]:
    """By row, the other holders of these amounts that it moves with most, and the plain correlations."""
    found: dict[int, list[tuple[str, float]]] = {row: [] for row in rows}
    if not rows or (returns := outlook.review.records.returns) is None:
        return found
    excess, names = returns.excess, outlook.review.records.names
    holders = np.flatnonzero(amounts[: len(names)])
    for row, (alike, shared) in zip(rows, each_with_all(excess[:, rows], excess[:, holders]), strict=True):
        others = holders != row
        # A short record would win by luck.
        alike[~(others & (alike > 0) & (2 * shared >= shared.max(initial=0, where=others)))] = 0
        for _ in range(min(count, int(np.count_nonzero(alike)))):
            found[row].append((names[holders[at := alike.argmax()]], float(alike[at])))
            alike[at] = 0
    return found


def _motive(buying: bool, skill: float, spread: float, pays: float, flattered: bool) -> Motive:
    """A manager lifts the Sharpe ratio if its edges in skill and in spreading risk sum above zero."""
    if buying:
        if skill + spread > 0:
            return "more skill" if skill >= spread else "diversifies"
        return "return" if pays > 0 else "placed"
    if skill + spread < 0:
        return "overlaps" if spread < skill else "weak evidence" if flattered else "less skill"
    return "low return" if pays < 0 else "raised"


def _cured(limits: Limits, breaches: list[Breach], row: int, buying: bool) -> Breach | None:
    """A limit that today's holdings break, and that this trade helps to meet."""
    roster = limits.portfolio.roster
    subjects = {"band": roster.strategy[row], "cap": limits.portfolio.fund_names[row]}
    for breach in breaches:
        toward = buying == (breach.amount < breach.limit) or breach.rule == "minimum"
        if breach.subject == subjects.get(breach.rule, roster.names[row]) and toward:
            return breach
    return None


def trades_to(amounts: Floats, limits: Limits, outlook: Outlook) -> list[Trade]:
    """Sales, then purchases, the largest first. Each is judged halfway between the old book and the new."""
    portfolio, risk, review = limits.portfolio, outlook.risk, outlook.review
    trade, estimate, record = amounts - portfolio.current, review.posterior.mean, review.records.raw
    halfway = ((amounts + portfolio.current) / 2)[: portfolio.ranked]
    share = halfway * risk.volatility / (halfway @ risk.volatility)
    with_all, with_rest = risk.correlations_with(halfway)
    usual, usual_return = float(share @ estimate), float(halfway @ outlook.returns / halfway.sum())
    usual_record, usual_correlation = share @ record, share @ with_rest
    spreads = (risk.exposures(halfway) @ estimate) * (share @ with_all - with_all)
    today = portfolio.current[: portfolio.ranked]
    risk_shares = risk.exposures(today) * risk.correlations_with(today)[0]
    notice_by, deals = trade_dates(portfolio, amounts, limits.flow)
    breaches, found = limits.breaches(portfolio.current), []
    skill, pays = estimate - usual, outlook.returns - usual_return
    motives = {
        row: _motive(trade[row] > 0, skill[row], spreads[row], pays[row], record[row] > usual_record)
        for row in sorted(np.flatnonzero(trade).tolist(), key=lambda row: (trade[row] > 0, -abs(trade[row])))
    }
    closest = closest_holdings(outlook, [row for row in motives if motives[row] == "overlaps"], amounts, 1)
    for row, motive in motives.items():
        cures = _cured(limits, breaches, row, bool(trade[row] > 0))
        if motive == "overlaps" and with_rest[row] <= max(usual_correlation + ALIKE, SLIGHT):
            motive = "concentrated"  # it moves with the platform because it is much of it
        found.append(
            Trade(
                row,
                portfolio.roster.names[row],
                float(portfolio.current[row]),
                float(amounts[row]),
                notice_by[row].item(),
                deals[row].item(),
                "limit" if cures else motive,
                float(estimate[row]),
                float(record[row]),
                usual,
                float(with_rest[row]),
                float(risk_shares[row]),
                float(outlook.returns[row]) if risk.has_scale else math.nan,
                usual_return,
                next(iter(closest.get(row, ())), None),
                cures,
            )
        )
    return found
