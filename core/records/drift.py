"""Skill drifts, so only part of what a record shows will last. This learns how much.

A manager's own skill is a permanent part plus a passing one, whose memory decays exponentially (an
Ornstein-Uhlenbeck process). The passing part's share shows in how far one fund's spells differ beyond luck.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, normalised
from core.platform.returns import Returns

MEMORY_YEARS = 2  # in which the passing part falls to 1/e
YEARS_AHEAD = 3
SPELL_YEARS = 2
SKILL_VARIANCE = 0.3  # usual at any one time, for each unit of own risk
SHARES = np.array([0, 0.3, 0.6, 0.9])  # of that variance, in the passing part
CHANCES = np.array([0.55, 0.1, 0.15, 0.2])  # before the evidence


def _kept(years: Floats | float) -> Floats:
    """The covariance of the passing part at one end of a spell with its mean over the spell."""
    return np.asarray(-np.expm1(-years / MEMORY_YEARS) * MEMORY_YEARS / years)


def _averaged(years: Floats | float) -> Floats:
    """The variance of the passing part's mean over a spell."""
    return 2 * (1 - _kept(years)) * MEMORY_YEARS / years


@dataclass(frozen=True, eq=False)
class Drift:
    """Variances are over that of skill at any one time. Arrays have shape (k,)."""

    share: float
    doubt: float  # its standard deviation
    years: Floats  # of each record
    silence: Floats  # the years since it ended

    def stretched(self, times: float) -> Drift:
        return replace(self, years=self.years * times)

    @property
    def shown(self) -> Floats:
        """The variance of the skill that a record averages."""
        return 1 - self.share * (1 - _averaged(self.years))

    @property
    def lasting(self) -> Floats:
        """The slope on that of the skill to expect in the years ahead."""
        carried = _kept(self.years) * np.exp(-self.silence / MEMORY_YEARS) * _kept(YEARS_AHEAD)
        return (1 - self.share * (1 - carried)) / self.shown

    @property
    def lasting_doubt(self) -> Floats:
        """Its error, as a share of it. All managers have that error together."""
        return (1 / self.lasting - 1) * self.doubt / self.share

    @property
    def unseen(self) -> Floats:
        """The variance of the skill that lasts, given that shown, as a multiple of `shown`."""
        return self.lasting * (1 - self.lasting)

    @property
    def wander(self) -> float:
        """The variance, in Sharpe points, that the passing part adds to a result in the years ahead."""
        return float(self.share * SKILL_VARIANCE * _averaged(YEARS_AHEAD))


def drift_of(returns: Returns, residuals: Floats, styles: Floats, faded: float) -> Drift:
    """`residuals` have variance 1 and load on `styles`. Fading explains `faded` of their sum of squares."""
    rows, per_year = len(residuals), returns.per_year
    starts = np.append(0, np.arange(rows, 0, -max(round(SPELL_YEARS * per_year), 1))[:0:-1])
    counts = np.add.reduceat(returns.present, starts, dtype=float)
    totals, periods = np.add.reduceat(residuals, starts), counts.sum(axis=0)
    between = np.sum(totals**2 / np.maximum(counts, 1)) - np.sum(totals.sum(axis=0) ** 2 / periods)
    by_luck = max(np.count_nonzero(counts) - periods.size, 1e-9)

    apart = np.abs(np.arange(starts.size)[:, None] - np.arange(starts.size))
    alike = _kept(SPELL_YEARS) ** 2 * np.exp((1 - apart) * SPELL_YEARS / MEMORY_YEARS)
    differing = np.where(apart, _averaged(SPELL_YEARS) - alike, 0)
    exposure = np.sum(counts * (differing @ counts) / periods) / per_year
    expected = by_luck + SHARES * SKILL_VARIANCE * exposure
    # The sum of squares is a scaled chi-square. Funds that trade alike repeat each other's evidence.
    repeats = 1 + (np.sum((styles.T @ styles) ** 2) - np.sum(np.vecdot(styles, styles) ** 2)) / len(styles)
    fit = -by_luck / repeats / 2 * (max(between - faded, 0) / expected + np.log(expected))
    chances = normalised(np.log(CHANCES) + fit)[1] + 1e-9
    share, last = float(chances @ SHARES), returns.spans[1]
    doubt = float(np.sqrt(chances @ (SHARES - share) ** 2))
    return Drift(share, doubt, returns.raw.years, (last.max() - last) / per_year)
