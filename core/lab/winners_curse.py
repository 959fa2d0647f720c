"""Many platforms from one recipe: what each rule costs, and what the winners turn out to be."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.records.simulate import Simulation, draw_platforms
from core.toolkit.james_stein import stein_rule

PLATFORMS = 2000
MOST_CELLS = 1_000_000
RULES = ("Raw record", "James-Stein", "Empirical Bayes", "Oracle (knows the centre and spread)")


@dataclass(frozen=True, eq=False)
class Experiment:
    against_truth: Floats  # mean squared error, by rule
    against_next: Floats
    winners: dict[str, Floats]  # for each platform's best record: (platforms,)


def plug_in_means(x: Floats, variance: Floats) -> Floats:
    """REML shrinkage of every row at once, by the likelihood's fixed point."""
    tau2 = np.maximum(x.var(axis=1, ddof=1, keepdims=True) - variance.mean(), 0)
    for _ in range(30):
        precision = 1 / (variance + tau2)
        total = precision.sum(axis=1, keepdims=True)
        centre = (precision * x).sum(axis=1, keepdims=True) / total
        squared = precision**2
        before = tau2
        tau2 = np.maximum(
            (squared * ((x - centre) ** 2 - variance)).sum(axis=1, keepdims=True)
            / squared.sum(axis=1, keepdims=True)
            + 1 / total,
            0,
        )
        if np.abs(tau2 - before).max() < 1e-4 * variance.min():
            break
    return centre + tau2 / (tau2 + variance) * (x - centre)


def repeat(recipe: Simulation) -> Experiment:
    """2,000 platforms, or fewer where each is large."""
    truth, record, later, years = draw_platforms(recipe, min(PLATFORMS, MOST_CELLS // recipe.managers))
    centre, factor = stein_rule(record, years**-0.5)
    shrunk = plug_in_means(record, 1 / years)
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
