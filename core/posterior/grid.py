"""Quadrature grids that move until they fit the posterior."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.errors import InputError

NEGLIGIBLE = 11.0  # log mass below the peak at which a grid may end
MOST_MOVES = 60
MOST_NODES = 600


@dataclass(frozen=True)
class Axis:
    """Midpoints of equal steps in u, where value = centre + scale·sinh(u).

    The map is linear near the centre and logarithmic far out, so one rule covers narrow and long-tailed
    posteriors. A `folded` axis starts at u = 0 and carries an even function, as every density in τ is,
    so the rule keeps its accuracy when the mass piles up at zero.
    """

    centre: float
    scale: float
    low: float
    high: float
    widest_step: float
    fewest: int
    folded: bool = False
    coarsest: float = 1.0  # (step / posterior sd)²; at 1 the midpoint rule errs by 1e-8 on a bell

    @cached_property
    def size(self) -> int:
        return min(max(self.fewest, math.ceil((self.high - self.low) / self.widest_step)), MOST_NODES)

    @property
    def step(self) -> float:
        return (self.high - self.low) / self.size

    @cached_property
    def u(self) -> Floats:
        return self.low + (np.arange(self.size) + 0.5) * self.step

    @cached_property
    def values(self) -> Floats:
        return self.centre + self.scale * np.sinh(self.u)

    @property
    def log_widths(self) -> Floats:
        return np.log(np.cosh(self.u))

    def spanning(self, low: float, high: float, widest_step: float | None = None) -> Axis:
        low = 0.0 if self.folded and low < 0.05 * high else low
        return replace(self, low=low, high=high, widest_step=widest_step or self.widest_step)

    def improved(self, log_mass: Floats) -> Axis | None:
        """A better axis for `log_mass`, of shape (size, others), or None if this one will do."""
        u, step = self.u, self.step
        profile = log_mass.max(axis=1)
        # The mean of τ needs more of its upper tail than the probabilities do.
        tilted = profile + np.maximum(u - u[profile.argmax()], 0) if self.folded else profile
        kept = np.flatnonzero(tilted > profile.max() - NEGLIGIBLE)
        first, last = kept[0], kept[-1]
        cut_below = first == 0 and not (self.folded and self.low == 0)
        cut_above = last == self.size - 1
        low, high = u[first] - 1.5 * step, u[last] + 1.5 * step
        if cut_below or cut_above:
            excess = tilted - profile.max() + NEGLIGIBLE
            low -= self._growth(excess[0], excess[1]) if cut_below else 0
            high += self._growth(excess[-1], excess[-2]) if cut_above else 0
            return self.spanning(low, high)

        mass = np.exp(log_mass - profile.max())
        padded = np.concatenate([log_mass[:1], log_mass, log_mass[-1:]])
        bend = 2 * log_mass - padded[:-2] - padded[2:]
        coarseness = float((mass * np.abs(bend)).sum() / mass.sum())
        if coarseness <= self.coarsest:
            return None
        if last - first < 3 and first > 0:
            low, high = self._parabola_span(profile, low, high)
            return self.spanning(low, high)
        return self.spanning(low, high, step * max(math.sqrt(0.7 * self.coarsest / coarseness), 0.3))

    def _growth(self, edge: float, inner: float) -> float:
        """How much further the mass must be followed, going by its fall over the last step."""
        return min(self.step * edge / max(inner - edge, 1e-9), self.high - self.low)

    def _parabola_span(self, profile: Floats, low: float, high: float) -> tuple[float, float]:
        """Where a peak narrower than the steps lies, judged from its three highest nodes."""
        top = int(profile.argmax())
        before, peak, after = profile[top - 1 : top + 2]
        bend = 2 * peak - before - after
        middle = self.u[top] + self.step * (after - before) / (2 * bend)
        reach = self.step * max(6.3 / math.sqrt(bend), 0.1)
        return max(low, middle - reach), min(high, middle + reach)


def settle(axes: Sequence[Axis], log_density: Callable[..., Floats]) -> tuple[Sequence[Axis], Floats]:
    """Move one or two axes until they cover and resolve `log_density(*values)`, a 2-D array.

    Returns them with the probability of each node.
    """
    for _ in range(MOST_MOVES):
        log_mass = log_density(*(axis.values for axis in axes)) + axes[0].log_widths[:, None]
        if len(axes) > 1:
            log_mass += axes[1].log_widths
        if not np.isfinite(log_mass.max()):
            break
        moves = [axis.improved(along) for axis, along in zip(axes, (log_mass, log_mass.T), strict=False)]
        if not any(moves):
            mass = np.exp(log_mass - log_mass.max())
            return axes, mass / mass.sum()
        axes = [move or axis for move, axis in zip(moves, axes, strict=True)]
    raise InputError("These records are too far apart, for their errors, to be fitted. Check their units.")
