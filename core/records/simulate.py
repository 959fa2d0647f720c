"""Platforms drawn from the model, where the truth is known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.records.records import MOST_MANAGERS, Records

TrueFamily = Literal["normal", "student-t", "laplace"]
TRUE_NU = 4


@dataclass(frozen=True)
class Simulation:
    """A recipe for a platform. The defaults give the seeded platform."""

    managers: int = 50
    mean: float = 0.5
    tau: float = 0.4
    years: float = 3.0
    unequal: bool = False  # lengths from a third of `years` to three times it
    family: TrueFamily = "normal"
    seed: int = 203

    def __post_init__(self) -> None:
        if not 2 <= self.managers <= MOST_MANAGERS:
            raise InputError(f"Choose from 2 to {MOST_MANAGERS:,} managers.")
        if not (abs(self.mean) <= 10 and 0 <= self.tau <= 10 and 0 < self.years <= 100):
            raise InputError("Choose a mean within ±10, a spread from 0 to 10, and up to 100 years.")
        if self.seed < 0:
            raise InputError("The seed must be a whole number, 0 or more.")


def standard_skill(family: TrueFamily, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    """Draws with mean 0 and standard deviation 1."""
    if family == "student-t":
        return rng.standard_t(TRUE_NU, shape) * np.sqrt((TRUE_NU - 2) / TRUE_NU)
    if family == "laplace":
        return rng.laplace(scale=np.sqrt(0.5), size=shape)
    return rng.standard_normal(shape)


def draw_platforms(recipe: Simulation, count: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Truth, record and next period, each (count, k), and the record lengths, (k,).

    The next period lasts `recipe.years` for everyone.
    """
    rng = np.random.default_rng(recipe.seed)
    shape = (count, recipe.managers)
    truth = recipe.mean + recipe.tau * standard_skill(recipe.family, shape, rng)
    luck, later_luck = rng.standard_normal(shape), rng.standard_normal(shape)
    stretch = 3 ** rng.uniform(-1, 1, recipe.managers) if recipe.unequal else np.ones(recipe.managers)
    years = recipe.years * stretch
    return truth, truth + luck / np.sqrt(years), truth + later_luck / np.sqrt(recipe.years), years


def simulate(recipe: Simulation) -> Records:
    truth, record, next_period, years = draw_platforms(recipe, 1)
    return Records(
        names=tuple(f"Manager {number}" for number in range(1, recipe.managers + 1)),
        sharpe=record[0],
        estimate=record[0],
        se=1 / np.sqrt(years),
        years=years,
        next_period=next_period[0],
        truth=truth[0],
    )


def seeded_platform() -> Records:
    return simulate(Simulation())
