"""The platform's common return, and how far each manager moves with it.

Returns here are standardised: mean 0 and variance 1 over each manager's own dates, and zero where absent.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats

LEAST_OWN_SHARE = 0.005  # of a manager's variance
WELL_SEEN = 0.25  # the reliability below which the others' average is mostly noise
SWEEPS = 4
ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Market:
    """Return = a manager's own level + its slope × the period's move + the rest. A move has variance 1."""

    present: Floats  # (periods, k), 0 or 1
    counts: Floats  # (k,)
    correlation: Floats  # (k,)
    slopes: Floats  # the correlation, over the market's volatility in that manager's dates

    @cached_property
    def weights(self) -> Floats:
        """Of each manager, in a period's total."""
        return self.slopes / (1 - self.correlation**2)

    @cached_property
    def doubt(self) -> Floats:
        """The variance that is left in each period's move."""
        return 1 / (1 + self.present @ (self.slopes * self.weights))

    @cached_property
    def shares(self) -> Floats:
        """Of each period in the platform's history, by the managers present."""
        return self.present.sum(axis=1) / self.counts.sum()

    def within(self, series: Floats) -> Floats:
        """The mean over each manager's dates of each of the `series`, (..., periods)."""
        return series @ self.present / self.counts

    def moves(self, totals: Floats, start: Floats | None = None) -> Floats:
        """Each period's move, given its weighted total. Moves and levels are fitted in turn."""
        moves = totals * self.doubt if start is None else start
        for _ in range(SWEEPS):
            moves = (totals + self.slopes * self.weights * self.within(moves) @ self.present.T) * self.doubt
        return moves

    def from_own_dates(self, moves: Floats) -> Floats:
        """What the market gave each manager in its own dates, beyond what it gave in the platform's."""
        return self.slopes * (self.within(moves) - (moves @ self.shares)[..., None])


def correlations_with_the_rest(standard: Floats, present: Floats) -> Floats:
    """Each manager's correlation with the others' average, shrunk, and corrected for that average's noise."""
    squares, count, total = standard**2, present.sum(axis=1), standard.sum(axis=1)
    others = np.maximum(count - 1, 0)
    products = (total**2 - squares.sum(axis=1)) / np.maximum(count, 1)
    average = np.clip(products.sum() / max(others.sum(), 1), 1e-6, 0.9999)
    # The others' total times `weights` is in proportion to the expected move.
    weights = (others > 0) / (others * average + 1 - average)
    cross = (weights * total) @ standard - weights @ squares
    theirs = (weights * total) ** 2 @ present - 2 * (weights**2 * total) @ standard + weights**2 @ squares
    seen = np.clip(cross / np.sqrt(np.maximum((others > 0) @ squares * theirs, 1e-12)), -0.9999, 0.9999)
    periods = (others > 0) @ present
    reliability = (others * average * weights) @ present / np.maximum(periods, 1)

    usual, precision = np.arctanh(np.sqrt(average * reliability)), np.maximum(periods - 3, 1e-3)
    apart = np.arctanh(seen) - usual
    spread = max(np.sum(precision * apart**2 - 1), 0) / precision.sum()
    spread += np.sqrt(0.5 * apart.size) / precision.sum()  # half its own standard error, so never nothing
    shrunk = np.tanh(usual + apart * spread / (spread + 1 / precision))
    corrected = shrunk * np.sqrt(reliability) / np.maximum(reliability, WELL_SEEN)
    most = np.sqrt((1 + shrunk**2) / 2)  # two managers are the case that needs the largest correction
    return np.clip(corrected, -most, most) * np.sqrt(1 - LEAST_OWN_SHARE)


def market_of(standard: Floats, present: Floats, correlation: Floats) -> tuple[Market, Floats]:
    """The market, and its move in each period."""
    market, moves = Market(present, present.sum(axis=0), correlation, correlation), None
    for _ in range(ROUNDS):
        moves = market.moves(standard @ market.weights, moves)
        variance = market.within(moves**2 + market.doubt) - market.within(moves) ** 2
        variance /= np.average(variance, weights=market.counts)
        market = replace(market, slopes=correlation / np.sqrt(variance))
    return market, market.moves(standard @ market.weights, moves)
