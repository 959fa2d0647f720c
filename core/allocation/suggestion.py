"""The trades that Shortlist suggests."""

from dataclasses import dataclass

import numpy as np

from core.allocation.conflicts import check_cap, conflict_in
from core.allocation.limits import Limits, Rule
from core.allocation.outlook import MATERIAL
from core.allocation.risk import Risk
from core.allocation.tickets import dealable, least_change
from core.allocation.weights import Aim
from core.arrays import Floats

# Each unit bought or sold must earn this share of the doubt about its manager's return. Set on simulated
# platforms, so that an ordinary quarter seldom reverses a trade.
CAUTION = 0.15


@dataclass(frozen=True, eq=False)
class Suggestion:
    amounts: Floats
    lifted: tuple[Rule, ...] = ()  # default limits that gave way to stated ones


def _best(sharpe: Floats, doubt: Floats, risk: Risk, limits: Limits) -> Floats | None:
    """None if the limits conflict. Where nothing beats cash, the present return takes the place of cash's."""
    now = limits.current[: sharpe.size]
    returns, cost = sharpe * risk.volatility, CAUTION * doubt * risk.volatility
    today = returns @ now / now.sum()
    may_stay = not limits.breaches(limits.current)
    if (amounts := dealable(Aim(returns, cost, risk), limits)) is not None:
        gain = (risk.exposures(amounts[: now.size]) - risk.exposures(now)) @ sharpe
        return limits.current if may_stay and gain < MATERIAL else amounts
    if today <= 0:
        edge = ((returns - today) / risk.volatility).round(9) * risk.volatility  # rounding error is no gain
        if (amounts := dealable(Aim(edge, cost, risk), limits)) is not None:
            return amounts
    if may_stay:
        return limits.current
    safest = dealable(Aim(np.ones(now.size), np.full(now.size, CAUTION), risk), limits)
    return least_change(limits) if safest is None else safest


def suggest(
    sharpe: Floats, doubt: Floats, risk: Risk, limits: Limits, defaults: tuple[Rule, ...] = ()
) -> Suggestion:
    """`doubt` is each Sharpe ratio's standard deviation. The `defaults` give way to the other limits."""
    check_cap(limits)
    for lifted in dict.fromkeys([(), *((rule,) for rule in defaults), defaults]):
        loosened = limits
        for rule in lifted:
            loosened = loosened.without(rule)
        if (amounts := _best(sharpe, doubt, risk, loosened)) is not None:
            return Suggestion(amounts, lifted)
    raise conflict_in(loosened)
