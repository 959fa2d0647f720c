"""The double exponential: λ is exponential."""

import math

import numpy as np

from core.arrays import Floats
from core.posterior.families.heavy_tailed import HeavyTailed


class Laplace(HeavyTailed):
    family = "laplace"
    smoothness = 0.4

    def log_scale_density(self, log_scale: Floats) -> Floats:
        return math.log(2) + 2 * log_scale - np.exp(2 * log_scale)

    @property
    def log_scale_range(self) -> tuple[float, float]:
        return -5.0, 1.4

    def scale_grid(self, farthest: Floats, variance: Floats, taus: Floats) -> tuple[float, float]:
        # A far record needs s near √(distance × τ), within a range that narrows as the distance grows. The
        # three errors added cover a record on the brink of being followed, whose s is least certain.
        tried, distance = taus[[taus.size // 4, -1]], farthest + 3 * np.sqrt(variance)
        needed = np.maximum((distance * tried[:, None] / math.sqrt(2) - variance).max(axis=1), tried**2)
        return (
            min(self.log_scale_step, 0.45 * (tried / np.sqrt(needed)).min()),
            max(math.log(taus[-1]) + self.log_scale_range[1], 0.5 * math.log(needed[-1]) + 1),
        )

    def draw_inverse_lambda(self, standardised: Floats, rng: np.random.Generator) -> Floats:
        return rng.wald(np.sqrt(2) / np.maximum(np.abs(standardised), 1e-6), 2.0)

    def draw_standard(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return rng.laplace(scale=np.sqrt(0.5), size=shape)
