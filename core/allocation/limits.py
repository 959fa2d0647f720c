"""The limits that an allocation must keep, and which of them it breaks."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.allocation.portfolio import Portfolio
from core.arrays import Bools, Floats
from core.errors import InputError
from core.review.policy import Policy

USUAL_CAP = 10  # percent
MOST_UNCHECKED = 2  # times its holding, for a manager who needs due diligence
STUB = 0.1  # of a holding
SLACK = 1e-7  # of the capital
Rule = Literal[
    "lock-up",
    "closed",
    "minimum",
    "maximum",
    "cap",
    "band",
    "turnover",
    "ticket",
    "floor",
    "diligence",
    "total",
]


@dataclass(frozen=True)
class Breach:
    """Amounts are money; for the floor, money a year."""

    rule: Rule
    subject: str  # a manager, a fund or a strategy; empty for the whole platform
    amount: float
    limit: float


@dataclass(frozen=True, eq=False)
class Band:
    strategy: str
    members: Bools
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Limits:
    """All in money. Arrays have a value for each of the holdings."""

    portfolio: Portfolio
    total: float  # after the inflow or outflow
    returns: Floats  # expected, a year, on each unit
    locked: Bools
    closed: Bools  # to new money
    minimum: Floats  # of a holding that is not zero
    maximum: Floats
    cap: float = math.inf  # on a fund, across its share classes
    turnover: float = math.inf  # moved from some managers to others, so not counting the flow
    ticket: float = 0
    floor: float = -math.inf
    bands: tuple[Band, ...] = ()
    # Who needs due diligence. This holds back a suggestion, and is never a breach.
    unchecked: Bools | bool = False

    @property
    def current(self) -> Floats:
        return self.portfolio.current

    @property
    def flow(self) -> float:
        return self.total - self.portfolio.total

    @property
    def slack(self) -> float:
        return SLACK * self.total

    def without(self, rule: Rule) -> Limits:
        nobody, count = np.zeros_like(self.locked), len(self.portfolio)
        lifted: dict[str, dict] = {
            "lock-up": {"locked": nobody},
            "closed": {"closed": nobody},
            "minimum": {"minimum": np.zeros(count)},
            "maximum": {"maximum": np.full(count, np.inf)},
            "cap": {"cap": math.inf},
            "band": {"bands": ()},
            "turnover": {"turnover": math.inf},
            "ticket": {"ticket": 0},
            "floor": {"floor": -math.inf},
            "diligence": {"unchecked": False},
        }
        return replace(self, **lifted[rule])

    @cached_property
    def choices(self) -> tuple[Floats, Floats]:
        """The least and most that each could hold if left alone, redeemed, trimmed or added to, (4, k).

        Where that is not allowed, the least is above the most.
        """
        portfolio, now, slack = self.portfolio, self.current, self.slack
        sells = portfolio.tradable & ~self.locked
        buys = portfolio.tradable & ~self.closed & ~portfolio.candidate
        zero, most = np.zeros(now.size), np.minimum(self.maximum, min(self.cap, self.total))
        worth_keeping = np.maximum(self.minimum, np.minimum(self.ticket, STUB * now))
        most_added = np.where(self.unchecked, np.minimum(MOST_UNCHECKED * now, most), most)
        low = np.array([now, zero, worth_keeping, np.maximum(now + self.ticket, self.minimum)])
        high = np.array([now, zero, np.minimum(now - self.ticket, most), most_added])
        # A manager's own minimum or maximum gives way to terms that forbid the trade that would meet it.
        too_much = sells & (now > self.maximum + slack)
        too_little = (now > 0) & (now < self.minimum - slack) & (sells | buys)
        stays = ~too_much & ~too_little & (now <= self.cap + slack)
        high[~np.array([stays, sells, sells, buys])] = -1
        return low, high

    @cached_property
    def groups(self) -> tuple[list[np.ndarray], Floats, Floats]:
        """The members of each fund of several classes and of each band, and the bounds on their sum."""
        funds = self.portfolio.funds
        shared = np.flatnonzero((np.bincount(funds) > 1) & (self.cap < self.total))
        members = [np.flatnonzero(funds == fund) for fund in shared]
        ranges = [(0, self.cap)] * len(members) + [(band.low, band.high) for band in self.bands]
        low, high = np.reshape(ranges, (-1, 2)).T
        return members + [np.flatnonzero(band.members) for band in self.bands], low, high

    def breaches(self, amounts: Floats) -> list[Breach]:
        roster, now, slack = self.portfolio.roster, self.current, self.slack
        trade, funds = amounts - now, self.portfolio.funds
        size, in_fund = np.abs(trade), np.bincount(funds, amounts)[funds]
        of_managers: list[tuple[Rule, Bools, Floats, Floats | float]] = [
            ("lock-up", self.locked & (trade < -slack), size, 0),
            ("closed", self.closed & (trade > slack), size, 0),
            ("minimum", (amounts > slack) & (amounts < self.minimum - slack), amounts, self.minimum),
            ("maximum", amounts > self.maximum + slack, amounts, self.maximum),
            ("cap", (funds == np.arange(now.size)) & (in_fund > self.cap + slack), in_fund, self.cap),
            ("ticket", (size > slack) & (size < self.ticket - slack) & (amounts > slack), size, self.ticket),
        ]
        found = [
            Breach(
                rule,
                (self.portfolio.fund_names if rule == "cap" else roster.names)[row],
                float(amount[row]),
                float(np.broadcast_to(limit, now.shape)[row]),
            )
            for rule, broken, amount, limit in of_managers
            for row in np.flatnonzero(broken)
        ]
        of_sums: list[tuple[Rule, str, float, float, float]] = [
            ("total", "", amounts.sum(), self.total, self.total),
            ("turnover", "", moved(now, amounts), 0, self.turnover),
            ("floor", "", float(self.returns @ amounts), self.floor, math.inf),
        ]
        of_sums += [("band", b.strategy, amounts[b.members].sum(), b.low, b.high) for b in self.bands]
        return found + [
            Breach(rule, subject, float(amount), float(np.clip(amount, low, high)))
            for rule, subject, amount, low, high in of_sums
            if not low - slack <= amount <= high + slack
        ]


def moved(before: Floats, after: Floats) -> float:
    """From some managers to others."""
    return float(min(np.maximum(after - before, 0).sum(), np.maximum(before - after, 0).sum()))


def usual_ticket(portfolio: Portfolio) -> float:
    """A tenth of the average holding, rounded down to 1, 2 or 5 of some power of ten."""
    tenth = portfolio.total / np.count_nonzero(portfolio.current) / 10
    power = 10.0 ** math.floor(math.log10(tenth) + 1e-9)
    return power * max(size for size in (1, 2, 5) if size * power <= tenth * (1 + 1e-8))


def usual_cap(portfolio: Portfolio, total: float) -> float:
    """In percent. It never conflicts with what is already held."""
    largest = np.bincount(portfolio.funds, portfolio.current).max() / total
    return min(math.ceil(max(USUAL_CAP, 200 / portfolio.open_funds, 100 * largest - 1e-9)), 100)


def limits_of(portfolio: Portfolio, policy: Policy, returns: Floats, flow: float) -> Limits:
    """`returns` are expected of the ranked managers. The floor is a rate, on the capital that they hold."""
    roster, total = portfolio.roster, portfolio.total + flow
    ranked = float(portfolio.current[: portfolio.ranked].sum())
    if not ranked:
        raise InputError("No open manager has any capital. Give at least one some.")
    if ranked + flow <= SLACK * portfolio.total:
        raise InputError("The outflow must be less than the capital that the ranked managers hold.")
    returns = np.pad(returns, (0, len(portfolio) - portfolio.ranked))
    rate = returns @ portfolio.current / ranked if policy.floor is None else policy.floor / 100
    lows, highs = dict(policy.band_low), dict(policy.band_high)
    bands = [
        Band(name, roster.strategy == name, lows.get(id, 0) * total / 100, highs.get(id, 100) * total / 100)
        for id, name in portfolio.strategies.items()
        if id in lows or id in highs
    ]
    return Limits(
        portfolio,
        total,
        returns,
        portfolio.locked,
        ~roster.open_to_new,
        np.nan_to_num(roster.minimum),
        np.where(np.isnan(roster.maximum), np.inf, roster.maximum),
        (policy.cap or usual_cap(portfolio, total)) * total / 100,
        policy.turnover * portfolio.total / 100,
        usual_ticket(portfolio) if policy.ticket is None else policy.ticket,
        float(rate * (ranked + flow)),
        tuple(bands),
    )
