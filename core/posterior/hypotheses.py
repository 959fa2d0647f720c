"""The posterior of the effects that managers share, averaged over rival priors for them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, normalised


class Effects(NamedTuple):
    """A row for each value of τ."""

    log_evidence: Floats
    mean: Floats  # (taus, effects)
    covariance: Floats  # given which prior holds
    # A root of the further covariance from not knowing which, (taus, rivals, effects). It is kept apart
    # because, added in, it can seem to leave a record with negative information.
    between: Floats


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """Rival priors for the effects on skill, a row each. An effect's variance is `fixed` + τ² × `tied`."""

    chances: Floats  # (hypotheses,)
    fixed: Floats  # (hypotheses, effects on skill)
    tied: Floats
    groups: int = 0  # how many of those effects, the last, have no manager in common

    def solve(self, taus: Floats, gram: Floats, score: Floats) -> Effects:
        """Given the records' information and score. Effects after those on skill are standard normal."""
        size, count = score.shape[1], self.fixed.shape[1]
        variances = np.ones((taus.size, self.chances.size, size))
        variances[:, :, :count] = self.fixed + taus[:, None, None] ** 2 * self.tied
        groups, rest = slice(count - self.groups, count), np.r_[: count - self.groups, count:size]

        # The groups' block is diagonal, so they are solved first, and only the rest need an inverse.
        shrink = 1 / (1 + variances[:, :, groups] * gram.diagonal(axis1=1, axis2=2)[:, None, groups])
        alone, sds = variances[:, :, groups] * shrink, np.sqrt(variances[:, :, rest, None])
        slopes = np.zeros((*sds.shape[:3], size))  # of all the effects on the rest, standardised
        slopes[:, :, np.arange(rest.size), rest] = sds[..., 0]
        slopes[..., groups] = -sds * gram[:, None, rest, groups] * alone[:, :, None]
        inner = slopes @ gram[:, None, :, rest] * sds.mT + np.eye(rest.size)
        solved = np.linalg.inv(inner) @ slopes
        means = np.vecmat(np.matvec(solved, score[:, None]), slopes)
        means[:, :, groups] += alone * score[:, None, groups]

        log_det = 2 * np.log(np.linalg.cholesky(inner).diagonal(axis1=2, axis2=3)).sum(axis=2)
        fit = np.vecdot(means, score[:, None]) + np.log(shrink).sum(axis=2) - log_det
        log_evidence, chances = normalised(np.log(self.chances) + fit / 2)
        mean, stacked = np.vecmat(chances, means), (taus.size, -1, size)
        covariance = slopes.reshape(stacked).mT @ (chances[:, :, None, None] * solved).reshape(stacked)
        np.einsum("nii->ni", covariance)[:, groups] += np.vecmat(chances, alone)
        return Effects(log_evidence, mean, covariance, np.sqrt(chances)[:, :, None] * (means - mean[:, None]))


@dataclass(frozen=True, eq=False)
class Tails:
    """Heavy tails for one effect: a mixture of variances, in place of the one that it was solved with."""

    effect: int
    solved_with: float
    chances: Floats
    variances: Floats

    def applied(self, found: Effects) -> Effects:
        at, variance = found.mean[:, self.effect, None], found.covariance[:, self.effect, self.effect, None]
        ratio = 1 / np.maximum(1 + variance * (1 / self.variances - 1 / self.solved_with), 1e-9)
        fit = np.log(ratio * self.solved_with / self.variances) + at**2 / variance * (ratio - 1)
        gain, chances = normalised(np.log(self.chances) + fit / 2)
        moved = np.vecdot(chances, ratio)[:, None]
        slopes = found.covariance[:, self.effect] / variance  # by which the other effects follow
        apart = at * np.sqrt(np.vecdot(chances, (ratio - moved) ** 2))[:, None] * slopes
        return Effects(
            found.log_evidence + gain,
            found.mean + slopes * at * (moved - 1),
            found.covariance + (variance * (moved - 1) * slopes)[:, :, None] * slopes[:, None],
            np.concatenate([found.between, apart[:, None]], axis=1),
        )
