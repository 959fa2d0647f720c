"""The normal population. Its centre m integrates out exactly, which leaves one dimension, τ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, stratified_counts
from core.posterior.grid import Axis, settle
from core.posterior.mixture import Mixture
from core.posterior.noise import Noise
from core.posterior.prior import Prior
from core.posterior.result import SEED, Population, Posterior, batch_size
from core.posterior.spread import FixedSpread, IntegratedSpread, Spread

CENTRE_NODES, CENTRE_WEIGHTS = np.polynomial.hermite_e.hermegauss(7)


@dataclass(frozen=True, eq=False)
class GivenTau:
    """What follows from each of several values of τ. Arrays are (taus,)."""

    taus: Floats
    log_likelihood: Floats  # restricted: m is integrated out
    centre: Floats
    centre_variance: Floats


def restricted_likelihood(log_det: Floats, ones: Floats, cross: Floats, squares: Floats) -> Floats:
    """The log likelihood of τ with m integrated out, from ln det P, 1ᵀP1, 1ᵀPx and xᵀPx."""
    return 0.5 * (log_det - np.log(ones) - squares + cross**2 / ones)


def given_tau(x: Floats, noise: Noise, taus: Floats) -> GivenTau:
    origin = x[(noise.rank == x.size // 2).argmax()]  # the median, so that the forms do not cancel
    log_det, (ones, cross, squares) = noise.forms(x - origin, taus**2)
    return GivenTau(
        taus, restricted_likelihood(log_det, ones, cross, squares), origin + cross / ones, 1 / ones
    )


def true_values(x: Floats, noise: Noise, given: GivenTau) -> tuple[Floats, Floats, Floats, Floats]:
    """Each manager's mean, variance, own weight and dependence on m, for each τ. All (taus, k)."""
    origin, tau2 = given.centre.mean(), given.taus**2
    (on_centre, on_records), pull = (
        noise.shrunk(np.array([np.ones_like(x), x - origin]), tau2),
        noise.pull(tau2),
    )
    means = x - on_records + on_centre * (given.centre - origin)[:, None]
    variances = tau2[:, None] * pull + on_centre**2 * given.centre_variance[:, None]
    return means, variances, 1 - pull, on_centre


def integrate_tau(x: Floats, noise: Noise, tau: float | None) -> tuple[Spread, GivenTau, Floats]:
    """The posterior of τ, with the nodes and the weights that integrate over it."""
    if tau is not None:
        return FixedSpread(tau), given_tau(x, noise, np.array([float(tau)])), np.ones(1)
    variance = noise.variance
    pooled_error = 1 / math.sqrt((1 / variance).sum())
    reach = math.sqrt(x.var() + variance.mean() / math.sqrt(x.size))
    high = math.asinh(reach / pooled_error) + 12 / (x.size - 3) + 3 / math.sqrt(x.size)
    tried: list[GivenTau] = []

    def log_density(taus: Floats) -> Floats:
        tried.append(given_tau(x, noise, taus))
        return tried[-1].log_likelihood[:, None]

    (axis,), weights = settle([Axis(0.0, pooled_error, 0.0, high, 0.22, 22, folded=True)], log_density)
    return IntegratedSpread(axis, weights[:, 0]), tried[-1], weights[:, 0]


def fit_normal(x: Floats, noise: Noise, prior: Prior) -> Posterior:
    spread, given, weights = integrate_tau(x, noise, prior.tau)
    means, variances, own_weight, on_centre = true_values(x, noise, given)
    centre_sd = np.sqrt(given.centre_variance)

    def batches() -> Iterator[Floats]:
        rng, pairs = np.random.default_rng(SEED), batch_size(x.size) // 2
        middles, with_centre = means.astype(np.float32), (centre_sd[:, None] * on_centre).astype(np.float32)
        while True:
            picked = np.repeat(np.arange(weights.size), stratified_counts(weights, pairs, rng))
            used, nodes = np.unique(picked, return_inverse=True)
            scatter = noise.scatter(given.taus[used] ** 2, nodes, rng)
            scatter += rng.standard_normal((pairs, 1), dtype=np.float32) * with_centre[picked]
            # Each draw comes with its mirror image, which halves the random numbers needed.
            draws = middles[np.tile(picked, 2)]
            draws[:pairs] += scatter
            draws[pairs:] -= scatter
            yield draws

    def weighted_sum(shares: Floats) -> Mixture:
        tau2 = given.taus**2
        given_centre = [noise.shrunk(row[None], tau2)[0] @ row for row in shares]
        variances = tau2 * given_centre + (centre_sd * (shares @ on_centre.T)) ** 2
        return Mixture.of(weights, shares @ means.T, np.sqrt(np.maximum(variances, 1e-200)))

    population = Population.on_nodes(
        np.outer(weights, CENTRE_WEIGHTS / CENTRE_WEIGHTS.sum()).ravel(),
        (given.centre[:, None] + np.outer(centre_sd, CENTRE_NODES)).ravel(),
        given.taus.repeat(CENTRE_NODES.size),
    )
    used = weights > 1e-7
    marginals = Mixture.of(weights[used] / weights[used].sum(), means[used].T, np.sqrt(variances[used]).T)
    return Posterior(
        prior, marginals, weights @ own_weight, spread, population, batches, exact_sum=weighted_sum
    )


def net_of_shared_noise(x: Floats, noise: Noise, tau: float | None = None) -> tuple[Floats, Floats]:
    """Each record less the luck that the other records reveal, and the error that is left.

    These are x and se themselves when errors are independent. Otherwise they let a method that assumes
    independence be used, as an approximation, on correlated records.
    """
    if noise.independent:
        return x, np.sqrt(noise.variance)
    tau = tau or integrate_tau(x, noise, None)[0].mean
    given = given_tau(x, noise, np.array([tau]))
    means, _, own_weight, _ = true_values(x, noise, given)
    return given.centre + (means[0] - given.centre) / own_weight[0], tau * np.sqrt(1 / own_weight[0] - 1)
