"""Undoing smoothed returns, which understate risk and so overstate the Sharpe ratio.

If returns follow an AR(1) with coefficient φ, the record is too large by √((1+φ)/(1−φ)) (Lo, 2002). One
manager's φ is mostly noise, so it is shrunk by a prior that is itself learnt across managers.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats
from core.platform.raw import RawStatistics
from core.platform.returns import Returns

PHI = np.linspace(0, 0.8, 17)
FACTOR = np.sqrt((1 - PHI) / (1 + PHI))
SHARES_SMOOTHED = (0.03, 0.1, 0.2, 0.4, 0.7, 1.0)
CHANCE_NOBODY_SMOOTHS = 0.8
LEAST_SKILL_VARIANCE = 0.25
MOST_SURPRISE = 3  # standard deviations


@dataclass(frozen=True, eq=False)
class Unsmoothed:
    """Arrays of shape (k,)."""

    autocorrelation: Floats
    factor: Floats
    estimate: Floats
    extra_variance: Floats  # from not knowing φ or the volatility


def phi_likelihood(deviations: Floats, present: Bools) -> Floats:
    """Each manager's likelihood on the grid of φ, (k, grid), with mean and variance integrated out.

    `deviations` are zero where absent. A gap starts a fresh stretch of the series.
    """
    follows = present[1:] & present[:-1]
    now, before = deviations[1:] * follows, deviations[:-1] * follows
    first = deviations.copy()
    first[1:] *= ~follows
    count, pairs = present.sum(axis=0), follows.sum(axis=0)
    phi, stationary = PHI[:, None], 1 - PHI[:, None] ** 2

    def dot(a: Floats, b: Floats) -> Floats:
        return np.einsum("ij,ij->j", a, b)

    ones = (count - pairs) * stationary + pairs * (1 - phi) ** 2
    cross = stationary * first.sum(axis=0) + (1 - phi) * (now.sum(axis=0) - phi * before.sum(axis=0))
    squares = (
        stationary * dot(first, first)
        + dot(now, now)
        - 2 * phi * dot(now, before)
        + phi**2 * dot(before, before)
    )
    log = (
        (count - pairs) * np.log(stationary) - np.log(ones) - (count - 1) * np.log(squares - cross**2 / ones)
    )
    return np.exp(0.5 * (log - log.max(axis=0))).T


def phi_posterior(likelihood: Floats) -> Floats:
    """Averages over populations of φ: nobody smooths, or some share does, by more or less."""
    nobody = np.eye(PHI.size)[0]
    humps = [
        np.exp(-0.5 * ((PHI - at) / width) ** 2) for at in (0.15, 0.3, 0.45, 0.6) for width in (0.08, 0.2)
    ]
    some = [(1 - share) * nobody + share * hump / hump.sum() for share in SHARES_SMOOTHED for hump in humps]
    populations = np.array([nobody, *some])
    prior = np.array([CHANCE_NOBODY_SMOOTHS, *[(1 - CHANCE_NOBODY_SMOOTHS) / len(some)] * len(some)])
    evidence = likelihood @ populations.T + 1e-300
    log_odds = np.log(prior) + np.log(evidence).sum(axis=0)
    posterior = likelihood * ((np.exp(log_odds - log_odds.max()) / evidence) @ populations)
    return posterior / posterior.sum(axis=1, keepdims=True)


def unsmooth(sharpe: Floats, variance: Floats, deviations: Floats, present: Bools) -> Unsmoothed:
    """Corrects each record, whose error would have `variance` if its returns were not smoothed.

    A record far above the rest is itself a sign of smoothing. So the corrected record and its error are
    the normal likelihood that matches the exact mean and variance of the true value under a broad
    population (one step of expectation propagation).
    """
    posterior = phi_posterior(phi_likelihood(deviations, present))
    factor = posterior @ FACTOR
    centre = np.mean(sharpe * factor)
    usual = max(np.var(sharpe * factor) - variance.mean(), LEAST_SKILL_VARIANCE)
    # Widened for a real outlier, which must not be explained away as smoothing that its returns do not show.
    skill = np.maximum(usual, ((sharpe * factor - centre) / MOST_SURPRISE) ** 2 - variance)
    total = (skill + variance)[:, None]
    distance = sharpe[:, None] * FACTOR - centre
    log_tilted = np.log(posterior * FACTOR + 1e-300) - 0.5 * distance**2 / total
    tilted = np.exp(log_tilted - log_tilted.max(axis=1, keepdims=True))
    tilted /= tilted.sum(axis=1, keepdims=True)
    means = skill[:, None] / total * distance
    mean = (tilted * means).sum(axis=1)
    spread = (tilted * (means - mean[:, None]) ** 2).sum(axis=1) + skill * variance / total[:, 0]
    matched = 1 / np.maximum(1 / spread - 1 / skill, 1 / (3 * variance))
    estimate = centre + mean * (matched + skill) / skill
    bounds = np.sort([sharpe, sharpe * FACTOR[-1]], axis=0)
    return Unsmoothed(posterior @ PHI, factor, np.clip(estimate, *bounds), np.maximum(matched - variance, 0))


def unit_deviations(returns: Returns) -> Floats:
    """Each manager's returns less their mean, scaled to length 1, and zero where absent."""
    deviations = np.where(
        returns.present, returns.excess - returns.raw.annual_return / returns.own_per_year, 0
    )
    return deviations / np.linalg.norm(deviations, axis=0)


def corrected(returns: Returns, deviations: Floats, smoothing: bool) -> Unsmoothed:
    """For smoothing, if asked. Either way the volatility is an estimate too (Lo, 2002)."""
    raw, none = returns.raw, np.zeros(deviations.shape[1])
    found = (
        unsmooth(raw.sharpe, 1 / raw.years, deviations, returns.present)
        if smoothing
        else Unsmoothed(none, none + 1, raw.sharpe, none)
    )
    return replace(found, extra_variance=found.extra_variance + found.estimate**2 / (2 * (raw.count - 1)))


def overstated_variance(estimate: Floats, raw: RawStatistics) -> Floats:
    """How much of the doubt in the volatility does not apply to an ordinary true ratio.

    That doubt is worked out at the record itself, so a vast record would pass for luck. Without this share,
    its distance from zero, in errors, is the one that Student's t gives.
    """
    size = np.maximum(estimate**2 * raw.years / (raw.count - 1), 1e-9)
    return (1 + size / 2 - size / np.log1p(size)) / raw.years
