"""A system in which managers share a few effects and are otherwise independent. Its cost is linear in k."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, chunks, normalised
from core.caching import cached_property
from core.posterior.noise import FactorNoise
from core.posterior.system import Solution

FLAT = 1e8  # times the variance of a record: a prior that says nothing
TAU_NU = 4  # of the half-t prior on τ


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """Rival priors for the effects on skill, a row each. An effect's variance is `fixed` + τ² × `tied`."""

    chances: Floats  # (hypotheses,)
    fixed: Floats  # (hypotheses, effects on skill)
    tied: Floats


@dataclass(frozen=True, eq=False)
class Tails:
    """Heavy tails for one effect: a mixture of variances, in place of the one that it was solved with."""

    effect: int
    chances: Floats
    variances: Floats


@dataclass(frozen=True, eq=False)
class EffectSystem:
    """True value = `expected` + `skill` × effects + u. The factors of `noise` are further effects."""

    x: Floats
    expected: Floats
    scale: Floats
    skill: Floats  # (k, effects on skill)
    noise: FactorNoise
    hypotheses: Hypotheses
    tails: Tails | None = None
    typical_tau: float = np.inf  # the scale of τ's prior

    @classmethod
    def plain(cls, x: Floats, noise: FactorNoise) -> "EffectSystem":
        flat = np.array([[FLAT * (noise.variance.mean() + x.var())]])
        ones = np.ones(x.size)
        return cls(x, np.median(x) * ones, ones, ones[:, None], noise, Hypotheses(np.ones(1), flat, 0 * flat))

    @property
    def own(self) -> Floats:
        return self.noise.own

    @property
    def rank(self) -> Ints:
        return self.noise.rank

    @cached_property
    def loadings(self) -> Floats:
        return np.column_stack([self.skill, self.noise.loadings])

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
        log_evidence, effects, covariance, between = self._effects(taus, gram, weights * residuals @ loadings)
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

    def _effects(self, taus: Floats, gram: Floats, score: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The evidence; the effects' mean and covariance, averaged over the hypotheses; and how those differ.

        The last is kept apart because, added in, it can seem to leave a record with negative information.
        """
        rivals, size = self.hypotheses, score.shape[1]
        sds = np.ones((taus.size, rivals.chances.size, size))
        sds[:, :, : self.skill.shape[1]] = np.sqrt(rivals.fixed + taus[:, None, None] ** 2 * rivals.tied)
        outer = sds[..., None] * sds[..., None, :]
        inner = outer * gram[:, None] + np.eye(size)
        log_odds = np.log(rivals.chances) - np.log(np.linalg.cholesky(inner).diagonal(axis1=2, axis2=3)).sum(
            axis=2
        )
        covariances = outer * np.linalg.inv(inner)
        means = np.matvec(covariances, score[:, None])
        log_evidence, chances = normalised(log_odds + 0.5 * np.vecdot(means, score[:, None]))
        mean = np.vecmat(chances, means)
        between = np.sqrt(chances)[:, :, None] * (means - mean[:, None])
        covariance = np.einsum("nh,nhij->nij", chances, covariances)
        if self.tails is None:
            return log_evidence, mean, covariance, between

        # The other effects follow this one by regression.
        effect, variances = self.tails.effect, self.tails.variances
        at, variance = mean[:, effect, None], covariance[:, effect, effect, None]
        ratio = 1 / np.maximum(1 + variance * (1 / variances - 1 / rivals.fixed[0, effect]), 1e-9)
        gain, chances = normalised(
            np.log(self.tails.chances)
            + 0.5 * (np.log(ratio * rivals.fixed[0, effect] / variances) + at**2 / variance * (ratio - 1))
        )
        moved = np.vecdot(chances, ratio)[:, None]
        slopes = covariance[:, effect] / variance
        covariance += (variance * (moved - 1) * slopes)[:, :, None] * slopes[:, None]
        apart = at * np.sqrt(np.vecdot(chances, (ratio - moved) ** 2))[:, None] * slopes
        between = np.concatenate([between, apart[:, None]], axis=1)
        return log_evidence + gain, mean + slopes * at * (moved - 1), covariance, between

    def disagreement(self, variances: Floats, between: Floats, managers: slice) -> Floats:
        gain = (variances / (variances + self.own[managers]))[:, None]
        skill = between[:, :, : self.skill.shape[1]] @ self.skill[managers].T
        return ((skill - gain * (between @ self.loadings[managers].T)) ** 2).sum(axis=1)

    def roots(self, variances: Floats, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        values, vectors = np.linalg.eigh(covariance)
        half, gain = vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T, variances / (variances + self.own)
        shared = self.skill @ half[: self.skill.shape[1]]
        return shared, -gain[:, None] * (self.loadings @ half), np.sqrt(gain * self.own)
