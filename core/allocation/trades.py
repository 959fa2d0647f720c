"""Each trade, with its dates and the figures behind its reason."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from core.allocation.dealing import trade_dates
from core.allocation.limits import Breach, Limits
from core.allocation.outlook import Outlook
from core.allocation.risk import RECENT_YEARS
from core.arrays import Floats
from core.performance.likeness import correlations

ALIKE = 0.005  # correlations that would print as one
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


def closest_holdings(outlook: Outlook, row: int, amounts: Floats, count: int) -> list[tuple[str, float]]:
    """The other holders of these amounts that it moves with most, and their plain correlations with it."""
    if (returns := outlook.review.records.returns) is None:
        return []
    recent, names = returns.excess[-round(RECENT_YEARS * returns.per_year) :], outlook.review.records.names
    others = np.setdiff1d(np.flatnonzero(amounts[: len(names)]), row)
    alike, shared = correlations(recent[:, [row]], recent[:, others])
    alike[2 * shared < shared.max(initial=0)] = np.nan  # or a short record would win by luck
    return [(names[others[at]], float(alike[at])) for at in np.argsort(-alike)[:count] if alike[at] > 0]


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
    spreads = (risk.exposures(halfway) @ estimate) * (share @ with_all - with_all)
    today = portfolio.current[: portfolio.ranked]
    risk_shares = risk.exposures(today) * risk.correlations_with(today)[0]
    notice_by, deals = trade_dates(portfolio, amounts, limits.flow)
    breaches, found = limits.breaches(portfolio.current), []
    for row in sorted(np.flatnonzero(trade).tolist(), key=lambda row: (trade[row] > 0, -abs(trade[row]))):
        buying, pays = bool(trade[row] > 0), outlook.returns[row] - usual_return
        motive = _motive(buying, estimate[row] - usual, spreads[row], pays, record[row] > share @ record)
        cures = _cured(limits, breaches, row, buying)
        closest = closest_holdings(outlook, row, amounts, 1) if motive == "overlaps" else []
        if motive == "overlaps" and with_rest[row] <= share @ with_rest + ALIKE:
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
                next(iter(closest), None),
                cures,
            )
        )
    return found
