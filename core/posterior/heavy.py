"""Heavy-tailed populations with independent errors, by quadrature over (m, τ).

Skill is N(m, s²) for a scale s whose distribution depends on τ. All values of τ share one grid of s, so
the exponentials are computed once for each (s, manager, m), and τ enters through a matrix product.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats, chunks, stratified_counts
from core.posterior.grid import Axis, settle
from core.posterior.mixture import Mixture
from core.posterior.noise import FactorNoise
from core.posterior.normal import integrate_tau
from core.posterior.result import SEED, Population, Posterior, batch_size
from core.posterior.spread import FixedSpread, IntegratedSpread, Spread

if TYPE_CHECKING:
    from core.posterior.families.heavy_tailed import HeavyTailed

# m's posterior is taken as one normal unless managers are fewer, or it is more lopsided, than this.
FEW_MANAGERS = 25
LOPSIDED = 0.3
LOPSIDED_IF_FIXED = 0.04  # a fixed τ can be narrow enough for the true values to take on m's shape
DRAWS_PER_NODE = 40
SHUFFLES = 1024
MOST_SCALES = 3000
TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Scales:
    """The grid of s. The weight of s under a τ is `relative` × exp(`envelope`), split to avoid underflow."""

    variances: Floats  # (scales,)
    envelope: Floats  # (scales,)
    relative: Floats  # (taus, scales)

    def kernel(self, x: Floats, variance: Floats, centres: Floats) -> tuple[Floats, Floats]:
        """Each record's density given s and m, (scales, k, centres), over exp of the second result."""
        total = self.variances[:, None] + variance
        exponent = (-0.5 / total)[:, :, None] * (x[:, None] - centres) ** 2
        exponent += (self.envelope[:, None] - 0.5 * np.log(total))[:, :, None]
        peak = exponent.max(axis=0)
        exponent -= peak
        return np.exp(np.maximum(exponent, -600, out=exponent), out=exponent), peak

    def likelihood(self, kernel: Floats) -> Floats:
        """Sums over s, giving (taus, k, centres)."""
        return (self.relative @ kernel.reshape(len(kernel), -1)).reshape(-1, *kernel.shape[1:]) + TINY


def scales_for(x: Floats, variance: Floats, prior: HeavyTailed, centres: Floats, taus: Floats) -> Scales:
    step, high = prior.scale_grid(np.abs(x - centres[centres.size // 2]), variance, taus)
    low = math.log(taus[0]) + prior.log_scale_range[0]
    step = max(step, (high - low) / MOST_SCALES)
    log_scales = np.arange(low, high + step, step)
    log_weights = prior.log_scale_density(log_scales - np.log(taus)[:, None])

    # Scales far below every error act alike, so they share one node.
    merged = int(np.searchsorted(log_scales, math.log(0.03 * min(taus[-1], (1 / variance).sum() ** -0.5))))
    if merged:
        log_weights[:, merged] = np.logaddexp.reduce(log_weights[:, : merged + 1], axis=1)
        log_scales, log_weights = log_scales[merged:], log_weights[:, merged:]
    log_weights -= np.log(np.exp(log_weights).sum(axis=1, keepdims=True))
    envelope = log_weights.max(axis=0)
    relative = log_weights - envelope
    return Scales(np.exp(2 * log_scales), envelope, np.exp(np.where(relative < -500, -np.inf, relative)))


def log_likelihood(x: Floats, variance: Floats, prior: HeavyTailed, centres: Floats, taus: Floats) -> Floats:
    """Shape (centres, taus)."""
    scales = scales_for(x, variance, prior, centres, taus)
    total = np.zeros((taus.size, centres.size))
    for rows in chunks(x.size, scales.variances.size * centres.size):
        kernel, peak = scales.kernel(x[rows], variance[rows], centres)
        total += np.log(scales.likelihood(kernel)).sum(axis=1) + peak.sum(axis=0)
    return total.T


def finer(axis: Axis) -> Axis:
    return replace(axis, widest_step=min(axis.widest_step, 0.1), coarsest=0.2)


def starting_axes(x: Floats, noise: FactorNoise, prior: HeavyTailed) -> tuple[list[Axis], bool]:
    """Axes for m and, unless it is fixed, τ, guessed from a normal fit; and whether managers are few."""
    ordered = np.sort(x)
    lower, upper = ordered[x.size // 4], ordered[-1 - x.size // 4]
    fence = 2 * (
        upper - lower + np.sqrt(noise.own)
    )  # heavy tails do not follow outliers, so nor should the guess
    spread, given, weights = integrate_tau(np.clip(x, lower - fence, upper + fence), noise, prior.tau)
    likely = np.flatnonzero(weights > 1e-4 * weights.max())
    precision = 1 / (noise.own + given.taus[likely[0]] ** 2)
    few = precision.sum() ** 2 / (precision**2).sum() < FEW_MANAGERS
    centre, sds = float(weights @ given.centre), np.sqrt(given.centre_variance[likely])
    scale = 3.5 * sds[0]
    reach = max(6.5 * math.sqrt(weights @ given.centre_variance), 3.5 * sds[-1])
    low, high = -reach, reach
    if few or prior.tau is not None:
        # Heavy tails may then put m beside any group of records, however far from their mean.
        low, high = min(low, ordered[0] - centre), max(high, ordered[-1] - centre)
    axis = Axis(centre, scale, math.asinh(low / scale), math.asinh(high / scale), 0.22, 13)
    axes = [finer(axis) if few else axis]
    if isinstance(spread, IntegratedSpread):
        first, last = spread.axis.u[likely[[0, -1]]]
        axes.append(spread.axis.spanning(first - 0.5, max(last + 0.7, spread.axis.high * few)))
    return axes, few


def needs_pieces(centres: Floats, weights: Floats, variance: Floats, prior: HeavyTailed) -> bool:
    """Whether m's posterior is lopsided, or is wide beside an error or a fixed τ."""
    deviations = centres - weights @ centres
    sd = math.sqrt(weights @ deviations**2)
    z = deviations / sd
    lopsided = abs(weights @ z**3) + abs(weights @ z**4 - 3) / 3
    allowed = LOPSIDED if prior.tau is None else LOPSIDED_IF_FIXED
    narrowest = math.sqrt(variance.min()) * prior.smoothness
    # Below a twelfth of the narrowest error, m is so well known that its shape no longer shows.
    return bool(lopsided > allowed or sd > np.clip(prior.tau or math.inf, narrowest / 12, narrowest))


def pieces_of(axis: Axis, few: bool) -> Floats:
    """Shares that split m's posterior into pieces, each close to normal, (centres, pieces)."""
    if not few:
        return np.ones((axis.size, 1))
    nodes = np.arange(axis.size)
    bumps = np.exp(-0.5 * ((nodes[:, None] - nodes) / 0.8) ** 2)
    return bumps / bumps.sum(axis=1, keepdims=True)


def marginals(
    x: Floats, variance: Floats, scales: Scales, axis: Axis, weights: Floats, pieces: Floats
) -> tuple[Mixture, Floats]:
    """Each manager's posterior, one normal for each scale and piece of m, and each one's own weight."""
    anchors = weights.sum(axis=1) * axis.values @ pieces / (weights.sum(axis=1) @ pieces + TINY)
    offsets = axis.values[:, None] - anchors
    powers = np.concatenate([pieces, pieces * offsets, pieces * offsets**2], axis=1)
    moments = np.empty((x.size, scales.variances.size, powers.shape[1]))
    for rows in chunks(x.size, scales.variances.size * axis.size):
        kernel, _ = scales.kernel(x[rows], variance[rows], axis.values)
        ratio = weights.T[:, None, :] / scales.likelihood(kernel)
        kernel *= (scales.relative.T @ ratio.reshape(len(ratio), -1)).reshape(kernel.shape)
        moments[rows] = (kernel @ powers).swapaxes(0, 1)

    scale, piece = np.nonzero(moments[:, :, : anchors.size].max(axis=0) > 1e-7 / anchors.size)
    mass, first, second = (moments[:, scale, piece + power * anchors.size] for power in range(3))
    mass += TINY
    shift = first / mass
    centre_variance = np.maximum(second / mass - shift**2, 0)
    gain = scales.variances[scale] / (scales.variances[scale] + variance[:, None])
    means = gain * x[:, None] + (1 - gain) * (anchors[piece] + shift)
    sds = np.sqrt(gain * variance[:, None] + (1 - gain) ** 2 * centre_variance)
    mass /= mass.sum(axis=1, keepdims=True)
    return Mixture(mass, means, sds), np.einsum("ij,ij->i", mass, gain)


def joint_draws(
    x: Floats, noise: FactorNoise, scales: Scales, centres: Floats, weights: Floats
) -> Iterator[Floats]:
    """Draws (m, τ), then each manager's s, then each true value."""
    rng, order = np.random.default_rng(SEED), noise.rank.argsort()
    x, variance = x[order], noise.own[order]
    nodes = max(batch_size(x.size) // (2 * DRAWS_PER_NODE), 1)
    gains = (scales.variances / (scales.variances + variance[:, None])).astype(np.float32)
    se = np.sqrt(variance).astype(np.float32)[:, None]
    # Each manager's scales come sorted. Picking a ready-made shuffle is ten times quicker than making one.
    shuffles = rng.permuted(np.tile(np.arange(DRAWS_PER_NODE), (SHUFFLES, 1)), axis=1)
    starts = DRAWS_PER_NODE * np.arange(nodes * x.size).reshape(nodes, -1, 1)
    while True:
        picked = np.repeat(np.arange(weights.size), stratified_counts(weights.ravel(), nodes, rng))
        centre_index, tau_index = np.unravel_index(picked, weights.shape)
        used, position = np.unique(centre_index, return_inverse=True)
        odds = scales.kernel(x, variance, centres[used])[0].T[position] * scales.relative[tau_index, None, :]
        counts = stratified_counts(odds, DRAWS_PER_NODE, rng)
        gain = np.repeat(np.broadcast_to(gains, odds.shape), counts.ravel()).reshape(nodes, x.size, -1)
        gain = gain.take(starts + shuffles[rng.integers(SHUFFLES, size=(nodes, x.size))])
        normals = rng.standard_normal((nodes, x.size, DRAWS_PER_NODE // 2), dtype=np.float32)
        centre = centres[centre_index, None, None].astype(np.float32)
        draws = np.sqrt(gain) * se * np.concatenate([normals, -normals], axis=2)
        draws += centre + gain * (x.astype(np.float32)[:, None] - centre)
        yield draws.swapaxes(1, 2).reshape(-1, x.size).take(noise.rank, axis=1)


def fit_heavy(x: Floats, noise: FactorNoise, prior: HeavyTailed) -> Posterior:
    fixed = np.array([prior.tau or 0.0])
    start, few = starting_axes(x, noise, prior)

    def log_density(centres: Floats, taus: Floats = fixed) -> Floats:
        return log_likelihood(x, noise.own, prior, centres, taus)

    axes, weights = settle(start, log_density)
    if not few and needs_pieces(axes[0].values, weights.sum(axis=1), noise.own, prior):
        few = True
        axes, weights = settle([finer(axes[0]), *axes[1:]], log_density)
    centres, taus = axes[0].values, axes[1].values if prior.tau is None else fixed
    spread: Spread = (
        IntegratedSpread(axes[1], weights.sum(axis=0)) if prior.tau is None else FixedSpread(prior.tau)
    )
    scales = scales_for(x, noise.own, prior, centres, taus)
    mixture, own_weight = marginals(x, noise.own, scales, axes[0], weights, pieces_of(axes[0], few))
    row, column = np.nonzero(weights > 1e-7)
    population = Population.on_nodes(weights[row, column], centres[row], taus[column], prior)
    return Posterior(
        prior,
        mixture,
        own_weight,
        spread,
        population,
        lambda: joint_draws(x, noise, scales, centres, weights),
    )
