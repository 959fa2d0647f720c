"""The correlation of the records' errors, estimated from returns with ragged histories.

With each manager's deviations scaled to unit length and zero where absent, their inner product is the
returns' correlation times overlap/√(nᵢnⱼ): the errors' correlation, and never an impossible matrix.
"""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.posterior.correlation import FactorCorrelation
from core.posterior.noise import noise_of

MOST_FOR_FULL_MATRIX = 1000
FACTORS = 32
LEAST_SHRINKAGE = 0.02
# Variance treated as common to all, for what an estimated matrix misses. Set on simulated platforms.
ALLOWANCE = 0.04
TYPICAL_SKILL_VARIANCE = 0.09


def shrinkage_sample(sharpe: Floats) -> Ints:
    """Managers from across the platform, few enough for their pairs to fit in memory."""
    return np.argsort(sharpe)[:: -(-sharpe.size // MOST_FOR_FULL_MATRIX)]


def shrinkage_target(deviations: Floats, presence: Floats) -> tuple[float, float]:
    """The average correlation, and how far to shrink toward it (Ledoit and Wolf, 2004)."""
    sample, overlap = deviations.T @ deviations, presence.T @ presence
    pairs = ~np.eye(len(sample), dtype=bool) & (overlap > 0)
    if not pairs.any():
        return 0.0, 1.0
    average = float(np.clip(sample[pairs] @ overlap[pairs] / (overlap[pairs] @ overlap[pairs]), 0, 0.99))
    # The sampling variance of each correlation, from its influence function, which allows fat tails.
    squares = deviations**2
    joint, skewed, fourth = (
        squares.T @ squares,
        (squares * deviations).T @ deviations,
        (squares**2).sum(axis=0),
    )
    noise = joint - sample * (skewed + skewed.T) + sample**2 / 4 * (fourth[:, None] + fourth + 2 * joint)
    periods = np.count_nonzero(presence) / len(sample)
    unbiased = periods / max(periods - 5, 1e-9)
    distance = np.sum((sample - average * overlap)[pairs] ** 2) + 1e-300
    return average, float(np.clip(unbiased * noise[pairs].sum() / distance, LEAST_SHRINKAGE, 1))


def leading_factors(root: Floats, count: int = FACTORS) -> Floats:
    """The `count` columns that hold most of root @ root.T, by subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((root.shape[1], min(count, root.shape[1])))
    for _ in range(4):
        basis = np.linalg.qr(root.T @ (root @ basis))[0]
    return root @ basis


def correlation_from(loadings: Floats) -> Floats | FactorCorrelation:
    factors = FactorCorrelation(loadings)
    return np.asarray(factors) if len(loadings) <= MOST_FOR_FULL_MATRIX else factors


def errors_of(
    estimate: Floats, sampling: Floats, extra: Floats, deviations: Floats, present: Bools
) -> tuple[Floats, Floats | FactorCorrelation, float]:
    """Standard errors, their correlation, and the returns' average correlation.

    The `sampling` variance is shared as the returns are; the `extra` variance is each manager's own.
    """
    presence = present / np.sqrt(present.sum(axis=0))
    sample = shrinkage_sample(estimate)
    average, shrinkage = shrinkage_target(deviations[:, sample], presence[:, sample])
    common, particular = ALLOWANCE + (1 - ALLOWANCE) * shrinkage * average, (1 - ALLOWANCE) * (1 - shrinkage)
    root = np.vstack([np.sqrt(common) * presence, np.sqrt(particular) * deviations]).T
    if estimate.size > MOST_FOR_FULL_MATRIX:
        root = leading_factors(root)
    root = root * np.sqrt(sampling)[:, None]
    variance = sampling + extra

    # The best weighting of the records seems to hedge their common luck, but mostly by fitting noise in
    # the matrix. Adding that gain back as common variance moves no estimate and widens every interval.
    se = np.sqrt(variance)
    noise = noise_of(estimate, se, correlation_from(root / se[:, None]))
    hedged = 1 / noise.forms(estimate, np.array([TYPICAL_SKILL_VARIANCE]))[1][0, 0]
    weights = 1 / (variance + TYPICAL_SKILL_VARIANCE)
    weights /= weights.sum()
    own = variance - (root**2).sum(axis=1) + TYPICAL_SKILL_VARIANCE
    gain = max(np.sum((weights @ root) ** 2) + weights**2 @ own - hedged, 0)
    se = np.sqrt(variance + gain)
    return (
        se,
        correlation_from(np.column_stack([root, np.full(se.size, np.sqrt(gain))]) / se[:, None]),
        average,
    )
