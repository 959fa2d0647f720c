"""Shrinkage with the population's centre and spread estimated, then taken as known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records, chunks
from core.errors import InputError
from core.posterior.noise import Noise, noise_of
from core.posterior.normal import given_tau, true_values

Method = Literal["reml", "ml"]


@dataclass(frozen=True, eq=False)
class EmpiricalBayes:
    """`m` and `tau2` are the fitted prior: numbers, or arrays of shape (k,) when each unit is left out."""

    m: float | Floats
    tau2: float | Floats
    shrink: Floats  # B = se²/(se² + τ²), the weight on the centre
    post_mean: Floats
    post_sd: Floats


def eb_normal_means(
    x: ArrayLike, se: ArrayLike, method: Method = "reml", leave_one_out: bool = False
) -> EmpiricalBayes:
    """Plug-in shrinkage: m + (1 − B)(x − m), with sd se·√(1 − B).

    REML allows for m being estimated; "ml" maximises the plain marginal likelihood. With `leave_one_out`,
    each unit is shrunk by a prior fitted to the others.
    """
    x, se = checked_records(x, se, at_least=3 if leave_one_out else 2)
    if method not in ("reml", "ml"):
        raise InputError('method must be "reml" or "ml".')
    return _left_out(x, se**2, method) if leave_one_out else plug_in(x, noise_of(x, se, None), method)


def _tau_grid(x: Floats, variance: Floats, size: int) -> Floats:
    smallest = np.sqrt(variance.min()) / 2
    return smallest * np.sinh(np.linspace(0, np.arcsinh(np.ptp(x) / smallest + 1), size))


def _vertex(before: Floats, peak: Floats, after: Floats) -> Floats:
    """Where the parabola through three evenly spaced values peaks, in steps from the middle one."""
    return np.clip((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-300), -1, 1)


def plug_in(x: Floats, noise: Noise, method: Method = "reml") -> EmpiricalBayes:
    def objective(taus: Floats) -> Floats:
        given = given_tau(x, noise, taus)
        return given.log_likelihood - (0.5 * np.log(given.centre_variance) if method == "ml" else 0)

    # A coarse search first, as unequal errors can give the likelihood two peaks.
    grid = _tau_grid(x, noise.variance, 16)
    best = int(objective(grid).argmax())
    tau, step = grid[best], np.diff(grid)[min(best, grid.size - 2)] / 2
    for reach, narrowing in ((2, 4), (2, 8), (1, 16), (1, 16)):
        trials = tau + step * np.arange(-reach, reach + 1)
        values = objective(np.abs(trials))
        top = int(np.clip(values.argmax(), 1, 2 * reach - 1))
        tau, step = abs(trials[top] + step * float(_vertex(*values[top - 1 : top + 2]))), step / narrowing
    at_zero, at_tau = objective(np.array([0.0, tau]))
    given = given_tau(x, noise, np.array([tau if at_tau > at_zero + 1e-12 else 0.0]))
    means, _, own_weight, _ = true_values(x, noise, given)
    tau2, shrink = float(given.taus[0] ** 2), 1 - own_weight[0]
    return EmpiricalBayes(float(given.centre[0]), tau2, shrink, means[0], np.sqrt(tau2 * shrink))


def _left_out(x: Floats, variance: Floats, method: Method) -> EmpiricalBayes:
    """The likelihood without a unit is the whole less that unit's terms, so all k fits share one grid."""
    origin, grid = np.median(x), _tau_grid(x, variance, 1000)
    grid = np.append(-grid[1], grid)  # even in τ, so that a peak at zero has two neighbours
    blocks = chunks(x.size, grid.size)

    def terms(rows: slice) -> Floats:
        precision, centred = 1 / (variance[rows, None] + grid**2), x[rows, None] - origin
        return np.array([np.log(precision), precision, precision * centred, precision * centred**2])

    totals = np.sum([terms(rows).sum(axis=1, keepdims=True) for rows in blocks], axis=0)
    m, tau2 = np.empty(x.size), np.empty(x.size)
    for rows in blocks:
        log_det, ones, cross, squares = totals - terms(rows)
        objective = log_det - squares + cross**2 / ones - (np.log(ones) if method == "reml" else 0)
        around = objective[:, 1:-1].argmax(axis=1)[:, None] + np.arange(3)
        shift = _vertex(*np.take_along_axis(objective, around, axis=1).T)
        basis = np.column_stack([shift * (shift - 1) / 2, 1 - shift**2, shift * (shift + 1) / 2])
        tau2[rows] = (grid[around] * basis).sum(axis=1) ** 2
        m[rows] = origin + (np.take_along_axis(cross / ones, around, axis=1) * basis).sum(axis=1)
    shrink = variance / (variance + tau2)
    return EmpiricalBayes(m, tau2, shrink, x + shrink * (m - x), np.sqrt(tau2 * shrink))
