"""What the committee approved, and how it has done since."""

import math
from dataclasses import dataclass

import numpy as np

from core.allocation.allocation import Plan
from core.allocation.portfolio import Portfolio
from core.arrays import Floats
from core.errors import InputError
from core.platform.platform import Platform

LONGEST_REASON, LONGEST_APPROVER = 4000, 200


@dataclass(frozen=True)
class Decision:
    """Stored as JSON under these names. The lists cover each manager held before or after."""

    plan: str  # its name
    reason: str
    approved_by: str
    ids: list[str]
    names: list[str]
    before: list[float]
    after: list[float]
    money: str  # the unit
    flow: float
    as_of: str | None  # the day of the last return that was known
    finding: str  # what was expected of it, in the words of the day
    expected_gain: float | None  # money a year, against doing nothing
    tracking: float | None  # that gain's standard deviation over a year
    recorded_by: str = ""  # who was signed in
    recorded_at: str = ""

    @property
    def holdings(self) -> dict[str, float]:
        """The new holdings by manager id; zero for one that was redeemed."""
        return dict(zip(self.ids, self.after, strict=True))


def last_date(platform: Platform) -> str | None:
    returns = platform.returns
    return str(returns.periods[-1]) if returns is not None and returns.dated else None


def _untraded(before: np.ndarray, flow: float) -> np.ndarray:
    """Doing nothing spreads an inflow or an outflow pro rata."""
    return before * (1 + flow / before.sum())


def decision_on(plan: Plan, finding: str, reason: str, approved_by: str) -> Decision:
    portfolio, outlook, flow = plan.limits.portfolio, plan.outlook, plan.limits.flow
    reason, approved_by = reason.strip(), " ".join(approved_by.split())
    if portfolio.illustration:
        raise InputError("These holdings are an illustration, so no decision on them can be recorded.")
    if plan.amounts.sum() > plan.limits.total + plan.limits.slack:
        raise InputError(f"“{plan.name}” spends more than there is. Sell more, or enter the inflow.")
    if not 0 < len(reason) <= LONGEST_REASON:
        raise InputError(f"Say why, in up to {LONGEST_REASON:,} characters.")
    if not 0 < len(approved_by) <= LONGEST_APPROVER:
        raise InputError(f"Say who approved it, in up to {LONGEST_APPROVER} characters.")
    rows = np.flatnonzero(portfolio.current + plan.amounts)
    change, known = (
        (plan.amounts - _untraded(portfolio.current, flow))[: portfolio.ranked],
        outlook.risk.has_scale,
    )
    return Decision(
        plan.name,
        reason,
        approved_by,
        [portfolio.roster.ids[row] for row in rows],
        [portfolio.roster.names[row] for row in rows],
        portfolio.current[rows].tolist(),
        plan.amounts[rows].tolist(),
        portfolio.roster.money,
        flow,
        last_date(outlook.review.dataset.platform),
        finding,
        float(change @ outlook.returns) if known else None,
        outlook.risk.spread(change) if known else None,
    )


def approved_amounts(decision: Decision, portfolio: Portfolio) -> Floats:
    """The whole book: one that it did not name holds nothing. One that cannot be traded stays as it is."""
    holdings = decision.holdings
    return np.where(
        portfolio.tradable, [holdings.get(id, 0) for id in portfolio.roster.ids], portfolio.current
    )


def not_yet_traded(decision: Decision, portfolio: Portfolio) -> list[str]:
    """The managers that it traded, and who still hold just what they held before it."""
    before, now = dict(zip(decision.ids, decision.before, strict=True)), portfolio.current
    same = np.isclose(now, [before.get(id, np.nan) for id in portfolio.roster.ids], atol=0)
    rows = np.flatnonzero(same & ~np.isclose(now, approved_amounts(decision, portfolio), atol=0))
    return [portfolio.roster.names[row] for row in rows]


@dataclass(frozen=True)
class Hindsight:
    """Both books, bought at the decision's date and left alone. Results are total, in money."""

    years: float
    approved: float
    untraded: float
    expected: float  # of the difference, over these years
    luck: float  # the difference's standard deviation
    years_to_know: float  # until the expected gain is two standard deviations
    unreported: list[str]  # traded managers with returns missing, for which they are given cash's

    @property
    def gain(self) -> float:
        return self.approved - self.untraded


def hindsight(decision: Decision, platform: Platform) -> Hindsight | None:
    """None until the platform has dated returns from after the decision."""
    returns, roster = platform.returns, platform.roster
    if returns is None or not returns.dated or decision.as_of is None:
        return None
    # A month may be dated by its last working day in one file and by its last day in the next.
    known_until = np.datetime64(decision.as_of) + np.timedelta64(int(365 / returns.per_year / 3), "D")
    later = returns.window(slice(int(np.searchsorted(returns.periods, known_until, "right")), None))
    if not (years := len(later.periods) / later.per_year):
        return None
    nothing = np.full(len(later.periods), np.nan)
    earned = np.array(
        [later.total[:, roster.position(id)] if id in roster else nothing for id in decision.ids]
    )
    growth = np.prod(1 + np.where(np.isnan(earned), later.cash, earned), axis=1) - 1
    before, after = np.array(decision.before), np.array(decision.after)
    untraded = _untraded(before, decision.flow)
    gain, tracking = (math.nan if x is None else x for x in (decision.expected_gain, decision.tracking))
    return Hindsight(
        years,
        float(after @ growth + (untraded.sum() - after.sum()) * (np.prod(1 + later.cash) - 1)),
        float(untraded @ growth),
        gain * years,
        tracking * math.sqrt(years),
        (2 * tracking / gain) ** 2 if gain else math.inf,
        [decision.names[row] for row in np.flatnonzero(np.isnan(earned).any(axis=1) & (after != before))],
    )
