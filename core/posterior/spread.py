"""What is known of τ, the spread of true skill."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.posterior.grid import Axis

CURVE_POINTS = 1201


class Spread:
    """The distribution of τ. Subclasses give `mean` and `curve`: values, density and CDF."""

    @property
    def mean(self) -> float:
        raise NotImplementedError

    @cached_property
    def curve(self) -> tuple[Floats, Floats, Floats]:
        raise NotImplementedError

    def density(self, at: Floats) -> Floats:
        values, density, _ = self.curve
        return np.interp(at, values, density, left=0, right=0)

    def prob_below(self, value: float) -> float:
        values, _, cdf = self.curve
        return float(np.interp(value, values, cdf, left=0, right=1))

    def quantile(self, probability: float) -> float:
        values, _, cdf = self.curve
        return float(np.interp(probability, cdf, values))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)


@dataclass(frozen=True)
class FixedSpread(Spread):
    value: float

    @property
    def mean(self) -> float:
        return self.value

    @cached_property
    def curve(self) -> tuple[Floats, Floats, Floats]:
        return np.array([self.value]), np.array([np.inf]), np.zeros(1)


@dataclass(frozen=True, eq=False)
class IntegratedSpread(Spread):
    axis: Axis
    weights: Floats

    @property
    def mean(self) -> float:
        # τ itself is odd, so the midpoint rule needs Euler and Maclaurin's end correction at zero.
        at_zero = (9 * self.weights[0] - self.weights[1]) / 8 if self.axis.low == 0 else 0
        return float(self.weights @ self.axis.values - self.axis.scale * self.axis.step * at_zero / 24)

    @cached_property
    def curve(self) -> tuple[Floats, Floats, Floats]:
        from scipy.interpolate import CubicSpline  # slow to import, and a fit alone does not need it

        u, log_mass = self.axis.u, np.log(np.maximum(self.weights, 1e-300))
        # A spline would ring across a cliff, so it ends one node into the negligible part.
        kept = np.flatnonzero(log_mass > log_mass.max() - 16)
        span = slice(max(kept[0] - 1, 0), kept[-1] + 2)
        u, log_mass = u[span], log_mass[span]
        fine = np.linspace(max(u[0] - self.axis.step / 2, 0), u[-1], CURVE_POINTS)
        if self.axis.low == 0 and span.start == 0:
            fine[0] = 0
            u, log_mass = np.concatenate([-u[::-1], u]), np.concatenate([log_mass[::-1], log_mass])
        mass = np.exp(CubicSpline(u, log_mass)(fine))
        cdf = np.cumulative_sum(mass[1:] + mass[:-1], include_initial=True) * (fine[1] - fine[0]) / 2
        scale = self.axis.scale
        return scale * np.sinh(fine), mass / (cdf[-1] * scale * np.cosh(fine)), cdf / cdf[-1]
