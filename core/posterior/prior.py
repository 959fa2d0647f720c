"""The population that true Sharpe ratios come from."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from core.arrays import Floats
from core.errors import InputError

Family = Literal["normal", "student-t", "laplace", "nonparametric"]
FAMILIES: tuple[Family, ...] = get_args(Family)
FEWEST_TO_LEARN = 5
MOST_NU = 1000


@dataclass(frozen=True)
class Prior:
    """A family with standard deviation τ. The centre has a flat prior, and so has τ unless it is fixed.

    Student-t and Laplace are scale mixtures: skill is N(m, τ²λ), and λ has mean 1.
    """

    family: Family = "normal"
    nu: float = 4
    tau: float | None = None

    def __post_init__(self) -> None:
        if self.family not in FAMILIES:
            raise InputError(f"Unknown prior {self.family!r}. Choose from {', '.join(FAMILIES)}.")
        if self.family == "student-t" and not 2 < self.nu <= MOST_NU:
            raise InputError(f"nu must be above 2, or the spread is infinite, and at most {MOST_NU}.")
        if self.tau is not None and not 0 <= self.tau < 1e100:
            raise InputError("tau must be a finite number, 0 or more.")
        if self.tau is not None and self.family == "nonparametric":
            raise InputError("The nonparametric prior learns its own spread. Leave tau out.")

    @property
    def name(self) -> str:
        if self.family == "student-t":
            return f"Student-t ({self.nu:g})"
        return self.family.capitalize()

    @property
    def log_scale_step(self) -> float:
        """A spacing in ln √λ that integrates the mixture to about 1e-5."""
        return min(0.3, 0.75 / math.sqrt(self.nu)) if self.family == "student-t" else 0.3

    @property
    def log_scale_range(self) -> tuple[float, float]:
        """The span of ln √λ that holds all but about 1e-5 of its mass."""
        if self.family == "laplace":
            return -5.0, 1.4
        return 0.5 * math.log(1 - 2 / self.nu) - 3 / math.sqrt(self.nu), 10 / self.nu + 3 / math.sqrt(self.nu)

    def log_scale_density(self, log_scale: Floats) -> Floats:
        """Log density of ln √λ: λ is exponential for Laplace, inverse gamma for Student-t."""
        if self.family == "laplace":
            return math.log(2) + 2 * log_scale - np.exp(2 * log_scale)
        shape, rate = self.nu / 2, self.nu / 2 - 1
        constant = math.log(2) + shape * math.log(rate) - math.lgamma(shape)
        return constant - self.nu * log_scale - rate * np.exp(-2 * log_scale)

    def scale_nodes(self) -> tuple[Floats, Floats]:
        """Values of √λ, and their weights."""
        if self.family == "normal":
            return np.ones(1), np.ones(1)
        log_scale = np.arange(*self.log_scale_range, self.log_scale_step)
        weights = np.exp(self.log_scale_density(log_scale))
        return np.exp(log_scale), weights / weights.sum()

    def draw_inverse_lambda(self, standardised: Floats, rng: np.random.Generator) -> Floats:
        """1/λ given (θ − m)/τ."""
        if self.family == "normal":
            return np.ones_like(standardised)
        if self.family == "laplace":
            return rng.wald(np.sqrt(2) / np.maximum(np.abs(standardised), 1e-6), 2.0)
        return rng.standard_gamma((self.nu + 1) / 2, standardised.shape) * 2 / (self.nu - 2 + standardised**2)
