"""The covariance Σ of the records' errors, in forms that make each value of τ cheap.

With P = (Σ + τ²I)⁻¹ and the shrinkage matrix B = ΣP, a normal population gives
θ | m, τ ~ N(x − B(x − m), τ²B).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from core.arrays import Floats, Ints
from core.errors import InputError
from core.posterior.correlation import Correlation, FactorCorrelation

SMALLEST_EIGENVALUE = 1e-8


@dataclass(frozen=True, eq=False)
class FactorNoise:
    """Σ = diag(own) + FFᵀ, inverted by Woodbury's identity. No factors is independence.

    With W = diag(1/(own + τ²)) and CᵀC = (I + FᵀWF)⁻¹, P = W − WFCᵀCFᵀW.
    """

    own: Floats  # (k,)
    loadings: Floats  # F, (k, factors)
    rank: Ints  # each manager's place in an order that does not depend on the rows'
    unscaled: FactorNoise | None = None  # of which this is a multiple, and whose work it shares

    @property
    def independent(self) -> bool:
        return self.loadings.shape[1] == 0

    @cached_property
    def variance(self) -> Floats:
        return self.own + np.einsum("ij,ij->i", self.loadings, self.loadings)

    @property
    def as_factors(self) -> FactorNoise:
        return self

    def scaled(self, factor: float) -> FactorNoise:
        return FactorNoise(
            self.own * factor, self.loadings * np.sqrt(factor), self.rank, self.unscaled or self
        )

    @cached_property
    def _gram(self) -> tuple[Floats, Floats]:
        """Variances vₙ, over the least one, and matrices Gₙ such that FᵀWF = Σ Gₙ·vₙ/(vₙ + τ²).

        own/(own + τ²) is smooth in ln own, so Chebyshev interpolation replaces k terms with a dozen or two.
        """
        logs = np.log(self.own / self.own.min())
        half = logs.max() / 2 + 1e-9
        size = 8 + int(9 * half)
        nodes = chebyshev.chebpts1(size)
        shares = chebyshev.chebvander(logs / half - 1, size - 1) @ np.linalg.inv(
            chebyshev.chebvander(nodes, size - 1)
        )
        whitened = self.loadings / np.sqrt(self.own)[:, None]
        return np.exp(half * (nodes + 1)), np.array([whitened.T * share @ whitened for share in shares.T])

    def _inverse_roots(self, tau2: Floats) -> Floats:
        """C for each τ, (taus, factors, factors)."""
        relative, grams = (self.unscaled or self)._gram
        variances = relative * self.own.min()
        inner = np.tensordot(variances / (variances + tau2[:, None]), grams, axes=1)
        return np.linalg.inv(np.linalg.cholesky(inner + np.eye(inner.shape[-1])))

    def _projected(self, vectors: Floats, precision: Floats, roots: Floats) -> Floats:
        """CFᵀWv for each of the `vectors`, (vectors, taus, factors)."""
        return np.einsum("tij,vtj->vti", roots, (vectors[:, None, :] * precision) @ self.loadings)

    def forms(self, x: Floats, tau2: Floats) -> tuple[Floats, Floats]:
        """ln det P, (taus,), and the rows 1ᵀP1, 1ᵀPx and xᵀPx, (3, taus)."""
        precision, powers = 1 / (self.own + tau2[:, None]), np.array([np.ones_like(x), x, x * x])
        log_det, forms = np.log(precision).sum(axis=1), powers @ precision.T
        if not self.independent:
            roots = self._inverse_roots(tau2)
            ones, records = self._projected(powers[:2], precision, roots)
            forms -= np.sum([ones * ones, ones * records, records * records], axis=2)
            log_det += 2 * np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return log_det, forms

    def shrunk(self, vectors: Floats, tau2: Floats) -> Floats:
        """Bv for each of the `vectors`, (vectors, taus, k)."""
        precision = 1 / (self.own + tau2[:, None])
        result = self.own * vectors[:, None, :]
        if not self.independent:
            roots = self._inverse_roots(tau2)
            factors = np.einsum("vti,tij->vtj", self._projected(vectors, precision, roots), roots)
            result = result + tau2[:, None] * factors @ self.loadings.T
        return result * precision

    def pull(self, tau2: Floats) -> Floats:
        """The diagonal of B, (taus, k)."""
        precision = 1 / (self.own + tau2[:, None])
        if self.independent:
            return self.own * precision
        shared = np.array(
            [np.einsum("ij,ij->i", *[self.loadings @ root.T] * 2) for root in self._inverse_roots(tau2)]
        )
        return (self.own + tau2[:, None] * precision * shared) * precision

    @cached_property
    def _single_loadings(self) -> Floats:
        return self.loadings.T.astype(np.float32)

    def scatter(self, tau2: Floats, nodes: Ints, rng: np.random.Generator) -> Floats:
        """A draw from N(0, τ²B) for each of `nodes`, which index `tau2`. Shape (nodes, k)."""
        gain = (tau2[:, None] / (self.own + tau2[:, None])).astype(np.float32)
        draws = rng.standard_normal((nodes.size, self.own.size), dtype=np.float32).take(self.rank, axis=1)
        draws *= np.sqrt(gain * self.own.astype(np.float32))[nodes]
        if not self.independent:
            normals = rng.standard_normal((nodes.size, self.loadings.shape[1]))
            factors = np.einsum("ni,nij->nj", normals, self._inverse_roots(tau2)[nodes])
            draws += gain[nodes] * (factors.astype(np.float32) @ self._single_loadings)
        return draws


@dataclass(frozen=True, eq=False)
class SpectralNoise:
    """A full Σ, held as its eigenvectors, in which every P and B is diagonal."""

    eigenvalues: Floats
    vectors: Floats
    variance: Floats
    rank: Ints
    independent = False

    def scaled(self, factor: float) -> SpectralNoise:
        return replace(self, eigenvalues=self.eigenvalues * factor, variance=self.variance * factor)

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

    def _pulls(self, tau2: Floats) -> Floats:
        return self.eigenvalues / (self.eigenvalues + tau2[:, None])

    def shrunk(self, vectors: Floats, tau2: Floats) -> Floats:
        return (vectors @ self.vectors)[:, None, :] * self._pulls(tau2) @ self.vectors.T

    def pull(self, tau2: Floats) -> Floats:
        return self._pulls(tau2) @ (self.vectors**2).T

    def scatter(self, tau2: Floats, nodes: Ints, rng: np.random.Generator) -> Floats:
        normals = rng.standard_normal((nodes.size, self.eigenvalues.size), dtype=np.float32)
        normals *= np.sqrt(tau2[:, None] * self._pulls(tau2)).astype(np.float32)[nodes]
        return normals @ self.vectors.T.astype(np.float32)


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
