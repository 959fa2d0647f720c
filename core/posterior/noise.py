"""The covariance Σ of the records' errors, in forms that make each value of τ cheap.

With P = (Σ + τ²I)⁻¹ and the shrinkage matrix B = ΣP, a normal population gives
θ | m, τ ~ N(x − B(x − m), τ²B).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.records.correlation import Correlation, FactorCorrelation

SMALLEST_EIGENVALUE = 1e-8


@dataclass(frozen=True, eq=False)
class FactorNoise:
    """Σ = diag(own) + loadings·loadingsᵀ, inverted by Woodbury's identity. No factors is independence."""

    own: Floats  # (k,)
    loadings: Floats  # (k, factors)
    rank: Ints  # each manager's place in an order that does not depend on the rows'

    @property
    def independent(self) -> bool:
        return self.loadings.shape[1] == 0

    @property
    def variance(self) -> Floats:
        return self.own + np.einsum("ij,ij->i", self.loadings, self.loadings)

    @property
    def as_factors(self) -> "FactorNoise":
        return self

    def scaled(self, factor: float) -> "FactorNoise":
        return FactorNoise(self.own * factor, self.loadings * np.sqrt(factor), self.rank)

    def _woodbury(self, precision: Floats) -> tuple[Floats, Floats]:
        """WF and the Cholesky factor of I + FᵀWF, for the diagonal precision W."""
        weighted = self.loadings * precision[:, None]
        return weighted, np.linalg.cholesky(np.eye(weighted.shape[1]) + weighted.T @ self.loadings)

    def _shared_root(self, precision: Floats) -> Floats:
        """H, with P = W − HHᵀ."""
        weighted, root = self._woodbury(precision)
        return weighted @ np.linalg.inv(root).T

    def forms(self, x: Floats, tau2: Floats) -> tuple[Floats, Floats]:
        """ln det P, (taus,), and the rows 1ᵀP1, 1ᵀPx and xᵀPx, (3, taus)."""
        precision = 1 / (self.own + tau2[:, None])
        log_det = np.log(precision).sum(axis=1)
        forms = np.stack([np.ones_like(x), x, x * x]) @ precision.T
        if not self.independent:
            for node, row in enumerate(precision):
                weighted, root = self._woodbury(row)
                ones, records = np.linalg.solve(
                    root, np.stack([weighted.sum(axis=0), x @ weighted], axis=1)
                ).T
                forms[:, node] -= ones @ ones, ones @ records, records @ records
                log_det[node] -= 2 * np.log(root.diagonal()).sum()
        return log_det, forms

    def shrinkage(self, x: Floats, tau2: Floats) -> tuple[Floats, Floats, Floats]:
        """B1, Bx and the diagonal of B, each (taus, k)."""
        precision = 1 / (self.own + tau2[:, None])
        diagonal = self.own * precision
        of_ones, of_records = diagonal.copy(), diagonal * x
        if not self.independent:
            for node, row in enumerate(precision):
                shared = self._shared_root(row)
                of_ones[node] += tau2[node] * (shared @ shared.sum(axis=0))
                of_records[node] += tau2[node] * (shared @ (x @ shared))
                diagonal[node] += tau2[node] * np.einsum("ij,ij->i", shared, shared)
        return of_ones, of_records, diagonal

    def scatter(self, tau2: float, count: int, rng: np.random.Generator) -> Floats:
        """Draws from N(0, τ²B), (count, k)."""
        precision = 1 / (self.own + tau2)
        normals = rng.standard_normal((count, self.own.size), dtype=np.float32).take(self.rank, axis=1)
        normals *= np.sqrt(tau2 * self.own * precision).astype(np.float32)
        if not self.independent:
            shared = (tau2 * self._shared_root(precision)).astype(np.float32)
            normals += rng.standard_normal((count, shared.shape[1]), dtype=np.float32) @ shared.T
        return normals


@dataclass(frozen=True, eq=False)
class SpectralNoise:
    """A full Σ, held as its eigenvectors, in which every P and B is diagonal."""

    eigenvalues: Floats
    vectors: Floats
    variance: Floats
    rank: Ints
    independent = False

    def scaled(self, factor: float) -> "SpectralNoise":
        return replace(self, eigenvalues=self.eigenvalues * factor, variance=self.variance * factor)

    @cached_property
    def _single_vectors(self) -> Floats:
        return self.vectors.astype(np.float32)

    @cached_property
    def as_factors(self) -> FactorNoise:
        """The same Σ, with as much of each variance as possible counted as the manager's own."""
        se = np.sqrt(self.variance)
        root = self.vectors * np.sqrt(self.eigenvalues) / se[:, None]
        values, rotation = np.linalg.eigh(root.T @ root)
        shared = values > values[0] * (1 + 1e-9)
        loadings = root @ rotation[:, shared] * np.sqrt(1 - values[0] / values[shared])
        return FactorNoise(values[0] * self.variance, se[:, None] * loadings, self.rank)

    def rotated(self, x: Floats) -> tuple[Floats, Floats]:
        """The vector of ones, and x, in the basis where the errors are independent."""
        return self.vectors.sum(axis=0), x @ self.vectors

    def forms(self, x: Floats, tau2: Floats) -> tuple[Floats, Floats]:
        ones, records = self.rotated(x)
        precision = 1 / (self.eigenvalues + tau2[:, None])
        return np.log(precision).sum(axis=1), np.stack([ones**2, ones * records, records**2]) @ precision.T

    def shrinkage(self, x: Floats, tau2: Floats) -> tuple[Floats, Floats, Floats]:
        ones, records = self.rotated(x)
        pull = self.eigenvalues / (self.eigenvalues + tau2[:, None])
        return (pull * ones) @ self.vectors.T, (pull * records) @ self.vectors.T, pull @ (self.vectors**2).T

    def scatter(self, tau2: float, count: int, rng: np.random.Generator) -> Floats:
        normals = rng.standard_normal((count, self.eigenvalues.size), dtype=np.float32)
        normals *= np.sqrt(tau2 * self.eigenvalues / (self.eigenvalues + tau2)).astype(np.float32)
        return normals @ self._single_vectors.T


Noise = FactorNoise | SpectralNoise


def noise_of(x: Floats, se: Floats, corr: Correlation) -> Noise:
    """Checks `corr` and picks the cheapest exact form. `x` only fixes the order of random draws."""
    order = np.lexsort((se, x))
    rank = order.argsort()
    if corr is None:
        return FactorNoise(se**2, np.empty((se.size, 0)), rank)
    if isinstance(corr, FactorCorrelation):
        loadings = corr.loadings
    elif np.ndim(corr) == 0:
        if not 0 <= corr < 1:
            raise InputError("An average correlation must be at least 0 and below 1.")
        loadings = np.full((se.size, int(corr > 0)), np.sqrt(corr))
    else:
        return _spectral(se, np.asarray(corr, dtype=float), order)
    own = 1 - (loadings**2).sum(axis=1)
    if own.shape != se.shape or not own.min() > 0:
        raise InputError("corr needs one row of loadings a manager, with squares that sum to less than 1.")
    return FactorNoise(own * se**2, loadings * se[:, None], rank)


def _spectral(se: Floats, corr: Floats, order: Ints) -> Noise:
    if corr.shape != (se.size, se.size):
        raise InputError(f"corr must be one number or a {se.size} by {se.size} matrix.")
    if not (np.abs(corr - corr.T).max() < 1e-6 and np.abs(corr.diagonal() - 1).max() < 1e-6):
        raise InputError("corr must be symmetric, with ones on its diagonal and no missing values.")
    rank = order.argsort()
    if np.count_nonzero(corr) == se.size:
        return FactorNoise(se**2, np.empty((se.size, 0)), rank)
    eigenvalues, vectors = np.linalg.eigh((corr * np.outer(se, se))[np.ix_(order, order)])
    if eigenvalues[0] < SMALLEST_EIGENVALUE * se.min() ** 2:
        raise InputError("corr must be positive definite. A sample matrix seldom is: use core.measure's.")
    return SpectralNoise(eigenvalues, vectors[rank], se**2, rank)
