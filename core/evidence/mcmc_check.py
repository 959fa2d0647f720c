"""Sampling as an independent check on the quadrature."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.posterior.diagnostics import Diagnostics, diagnose
from core.posterior.prior import FEWEST_TO_LEARN
from core.posterior.result import SEED
from core.posterior.spread import Spread
from core.review.review import Review
from core.toolkit.marginal import Draws
from core.toolkit.samplers import gibbs_hierarchical, gibbs_student_t, hmc, metropolis_hierarchical

CHAINS = 4
MOST_MANAGERS = 300
# Each sampler with its draws a chain.
NORMAL_SAMPLERS = {
    "Gibbs": (gibbs_hierarchical, 4000),
    "Metropolis": (metropolis_hierarchical, 12_000),
    "HMC": (hmc, 2000),
}
STUDENT_T = "Student-t Gibbs"
PROBABILITIES = np.array([0.025, 0.25, 0.5, 0.75, 0.975])
MOST_ERRORS = 4  # standard errors between a sampled share and the exact one


@dataclass(frozen=True, eq=False)
class Check:
    sampler: str
    tau: Floats  # (chains, draws)
    exact: Spread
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
        return (
            "the draws disagree with the exact curve"
            if (np.abs(shares - PROBABILITIES) > MOST_ERRORS * errors).any()
            else None
        )


def samplers_for(review: Review) -> list[str]:
    """With correlated errors the Student-t has no exact curve to be checked against."""
    if not review.can_learn:
        raise InputError(
            f"With fewer than {FEWEST_TO_LEARN} managers the spread is not learnt, so there is nothing to"
            " sample."
        )
    heavy = review.prior.family == "student-t" and review.posterior.noise.independent
    return [*NORMAL_SAMPLERS, *[STUDENT_T] * heavy]


def run_check(review: Review, sampler: str) -> Check:
    order, k = np.argsort(review.records.estimate), len(review.records)
    if k > MOST_MANAGERS:
        dropped = np.delete(order, np.linspace(0, k - 1, MOST_MANAGERS).astype(int))
        excluded = {review.records.roster.ids[manager] for manager in dropped if manager != review.focus}
        review = review.remeasured(excluded=review.dataset.measurement.excluded | excluded)
    records = review.records
    x, se, rng = records.estimate, review.se, np.random.default_rng(SEED)
    if sampler == STUDENT_T:
        draws: Draws = gibbs_student_t(x, se, 4000, rng, CHAINS, nu=review.prior.nu)
    else:
        sample, length = NORMAL_SAMPLERS[sampler]
        draws = sample(x, se, length, rng, CHAINS, records.corr)
    exact = review.under(prior=draws.prior.family, tau=None).posterior.tau
    scope = f"{draws.prior.name} prior" + (
        f", on {len(records)} of the managers" if k > MOST_MANAGERS else ""
    )
    return Check(
        sampler,
        draws.tau,
        exact,
        draws.acceptance_rate,
        draws.divergences,
        diagnose(draws.tau, draws.m),
        scope,
    )
