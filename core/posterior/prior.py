"""The population that true Sharpe ratios come from. `families/` has one class for each shape."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from core.arrays import Floats
from core.errors import InputError

if TYPE_CHECKING:
    from core.posterior.noise import Noise
    from core.posterior.result import Posterior

FEWEST_TO_LEARN = 5
USUAL_NU = 4
STATED_TAU = 0.4


@dataclass(frozen=True)
class Prior(ABC):
    """A family with standard deviation τ. The centre has a flat prior, and so has τ unless it is fixed."""

    nu: float = USUAL_NU
    tau: float | None = None

    family: ClassVar[str]  # as flags, links and saved reviews name it
    takes_nu: ClassVar[bool] = False
    # If not, the population is fitted and then taken as known: it has no τ, and its ranges are too narrow.
    integrated: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.tau is not None and not 0 <= self.tau < 1e100:
            raise InputError("tau must be a finite number, 0 or more.")
        if self.tau is not None and not self.integrated:
            raise InputError(f"The {self.family} prior learns its own spread. Leave tau out.")

    @property
    def name(self) -> str:
        return self.family.capitalize()

    @property
    def members(self) -> list[tuple[float, ScaleMixture]]:
        """The shapes that it averages over, each with its chance. None, if it is not `integrated`."""
        return []

    @abstractmethod
    def posterior(self, x: Floats, noise: Noise) -> Posterior:
        """For checked records."""


class ScaleMixture(Prior):
    """Skill is N(m, τ²λ), where each manager has its own λ, with mean 1."""

    @property
    def members(self) -> list[tuple[float, ScaleMixture]]:
        return [(1.0, self)]

    @abstractmethod
    def scale_nodes(self) -> tuple[Floats, Floats]:
        """Values of √λ, and their weights."""

    def scales_for(self, distances: Floats, variance: Floats, tau: float) -> tuple[Floats, Floats]:
        """The few `scale_nodes` that records this far from their centre need, if τ is about this."""
        return self.scale_nodes()

    @abstractmethod
    def draw_inverse_lambda(self, standardised: Floats, rng: np.random.Generator) -> Floats:
        """1/λ given (θ − m)/τ."""

    @abstractmethod
    def draw_standard(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        """Skill with mean 0 and standard deviation 1."""


def stand_in_tau(x: Floats, se: Floats, is_sharpe: bool) -> float:
    """For records too few to learn from. In an unknown unit, one wide enough not to force them together."""
    return STATED_TAU if is_sharpe else float(max(np.median(se), x.std()))
