"""Shrinkage with the population's centre and spread estimated, then taken as known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records, chunks
from core.errors import InputError
from core.posterior.noise import Noise, noise_of
from core.posterior.normal import given_tau, restricted_likelihood, true_values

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
    """It starts one node below zero, so that a peak at zero has two neighbours."""
    smallest = np.sqrt(variance.min()) / 2
    return smallest * np.sinh(np.arange(-1, size) / (size - 1) * np.arcsinh(np.ptp(x) / smallest + 1))


def _peak(taus: Floats, forms: Floats, method: Method) -> tuple[Floats, Floats]:
    """The likeliest τ for each row, and m there, between the nodes of a smooth grid.

    `forms` stacks ln det P, 1ᵀP1, 1ᵀPx and xᵀPx, each (rows, taus).
    """
    _, ones, cross, _ = forms
    objective = restricted_likelihood(*forms) + (0.5 * np.log(ones) if method == "ml" else 0)
    around = objective[:, 1:-1].argmax(axis=1)[:, None] + np.arange(3)
    before, top, after = np.take_along_axis(objective, around, axis=1).T
    shift = np.clip((after - before) / np.maximum(2 * (2 * top - before - after), 1e-300), -1, 1)
    basis = np.column_stack([shift * (shift - 1) / 2, 1 - shift**2, shift * (shift + 1) / 2])
    centres = np.take_along_axis(cross / ones, around, axis=1)
    return np.abs((taus[around] * basis).sum(axis=1)), (centres * basis).sum(axis=1)


def plug_in(x: Floats, noise: Noise, method: Method = "reml") -> EmpiricalBayes:
    # A coarse search first, as unequal errors can give the likelihood two peaks.
    centred, grid = x - np.median(x), _tau_grid(x, noise.variance, 16)
    for _ in range(5):
        tau = _peak(grid, np.vstack(noise.forms(centred, grid**2))[:, None], method)[0][0]
        step = np.interp(tau, grid[1:], np.diff(grid))
        grid = tau + step * np.linspace(-0.6, 0.6, 7)
    given = given_tau(x, noise, np.array([tau if tau > step else 0.0]))
    means, _, own_weight, _ = true_values(x, noise, given)
    tau2, shrink = float(given.taus[0] ** 2), 1 - own_weight[0]
    return EmpiricalBayes(float(given.centre[0]), tau2, shrink, means[0], np.sqrt(tau2 * shrink))


def _shrunk(x: Floats, variance: Floats, tau: Floats, m: Floats) -> EmpiricalBayes:
    shrink = variance / (variance + tau**2)
    return EmpiricalBayes(m, tau**2, shrink, x + shrink * (m - x), tau * np.sqrt(shrink))


def plug_in_by_row(x: Floats, variance: Floats) -> EmpiricalBayes:
    """Many platforms at once, a row each, with the same errors."""
    grid = _tau_grid(x, variance, 120)
    precision = 1 / (variance[:, None] + grid**2)
    forms = np.log(precision).sum(axis=0), precision.sum(axis=0), x @ precision, x**2 @ precision
    tau, m = _peak(grid, np.array(np.broadcast_arrays(*forms)), "reml")
    return _shrunk(x, variance, tau[:, None], m[:, None])


def _left_out(x: Floats, variance: Floats, method: Method) -> EmpiricalBayes:
    """The likelihood without a unit is the whole less that unit's terms, so all k fits share one grid."""
    origin, grid = np.median(x), _tau_grid(x, variance, 1000)
    blocks = chunks(x.size, grid.size)

    def terms(rows: slice) -> Floats:
        precision, centred = 1 / (variance[rows, None] + grid**2), x[rows, None] - origin
        return np.array([np.log(precision), precision, precision * centred, precision * centred**2])

    totals = np.sum([terms(rows).sum(axis=1, keepdims=True) for rows in blocks], axis=0)
    tau, m = np.hstack([_peak(grid, totals - terms(rows), method) for rows in blocks])
    return _shrunk(x, variance, tau, origin + m)
