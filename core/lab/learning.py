"""Learning the prior from a large cross-section."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.evidence.priors import histogram_curve, shrinkage_curve
from core.posterior.fit import fit
from core.posterior.mixture import Mixture
from core.posterior.result import SEED, Population
from core.records.simulate import true_family

UNITS = 5000


@dataclass(frozen=True, eq=False)
class CrossSection:
    records: Floats
    se: float
    skill: Mixture
    at: Floats
    curves: dict[str, Floats]
    note: str


def _cross_section(x: Floats, se: Floats, population: Population, at: Floats, name: str) -> CrossSection:
    typical, skill = float(np.median(se)), population.newcomer
    # Under Laplace skill the most probable value is the record moved a fixed distance toward the centre.
    offset, threshold = at - skill.mean[0], np.sqrt(2) * typical**2 / skill.sd[0]
    curves = {
        name: shrinkage_curve(population, at, typical),
        "Soft threshold (Laplace mode)": (
            skill.mean[0] + np.sign(offset) * np.maximum(np.abs(offset) - threshold, 0)
        ),
    }
    note = ""
    try:
        curves["Tweedie, from the histogram"] = histogram_curve(x, se, at)
    except InputError as reason:
        note = str(reason)
    return CrossSection(x, typical, skill, at, curves, note)


def simulated_cross_section(family: str, noise: float) -> CrossSection:
    """Skill with mean 0 and standard deviation 1, seen through `noise`."""
    rng, prior = np.random.default_rng(SEED), true_family(family)
    x = prior.draw_standard((UNITS,), rng) + noise * rng.standard_normal(UNITS)
    population = Population.on_nodes(np.ones(1), np.zeros(1), np.ones(1), prior)
    return _cross_section(
        x, np.full(UNITS, noise), population, np.linspace(-7, 7, 141), "Exact posterior mean"
    )


def observed_cross_section(x: Floats, se: Floats) -> CrossSection:
    """A prior of free shape would be a few spikes, and would pull a lone record toward the nearest."""
    population = fit(x, se, "learnt").population
    return _cross_section(
        x, se, population, np.linspace(x.min(), x.max(), 141), "Posterior mean, fitted prior"
    )
