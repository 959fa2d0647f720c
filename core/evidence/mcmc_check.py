"""Sampling as an independent check on the integration, of the model in use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.model.pooling import OnePopulation, Pool, SharedEffects
from core.posterior.effects import EffectSystem
from core.posterior.families.normal import NormalPrior
from core.posterior.noise import SpectralNoise
from core.posterior.prior import FEWEST_TO_LEARN, ScaleMixture
from core.posterior.result import SEED
from core.posterior.spread import Spread
from core.review.review import Review
from core.toolkit.collapsed import gibbs_effects
from core.toolkit.diagnostics import Diagnostics, diagnose
from core.toolkit.marginal import Draws
from core.toolkit.samplers import gibbs_hierarchical, gibbs_interweaved, hmc, metropolis_hierarchical

CHAINS = 4
MOST_MANAGERS = 300
MOST_IN_A_MATRIX = 50  # where each manager adds an effect to be sampled
# Each sampler with its draws a chain.
NORMAL_SAMPLERS = {
    "Gibbs": (gibbs_hierarchical, 4000),
    "Metropolis": (metropolis_hierarchical, 12_000),
    "HMC": (hmc, 2000),
}
DRAWS = 4000
PROBABILITIES = np.array([0.025, 0.25, 0.5, 0.75, 0.975])
MOST_ERRORS = 4  # standard errors between a sampled figure and the computed one
BATCHES = 8  # a chain, whose means give a sampled mean's standard error
SLACK = 0.05  # of a true value's standard deviation: an error in its mean that would change nothing


@dataclass(frozen=True, eq=False)
class Check:
    sampler: str
    tau: Floats  # (chains, draws)
    exact: Spread
    gaps: Floats  # each fund's sampled mean less its computed one
    allowed: Floats  # the gaps that sampling error, and SLACK, would explain
    acceptance_rate: float
    divergences: int
    diagnostics: Diagnostics
    scope: str

    @property
    def failure(self) -> str | None:
        if not self.diagnostics.passed:
            return "the chains have not mixed"
        if self.divergences:
            return f"{self.divergences} trajectories diverged"
        shares = np.array([np.mean(self.tau < self.exact.quantile(p)) for p in PROBABILITIES])
        errors = np.sqrt(PROBABILITIES * (1 - PROBABILITIES) / min(self.diagnostics.ess, self.tau.size / 4))
        if (np.abs(shares - PROBABILITIES) > MOST_ERRORS * errors).any():
            return "the draws disagree with the computed curve"
        return "the draws disagree with the estimates" if (np.abs(self.gaps) > self.allowed).any() else None


def _samplers(review: Review, pool: Pool) -> dict[str, Callable[..., Draws]]:
    """Each takes `rng` and `chains`."""
    prior = pool.prior
    if isinstance(pool, SharedEffects):
        return {"Gibbs": partial(gibbs_effects, pool.system, prior, DRAWS)}
    assert isinstance(pool, OnePopulation)
    if isinstance(prior, NormalPrior):
        se, corr = np.sqrt(pool.noise.variance), review.records.corr
        return {
            name: partial(run, pool.x, se, draws, corr=corr) for name, (run, draws) in NORMAL_SAMPLERS.items()
        }
    if isinstance(prior, ScaleMixture):
        return {"Gibbs": partial(gibbs_interweaved, pool.x, pool.noise, prior, DRAWS)}
    return {
        "Gibbs": lambda **run: gibbs_effects(
            EffectSystem.plain(pool.x, pool.noise.as_factors), prior, DRAWS, **run
        )
    }


def samplers_for(review: Review) -> list[str]:
    if not review.model.can_learn(review.records):
        raise InputError(
            f"With fewer than {FEWEST_TO_LEARN} managers the spread is not learnt, so there is nothing to"
            " sample."
        )
    if not review.prior.integrated:
        raise InputError(
            f"The {review.prior.family} prior is fitted directly, so there is nothing to sample."
        )
    return list(_samplers(review, review.posterior.pool))


def _small_enough(review: Review) -> Review:
    """With managers from across the platform, if it has too many to sample."""
    pool, records = review.posterior.pool, review.records
    in_a_matrix = isinstance(pool.noise, SpectralNoise)
    most = MOST_IN_A_MATRIX if in_a_matrix and len(pool.prior.members) > 1 else MOST_MANAGERS
    funds = np.arange(len(records)) if review.model.plain else records.pooled
    if funds.size <= most:
        return review
    kept = funds[np.argsort(records.estimate[funds])[np.linspace(0, funds.size - 1, most).astype(int)]]
    excluded = set(records.roster.ids) - {records.roster.ids[manager] for manager in [*kept, review.focus]}
    return review.remeasured(excluded=review.dataset.measurement.excluded | excluded)


def run_check(review: Review, sampler: str) -> Check:
    """With τ learnt, since its curve is what is compared."""
    checked = _small_enough(review.under(tau=None))
    pool = checked.posterior.pool
    draws = _samplers(checked, pool)[sampler](rng=np.random.default_rng(SEED), chains=CHAINS)
    exact = pool.posterior
    batches = draws.theta.reshape(CHAINS * BATCHES, -1, exact.mean.size).mean(axis=1)
    errors = batches.std(axis=0, ddof=1) / np.sqrt(len(batches))
    count = len(checked.records)
    return Check(
        sampler,
        draws.tau,
        exact.tau,
        batches.mean(axis=0) - exact.mean,
        MOST_ERRORS * errors + SLACK * exact.sd,
        draws.acceptance_rate,
        draws.divergences,
        diagnose(draws.tau, draws.m),
        f"{pool.prior.name} prior" + (f", on {count} of the managers" if count < len(review.records) else ""),
    )
