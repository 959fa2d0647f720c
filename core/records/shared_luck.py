"""The correlation of the records' errors, estimated from returns with ragged histories.

With each manager's deviations scaled to unit length and zero where absent, their inner product is the
returns' correlation times overlap/√(nᵢnⱼ): the errors' correlation, and never an impossible matrix.
"""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.posterior.correlation import FactorCorrelation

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
    # Sums are over pairs. Those with no dates in common add nothing to any of them.
    np.fill_diagonal(sample, 0)
    np.fill_diagonal(overlap, 0)
    if not (weight := np.vdot(overlap, overlap)):
        return 0.0, 1.0
    average = float(np.clip(np.vdot(sample, overlap) / weight, 0, 0.99))
    overlap *= average
    overlap -= sample
    distance = np.vdot(overlap, overlap) + 1e-300
    # The sampling variance of each correlation, from its influence function, which allows fat tails.
    squares = deviations**2
    fourth, skewed = np.vecdot(squares.T, squares.T), np.vdot(squares * deviations, deviations @ sample)
    sample *= sample
    joint = np.sum(squares.sum(axis=1) ** 2) - fourth.sum()
    noise = joint - 2 * skewed + (fourth @ sample.sum(axis=0) + np.vdot(squares, squares @ sample)) / 2
    periods = np.count_nonzero(presence) / len(sample)
    unbiased = periods / max(periods - 5, 1e-9)
    return average, float(np.clip(unbiased * noise / distance, LEAST_SHRINKAGE, 1))


def leading_factors(root: Floats, count: int = FACTORS) -> Floats:
    """The `count` columns that hold most of root @ root.T, by subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((root.shape[1], min(count, root.shape[1])))
    for _ in range(4):
        basis = np.linalg.qr(root.T @ (root @ basis))[0]
    return root @ basis


def correlation_from(loadings: Floats) -> Floats | FactorCorrelation:
    factors = FactorCorrelation(loadings)
    return np.asarray(factors) if len(loadings) <= MOST_FOR_FULL_MATRIX else factors


def _least_variance(own: Floats, root: Floats) -> float:
    """Of a weighted mean of values with covariance diag(own) + root @ root.T, by the smaller system."""
    ones = own**-0.5
    white = root * ones[:, None]
    if len(white) <= white.shape[1]:
        return float(1 / (ones @ np.linalg.solve(white @ white.T + np.eye(len(white)), ones)))
    shared = ones @ white  # Woodbury's identity
    return float(1 / (ones @ ones - shared @ np.linalg.solve(white.T @ white + np.eye(shared.size), shared)))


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
    weights = 1 / (variance + TYPICAL_SKILL_VARIANCE)
    weights /= weights.sum()
    own = variance - np.vecdot(root, root) + TYPICAL_SKILL_VARIANCE
    gain = max(np.sum((weights @ root) ** 2) + weights**2 @ own - _least_variance(own, root), 0)
    se = np.sqrt(variance + gain)
    return (
        se,
        correlation_from(np.column_stack([root, np.full(se.size, np.sqrt(gain))]) / se[:, None]),
        average,
    )
