"""A posterior for values that follow from those of another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.posterior.mixture import Mixture
from core.posterior.result import SEED, Posterior


def linked(
    post: Posterior, source: Ints, gain: Floats, offset: Floats, variance: Floats, rank: Ints
) -> Posterior:
    """Of `gain` × θ[`source`] + `offset` + independent noise. `rank` fixes the order of random draws."""
    taken = post.marginals[source]
    means = gain[:, None] * taken.means + offset[:, None]
    sds = np.sqrt((gain[:, None] * taken.sds) ** 2 + variance[:, None])
    noisy = np.flatnonzero(variance)
    noisy = noisy[rank[noisy].argsort()]

    def batches() -> Iterator[Floats]:
        rng = np.random.default_rng([SEED, 1])
        for batch in post.batches():
            draws = batch.take(source, axis=1) * gain.astype(np.float32) + offset.astype(np.float32)
            draws[:, noisy] += np.sqrt(variance[noisy]) * rng.standard_normal((len(draws), noisy.size))
            yield draws

    def weighted_sum(shares: Floats) -> Mixture:
        total = post.weighted_sum(np.bincount(source, gain * shares, post.mean.size))
        return total.with_noise(shares**2 @ variance).shifted(np.asarray(shares @ offset))

    marginals = Mixture(taken.weights, means, sds)
    return replace(
        post, marginals=marginals, own_weight=post.own_weight[source], batches=batches, exact_sum=weighted_sum
    )
