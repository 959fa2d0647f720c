"""A sampler for any system of shared effects, under any prior that is a mixture of normals.

It shares no arithmetic with expectation propagation, which is what makes it a check on it. A sweep moves τ
and the effects' variances with the effects integrated out; draws the effects; moves τ and the family with
each manager's scale summed out; and draws the scales.
"""

import numpy as np
from numpy.random import Generator

from core.arrays import Floats, Ints, normalised
from core.posterior.effects import EffectSystem
from core.posterior.prior import Prior
from core.toolkit.marginal import WARM_UP, Draws


def _pick(chances: Floats, rng: Generator) -> Ints:
    """One index along the last axis, for each row."""
    return (rng.random((*chances.shape[:-1], 1)) > chances.cumsum(axis=-1)[..., :-1]).sum(axis=-1)


def _rivals(system: EffectSystem) -> tuple[Floats, Floats, Floats]:
    """Every prior for the effects, luck's included: its chance, and its fixed and tied variances."""
    rivals, factors = system.hypotheses, ((0, 0), (0, system.noise.loadings.shape[1]))
    chances, fixed, tied = (
        rivals.chances,
        np.pad(rivals.fixed, factors, constant_values=1),
        np.pad(rivals.tied, factors),
    )
    if tails := system.tails:
        fixed, tied = fixed.repeat(tails.chances.size, axis=0), tied.repeat(tails.chances.size, axis=0)
        fixed[:, tails.effect] = np.tile(tails.variances, chances.size)
        chances = np.outer(chances, tails.chances).ravel()
    return chances, fixed, tied


class _Chains:
    """Arrays have a row a chain."""

    def __init__(self, system: EffectSystem, prior: Prior, count: int, rng: Generator) -> None:
        self.system, self.rng, self.count, self.y = system, rng, count, system.x - system.expected
        self.chances, self.fixed, self.tied = _rivals(system)
        nodes = [family.scale_nodes() for _, family in prior.members]
        size = max(scales.size for scales, _ in nodes)
        self.family_chances = np.array([chance for chance, _ in prior.members])
        self.scales = np.array([np.resize(scales, size) for scales, _ in nodes])
        self.scale_chances = np.array(
            [np.pad(each, (0, size - each.size), constant_values=1e-300) for _, each in nodes]
        )

        typical = np.sqrt(np.median(system.own / system.scale**2) + self.y.var())
        self.tau, self.step = typical * np.geomspace(0.05, 2, count), 0.3 * typical
        self.rival, self.family = self._fresh(self.chances), self._fresh(self.family_chances)
        self.spread = np.tile(system.scale, (count, 1))  # of each manager's own skill, over τ
        self.moved = 0.0

    def _fresh(self, chances: Floats) -> Ints:
        return _pick(np.broadcast_to(chances, (self.count, chances.size)), self.rng)

    def _nearby_tau(self) -> Floats:
        return np.abs(self.tau + self.step * self.rng.standard_normal(self.count))

    def _accepted(self, gain: Floats) -> Floats:
        return gain + self.rng.standard_exponential(self.count) > 0

    def _variances(self, tau: Floats, rival: Ints) -> Floats:
        return self.fixed[rival] + tau[:, None] ** 2 * self.tied[rival]

    def _given_scales(self, tau: Floats, rival: Ints) -> tuple[Floats, Floats, Floats]:
        """The log density, the Cholesky root of the standardised effects' precision, and their white mean."""
        precision = 1 / (self.system.own + (tau[:, None] * self.spread) ** 2)
        design = self.system.loadings * np.sqrt(self._variances(tau, rival))[:, None]
        weighted = design.mT * precision[:, None]
        root = np.linalg.cholesky(weighted @ design + np.eye(design.shape[2]))
        white = np.linalg.solve(root, weighted @ self.y[:, None])[:, :, 0]
        fit = (np.log(precision) - precision * self.y**2).sum(axis=1) + (white**2).sum(axis=1)
        return (
            fit / 2 - np.log(root.diagonal(axis1=1, axis2=2)).sum(axis=1) + self.system.log_prior(tau),
            root,
            white,
        )

    def _draw_effects(self) -> Floats:
        density, root, white = self._given_scales(self.tau, self.rival)
        for moves_tau in (True, False):
            tau, rival = (
                (self._nearby_tau(), self.rival) if moves_tau else (self.tau, self._fresh(self.chances))
            )
            proposed = self._given_scales(tau, rival)
            taken = self._accepted(proposed[0] - density)
            for now, new in zip(
                (density, root, white, self.tau, self.rival), (*proposed, tau, rival), strict=True
            ):
                now[taken] = new[taken]
            self.moved = taken.mean() if moves_tau else self.moved
        standard = np.linalg.solve(root.mT, (white + self.rng.standard_normal(white.shape))[:, :, None])
        return standard[:, :, 0] * np.sqrt(self._variances(self.tau, self.rival))

    def _given_effects(self, tau: Floats, family: Ints, effects: Floats) -> tuple[Floats, Floats]:
        """The log density, and the chance of each manager's scales."""
        left = self.y - effects @ self.system.loadings.T
        spreads = (tau[:, None] * self.scales[family])[:, None] * self.system.scale[:, None]
        total = self.system.own[:, None] + spreads**2
        each, chances = normalised(
            np.log(self.scale_chances[family])[:, None] - (np.log(total) + left[:, :, None] ** 2 / total) / 2
        )
        variances = self._variances(tau, self.rival) + 1e-300
        of_effects = -(np.log(variances) + effects**2 / variances).sum(axis=1) / 2
        return each.sum(axis=1) + of_effects + self.system.log_prior(tau), chances

    def sweep(self) -> tuple[Floats, Floats, Floats]:
        """The mean of shared skill over managers, τ, and the true values."""
        system, effects = self.system, self._draw_effects()
        density, chances = self._given_effects(self.tau, self.family, effects)
        tau, family = self._nearby_tau(), self._fresh(self.family_chances)
        proposed, other_chances = self._given_effects(tau, family, effects)
        taken = self._accepted(proposed - density)
        self.tau[taken], self.family[taken], chances[taken] = tau[taken], family[taken], other_chances[taken]
        self.spread = system.scale * self.scales[self.family[:, None], _pick(chances, self.rng)]

        variance = (self.tau[:, None] * self.spread) ** 2
        gain, shared = (
            variance / (variance + system.own),
            effects[:, : system.skill.shape[1]] @ system.skill.T,
        )
        own = gain * (self.y - effects @ system.loadings.T)
        own += np.sqrt(gain * system.own) * self.rng.standard_normal(own.shape)
        own = system.lasting * own + np.sqrt(system.unseen * variance) * self.rng.standard_normal(own.shape)
        return (system.expected + shared).mean(axis=1), self.tau.copy(), system.expected + shared + own


def gibbs_effects(system: EffectSystem, prior: Prior, n_iter: int, rng: Generator, chains: int) -> Draws:
    """With τ learnt, whatever `prior` says of it."""
    state, kept, moved = _Chains(system, prior, chains, rng), [], 0.0
    for _ in range(WARM_UP):
        state.sweep()
        state.step *= np.exp(0.2 * (state.moved - 0.45))
    for _ in range(n_iter):
        kept.append(state.sweep())
        moved += state.moved / n_iter
    m, tau, theta = (np.stack(part, axis=1) for part in zip(*kept, strict=True))
    return Draws(m, tau, theta, prior, float(moved))
