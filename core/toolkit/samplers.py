"""Samplers for the hierarchical model. Each starts its chains far apart and removes its own warm-up."""

from itertools import islice

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records
from core.errors import InputError
from core.posterior.correlation import Correlation
from core.posterior.families.student_t import StudentT
from core.posterior.noise import Noise, noise_of
from core.posterior.prior import FEWEST_TO_LEARN, ScaleMixture
from core.toolkit.interweaving import sweeps
from core.toolkit.marginal import WARM_UP, Draws, Marginal
from core.toolkit.metropolis import metropolis

PROPOSAL_NU = 3
LEAPFROG_STEPS = 10
TARGET_ACCEPTANCE = 0.95  # high, because ln τ has a steep wall on one side and a long slope on the other
DIVERGENT = 1000  # rise in energy


def _chain_count(n_iter: int, chains: int | None) -> int:
    if n_iter < 1 or (chains is not None and chains < 1):
        raise InputError("n_iter and chains must be 1 or more.")
    return chains or 1


def gibbs_hierarchical(
    x: ArrayLike,
    se: ArrayLike,
    n_iter: int,
    rng: Generator,
    chains: int | None = None,
    corr: Correlation = None,
) -> Draws:
    """Collapsed Gibbs for the normal population: τ with all else integrated out, then m, then θ.

    τ moves by an independence Metropolis step. Its proposals do not depend on the state, so their
    densities are computed for the whole run at once, and it cannot stick near τ = 0.
    """
    model, count = Marginal.of(x, se, corr), _chain_count(n_iter, chains)
    (_, middle), (_, width) = model.rough
    z = rng.standard_t(PROPOSAL_NU, (count, WARM_UP + n_iter))
    z[:, 0] = (model.dispersed_starts(count, rng)[:, 1] - middle) / width
    log_tau = middle + width * z.ravel()
    density, centre, sd = model.collapsed(log_tau)
    weights = (density + (PROPOSAL_NU + 1) / 2 * np.log1p(z.ravel() ** 2 / PROPOSAL_NU)).tolist()
    slack = rng.standard_exponential(z.size).tolist()
    states, state = [], 0
    for index, weight in enumerate(weights):
        if index % z.shape[1] == 0 or weight + slack[index] > weights[state]:
            state = index
        states.append(state)
    picked = np.reshape(states, z.shape)[:, WARM_UP - 1 :]
    rate, picked = float(np.mean(np.diff(picked) > 0)), picked[:, 1:]
    m = centre[picked] + sd[picked] * rng.standard_normal(picked.shape)
    return model.completed(m, log_tau[picked], rng, rate).squeezed(chains)


def metropolis_hierarchical(
    x: ArrayLike,
    se: ArrayLike,
    n_iter: int,
    rng: Generator,
    chains: int | None = None,
    corr: Correlation = None,
) -> Draws:
    """`metropolis` on (m, ln τ), for the normal population."""
    model = Marginal.of(x, se, corr)
    starts = model.dispersed_starts(_chain_count(n_iter, chains), rng)
    chain = metropolis(model.log_density, starts, WARM_UP + n_iter, model.rough[1] * [1.4, 2.4], rng)
    m, log_tau = chain.draws[WARM_UP:].T
    return model.completed(m, log_tau, rng, chain.acceptance_rate).squeezed(chains)


def hmc(
    x: ArrayLike,
    se: ArrayLike,
    n_iter: int,
    rng: Generator,
    chains: int | None = None,
    corr: Correlation = None,
    step: float | None = None,
) -> Draws:
    """Hamiltonian Monte Carlo on (m, ln τ), for the normal population.

    `step` is in posterior standard deviations, and is tuned during warm-up unless given.
    """
    model, count = Marginal.of(x, se, corr), _chain_count(n_iter, chains)
    position, width, size = model.dispersed_starts(count, rng), model.rough[1], step or 0.2
    density, gradient = model.log_density(position), model.gradient(position)
    draws, accepted, divergences = np.empty((2, count, n_iter)), 0.0, 0
    for index in range(-WARM_UP, n_iter):
        start = rng.standard_normal((count, 2))
        stride = size * rng.uniform(0.5, 1.2, (count, 1)) * width
        with np.errstate(all="ignore"):
            moved, momentum = position, start + 0.5 * stride * gradient
            for leap in range(LEAPFROG_STEPS, 0, -1):
                moved = moved + stride * momentum
                slope = model.gradient(moved)
                momentum = momentum + (1 if leap > 1 else 0.5) * stride * slope
            proposed = model.log_density(moved)
            rise = np.nan_to_num(density - proposed + 0.5 * (momentum**2 - start**2).sum(axis=1), nan=np.inf)
        chance = np.exp(-np.maximum(rise, 0))
        accept = rng.random(count) < chance
        position[accept], density[accept], gradient[accept] = moved[accept], proposed[accept], slope[accept]
        if index >= 0:
            draws[:, :, index] = position.T
            accepted += accept.mean() / n_iter
            divergences += int((rise > DIVERGENT).sum())
        elif step is None:
            size = min(size * np.exp(0.3 * (chance.mean() - TARGET_ACCEPTANCE)), 0.3)
    return model.completed(draws[0], draws[1], rng, accepted, divergences).squeezed(chains)


def gibbs_student_t(
    x: ArrayLike,
    se: ArrayLike,
    n_iter: int,
    rng: Generator,
    chains: int | None = None,
    corr: Correlation = None,
    nu: float = 4,
) -> Draws:
    """Interweaved Gibbs for the Student-t population. Every step is an exact draw, so none is rejected."""
    x, se = checked_records(x, se, at_least=FEWEST_TO_LEARN)
    return gibbs_interweaved(x, noise_of(x, se, corr), StudentT(nu), n_iter, rng, chains)


def gibbs_interweaved(
    x: Floats, noise: Noise, prior: ScaleMixture, n_iter: int, rng: Generator, chains: int | None
) -> Draws:
    run = sweeps(x, noise.as_factors, prior, _chain_count(n_iter, chains), rng)
    m, tau, theta = (
        np.stack(part, axis=1) for part in zip(*islice(run, WARM_UP, WARM_UP + n_iter), strict=True)
    )
    return Draws(m, tau, theta, prior, 1.0).squeezed(chains)
