"""Heavy tails together with correlated errors: the one case that needs sampling."""

from itertools import islice

import numpy as np

from core.arrays import Floats
from core.posterior.interweaving import sweeps
from core.posterior.mixture import Mixture
from core.posterior.noise import FactorNoise, Noise
from core.posterior.normal import given_tau, true_values
from core.posterior.prior import Prior
from core.posterior.result import SEED, Population, Posterior
from core.posterior.spread import FixedSpread, SampledSpread
from core.toolkit.diagnostics import diagnose

WARM_UP = 100
KEPT_CELLS = 2_500_000
POPULATION_NODES = 300


def run_length(managers: int) -> tuple[int, int]:
    """Chains and sweeps. They depend on size alone, so the result is the same on any machine."""
    chains = int(np.clip(2000 // managers, 4, 24))
    return chains, int(np.clip(6_000_000 // (chains * managers), 600, 1000 if managers <= 100 else 2000))


def fit_sampled(x: Floats, noise: Noise, prior: Prior) -> Posterior:
    factors, order, rank = noise.as_factors, noise.rank.argsort(), noise.rank
    ordered = FactorNoise(factors.own[order], factors.loadings[order], np.arange(x.size))
    origin = np.median(x)
    chains, length = run_length(x.size)
    keep = np.clip(KEPT_CELLS // x.size, 400, 6000)
    thin = max(round(chains * length / keep), 1)
    watched = np.linspace(0, x.size - 1, 4).astype(int)  # the worst record, the best, and two between

    traces = np.empty((length, 2 + watched.size, chains))
    kept = np.empty((4, len(range(0, length, thin)), chains, x.size), dtype=np.float32)
    run = sweeps(x[order] - origin, ordered, prior, chains, np.random.default_rng(SEED))
    for step, sweep in enumerate(islice(run, WARM_UP, WARM_UP + length)):
        traces[step, 0], traces[step, 1], traces[step, 2:] = sweep.tau, sweep.m, sweep.theta[:, watched].T
        if step % thin == 0:
            kept[:, step // thin] = sweep.theta, sweep.mean, sweep.gain, sweep.skill_variance
    theta, means, gains, skill_variance = (part.reshape(-1, x.size) for part in kept)
    taus, centres = traces[:, 0].ravel(), origin + traces[:, 1].ravel()

    # Shared luck cancels against the others' records, so own weight uses the error that is left.
    tau = taus.mean()
    normal_weight = true_values(x, noise, given_tau(x, noise, np.array([tau])))[2][0, order]
    error_left = (tau**2 * (1 / normal_weight - 1)).astype(np.float32)
    own_weight = (skill_variance / (skill_variance + error_left)).mean(axis=0, dtype=float)[rank]

    sds = np.sqrt(gains * ordered.own.astype(np.float32))
    marginals = Mixture.of(1 / len(means), origin + means.T[rank], sds.T[rank])
    draws = theta.take(rank, axis=1) + np.float32(origin)
    nodes = np.linspace(0, taus.size - 1, POPULATION_NODES).astype(int)
    return Posterior(
        prior,
        marginals,
        own_weight,
        SampledSpread(taus) if prior.tau is None else FixedSpread(prior.tau),
        Population.on_nodes(prior, np.full(nodes.size, 1 / nodes.size), centres[nodes], taus[nodes]),
        lambda: iter([draws]),
        diagnose(*traces.transpose(1, 2, 0)[0 if prior.tau is None else 1 :]),
    )
