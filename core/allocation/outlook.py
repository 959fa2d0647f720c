"""What to expect of an allocation, and of a change from one to another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from core.allocation.risk import Risk, risk_of
from core.arrays import Floats
from core.posterior.mixture import Mixture
from core.review.review import Review

MATERIAL = 0.01  # Sharpe points: the last digit that is shown
BAD_YEAR = 0.05  # its chance
ROUNDING = 1e-14  # a smaller gain is no gain


@dataclass(frozen=True)
class Prospects:
    """Of the capital that has an estimate, a year, over cash. NaN where the data cannot say."""

    capital: float
    expected_return: float
    volatility: float
    sharpe: float


@dataclass(frozen=True)
class Effect:
    """A change of allocation. `change`, `low` and `high` are in Sharpe points."""

    before: Prospects
    after: Prospects
    low: float
    high: float
    chance_it_helps: float
    face_sharpe: float  # before, if the records were believed
    face_change: float
    judged_on_return: bool  # since more risk alone lifts a negative Sharpe ratio
    confidence: float
    trades: bool

    @property
    def change(self) -> float:
        return self.after.sharpe - self.before.sharpe

    @property
    def alters_mix(self) -> bool:
        """A flow that is spread pro rata does not, and so has no chance of being better or worse."""
        return self.high - self.low > 1e-9

    @property
    def shown_chance(self) -> float:
        """One that falls short of the confidence required must not be rounded up to it."""
        sure = max(self.chance_it_helps, 1 - self.chance_it_helps)
        if sure < self.confidence <= round(sure, 2):
            return self.chance_it_helps - math.copysign(0.005, self.chance_it_helps - 0.5)
        return self.chance_it_helps

    @property
    def verdict(self) -> str:
        if not self.trades:
            return "No change"
        decisive = max(self.chance_it_helps, 1 - self.chance_it_helps) >= self.confidence
        size = abs(self.change) if decisive else max(abs(self.low), abs(self.high))
        if size < MATERIAL and not self.judged_on_return:
            return "Immaterial"
        return (
            "Not proven" if not decisive else "Supported" if self.chance_it_helps > 0.5 else "Likely to hurt"
        )


@dataclass(frozen=True, eq=False)
class Outlook:
    """Amounts are money, one for each ranked manager."""

    review: Review
    known_risk: Risk | None = None  # see `risk_of`

    @cached_property
    def risk(self) -> Risk:
        return self.review.dataset.results.get(risk_of, lambda: risk_of(self.review.records, self.known_risk))

    @cached_property
    def returns(self) -> Floats:
        return self.review.posterior.mean * self.risk.volatility

    @cached_property
    def betas(self) -> Floats:
        if self.review.records.returns is None:
            return np.full(len(self.review.records), np.nan)
        from core.performance.performance import betas  # pandas is slow to import, and a summary needs none

        return betas(self.review)

    @property
    def _known(self) -> float:
        return 1.0 if self.risk.has_scale else math.nan

    def prospects(self, amounts: Floats, cash: float = 0) -> Prospects:
        capital, gain = float(amounts.sum()) + cash, float(amounts @ self.returns)
        spread = self.risk.spread(amounts)
        return Prospects(capital, self._known * gain / capital, self._known * spread / capital, gain / spread)

    def bad_year(self, amounts: Floats) -> float:
        """The result over cash, in money, that one year in twenty falls below. Skill is in doubt too."""
        post, exposures = self.review.posterior, self.risk.exposures(amounts)
        wander = 0 if post.wander is None else exposures * self.risk.in_fund(exposures) @ post.wander
        spread = self.risk.spread(amounts) * math.sqrt(1 + post.weighted_sum(exposures).sd[0] ** 2 + wander)
        return self._known * float(amounts @ self.returns + ndtri(BAD_YEAR) * spread)

    def effect(self, before: Floats, after: Floats, cash: float = 0) -> Effect:
        """`cash` is what `after` leaves uninvested."""
        return self.effects([(before, after, cash)])[0]

    def effects(self, changes: Sequence[tuple[Floats, Floats, float]]) -> list[Effect]:
        """Of several changes, which together cost little more than one."""
        shifts = np.array([self.risk.exposures(new) - self.risk.exposures(old) for old, new, _ in changes])
        sums = self.review.posterior.weighted_sum(shifts)
        return [self._effect(*change, shifts[row], sums[[row]]) for row, change in enumerate(changes)]

    def _effect(self, before: Floats, after: Floats, cash: float, shift: Floats, gained: Mixture) -> Effect:
        """Doubt about the risk is added to the doubt about skill, which `gained` has."""
        post, risk, face = self.review.posterior, self.risk, self.review.records.sharpe
        was, will_be = self.prospects(before), self.prospects(after, cash)
        change = gained.with_noise(risk.doubt_of_change(before, after, post.mean))
        (low,), (high,) = change.interval()
        moved_risk = (after / will_be.capital - before / was.capital) * risk.volatility
        losing = was.sharpe <= 0
        gain = post.weighted_sum(moved_risk) if losing else change
        return Effect(
            was,
            will_be,
            float(low),
            float(high),
            1 - float(gain.cdf(ROUNDING)[0]),
            float(risk.exposures(before) @ face),
            float(shift @ face),
            losing,
            self.review.policy.confidence / 100,
            not np.allclose(after, before, rtol=1e-12, atol=0),
        )
