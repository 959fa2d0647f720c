"""Expectation propagation (Minka, 2001): heavy tails with correlated errors, and no sampling.

Each manager's population is replaced by a normal belief. Leaving that belief out gives a record net of all
that the other records reveal. The belief is then set so that it gives the same mean and variance, on that
record, as the true population would.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, chunks
from core.posterior.prior import ScaleMixture
from core.posterior.system import Solution, System

TOLERANCE = 0.02  # the largest mismatch left in a mean, in standard deviations, at the likeliest τ
MOST_PASSES = 30
WIDEST_BELIEF = 30  # times the variance of a record


@dataclass(frozen=True, eq=False)
class Nodes:
    """One family at several values of τ. Arrays are (taus, k) unless marked."""

    taus: Floats  # (taus,)
    scales: Floats  # (scales,): the family is a mixture of normals with these spreads, over τ
    chances: Floats  # (scales,)
    means: Floats  # of the beliefs
    variances: Floats
    solution: Solution
    log_evidence: Floats  # (taus,)

    def components(self, system: System, taus: Ints, managers: slice) -> Floats:
        """Each scale's chance, and θ's mean, variance and own weight, (4, scales, taus, managers)."""
        cells, solution = (taus, managers), self.solution
        belief, variance, link = self.means[cells], self.variances[cells], solution.link[cells]
        pull, precision = solution.pull[cells], solution.precision[cells]
        y, error = left_out(pull, precision, belief, variance)
        spreads = (self.scales[:, None, None] * self.taus[taus, None] * system.scale[managers]) ** 2
        result = np.empty((4, *spreads.shape))
        result[0], pulls, _ = by_scale(y, error, spreads, self.chances)
        # Shared skill is linear in u, with this slope and a normal remainder.
        slope, gain = -link / (error * precision), 1 - pulls
        intercept = system.expected[managers] + solution.shared[cells] - slope * (belief + variance * pull)
        remainder = np.maximum(solution.shared_variance[cells] + slope * link * variance, 0)
        remainder += system.disagreement(variance, solution.between[taus], managers)
        result[1] = intercept + (1 + slope) * y * gain
        result[2] = remainder + (1 + slope) ** 2 * error * gain
        result[3] = spreads / (spreads + solution.error[cells])
        return result


def left_out(pull: Floats, precision: Floats, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """What all the records say of each u, without its own population: a value and its error's variance."""
    total = 1 / precision
    return means + pull * total, np.maximum(total - variances, 1e-9 * total)


def by_scale(y: Floats, error: Floats, spreads: Floats, chances: Floats) -> tuple[Floats, Floats, Floats]:
    """Each scale's chance and pull toward zero, scales first, and the log density of `y`."""
    pulls = error / (error + spreads)
    odds = (-0.5 * y**2 / error) * pulls
    peak = odds[-1].copy()
    np.exp(np.maximum(odds - peak, -600, out=odds), out=odds)
    odds *= np.sqrt(pulls)
    odds *= chances.reshape(-1, *[1] * y.ndim)
    total = odds.sum(axis=0)
    return odds / total, pulls, peak + np.log(total / np.sqrt(error))


def _matched(y: Floats, error: Floats, spread: Floats, nodes: Nodes) -> Floats:
    """The mean and variance of the pull toward zero, and the log density, (3, taus, k)."""
    flat, result = [each.ravel() for each in (y, error, spread)], np.empty((3, y.size))
    for cells in chunks(y.size, nodes.scales.size, 15_000):
        value, variance, unit = (each[cells] for each in flat)
        chances, pulls, density = by_scale(value, variance, nodes.scales[:, None] ** 2 * unit, nodes.chances)
        chances *= pulls
        mean = chances.sum(axis=0)
        result[:, cells] = mean, np.einsum("ij,ij->j", chances, pulls) - mean**2, density
    return result.reshape(3, *y.shape)


def propagate(system: System, family: ScaleMixture, taus: Floats, start: Solution, rival: float) -> Nodes:
    """`start` is the solution for normal skill. Nodes far less likely than `rival` or the best stay rough."""
    spread = (taus[:, None] * system.scale) ** 2
    scales, chances = np.ones(1), np.ones(1)
    if taus.any():
        best = start.log_evidence.argmax()
        y, error = left_out(start.pull[best], start.precision[best], np.zeros(1), spread[best])
        scales, chances = family.scales_for(np.abs(y) / system.scale, error / system.scale**2, taus[best])
    if scales.size == 1:
        return Nodes(taus, scales, chances, np.zeros_like(spread), spread, start, start.log_evidence)
    solution = Solution(*(part.copy() for part in start))
    nodes = Nodes(taus, scales, chances, np.zeros_like(spread), spread.copy(), solution, np.empty(taus.size))
    next_means, next_variances = np.empty((2, *spread.shape))
    mismatch, damping, active = np.full(taus.size, np.inf), np.ones(taus.size), np.arange(taus.size)
    for count in range(MOST_PASSES):
        means, variances = nodes.means[active], nodes.variances[active]
        y, error = left_out(solution.pull[active], solution.precision[active], means, variances)
        pull, pull_variance, density = _matched(y, error, spread[active], nodes)
        total = error + variances
        nodes.log_evidence[active] = solution.log_evidence[active] + (
            density + 0.5 * (np.log(total) + (y - means) ** 2 / total)
        ).sum(axis=1)

        # A belief is held as its pull and the move that it makes, in which damping is an average.
        was, moved = error / total, error / total * (y - means)
        floor = error / (error + WIDEST_BELIEF * (error + spread[active]))
        wanted = np.maximum(pull - y**2 * pull_variance / error, floor)
        apart = (np.abs(pull * y - moved) / np.sqrt(error * (1 - wanted) + 1e-300)).max(axis=1)
        # All beliefs move at once, so they can overshoot together.
        damping[active] *= np.where(apart > mismatch[active], 0.6, 1)
        mismatch[active], share = apart, damping[active, None]
        wanted, move = was + share * (wanted - was), moved + share * (pull * y - moved)
        next_variances[active] = np.maximum(error * (1 / wanted - 1), 1e-6 * spread[active])
        next_means[active] = y - move / wanted

        behind = max(nodes.log_evidence.max(), rival) - nodes.log_evidence
        active = np.flatnonzero(mismatch * np.exp(-0.5 * behind) > TOLERANCE)
        if not active.size or count == MOST_PASSES - 1:
            break
        nodes.means[active], nodes.variances[active] = next_means[active], next_variances[active]
        fresh = system.solve(taus[active], nodes.means[active], nodes.variances[active])
        for part, update in zip(solution, fresh, strict=True):
            part[active] = update
    return nodes
