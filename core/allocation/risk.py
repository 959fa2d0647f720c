"""How the managers' returns will move together, and the platform Sharpe ratio that follows."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.records.records import Records
from core.records.shared_luck import leading_factors, shrinkage_sample, shrinkage_target

RECENT_YEARS = 5
# The most managers, and the factors kept for them. The solver's time grows with the square of the factors.
FACTORS_BY_SIZE = ((1000, 60), (10_000, 24), (np.inf, 8))


@dataclass(frozen=True, eq=False)
class Risk:
    """Annual covariance, in units of each manager's volatility: diag(own) + loadings·loadingsᵀ."""

    volatility: Floats  # (k,)
    own: Floats  # (k,)
    loadings: Floats  # (k, factors)

    def exposures(self, weights: Floats) -> Floats:
        """The platform's Sharpe ratio is these times the managers' Sharpe ratios."""
        risk = weights * self.volatility
        return risk / np.sqrt(risk**2 @ self.own + np.sum((risk @ self.loadings) ** 2))

    def with_uncertainty(self, draws: Floats, sd: Floats) -> "Risk":
        """Adds doubt about the true Sharpe ratios: one part that all share, and each manager's own."""
        average = draws.mean(axis=1) - draws.mean()
        shared = np.clip(average @ draws / max(np.sqrt(len(draws)) * np.linalg.norm(average), 1e-30), -sd, sd)
        return Risk(self.volatility, self.own + sd**2 - shared**2, np.column_stack([self.loadings, shared]))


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
    if records.returns is not None:
        loadings = _return_loadings(records.returns.excess, records.sharpe, records.returns.per_year)
    else:
        loadings = np.full((len(records), 1), np.sqrt(records.average_correlation))
    return Risk(volatility, 1 - (loadings**2).sum(axis=1), loadings)
