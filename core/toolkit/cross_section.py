"""Posterior means read straight from the distribution of the records, with no prior stated."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Legendre
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records
from core.errors import InputError

BINS = 60
EQUAL_WITHIN = 1.1


def robbins(counts: ArrayLike) -> Floats:
    """Expected Poisson rate after x events, (x + 1)·N(x + 1)/N(x), where `counts[x]` units had x events.

    One value shorter than `counts`, and NaN where no unit had x events.
    """
    units, _ = checked_records(counts, 1.0, at_least=2)
    if (units < 0).any():
        raise InputError("Counts cannot be negative.")
    return np.arange(1, units.size) * units[1:] / np.where(units[:-1] > 0, units[:-1], np.nan)


@dataclass(frozen=True, eq=False)
class Tweedie:
    x: Floats
    se: float
    log_density: Legendre

    def curve(self, at: ArrayLike) -> Floats:
        """E[θ | x] = x + se²·(ln f)′(x). It means nothing outside the range of the records."""
        at = np.asarray(at, dtype=float)
        return at + self.se**2 * self.log_density.deriv()(at)

    @property
    def post_mean(self) -> Floats:
        return self.curve(self.x)

    @property
    def monotone(self) -> bool:
        return bool((np.diff(self.curve(np.linspace(self.x.min(), self.x.max(), 200))) >= 0).all())


def tweedie(x: ArrayLike, se: ArrayLike, degree: int = 4) -> Tweedie:
    """Tweedie's formula, with f from a Poisson regression of histogram counts (Lindsey's method)."""
    x, se = checked_records(x, se, at_least=20)
    if se.max() > EQUAL_WITHIN * se.min():
        raise InputError("Tweedie's histogram curve needs equal errors, and these records' errors differ.")
    counts, edges = np.histogram(x, BINS)
    design = np.polynomial.legendre.legvander(np.linspace(-1, 1, 2 * BINS + 1)[1::2], degree)
    log_rate = np.log(counts + 0.5)
    for _ in range(100):  # iteratively reweighted least squares
        root = np.exp(np.clip(log_rate, -60, 30) / 2)
        coefficients = np.linalg.lstsq(design * root[:, None], root * (log_rate - 1) + counts / root)[0]
        log_rate, before = design @ coefficients, log_rate
        if np.abs(log_rate - before).max() < 1e-6 and np.count_nonzero(counts) > degree:
            return Tweedie(x, float(se.mean()), Legendre(coefficients, domain=edges[[0, -1]]))
    raise InputError("The records' histogram is too sparse for Tweedie's curve. Look for a far outlier.")
