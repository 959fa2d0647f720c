"""Expectation propagation (Minka, 2001): heavy tails with correlated errors, and no sampling.

Each manager's population is replaced by a normal belief. Leaving that belief out gives a record net of all
that the other records reveal. The belief is then set so that it gives the same mean and variance, on that
record, as the true population would.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, chunks
from core.posterior.prior import ScaleMixture
from core.posterior.system import Solution, System

TOLERANCE = 0.02  # the largest mismatch left in a mean, in standard deviations, at the likeliest τ
UNSETTLED = 1.0  # a mismatch
DISBELIEF = 20  # in log evidence
MOST_PASSES = 30
FAR = 10  # times the usual distance of a record from the rest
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

    def select(self, taus: Ints) -> Nodes:
        solution = Solution(*(part[taus] for part in self.solution))
        beliefs = self.means[taus], self.variances[taus]
        return Nodes(self.taus[taus], self.scales, self.chances, *beliefs, solution, self.log_evidence[taus])

    def components(self, system: System, taus: Ints | slice, managers: slice) -> Floats:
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
        lasting = system.lasting[managers]
        result[1] = intercept + (lasting + slope) * y * gain
        result[2] = remainder + (lasting + slope) ** 2 * error * gain + system.unseen[managers] * spreads
        result[3] = lasting * spreads / (spreads + solution.error[cells])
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


def _first_nodes(system: System, family: ScaleMixture, taus: Floats, start: Solution) -> Nodes:
    spread, best = (taus[:, None] * system.scale) ** 2, start.log_evidence.argmax()
    means, one = np.zeros_like(spread), np.ones(1)
    if not taus.any() or family.scale_nodes()[0].size == 1:
        return Nodes(taus, one, one, means, spread, start, start.log_evidence)
    y, error = left_out(start.pull[best], start.precision[best], means[best], spread[best])
    distances, error = np.abs(y - np.median(y)) / system.scale, error / system.scale**2
    usual = math.sqrt(np.median(distances**2) + np.median(system.own / system.scale**2))
    scales, chances = family.scales_for(distances, error, min(taus[best], 2 * usual))
    # A far record drags a normal fit so hard that a small τ would be given up before it was tried.
    if (far := distances > FAR * np.sqrt(usual**2 + system.own / system.scale**2)).any():
        spread += (far * distances * system.scale) ** 2
        start = system.solve(taus, means, spread)
    return Nodes(taus, scales, chances, means, spread, Solution(*map(np.copy, start)), np.empty(taus.size))


def propagate(system: System, family: ScaleMixture, taus: Floats, start: Solution, rival: float) -> Nodes:
    """`start` is the solution for normal skill. Nodes far less likely than `rival` or the best stay rough."""
    nodes = _first_nodes(system, family, taus, start)
    if nodes.scales.size == 1:
        return nodes
    spread, solution = (taus[:, None] * system.scale) ** 2, nodes.solution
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
        floor = error / (error + WIDEST_BELIEF * (error + spread[active]) + y**2)
        wanted = np.maximum(pull - y**2 * pull_variance / error, floor)
        apart = (np.abs(pull * y - moved) / np.sqrt(error * (1 - wanted) + 1e-300)).max(axis=1)
        # All beliefs move at once, so they can overshoot together.
        damping[active] *= np.where(apart > mismatch[active], 0.6, 1)
        mismatch[active], share = apart, damping[active, None]
        wanted, move = was + share * (wanted - was), moved + share * (pull * y - moved)
        next_variances[active] = np.maximum(error * (1 / wanted - 1), 1e-6 * spread[active])
        next_means[active] = y - move / wanted

        # Far from settled, the evidence can be far too high. It then sets no bar, and is not believed.
        sound = mismatch < UNSETTLED
        best = max(nodes.log_evidence.max(where=sound, initial=-np.inf), rival)
        behind = np.maximum(best - nodes.log_evidence, 0)
        active = np.flatnonzero(mismatch * np.exp(-0.5 * behind) > TOLERANCE)
        if not active.size or count == MOST_PASSES - 1:
            break
        nodes.means[active], nodes.variances[active] = next_means[active], next_variances[active]
        fresh = system.solve(taus[active], nodes.means[active], nodes.variances[active])
        for part, update in zip(solution, fresh, strict=True):
            part[active] = update
    if best > -np.inf:
        nodes.log_evidence[~sound] = np.minimum(nodes.log_evidence[~sound], best - DISBELIEF)
    return nodes
