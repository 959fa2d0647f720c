"""Many platforms from one recipe: what each rule costs, and what the winners turn out to be."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.records.simulate import Simulation, draw_platforms
from core.toolkit.empirical_bayes import plug_in_by_row
from core.toolkit.james_stein import stein_rule

PLATFORMS = 2000
MOST_CELLS = 1_000_000
RULES = ("Raw record", "James-Stein", "Empirical Bayes", "Oracle (knows the centre and spread)")


@dataclass(frozen=True, eq=False)
class Experiment:
    against_truth: Floats  # mean squared error, by rule
    against_next: Floats
    winners: dict[str, Floats]  # for each platform's best record: (platforms,)


def repeat(recipe: Simulation) -> Experiment:
    """2,000 platforms, or fewer where each is large."""
    truth, record, later, years = draw_platforms(recipe, min(PLATFORMS, MOST_CELLS // recipe.managers))
    centre, factor = stein_rule(record, years**-0.5)
    shrunk = plug_in_by_row(record, 1 / years).post_mean
    oracle = recipe.mean + recipe.tau**2 / (recipe.tau**2 + 1 / years) * (record - recipe.mean)
    estimates = (record, centre + factor * (record - centre), shrunk, oracle)
    against_truth, against_next = (
        np.array([np.mean((each - target) ** 2) for each in estimates]) for target in (truth, later)
    )
    best = np.arange(len(record)), record.argmax(axis=1)
    winners = {
        "Record": record[best],
        "Shrunk": shrunk[best],
        "Truth": truth[best],
        "Next period": later[best],
    }
    return Experiment(against_truth, against_next, winners)
