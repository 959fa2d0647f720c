"""Student's t: λ is inverse gamma."""

import math

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.posterior.families.heavy_tailed import HeavyTailed

MOST_NU = 1000


class StudentT(HeavyTailed):
    family = "student-t"
    takes_nu = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 < self.nu <= MOST_NU:
            raise InputError(f"nu must be above 2, or the spread is infinite, and at most {MOST_NU}.")

    @property
    def name(self) -> str:
        return f"Student-t ({self.nu:g})"

    @property
    def scale(self) -> float:
        """The multiple of a standard t that has standard deviation 1."""
        return math.sqrt(1 - 2 / self.nu)

    def log_scale_density(self, log_scale: Floats) -> Floats:
        shape, rate = self.nu / 2, self.nu * self.scale**2 / 2
        constant = math.log(2) + shape * math.log(rate) - math.lgamma(shape)
        return constant - self.nu * log_scale - rate * np.exp(-2 * log_scale)

    @property
    def log_scale_range(self) -> tuple[float, float]:
        return math.log(self.scale) - 3 / math.sqrt(self.nu), 10 / self.nu + 3 / math.sqrt(self.nu)

    @property
    def log_scale_step(self) -> float:
        return min(0.3, 0.75 / math.sqrt(self.nu))

    def scale_grid(self, farthest: Floats, variance: Floats, taus: Floats) -> tuple[float, float]:
        # Beyond the farthest record the integrand falls as s^-(ν+1).
        reach = max(float(farthest.max()), taus[-1])
        return self.log_scale_step, math.log(reach) + max(9 / (self.nu + 1), 3 / math.sqrt(self.nu))

    def draw_inverse_lambda(self, standardised: Floats, rng: np.random.Generator) -> Floats:
        return (
            rng.standard_gamma((self.nu + 1) / 2, standardised.shape)
            * 2
            / (self.nu * self.scale**2 + standardised**2)
        )

    def draw_standard(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return rng.standard_t(self.nu, shape) * self.scale
