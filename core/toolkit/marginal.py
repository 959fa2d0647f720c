"""The normal model's density in (m, ln τ), for the samplers.

It shares no likelihood code with the quadrature, which is what makes sampling a check on it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records, chunks
from core.posterior.correlation import Correlation
from core.posterior.families.normal import NormalPrior
from core.posterior.noise import SpectralNoise, noise_of
from core.posterior.prior import FEWEST_TO_LEARN, Prior

WARM_UP = 200
LOG_TAU_LIMIT = 150  # keeps τ² finite on a wild proposal


@dataclass(frozen=True, eq=False)
class Draws:
    """Whole chains. Arrays are (draws,) and (draws, k), with a leading axis of chains if asked for."""

    m: Floats
    tau: Floats
    theta: Floats
    prior: Prior
    acceptance_rate: float
    divergences: int = 0

    def squeezed(self, chains: int | None) -> Draws:
        if chains is not None:
            return self
        return Draws(
            self.m[0], self.tau[0], self.theta[0], self.prior, self.acceptance_rate, self.divergences
        )


@dataclass(frozen=True, eq=False)
class Marginal:
    """y ~ N(m·ones, variance + τ²), in a basis where the errors are independent."""

    y: Floats
    ones: Floats
    variance: Floats
    basis: Floats | None = None

    @classmethod
    def of(cls, x: ArrayLike, se: ArrayLike, corr: Correlation = None) -> Marginal:
        x, se = checked_records(x, se, at_least=FEWEST_TO_LEARN)
        if corr is not None and np.ndim(corr) == 0:
            corr = np.where(np.eye(x.size, dtype=bool), 1.0, np.asarray(corr))
        noise = noise_of(x, se, None if corr is None else np.asarray(corr))
        if not isinstance(noise, SpectralNoise):
            return cls(x, np.ones(x.size), se**2)
        ones, y = noise.rotated(x)
        return cls(y, ones, noise.eigenvalues, noise.vectors)

    def _precision(self, log_tau: Floats) -> Floats:
        return 1 / (self.variance + np.exp(2 * np.minimum(log_tau, LOG_TAU_LIMIT))[:, None])

    def log_density(self, position: Floats) -> Floats:
        """`position` is (chains, 2). The last term is the Jacobian of ln τ."""
        precision, residual = self._precision(position[:, 1]), self.y - position[:, :1] * self.ones
        return 0.5 * (np.log(precision) - precision * residual**2).sum(axis=1) + position[:, 1]

    def gradient(self, position: Floats) -> Floats:
        precision = self._precision(position[:, 1])
        pull = precision * (self.y - position[:, :1] * self.ones)
        tau2 = np.exp(2 * np.minimum(position[:, 1], LOG_TAU_LIMIT))
        return np.array([pull @ self.ones, tau2 * (pull**2 - precision).sum(axis=1) + 1]).T

    def collapsed(self, log_tau: Floats) -> Floats:
        """The log density of ln τ with m integrated out, and m's mean and sd. Shape (3, values)."""
        result = np.empty((3, log_tau.size))
        for rows in chunks(log_tau.size, self.y.size):
            precision = self._precision(log_tau[rows])
            information = precision @ self.ones**2
            centre = precision @ (self.ones * self.y) / information
            density = self.log_density(np.column_stack([centre, log_tau[rows]])) - 0.5 * np.log(information)
            result[:, rows] = density, centre, information**-0.5
        return result

    @cached_property
    def rough(self) -> tuple[Floats, Floats]:
        """A rough middle and width of (m, ln τ), to start and to scale a sampler."""
        grid = np.linspace(
            0.5 * np.log(self.variance.min()) - 8,
            np.log(np.ptp(self.y) + self.variance.max() ** 0.5) + 4,
            120,
        )
        for _ in range(2):
            density, centre, sd = self.collapsed(grid)
            shares = np.cumsum(np.exp(density - density.max()))
            first, low, middle, high, last = np.searchsorted(
                shares, shares[-1] * np.array([1e-4, 0.16, 0.5, 0.84, 0.9999])
            )
            found = (
                np.array([centre[middle], grid[middle]]),
                np.array([sd[middle], (grid[high] - grid[low]) / 2]),
            )
            grid = np.linspace(grid[max(first - 1, 0)], grid[min(last + 1, grid.size - 1)], grid.size)
        return found

    def dispersed_starts(self, chains: int, rng: np.random.Generator) -> Floats:
        middle, width = self.rough
        return middle + 3 * width * rng.uniform(-1, 1, (chains, 2))

    def completed(
        self, m: Floats, log_tau: Floats, rng: np.random.Generator, rate: float, divergences: int = 0
    ) -> Draws:
        """Adds the true values to draws of shape (chains, draws)."""
        tau = np.exp(log_tau)
        gain = tau[..., None] ** 2 / (tau[..., None] ** 2 + self.variance)
        theta = self.y + (1 - gain) * (m[..., None] * self.ones - self.y)
        theta += np.sqrt(gain * self.variance) * rng.standard_normal(gain.shape)
        return Draws(
            m, tau, theta if self.basis is None else theta @ self.basis.T, NormalPrior(), rate, divergences
        )
