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
from core.posterior.result import Posterior
from core.posterior.sampled import fit_sampled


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

    def posterior(self, x: Floats, noise: Noise) -> Posterior:
        if self.tau == 0:
            return fit_normal(x, noise, self)
        return fit_heavy(x, noise.as_factors, self) if noise.independent else fit_sampled(x, noise, self)
