"""The true values together, after propagation.

At each node, every manager takes a scale by its own chances. Shared skill and own skill then vary together as
the node's normal beliefs imply, with own skill stretched to suit that scale.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, chunks, stratified_counts
from core.posterior.mixture import Mixture
from core.posterior.propagation import Nodes
from core.posterior.result import SEED, batch_size
from core.posterior.system import System

# Setting a node up costs as much as dozens of draws. So, memory allowing, one round makes all the draws that
# a large platform's chance of being best can need.
DRAWS_A_ROUND, CELLS_A_ROUND = 625, 12_000_000
LARGEST_BATCH = 4000
MANAGERS_A_BLOCK = 2000  # times its nodes
TIE_BREAK = 1e-4  # of a standard deviation, so that managers who are pooled completely share their wins


class _Block(NamedTuple):
    """At each of a few nodes, θ = mean + shared·z + stretch × (own·z + alone × ε), for normal z and ε."""

    chances: Floats  # (scales, nodes, k), like the next two
    means: Floats
    stretches: Floats
    shared: Floats  # (nodes, k, normals), like the next
    own: Floats
    alone: Floats  # (nodes, k)

    @classmethod
    def of(cls, system: System, family: Nodes, nodes: Ints) -> _Block:
        between = family.solution.between[nodes]
        covariance = family.solution.covariance[nodes] + between.mT @ between
        shared, own, alone = system.roots(family.variances[nodes], covariance)
        alone = alone + 1e-100
        sd = np.sqrt(np.vecdot(own, own) + alone**2)
        own, alone = own / sd[..., None], alone / sd
        chances, means, variances, _ = family.components(system, nodes, slice(None))
        along = np.vecdot(shared, own)
        needed = np.maximum(variances - np.vecdot(shared, shared) + along**2, TIE_BREAK**2 * variances)
        return cls(chances, means, np.sqrt(needed) - along, shared, own, alone)

    def pairs(self, counts: Ints, rank: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """So many middles from each node, and a scatter about each, which serves with either sign."""
        chances, means, stretches, shared, own, alone = (part.astype(np.float32) for part in self)
        node, shape = np.arange(counts.size).repeat(counts), (counts.sum(), rank.size)
        normals = rng.standard_normal((node.size, own.shape[2]), dtype=np.float32)
        its_own = rng.standard_normal(shape, dtype=np.float32).take(rank, axis=1) * alone[node]
        scatter, ends = np.empty_like(its_own), counts.cumsum()
        spans = list(map(slice, ends - counts, ends, strict=True))
        for at, rows in enumerate(spans):
            its_own[rows] += normals[rows] @ own[at].T
            scatter[rows] = normals[rows] @ shared[at].T
        if len(chances) == 1:
            return means[0, node], scatter + stretches[0, node] * its_own
        uniforms, edges = rng.random(shape, dtype=np.float32).take(rank, axis=1), chances[:-1].cumsum(axis=0)
        cells = np.arange(alone.size).reshape(alone.shape)[node]
        for at, rows in enumerate(spans):
            scales = (uniforms[rows] > edges[:, at, None]).sum(axis=0, dtype=np.uint16)
            cells[rows] += scales * np.intp(alone.size)
        return means.take(cells), scatter + stretches.take(cells) * its_own

    def weighted_sum(self, shares: Floats) -> Floats:
        """Each scale's chance, mean and standard deviation, (3, scales, nodes, sums).

        The manager whose scale matters most keeps its mixture; the sum of the rest is taken as normal.
        """
        chances, means, stretches, shared, own, alone = self
        mean, stretch = (chances * means).sum(axis=0), (chances * stretches).sum(axis=0)
        by_scale = (chances * ((means - mean) ** 2 + (stretches - stretch) ** 2)).sum(axis=0)
        main = (shares**2 * by_scale[:, None]).argmax(axis=2)
        node, row = np.indices(main.shape)
        rest, share = np.tile(shares, (len(main), 1, 1)), shares[row, main]
        rest[node, row, main], its = 0, share * stretches[:, node, main]
        common = shares @ shared + rest * stretch[:, None] @ own + its[..., None] * own[node, main]
        apart = np.matvec(rest**2, by_scale + (stretch * alone) ** 2) + (its * alone[node, main]) ** 2
        centres = np.matvec(rest, mean) + share * means[:, node, main]
        return np.array(
            [chances[:, node, main], centres, np.sqrt(np.vecdot(common, common) + apart) + 1e-100]
        )


@dataclass(frozen=True, eq=False)
class Joint:
    system: System
    likely: list[tuple[Nodes, Floats]]  # each family's nodes, with their chances

    def _blocks(self, amounts: Floats) -> Iterator[tuple[_Block, Floats]]:
        """`amounts` has a value for each node of each family in turn. Nodes with none are passed over."""
        ends = np.cumsum([weights.size for _, weights in self.likely])
        for (family, _), each in zip(self.likely, np.split(amounts, ends[:-1]), strict=True):
            used = np.flatnonzero(each)
            for block in chunks(used.size, self.system.x.size, MANAGERS_A_BLOCK):
                yield _Block.of(self.system, family, used[block]), each[used[block]]

    @property
    def _weights(self) -> Floats:
        return np.concatenate([weights for _, weights in self.likely])

    def batches(self) -> Iterator[Floats]:
        rng, rank = np.random.default_rng(SEED), self.system.rank
        batch = min(batch_size(rank.size), LARGEST_BATCH)
        together = -(-min(DRAWS_A_ROUND, CELLS_A_ROUND // rank.size + 1) // batch)
        pairs = batch * together // 2
        while True:
            draws = np.empty((2 * pairs, rank.size), dtype=np.float32)
            places = rng.permutation(2 * pairs).reshape(2, pairs)  # so that any few rows are a fair sample
            for block, counts in self._blocks(stratified_counts(self._weights, pairs, rng)):
                middle, scatter = block.pairs(counts, rank, rng)
                (above, below), places = np.hsplit(places, [len(middle)])
                draws[above], draws[below] = middle + scatter, middle - scatter
            yield from np.array_split(draws, together)

    def weighted_sum(self, shares: Floats) -> Mixture:
        parts = []
        for block, weights in self._blocks(self._weights):
            part = block.weighted_sum(shares)
            part[0] *= weights[:, None]
            parts.append(part.reshape(3, -1, len(shares)))
        return Mixture.of(*np.hstack(parts).mT)
