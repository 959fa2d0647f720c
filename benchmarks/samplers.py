"""Effective draws of τ a second, against the textbook Gibbs loop."""

import time
from collections.abc import Callable

import numpy as np

import core
from benchmarks.measuring import print_table

DRAWS = 18_000


def textbook(x: np.ndarray, se: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    m, tau2, variance, taus = x.mean(), x.var(), se**2, np.empty(DRAWS)
    for draw in range(DRAWS):
        gain = tau2 / (tau2 + variance)
        theta = m + gain * (x - m) + np.sqrt(gain * variance) * rng.standard_normal(x.size)
        m = rng.normal(theta.mean(), (tau2 / x.size) ** 0.5)
        tau2 = np.sum((theta - m) ** 2) / rng.chisquare(x.size - 1)
        taus[draw] = tau2**0.5
    return taus


def rate(sample: Callable[..., np.ndarray], x: np.ndarray, se: np.ndarray) -> float:
    rates = []
    for seed in range(3):
        start = time.perf_counter()
        taus = sample(x, se, np.random.default_rng(seed))
        elapsed = time.perf_counter() - start
        rates.append(core.ess(taus) / elapsed)
    return float(np.median(rates))


def run() -> None:
    seeded = core.seeded_platform()
    samplers = {"Textbook Gibbs": textbook} | {
        f"`{each.__name__}`": lambda x, se, rng, each=each: each(x, se, DRAWS // 4, rng, chains=4).tau
        for each in (core.gibbs_hierarchical, core.metropolis_hierarchical, core.hmc, core.gibbs_student_t)
    }
    rates = {
        name: np.array([rate(sample, x, seeded.se) for x in (seeded.sharpe, 0.6 * seeded.sharpe)])
        for name, sample in samplers.items()
    }
    rows = (
        [
            name,
            *(
                f"{each:,.0f} ({each / base:.1f}×)"
                for each, base in zip(found, rates["Textbook Gibbs"], strict=True)
            ),
        ]
        for name, found in rates.items()
    )
    print_table(["Sampler", "Seeded platform", "τ piled at 0"], rows)
