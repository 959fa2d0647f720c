"""Platforms drawn from the model, where the truth is known."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.platform.platform import Platform
from core.platform.roster import MOST_MANAGERS, Roster
from core.platform.summary import Summary
from core.posterior.families import prior_named
from core.posterior.prior import ScaleMixture
from core.records.measure import records_of
from core.records.measurement import Measurement
from core.records.records import Records


@dataclass(frozen=True)
class Simulation:
    """A recipe for a platform. The defaults give the seeded platform."""

    managers: int = 50
    mean: float = 0.5
    tau: float = 0.4
    years: float = 3.0
    unequal: bool = False  # lengths from a third of `years` to three times it
    family: str = "normal"
    seed: int = 203

    def __post_init__(self) -> None:
        if not 2 <= self.managers <= MOST_MANAGERS:
            raise InputError(f"Choose from 2 to {MOST_MANAGERS:,} managers.")
        if not (abs(self.mean) <= 10 and 0 <= self.tau <= 10 and 0 < self.years <= 100):
            raise InputError("Choose a mean within ±10, a spread from 0 to 10, and up to 100 years.")
        if self.seed < 0:
            raise InputError("The seed must be a whole number, 0 or more.")


def true_family(name: str) -> ScaleMixture:
    if not isinstance(prior := prior_named(name), ScaleMixture):
        raise InputError(f"Skill cannot be drawn from the {name} prior.")
    return prior


def draw_platforms(recipe: Simulation, count: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Truth, record and next period, each (count, k), and the record lengths, (k,).

    The next period lasts `recipe.years` for everyone.
    """
    rng = np.random.default_rng(recipe.seed)
    shape = (count, recipe.managers)
    truth = recipe.mean + recipe.tau * true_family(recipe.family).draw_standard(shape, rng)
    luck, later_luck = rng.standard_normal(shape), rng.standard_normal(shape)
    stretch = 3 ** rng.uniform(-1, 1, recipe.managers) if recipe.unequal else np.ones(recipe.managers)
    years = recipe.years * stretch
    return truth, truth + luck / np.sqrt(years), truth + later_luck / np.sqrt(recipe.years), years


def simulate(recipe: Simulation) -> tuple[Platform, Measurement]:
    """Everyone is confirmed, since no simulated record is a typing error."""
    truth, record, next_period, years = draw_platforms(recipe, 1)
    roster = Roster.of([f"Manager {number}" for number in range(1, recipe.managers + 1)])
    summary = Summary(record[0], 1 / np.sqrt(years), years, next_period=next_period[0], truth=truth[0])
    return Platform(roster, summary), Measurement(confirmed=frozenset(roster.ids))


def seeded_platform() -> Records:
    return records_of(*simulate(Simulation()))
