"""Whether sampled chains can be trusted. Rank-normalised and split, after Vehtari et al. (2021)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.errors import InputError

FEWEST_EFFECTIVE = 400
HIGHEST_RHAT = 1.01


def _statistic(name: str, chains: ArrayLike) -> float:
    from arviz_stats.base import array_stats  # slow to import, and most reviews sample nothing

    draws = np.atleast_2d(np.asarray(chains, dtype=float))
    if draws.ndim != 2:
        raise InputError("Give one chain, or an array of shape (chains, draws).")
    # ArviZ counts a frozen chain as perfectly mixed.
    if draws.shape[1] < 4 or not np.isfinite(draws).all() or (np.ptp(draws, axis=1) == 0).any():
        return np.nan
    if name == "rhat" and len(draws) == 1:
        draws = draws[0, : draws.size // 2 * 2].reshape(2, -1)
    return float(getattr(array_stats, name)(draws))


def ess(chain: ArrayLike) -> float:
    """Bulk effective sample size of one chain or of (chains, draws). NaN if any chain never moved."""
    return _statistic("ess", chain)


def rhat(chains: ArrayLike) -> float:
    """R-hat of (chains, draws): near 1 when the chains agree. NaN if any chain never moved."""
    return _statistic("rhat", chains)


@dataclass(frozen=True)
class Diagnostics:
    """The worst figures over the quantities watched."""

    ess: float
    rhat: float
    chains: int

    @property
    def passed(self) -> bool:
        return self.ess >= FEWEST_EFFECTIVE and self.rhat <= HIGHEST_RHAT  # false for NaN


def diagnose(*quantities: ArrayLike) -> Diagnostics:
    """Each quantity has shape (chains, draws)."""
    return Diagnostics(
        float(np.min([ess(draws) for draws in quantities])),
        float(np.max([rhat(draws) for draws in quantities])),
        len(np.atleast_2d(quantities[0])),
    )
