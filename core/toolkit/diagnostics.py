"""Whether sampled chains can be trusted. Rank-normalised and split, after Vehtari et al. (2021)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from core.arrays import Floats
from core.errors import InputError

FEWEST_EFFECTIVE = 400
HIGHEST_RHAT = 1.01


def _halves(chains: ArrayLike) -> Floats | None:
    """Each chain cut in two, or None if the chains are too short, not finite, or one never moved."""
    draws = np.atleast_2d(np.asarray(chains, dtype=float))
    if draws.ndim != 2:
        raise InputError("Give one chain, or an array of shape (chains, draws).")
    half = draws.shape[1] // 2
    if half < 4 or not np.isfinite(draws).all() or (np.ptp(draws, axis=1) == 0).any():
        return None
    return np.vstack([draws[:, :half], draws[:, -half:]])


def _normal_scores(draws: Floats) -> Floats:
    _, index, ties = np.unique(draws, return_inverse=True, return_counts=True)
    ranks = np.cumsum(ties) - (ties - 1) / 2
    return ndtri((ranks - 3 / 8) / (draws.size + 1 / 4))[index].reshape(draws.shape)


def _variances(scores: Floats) -> tuple[float, float]:
    """The variance within chains, and that of all of them together."""
    within = scores.var(axis=1, ddof=1).mean()
    return within, within * (1 - 1 / scores.shape[1]) + scores.mean(axis=1).var(ddof=1)


def ess(chain: ArrayLike) -> float:
    """Bulk effective sample size of one chain or of (chains, draws). NaN if any chain never moved."""
    if (draws := _halves(chain)) is None:
        return np.nan
    scores, length = _normal_scores(draws), draws.shape[1]
    spectrum = np.fft.rfft(scores - scores.mean(axis=1, keepdims=True), 2 * length)
    covariance = np.fft.irfft((np.abs(spectrum) ** 2).mean(axis=0))[:length] / length
    within, overall = _variances(scores)
    correlation = 1 - (within - covariance) / overall
    correlation[0] = 1
    # Geyer's rule: add neighbouring pairs while they stay positive, never letting them rise.
    pairs = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.maximum(np.minimum.accumulate(pairs), 0).sum() - 1
    return float(draws.size / max(time, 1 / np.log10(draws.size)))


def rhat(chains: ArrayLike) -> float:
    """R-hat of (chains, draws): near 1 when the chains agree. NaN if any chain never moved."""
    if (draws := _halves(chains)) is None:
        return np.nan
    within, overall = np.transpose(
        [_variances(_normal_scores(each)) for each in (draws, np.abs(draws - np.median(draws)))]
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.sqrt(overall / within).max())


@dataclass(frozen=True)
class Diagnostics:
    """The worst figures over the quantities watched."""

    ess: float
    rhat: float
    chains: int

    @property
    def passed(self) -> bool:
        return self.ess >= FEWEST_EFFECTIVE and self.rhat <= HIGHEST_RHAT  # false for NaN

    def __str__(self) -> str:
        return f"{self.chains} chains, effective sample size {self.ess:,.0f}, R-hat {self.rhat:.3f}"


def diagnose(*quantities: ArrayLike) -> Diagnostics:
    """Each quantity has shape (chains, draws)."""
    return Diagnostics(
        float(np.min([ess(draws) for draws in quantities])),
        float(np.max([rhat(draws) for draws in quantities])),
        len(np.atleast_2d(quantities[0])),
    )
