"""Mixtures of normals: the form that every posterior and predictive distribution takes here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from core.arrays import Floats, Ints, chunks

ROOT_TWO_PI = np.sqrt(2 * np.pi)
# Newton's error is about the square of its last step, here in standard deviations.
LAST_STEP = 2e-3
MOST_STEPS = 80


@dataclass(frozen=True, eq=False)
class Mixture:
    """One distribution a row. All arrays are (rows, components), and each row's weights sum to 1."""

    weights: Floats
    means: Floats
    sds: Floats

    @classmethod
    def of(cls, weights: ArrayLike, means: ArrayLike, sds: ArrayLike) -> Mixture:
        """Broadcasts the three arrays against each other, without copies."""
        return cls(*np.broadcast_arrays(*np.atleast_2d(weights, means, sds)))

    def __getitem__(self, rows: slice | Ints | list[int]) -> Mixture:
        return Mixture(self.weights[rows], self.means[rows], self.sds[rows])

    def _average(self, values: Floats) -> Floats:
        return np.einsum("...ij,ij->...i", values, self.weights)

    @cached_property
    def mean(self) -> Floats:
        return self._average(self.means)

    @cached_property
    def sd(self) -> Floats:
        return np.sqrt(self._average((self.means - self.mean[:, None]) ** 2 + self.sds**2))

    def _standardised(self, at: ArrayLike) -> Floats:
        return (np.asarray(at, dtype=float)[..., None] - self.means) / self.sds

    def cdf(self, at: ArrayLike) -> Floats:
        """`at` broadcasts against the rows: a number, (rows,), or (points, 1) for whole curves."""
        return np.minimum(self._average(ndtr(self._standardised(at))), 1.0)

    def density(self, at: ArrayLike) -> Floats:
        return self._average(np.exp(-0.5 * self._standardised(at) ** 2) / self.sds) / ROOT_TWO_PI

    def with_noise(self, variance: ArrayLike, gain: ArrayLike = 1.0) -> Mixture:
        """The distribution of (value + independent noise) × gain."""
        variance, gain = np.asarray(variance)[..., None], np.asarray(gain)[..., None]
        return Mixture(self.weights, gain * self.means, gain * np.sqrt(self.sds**2 + variance))

    def shifted(self, by: Floats) -> Mixture:
        return Mixture(self.weights, self.means + by[..., None], self.sds)

    def updated(self, x: ArrayLike, se: ArrayLike) -> tuple[Mixture, Floats]:
        """Each row's posterior after a record `x` with error `se`, and the record's log density."""
        x, variance = np.asarray(x)[..., None], np.asarray(se)[..., None] ** 2
        total = self.sds**2 + variance
        with np.errstate(divide="ignore"):
            log_weights = np.log(self.weights / np.sqrt(total)) - 0.5 * (x - self.means) ** 2 / total
        peak = log_weights.max(axis=-1, keepdims=True)
        weights = np.exp(log_weights - peak)
        evidence = weights.sum(axis=-1, keepdims=True)
        gain = self.sds**2 / total
        posterior = Mixture.of(
            weights / evidence, self.means + gain * (x - self.means), np.sqrt(gain * variance)
        )
        return posterior, (peak + np.log(evidence / ROOT_TWO_PI))[..., 0]

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        tail = (1 - level) / 2
        low, high = self.quantiles(np.array([tail, 1 - tail]))
        return low, high

    def quantiles(self, probabilities: Floats) -> Floats:
        """Shape (probabilities, rows)."""
        blocks = [self[rows]._solve(probabilities) for rows in chunks(*self.means.shape)]
        return np.concatenate(blocks, axis=1)

    def _solve(self, probabilities: Floats) -> Floats:
        """Newton's method on the probit of the CDF, which is almost linear, inside a shrinking bracket."""
        target = ndtri(probabilities)[:, None]
        reach = self.sd / np.sqrt(np.minimum(probabilities, 1 - probabilities))[:, None]  # Cantelli's bound
        low, high = self.mean - reach, self.mean + reach
        answer = self.mean + target * self.sd
        rows, part, at = np.arange(len(self.means)), self, answer.copy()
        for _ in range(MOST_STEPS):
            probit, slope = ndtri(part.cdf(at)), part.density(at) * ROOT_TWO_PI
            low, high = np.where(probit < target, at, low), np.where(probit < target, high, at)
            with np.errstate(all="ignore"):
                step = (target - probit) * np.exp(-0.5 * probit**2) / slope
            inside = (low <= at + step) & (at + step <= high)
            at = np.where(inside, at + step, (low + high) / 2)
            answer[:, rows] = at
            close = (np.abs(step) < LAST_STEP * self.sd[rows]) & (np.abs(target - probit) < 2 * LAST_STEP)
            open_rows = np.flatnonzero(~(inside & close).all(axis=0))
            if not open_rows.size:
                break
            if open_rows.size < rows.size:
                rows, part = rows[open_rows], part[open_rows]
                at, low, high = at[:, open_rows], low[:, open_rows], high[:, open_rows]
        return answer
