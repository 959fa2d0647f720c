"""What the heavy-tailed families share. Each gives the density of its scale, and the rest follows."""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.posterior.heavy import fit_heavy
from core.posterior.noise import Noise
from core.posterior.normal import fit_normal
from core.posterior.prior import ScaleMixture
from core.posterior.propagated import plain_system, propagated
from core.posterior.result import Posterior

COARSER = 1.5  # than the quadrature needs: propagation is not that exact
MOST_SCALES = 200
NEGLIGIBLE = 10  # log chance below the likeliest scale


class HeavyTailed(ScaleMixture):
    # How wide m's posterior may be, in errors, before it must be cut into pieces. A cusp needs less.
    smoothness: ClassVar[float] = 1.2

    @abstractmethod
    def log_scale_density(self, log_scale: Floats) -> Floats:
        """Log density of ln √λ."""

    @property
    @abstractmethod
    def log_scale_range(self) -> tuple[float, float]:
        """The span of ln √λ that holds all but about 1e-5 of its mass."""

    @property
    def log_scale_step(self) -> float:
        """A spacing in ln √λ that integrates the mixture to about 1e-5."""
        return 0.3

    def scale_grid(self, farthest: Floats, variance: Floats, taus: Floats) -> tuple[float, float]:
        """The step in ln(τ√λ), and its upper end, that records this far from the centre need."""
        return self.log_scale_step, math.log(max(farthest.max(), taus[-1])) + self.log_scale_range[1]

    def scale_nodes(self) -> tuple[Floats, Floats]:
        log_scale = np.arange(*self.log_scale_range, self.log_scale_step)
        weights = np.exp(self.log_scale_density(log_scale))
        return np.exp(log_scale), weights / weights.sum()

    def scales_for(self, distances: Floats, variance: Floats, tau: float) -> tuple[Floats, Floats]:
        tau /= 3  # a normal fit overstates τ, and the smaller it is the larger the scales must be
        step, high = self.scale_grid(distances, variance, np.array([tau]))
        low, high = self.log_scale_range[0], high - math.log(tau)
        log_scale = np.arange(low, high, max(COARSER * step, (high - low) / MOST_SCALES))
        log_weights = self.log_scale_density(log_scale)
        farthest = (distances**2 / (variance + tau**2)).argmax()
        total = variance[farthest] + tau**2 * np.exp(2 * log_scale)
        needed = log_weights - 0.5 * (np.log(total) + distances[farthest] ** 2 / total)
        matter = (needed > needed.max() - NEGLIGIBLE) | (log_weights > log_weights.max() - NEGLIGIBLE)
        kept = slice(np.flatnonzero(matter)[-1] + 1)
        weights = np.exp(np.maximum(log_weights[kept], -600))
        return np.exp(log_scale[kept]), weights / weights.sum()

    def posterior(self, x: Floats, noise: Noise) -> Posterior:
        if self.tau == 0:
            return fit_normal(x, noise, self)
        if noise.independent:
            return fit_heavy(x, noise.as_factors, self)
        return propagated(plain_system(x, noise), self).posterior
