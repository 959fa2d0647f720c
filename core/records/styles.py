"""Who trades alike: the factors left in returns once the market is taken out."""

import numpy as np

from core.arrays import Floats
from core.records.market import Market
from core.records.shared_luck import leading_factors

MOST_STYLES = 16
SPARE = 8  # further factors, so that the leading ones are found accurately
MOST_EXPLAINED = 0.95


def _strength(eigenvalues: Floats, noise: float) -> Floats:
    """The true excess over 1 that gives each sample eigenvalue (Baik and Silverstein, 2006)."""
    excess = eigenvalues - 1 - noise
    return (excess + np.sqrt(np.maximum(excess**2 - 4 * noise, 0))) / 2


def styles_of(residuals: Floats, market: Market) -> Floats:
    """Loadings L, (k, styles), such that LLᵀ is the residuals' correlation off the diagonal.

    A factor counts only if noise alone would not give it, and fades to nothing as it nears that edge.
    """
    # The fitted market took some of each manager's own return with it. One more row gives that back.
    unit = np.vstack([residuals, np.sqrt(market.doubt @ market.present) * market.slopes])
    unit /= np.linalg.norm(unit, axis=0)
    k, squares = unit.shape[1], unit[:-1] ** 2
    # Managers over periods, if all are present throughout and no period is wilder than another.
    noise = max((np.sum(squares.sum(axis=1) ** 2) - np.vdot(squares, squares)) / k, 1e-12)
    vectors, roots, _ = np.linalg.svd(leading_factors(unit.T, MOST_STYLES + SPARE), full_matrices=False)
    count = min(np.sum(roots > 1 + np.sqrt(noise)), MOST_STYLES)
    vectors, eigenvalues = vectors[:, :count], roots[:count] ** 2

    rest = max((k - np.sum(_strength(eigenvalues, noise) + 1)) / max(k - count, 1), 1e-3)
    strength = _strength(eigenvalues / rest, noise)
    aligned = (1 - noise / strength**2) / (1 + noise / strength)  # cos² of a sample vector to the true one
    loadings = vectors * np.sqrt(rest * strength * np.maximum(aligned, 0))
    explained = np.vecdot(loadings, loadings)
    return loadings * np.sqrt(MOST_EXPLAINED / np.maximum(explained, MOST_EXPLAINED))[:, None]
