"""Heavy tails together with correlated errors: the one case that needs sampling."""

from itertools import islice

import numpy as np

from core.arrays import Floats
from core.posterior.diagnostics import Diagnostics, diagnose
from core.posterior.interweaving import sweeps
from core.posterior.mixture import Mixture
from core.posterior.noise import FactorNoise, Noise
from core.posterior.normal import given_tau, true_values
from core.posterior.prior import ScaleMixture
from core.posterior.result import SEED, Population, Posterior
from core.posterior.spread import FixedSpread, SampledSpread

WARM_UP = 100
KEPT_CELLS = 1_000_000
MOST_CELLS = 30_000_000
MOST_ROUNDS = 4
POPULATION_NODES = 300


def run_chains(x: Floats, noise: FactorNoise, prior: ScaleMixture) -> tuple[Floats, Floats, Diagnostics]:
    """Traces of τ and m, (2, draws); thinned sweeps, (4, draws, k); and how well the chains mixed.

    The run is extended until it passes. It never looks at a clock, so any machine gives the same result.
    """
    chains = int(np.clip(2000 // x.size, 4, 24))
    length = int(np.clip(12_000_000 // (chains * x.size), 500, 1000))
    thin = max(round(chains * length / np.clip(KEPT_CELLS // x.size, 400, 6000)), 1)
    watched = np.linspace(0, x.size - 1, 4).astype(int)  # the worst record, the best, and two between
    run = islice(sweeps(x, noise, prior, chains, np.random.default_rng(SEED)), WARM_UP, None)
    traces, kept = [], []
    for _ in range(np.clip(MOST_CELLS // (chains * length * x.size), 1, MOST_ROUNDS)):
        for step, sweep in enumerate(islice(run, length)):
            traces.append(np.vstack([sweep.tau, sweep.m, sweep.theta[:, watched].T]))
            if step % thin == 0:
                kept.append(
                    np.array([sweep.theta, sweep.mean, sweep.gain, sweep.skill_variance], dtype=np.float32)
                )
        quantities = np.stack(traces, axis=-1)
        diagnostics = diagnose(*quantities[0 if prior.tau is None else 1 :])
        if diagnostics.passed:
            break
    return quantities[:2].reshape(2, -1), np.concatenate(kept[:: len(traces) // length], axis=1), diagnostics


def fit_sampled(x: Floats, noise: Noise, prior: ScaleMixture) -> Posterior:
    factors, order, rank = noise.as_factors, noise.rank.argsort(), noise.rank
    ordered = FactorNoise(factors.own[order], factors.loadings[order], np.arange(x.size))
    origin = np.median(x)
    (taus, centres), (theta, means, gains, skill_variance), diagnostics = run_chains(
        x[order] - origin, ordered, prior
    )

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
        Population.on_nodes(np.full(nodes.size, 1 / nodes.size), origin + centres[nodes], taus[nodes], prior),
        lambda: iter([draws]),
        diagnostics,
    )
