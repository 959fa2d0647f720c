"""From a system to a posterior: integrates over τ and the families, and gathers each manager's mixture."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, chunks
from core.posterior.dense import DenseSystem
from core.posterior.effects import EffectSystem
from core.posterior.grid import Axis, settle
from core.posterior.joint import Joint
from core.posterior.mixture import Mixture
from core.posterior.noise import Noise, SpectralNoise
from core.posterior.normal import CENTRE_NODES, CENTRE_WEIGHTS
from core.posterior.prior import Prior
from core.posterior.propagation import Nodes, propagate
from core.posterior.result import Population, Posterior
from core.posterior.spread import FixedSpread, IntegratedSpread, Spread
from core.posterior.system import System

NEGLIGIBLE = 1e-5  # of the likeliest node's chance
BIN = 0.3  # normals whose spreads are this close in their logarithm are merged
SAMPLED = 1000  # managers
PLAUSIBLE = 5  # in log evidence, below the best


@dataclass(frozen=True, eq=False)
class Propagated:
    system: System
    prior: Prior
    spread: Spread
    likely: list[tuple[Nodes, Floats]]  # each family's nodes that matter, with their chances
    heavy_tails: float | None

    @classmethod
    def of(
        cls, system: System, prior: Prior, spread: Spread, families: list[Nodes], weights: Floats
    ) -> Propagated:
        """`weights` are (families, taus). Unlikely nodes are let go, as each has arrays of all managers."""
        kept = np.where(weights > NEGLIGIBLE * weights.max(), weights, 0)
        likely = [
            (nodes.select(np.flatnonzero(row)), row[row > 0])
            for nodes, row in zip(families, kept / kept.sum(), strict=True)
            if row.any()
        ]
        return cls(system, prior, spread, likely, float(weights[1:].sum()) if len(families) > 1 else None)

    @property
    def effects(self) -> Floats:
        """Their posterior means."""
        return np.sum([weights @ nodes.solution.effects for nodes, weights in self.likely], 0)

    def _marginals(self) -> tuple[Mixture, Floats]:
        spreads = np.concatenate([np.outer(n.scales, n.taus).ravel() for n, _ in self.likely])
        weights = np.concatenate([np.tile(each, n.scales.size) for n, each in self.likely])
        places = np.arcsinh(spreads / (0.3 * self.spread.mean + 1e-300)) / BIN
        bins = np.unique(places.round(), return_inverse=True)[1]
        merge, k = (bins == np.arange(bins.max() + 1)[:, None]) * weights, self.system.x.size
        moments, own_weight = np.empty((3, len(merge), k)), np.empty(k)
        for rows in chunks(k, spreads.size):
            chances, means, variances, gains = np.concatenate(
                [
                    n.components(self.system, slice(None), rows).reshape(4, n.scales.size * n.taus.size, -1)
                    for n, _ in self.likely
                ],
                axis=1,
            )
            own_weight[rows] = weights @ (chances * gains)
            mass = merge @ chances + 1e-300
            mean = merge @ (chances * means) / mass
            variance = merge @ (chances * (variances + (means - mean[bins]) ** 2)) / mass
            moments[:, :, rows] = mass, mean, variance
        mass, mean, variance = np.ascontiguousarray(moments[:, moments[0].max(axis=1) > 1e-7].mT)
        mixture = Mixture(mass / mass.sum(axis=1, keepdims=True), mean, np.sqrt(variance) + 1e-150)
        return mixture, np.minimum(own_weight, 1)

    def _population(self) -> Population:
        """Of a newcomer who is like any one of the managers."""
        size, parts = max(nodes.scales.size for nodes, _ in self.likely), []
        unit = np.mean(self.system.scale**2 * (self.system.lasting**2 + self.system.unseen))
        for nodes, weights in self.likely:
            shared, missing = nodes.solution.shared + self.system.expected, size - nodes.scales.size
            doubt = np.sqrt(nodes.solution.shared_variance.mean(axis=1))
            own = unit * np.outer(nodes.taus, np.resize(nodes.scales, size)) ** 2
            parts.append(
                (
                    np.outer(weights, CENTRE_WEIGHTS / CENTRE_WEIGHTS.sum()).ravel(),
                    np.tile(
                        np.append(nodes.chances, np.zeros(missing)), (weights.size * CENTRE_NODES.size, 1)
                    ),
                    (shared.mean(axis=1)[:, None] + np.outer(doubt, CENTRE_NODES)).reshape(-1, 1),
                    np.sqrt(own + shared.var(axis=1)[:, None] + (doubt[:, None] / 100) ** 2).repeat(
                        CENTRE_NODES.size, axis=0
                    ),
                )
            )
        weights, *skill = map(np.concatenate, zip(*parts, strict=True))
        return Population(weights, Mixture.of(*skill))

    @cached_property
    def posterior(self) -> Posterior:
        marginals, own_weight = self._marginals()
        joint = Joint(self.system, self.likely)
        return Posterior(
            self.prior,
            marginals,
            own_weight,
            self.spread,
            self._population(),
            joint.batches,
            exact_sum=joint.weighted_sum,
            heavy_tails=self.heavy_tails,
        )


def _starting_axis(system: System) -> Axis:
    variance, k = system.own / system.scale**2, system.x.size
    resolution = float(np.sqrt(variance.min()) * ((variance.min() / variance) ** 2).sum() ** -0.25)
    left = system.x - system.expected
    reach = math.sqrt(
        np.mean(((left - np.median(left)) / system.scale) ** 2) + variance.mean() / math.sqrt(k)
    )
    high = math.asinh(reach / resolution) + 12 / (k - 3) + 4 / math.sqrt(k)
    step = float(np.clip(1.3 / math.sqrt(k), 0.1, 0.3))  # as fine as the posterior is likely to need
    return Axis(0.0, resolution, 0.0, high, step, 10, folded=True, coarsest=2.0)


def _families_at(system: System, prior: Prior, taus: Floats) -> list[Nodes]:
    start, rival, families = system.start(taus), -math.inf, []
    for _, family in prior.members:
        families.append(propagate(system, family, taus, start, rival))
        rival = max(rival, families[-1].log_evidence.max())
    return families


def _narrowed(axis: Axis, system: System, prior: Prior) -> Axis:
    """To where a sample of many managers puts τ under any family. The grid still moves if that is wrong."""
    if not isinstance(system, EffectSystem) or (every := system.x.size // SAMPLED) < 3:
        return axis
    sample = system.select(np.flatnonzero(system.rank % every == every // 2))
    evidence = np.array([nodes.log_evidence for nodes in _families_at(sample, prior, axis.values)])
    likely = axis.u[(evidence > evidence.max(axis=1, keepdims=True) - PLAUSIBLE).any(axis=0)]
    return axis.spanning(likely[0] - axis.step, likely[-1] + axis.step)


def propagated(system: System, prior: Prior) -> Propagated:
    families: list[Nodes] = []

    def log_density(taus: Floats) -> Floats:
        families.clear()
        families.extend(_families_at(system, prior, taus))
        chances = [chance for chance, _ in prior.members]
        evidence = np.transpose([nodes.log_evidence for nodes in families])
        return evidence + np.log(chances) + system.log_prior(taus)[:, None]

    if prior.tau is not None:
        log_odds = log_density(np.array([float(prior.tau)]))
        odds = np.exp(log_odds - log_odds.max())
        return Propagated.of(system, prior, FixedSpread(prior.tau), families, odds.T / odds.sum())
    (axis,), weights = settle([_narrowed(_starting_axis(system), system, prior)], log_density)
    return Propagated.of(system, prior, IntegratedSpread(axis, weights.sum(axis=1)), families, weights.T)


def plain_system(x: Floats, noise: Noise) -> System:
    """One population, whose centre has a flat prior."""
    return DenseSystem(x, noise) if isinstance(noise, SpectralNoise) else EffectSystem.plain(x, noise)
