"""The true values together, after propagation.

At each node, every manager takes a scale by its own chances. Shared skill and own skill then vary together as
the node's normal beliefs imply, with own skill stretched to suit that scale.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, stratified_counts
from core.posterior.mixture import Mixture
from core.posterior.propagation import Nodes
from core.posterior.result import SEED, batch_size
from core.posterior.system import System

FEWEST_TOGETHER = 200  # setting a node up costs as much as dozens of draws
TIE_BREAK = 1e-4  # of a standard deviation, so that managers who are pooled completely share their wins


class _Node(NamedTuple):
    """θ = mean + shared·z + stretch × (own·z + alone × ε), for standard normal z and ε."""

    chances: Floats  # (scales, k), like the next two
    means: Floats
    stretches: Floats
    shared: Floats  # (k, normals), like the next
    own: Floats
    alone: Floats  # (k,)


@dataclass(frozen=True, eq=False)
class Joint:
    system: System
    nodes: list[tuple[Nodes, int]]  # a family, and the position of a τ in it
    weights: Floats

    def _at(self, index: int) -> _Node:
        family, node = self.nodes[index]
        between = family.solution.between[node]
        covariance = family.solution.covariance[node] + between.T @ between
        shared, own, alone = self.system.roots(family.variances[node], covariance)
        alone = alone + 1e-100
        sd = np.sqrt(np.vecdot(own, own) + alone**2)
        own, alone = own / sd[:, None], alone / sd
        chances, means, variances = family.components(self.system, np.array([node]), slice(None))[:3, :, 0]
        along = np.vecdot(shared, own)
        needed = np.maximum(variances - np.vecdot(shared, shared) + along**2, TIE_BREAK**2 * variances)
        return _Node(chances, means, np.sqrt(needed) - along, shared, own, alone)

    def _mirrored(self, index: int, pairs: int, rng: np.random.Generator) -> Floats:
        node, rank = _Node(*(part.astype(np.float32) for part in self._at(index))), self.system.rank
        normals = rng.standard_normal((pairs, node.own.shape[1]), dtype=np.float32)
        own = node.alone * rng.standard_normal((pairs, rank.size), dtype=np.float32).take(rank, axis=1)
        own += normals @ node.own.T
        uniforms = rng.random(own.shape, dtype=np.float32).take(rank, axis=1)
        scale = np.zeros(own.shape, dtype=np.int16)
        for edge in node.chances.cumsum(axis=0)[:-1]:
            scale += uniforms > edge
        cells = scale * np.intp(rank.size) + np.arange(rank.size)
        middle, scatter = node.means.take(cells), normals @ node.shared.T + node.stretches.take(cells) * own
        return np.concatenate([middle + scatter, middle - scatter])

    def batches(self) -> Iterator[Floats]:
        rng, batch = np.random.default_rng(SEED), batch_size(self.system.x.size)
        together = -(-FEWEST_TOGETHER // batch)
        while True:
            counts = stratified_counts(self.weights, batch * together // 2, rng)
            draws = np.concatenate(
                [self._mirrored(index, pairs, rng) for index, pairs in enumerate(counts) if pairs]
            )
            yield from np.array_split(rng.permutation(draws), together)

    def _sum_at(self, index: int, shares: Floats) -> Floats:
        """The manager whose scale matters most keeps its mixture; the sum of the rest is taken as normal."""
        chances, means, stretches, shared, own, alone = self._at(index)
        mean, stretch = (chances * means).sum(axis=0), (chances * stretches).sum(axis=0)
        by_scale = (chances * ((means - mean) ** 2 + (stretches - stretch) ** 2)).sum(axis=0)
        main, rest = (shares**2 * by_scale).argmax(), shares.astype(float)
        rest[main], its = 0, shares[main] * stretches[:, main]
        common = shares @ shared + rest * stretch @ own + np.outer(its, own[main])
        apart = rest**2 @ (by_scale + (stretch * alone) ** 2) + (its * alone[main]) ** 2
        centres = rest @ mean + shares[main] * means[:, main]
        sds = np.sqrt(np.vecdot(common, common) + apart) + 1e-100
        return np.array([self.weights[index] * chances[:, main], centres, sds])

    def weighted_sum(self, shares: Floats) -> Mixture:
        return Mixture.of(*np.hstack([self._sum_at(index, shares) for index in range(len(self.nodes))]))
