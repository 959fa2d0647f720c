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
        rng, spread = np.random.default_rng([SEED, 1]), np.sqrt(variance[noisy]).astype(np.float32)
        for batch in post.batches():
            draws = batch.take(source, axis=1)
            draws *= gain.astype(np.float32)
            draws += offset.astype(np.float32)
            draws[:, noisy] += spread * rng.standard_normal((len(draws), noisy.size), dtype=np.float32)
            yield draws

    def weighted_sum(shares: Floats) -> Mixture:
        total = post.weighted_sum(
            np.array([np.bincount(source, row, post.mean.size) for row in gain * shares])
        )
        return total.with_noise(shares**2 @ variance).shifted(shares @ offset)

    marginals = Mixture(taken.weights, means, sds)
    return replace(
        post, marginals=marginals, own_weight=post.own_weight[source], batches=batches, exact_sum=weighted_sum
    )
