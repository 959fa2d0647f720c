"""How the managers' returns will move together, and the platform Sharpe ratio that follows."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, centred
from core.records.records import Records
from core.records.shared_luck import leading_factors, shrinkage_sample, shrinkage_target

RECENT_YEARS = 5
MONTHS = 12
# The most managers, and the factors kept for them. The solver's time grows with the square of the factors.
FACTORS_BY_SIZE = ((1000, 60), (10_000, 24), (np.inf, 8))


@dataclass(frozen=True, eq=False)
class Risk:
    """Annual covariance, in units of volatility: loadings·loadingsᵀ, plus `own` within a fund."""

    volatility: Floats  # (k,)
    own: Floats  # (k,)
    loadings: Floats  # (k, factors)
    funds: Ints  # (k,), the position of the manager that stands for each one's fund
    evidence: Floats | None = None  # (k,), as so many independent normal returns; None if the risk is assumed
    has_scale: bool = True  # if not, every volatility is 1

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


def _evidence(returns: Floats, periods_per_year: float) -> Floats:
    """Fat tails make a return worth less. Risk drifts, so daily returns count no more than monthly."""
    present = ~np.isnan(returns)
    squares, count = centred(returns, present) ** 2, present.sum(axis=0)
    kurtosis = np.median(count * np.einsum("ij,ij->j", squares, squares) / squares.sum(axis=0) ** 2)
    years = np.minimum(count / periods_per_year, RECENT_YEARS)
    return years * min(periods_per_year * 2 / max(kurtosis - 1, 2), MONTHS)


def _return_loadings(returns: Floats, sharpe: Floats, periods_per_year: float) -> Floats:
    """From recent returns, shrunk toward equal correlation. A missing return moves with the platform."""
    standard = (returns - np.nanmean(returns, axis=0)) / np.nanstd(returns, axis=0)
    standard = standard[~np.isnan(standard).all(axis=1)][-round(RECENT_YEARS * periods_per_year) :]
    present = ~np.isnan(standard)
    known = np.where(present, standard, 0)
    lengths = np.maximum(np.linalg.norm(known, axis=0), 1e-30)
    counts = np.maximum(present.sum(axis=0), 1)
    sample = shrinkage_sample(sharpe)
    average, shrinkage = shrinkage_target(
        (known / lengths)[:, sample], (present / np.sqrt(counts))[:, sample]
    )
    known *= np.sqrt(counts) / lengths
    platform = known.sum(axis=1) / present.sum(axis=1)
    filled = np.where(present, known, platform[:, None]).T / np.sqrt(len(known))
    filled /= np.maximum(np.linalg.norm(filled, axis=1, keepdims=True), 1)
    factors = next(count for most, count in FACTORS_BY_SIZE if len(filled) <= most)
    if filled.shape[1] > factors:
        filled = leading_factors(filled, factors)
    return np.column_stack(
        [np.full(len(filled), np.sqrt(shrinkage * average)), np.sqrt(1 - shrinkage) * filled]
    )


def risk_of(records: Records) -> Risk:
    """A manager with no volatility is given the median."""
    volatility = np.full(len(records), np.nan) if records.volatility is None else records.volatility
    unknown = np.isnan(volatility)
    volatility = np.where(unknown, 1 if unknown.all() else np.nanmedian(volatility), volatility)
    funds, fund_of = np.unique(records.twin_of, return_inverse=True)
    evidence: Floats | None
    if (returns := records.returns) is not None:
        loadings = _return_loadings(returns.excess[:, funds], records.sharpe[funds], returns.per_year)[
            fund_of
        ]
        evidence = _evidence(returns.excess, returns.per_year)
    else:
        loadings = np.full((len(records), 1), np.sqrt(records.average_correlation))
        evidence = None if unknown.all() else MONTHS * np.minimum(records.years, RECENT_YEARS)
    own = np.maximum(1 - (loadings**2).sum(axis=1), 0)
    return Risk(volatility, own, loadings, records.twin_of, evidence, not unknown.all())
