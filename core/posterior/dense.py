"""A system with one centre, whose prior is flat, and luck with any covariance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, chunks
from core.posterior.noise import SpectralNoise
from core.posterior.system import Solution


@dataclass(frozen=True, eq=False)
class DenseSystem:
    x: Floats
    noise: SpectralNoise

    @cached_property
    def expected(self) -> Floats:
        return np.full(self.x.size, np.median(self.x))

    @cached_property
    def scale(self) -> Floats:
        return np.ones(self.x.size)

    @property
    def lasting(self) -> Floats:
        return self.scale

    @cached_property
    def unseen(self) -> Floats:
        return np.zeros(self.x.size)

    @cached_property
    def own(self) -> Floats:
        return 1 / (self.noise.vectors**2 @ (1 / self.noise.eigenvalues))

    @property
    def rank(self) -> Ints:
        return self.noise.rank

    @cached_property
    def _luck(self) -> Floats:
        half = self.noise.vectors * np.sqrt(self.noise.eigenvalues)
        return half @ half.T

    def log_prior(self, taus: Floats) -> Floats:
        return np.zeros(taus.size)

    def start(self, taus: Floats) -> Solution:
        vectors, residuals, variances = self.noise.vectors, self.x - self.expected, taus[:, None] ** 2
        inverse = 1 / (self.noise.eigenvalues + variances)
        ones, records = (rotated * inverse @ vectors.T for rotated in self.noise.rotated(residuals))
        log_det, diagonal = np.log(inverse).sum(axis=1), inverse @ (vectors**2).T
        return _centred(residuals, variances, log_det, diagonal, ones, records)

    def solve(self, taus: Floats, means: Floats, variances: Floats) -> Solution:
        from scipy.linalg import lapack  # slow to import, and the normal prior does not need it

        residuals, k = self.x - self.expected - means, self.x.size
        log_det, (diagonal, ones, records) = np.empty(taus.size), np.empty((3, taus.size, k))
        for rows in chunks(taus.size, k * k):
            halves = np.repeat(self._luck[None], len(variances[rows]), axis=0)
            np.einsum("nii->ni", halves)[:] += variances[rows]
            for half in halves:  # in place, to H with P = HHᵀ
                lapack.dtrtri(lapack.dpotrf(half.T, lower=1, overwrite_a=1)[0], lower=1, overwrite_c=1)
            both = np.stack([np.ones_like(residuals[rows]), residuals[rows]], axis=1)
            ones[rows], records[rows] = (both @ halves @ halves.mT).swapaxes(0, 1)
            diagonal[rows] = np.vecdot(halves, halves)
            log_det[rows] = 2 * np.log(np.einsum("nii->ni", halves)).sum(axis=1)
        return _centred(residuals, variances, log_det, diagonal, ones, records)

    def disagreement(self, variances: Floats, between: Floats, managers: slice) -> Floats:
        return np.zeros_like(variances)

    def roots(self, variances: Floats, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        inverse = np.linalg.inv(self._luck + variances[..., None] * np.eye(self.x.size))
        given_centre = variances[..., None] * inverse @ self._luck + np.diag(1e-12 * self.own)
        order, sd = self.rank.argsort(), np.sqrt(covariance)
        half = np.linalg.cholesky(given_centre[:, order[:, None], order])[:, self.rank]
        own = np.concatenate([half, -(variances * inverse.sum(axis=2))[..., None] * sd], axis=2)
        shared = np.zeros_like(own)
        shared[..., -1:] = sd
        return shared, own, np.zeros_like(variances)


def _centred(
    residuals: Floats, variances: Floats, log_det: Floats, diagonal: Floats, ones: Floats, records: Floats
) -> Solution:
    """Integrates the centre out, given ln det P, P's diagonal, P1 and P times the residuals."""
    doubt = 1 / ones.sum(axis=1, keepdims=True)
    centre = doubt * records.sum(axis=1, keepdims=True)
    pull = records - centre * ones
    return Solution(
        0.5 * (log_det + np.log(doubt[:, 0]) - np.vecdot(pull, residuals)),
        pull,
        np.maximum(diagonal - doubt * ones**2, 1e-9 * diagonal),
        np.maximum(1 / diagonal - variances, 1e-9 / diagonal),
        centre.repeat(ones.shape[1], axis=1),
        doubt.repeat(ones.shape[1], axis=1),
        doubt * ones,
        centre,
        doubt[:, :, None],
        np.empty((len(doubt), 0, 1)),
    )
