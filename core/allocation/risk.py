"""How the managers' returns will move together, and the platform Sharpe ratio that follows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.allocation.correlations import return_loadings
from core.arrays import Floats, Ints
from core.records.records import Records

RECENT_YEARS = 5
MONTHS = 12


@dataclass(frozen=True, eq=False)
class Risk:
    """Annual covariance, in units of volatility: loadings·loadingsᵀ, plus `own` within a fund."""

    volatility: Floats  # (k,)
    loadings: Floats  # (k, factors)
    funds: Ints  # (k,), the position of the manager that stands for each one's fund
    evidence: Floats | None  # (k,), as so many independent normal returns; None if the risk is assumed

    @property
    def has_scale(self) -> bool:
        """If not, every volatility is 1."""
        return self.evidence is not None

    @cached_property
    def own(self) -> Floats:
        return np.maximum(1 - np.vecdot(self.loadings, self.loadings), 0)

    def in_fund(self, values: Floats) -> Floats:
        """For each manager, the sum over its fund's classes."""
        return np.bincount(self.funds, values)[self.funds]

    def _times_correlation(self, values: Floats) -> Floats:
        return self.own * self.in_fund(values) + self.loadings @ (values @ self.loadings)

    def spread(self, amounts: Floats) -> float:
        """The standard deviation of a year's result."""
        risk = amounts * self.volatility
        return float(np.sqrt(risk @ self._times_correlation(risk)))

    def exposures(self, amounts: Floats) -> Floats:
        """The platform's Sharpe ratio is these times the managers' Sharpe ratios."""
        return amounts * self.volatility / self.spread(amounts)

    def correlations_with(self, amounts: Floats) -> tuple[Floats, Floats]:
        """Of each manager with the platform that holds these amounts, and with the rest of it."""
        exposures = self.exposures(amounts)
        whole = self._times_correlation(exposures)
        rest = np.sqrt(np.maximum(1 - 2 * exposures * whole + exposures**2, 1e-12))
        return whole, (whole - exposures) / rest

    def doubt_of_change(self, before: Floats, after: Floats, sharpe: Floats) -> float:
        """The variance that estimating this risk adds to a change in the platform's Sharpe ratio.

        An error E in the covariance C moves the change by tr(A·E), where 2A = diag(d) + S₀e₀e₀ᵀ − S₁e₁e₁ᵀ,
        e are the exposures, S the platform's ratios and d = (e₁ − e₀)·sharpe. For a covariance from n normal
        returns, that has variance 2·tr(ACAC)/n.
        """
        was, will_be = self.exposures(before), self.exposures(after)
        traded = (np.abs(after / after.sum() - before / before.sum()) * self.volatility) ** 2
        if self.evidence is None or not traded.any():
            return 0.0
        d, old, new = (will_be - was) * sharpe, was @ sharpe, will_be @ sharpe
        with_old, with_new = self._times_correlation(was), self._times_correlation(will_be)
        shared = np.sum((self.loadings.T @ (d[:, None] * self.loadings)) ** 2)
        diagonal = shared + (d * self.in_fund(d)) @ (self.own * (2 - self.own))
        cross = 2 * d @ (old * with_old**2 - new * with_new**2)
        platforms = old**2 + new**2 - 2 * old * new * (was @ with_new) ** 2
        return float(max(diagonal + cross + platforms, 0) / 2 * np.average(1 / self.evidence, weights=traded))


def risk_of(records: Records, known: Risk | None = None) -> Risk:
    """A manager with no volatility is given the median.

    `known` is the risk of other records of the same returns, since corrections change only volatilities.
    """
    volatility = np.full(len(records), np.nan) if records.volatility is None else records.volatility
    unknown, years = np.isnan(volatility), np.minimum(records.years, RECENT_YEARS)
    volatility = np.where(unknown, 1 if unknown.all() else np.nanmedian(volatility), volatility)
    if records.returns is None:
        loadings = np.full((len(records), 1), np.sqrt(records.average_correlation))
        return Risk(volatility, loadings, records.twin_of, None if unknown.all() else MONTHS * years)
    if known:
        return replace(known, volatility=volatility)
    # Fat tails make a return worth less. Risk drifts, so daily returns count no more than monthly.
    worth = 2 / max(float(np.median(records.higher_moments[1])) - 1, 2)
    evidence = years * min(worth * records.returns.per_year, MONTHS)
    return Risk(volatility, return_loadings(records, worth), records.twin_of, evidence)
