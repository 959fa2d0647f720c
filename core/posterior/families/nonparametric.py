"""A population of any shape, fitted by maximum likelihood on a grid (Kiefer and Wolfowitz, 1956).

The fitted population is then taken as known, so the intervals are too narrow.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from core.arrays import Floats, Ints, chunks, normalised
from core.errors import InputError
from core.posterior.mixture import Mixture
from core.posterior.noise import Noise
from core.posterior.normal import net_of_shared_noise
from core.posterior.prior import FEWEST_TO_LEARN, Prior
from core.posterior.result import SEED, Population, Posterior, batch_size
from core.posterior.spread import FixedSpread

MOST_ATOMS = 150
MOST_DRAWN, SUM_DRAWS = 20, 5000


class Nonparametric(Prior):
    family = "nonparametric"
    integrated = False

    def posterior(self, x: Floats, noise: Noise) -> Posterior:
        if x.size < FEWEST_TO_LEARN:
            raise InputError(f"The nonparametric prior needs {FEWEST_TO_LEARN} or more managers.")
        return fit_nonparametric(*net_of_shared_noise(x, noise), self)


def atoms_for(x: Floats, se: Floats) -> tuple[Floats, float]:
    """Points of a lattice near the records, and its spacing. Gaps, as before an outlier, cost nothing."""
    step = float(np.quantile(se, 0.1)) / 6
    while True:
        cells = np.unique(np.round((x - x.min()) / step))
        near = np.unique(np.clip(cells[:, None] + np.arange(-8, 9), 0, cells[-1]))
        if near.size <= MOST_ATOMS:
            return x.min() + step * near, step
        step *= 1.3


def mixing_weights(likelihood: Floats) -> Floats:
    """The weights that maximise Σ ln(likelihood @ weights), by Newton steps kept non-negative."""
    from scipy.optimize import nnls  # slow to import, and only this prior needs it

    k, size = likelihood.shape
    weights = np.full(size, 1 / size)
    for _ in range(10):  # EM first brings the quadratic model within reach
        weights *= (1 / (likelihood @ weights)) @ likelihood / k
    for _ in range(200):
        fitted = likelihood @ weights
        ratios = likelihood / fitted[:, None]
        gradient = ratios.mean(axis=0)
        if gradient.max() < 1 + 1e-6:
            break
        curvature = ratios.T @ ratios / k
        curvature += np.diag(1e-9 * curvature.diagonal() + 1e-12)
        root = np.linalg.cholesky(curvature)
        goal = nnls(root.T, np.linalg.solve(root, curvature @ weights + gradient - 1), maxiter=50 * size)[0]
        steps = 0.999 * 0.5 ** np.arange(12)[:, None]
        trials = weights + steps * (goal / goal.sum() - weights)
        weights = trials[np.log(likelihood @ trials.T).sum(axis=0).argmax()]
    return weights


def _likelihood(x: Floats, variance: Floats, atoms: Floats) -> Floats:
    """Of each atom for each record, (k, atoms), with rows that sum to 1."""
    blocks = [
        normalised((x[rows, None] - atoms) ** 2 * (-0.5 / variance[rows, None]))[1]
        for rows in chunks(x.size, atoms.size)
    ]
    return np.concatenate(blocks)


def _batches(marginals: Mixture, rank: Ints, size: int) -> Iterator[Floats]:
    """Given the population, the managers are independent."""
    rng, shape = np.random.default_rng(SEED), (size, rank.size)
    chances, means, sds = (
        each.T.astype(np.float32, order="C") for each in (marginals.weights, marginals.means, marginals.sds)
    )
    edges = chances[:-1, None].cumsum(axis=0)
    while True:
        atom = (rng.random(shape, dtype=np.float32).take(rank, axis=1) > edges).sum(axis=0, dtype=np.uint8)
        cells = atom * np.intp(rank.size) + np.arange(rank.size)
        normals = rng.standard_normal(shape, dtype=np.float32).take(rank, axis=1)
        yield means.take(cells) + sds.take(cells) * normals


def _weighted_sum(marginals: Mixture, order: Ints, shares: Floats) -> Mixture:
    """For each row of shares, the managers who matter most are drawn, and the sum of the rest is normal."""
    means, sds = [], []
    for row in shares:
        variances = (row * marginals.sd) ** 2
        main, rest = np.split(order[np.argsort(-variances[order], kind="stable")], [MOST_DRAWN])
        drawn = next(_batches(marginals[main], np.arange(main.size), SUM_DRAWS)) @ row[main]
        means.append(drawn - drawn.mean() + row @ marginals.mean)
        sds.append([max(np.sqrt(variances[rest].sum()), drawn.std() / 20, 1e-100)])
    return Mixture.of(1 / SUM_DRAWS, means, sds)


def fit_nonparametric(x: Floats, se: Floats, prior: Prior) -> Posterior:
    order = np.lexsort((se, x))
    atoms, step = atoms_for(x, se)
    # Each atom is a narrow normal, so that every posterior has a density.
    weights = mixing_weights(_likelihood(x[order], se[order] ** 2 + (step / 2) ** 2, atoms))
    used = weights > 1e-3 / x.size
    skill = Mixture.of(weights[used] / weights[used].sum(), atoms[used], step / 2)
    marginals = skill.updated(x, se)[0]

    # By Tweedie's formula the estimate's slope in the record is its variance over the error's.
    own_weight = np.minimum((marginals.sd / se) ** 2, 1)
    return Posterior(
        prior,
        marginals,
        own_weight,
        FixedSpread(float(skill.sd[0])),
        Population(np.ones(1), skill),
        partial(_batches, marginals, order.argsort(), batch_size(x.size)),
        exact_sum=partial(_weighted_sum, marginals, order),
    )
