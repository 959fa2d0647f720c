"""A system in which managers share a few effects and are otherwise independent. Its cost is linear in k."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, chunks, rows_of
from core.posterior.hypotheses import Hypotheses, Tails
from core.posterior.noise import FactorNoise
from core.posterior.system import Solution

FLAT = 1e8  # times the variance of a record: a prior that says nothing
TAU_NU = 4  # of the half-t prior on τ


@dataclass(frozen=True, eq=False)
class EffectSystem:
    """Shared skill = `expected` + `skill` × effects. The factors of `noise` are further effects."""

    x: Floats
    expected: Floats
    scale: Floats
    lasting: Floats
    unseen: Floats
    skill: Floats  # (k, effects on skill)
    noise: FactorNoise
    hypotheses: Hypotheses
    tails: Tails | None = None
    typical_tau: float = np.inf  # the scale of τ's prior

    @classmethod
    def plain(cls, x: Floats, noise: FactorNoise) -> EffectSystem:
        flat = np.array([[FLAT * (noise.variance.mean() + x.var())]])
        ones = np.ones(x.size)
        centre = Hypotheses(np.ones(1), flat, 0 * flat)
        return cls(x, np.median(x) * ones, ones, ones, 0 * ones, ones[:, None], noise, centre)

    @property
    def own(self) -> Floats:
        return self.noise.own

    @property
    def rank(self) -> Ints:
        return self.noise.rank

    @cached_property
    def loadings(self) -> Floats:
        return np.column_stack([self.skill, self.noise.loadings])

    def select(self, managers: Ints) -> EffectSystem:
        noise = self.noise
        own, loadings, rank = noise.own[managers], noise.loadings[managers], noise.rank[managers]
        return replace(rows_of(self, managers), noise=FactorNoise(own, loadings, rank.argsort().argsort()))

    def log_prior(self, taus: Floats) -> Floats:
        return -(TAU_NU + 1) / 2 * np.log1p((taus / self.typical_tau) ** 2 / TAU_NU)

    def start(self, taus: Floats) -> Solution:
        variances = (taus[:, None] * self.scale) ** 2
        return self.solve(taus, np.zeros_like(variances), variances)

    def solve(self, taus: Floats, means: Floats, variances: Floats) -> Solution:
        loadings, count = self.loadings, self.skill.shape[1]
        weights, residuals = 1 / (self.own + variances), self.x - self.expected - means
        blocks = chunks(len(loadings), taus.size * loadings.shape[1], 200_000)
        gram = np.zeros((taus.size, loadings.shape[1], loadings.shape[1]))
        for rows in blocks:
            gram += loadings[rows].T * weights[:, None, rows] @ loadings[rows]
        found = self.hypotheses.solve(taus, gram, weights * residuals @ loadings)
        log_evidence, effects, covariance, between = self.tails.applied(found) if self.tails else found
        log_evidence += 0.5 * (np.log(weights) - weights * residuals**2).sum(axis=1)

        skill_variance, cross, luck_variance = np.empty((3, *weights.shape))
        for rows in blocks:
            skill, luck = self.skill[rows], self.noise.loadings[rows]
            with_skill = skill @ covariance[:, :count]
            skill_variance[:, rows] = np.einsum("nij,ij->ni", with_skill[:, :, :count], skill)
            cross[:, rows] = np.einsum("nij,ij->ni", with_skill[:, :, count:], luck)
            luck_variance[:, rows] = np.einsum("nij,ij->ni", luck @ covariance[:, count:, count:], luck)
        left = 1 - weights * (skill_variance + 2 * cross + luck_variance)
        return Solution(
            log_evidence,
            weights * (residuals - effects @ loadings.T),
            weights * np.maximum(left, 1e-9),
            np.broadcast_to(self.own, weights.shape),
            effects[:, :count] @ self.skill.T,
            skill_variance,
            weights * (skill_variance + cross),
            effects,
            covariance,
            between,
        )

    def disagreement(self, variances: Floats, between: Floats, managers: slice) -> Floats:
        gain = (self.lasting[managers] * variances / (variances + self.own[managers]))[:, None]
        skill = between[:, :, : self.skill.shape[1]] @ self.skill[managers].T
        return ((skill - gain * (between @ self.loadings[managers].T)) ** 2).sum(axis=1)

    def roots(self, variances: Floats, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        values, vectors = np.linalg.eigh(covariance)
        half = vectors * np.sqrt(np.maximum(values, 0))[:, None] @ vectors.mT
        shared, gain = self.skill @ half[:, : self.skill.shape[1]], variances / (variances + self.own)
        alone = np.sqrt(self.lasting**2 * gain * self.own + self.unseen * variances)
        return shared, -(self.lasting * gain)[..., None] * (self.loadings @ half), alone
