"""Strategies, and each manager's place within its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.review.review import Review

UNLABELLED = "No strategy given"
MOST_RANGES = 200  # of the largest strategies; each costs a pass over all the managers


@dataclass(frozen=True, eq=False)
class Peers:
    """Among the contenders. With no strategies given, everyone is a peer."""

    review: Review

    @cached_property
    def _labelled(self) -> tuple[list[str], Ints]:
        labels, group = np.unique(self.review.records.roster.strategy.astype(str), return_inverse=True)
        return [label or UNLABELLED for label in labels.tolist()], group

    @property
    def strategies(self) -> list[str]:
        return self._labelled[0]

    @property
    def group(self) -> Ints:
        """Each manager's place in `strategies`."""
        return self._labelled[1]

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.group, np.where(self.review.contenders, values, 0), len(self.strategies))

    @cached_property
    def sizes(self) -> Floats:
        return self.total(np.ones(self.group.size))

    def average(self, values: Floats) -> Floats:
        return self.total(values) / np.where(self.sizes > 0, self.sizes, np.nan)

    @cached_property
    def intervals(self) -> Floats:
        """The central 95% of each strategy's average true value, (2, strategies)."""
        held = np.argsort(-self.sizes, kind="stable")[: min(np.count_nonzero(self.sizes), MOST_RANGES)]
        ends = np.full((2, self.sizes.size), np.nan)
        shares = (self.group == held[:, None]) * self.review.contenders / self.sizes[held, None]
        ends[:, held] = self.review.posterior.weighted_sum(shares).interval()
        return ends

    @cached_property
    def rank(self) -> Floats:
        """By shrunk estimate, from 1, with ties equal. NaN for one who has closed."""
        contenders, mean = self.review.contenders, self.review.posterior.mean
        rank = np.full(mean.size, np.nan)
        for group in np.unique(self.group[contenders]):
            members = contenders & (self.group == group)
            better = np.searchsorted(np.sort(-mean[members]), -mean[members] - 1e-9 * self.review.se.min())
            rank[members] = better + 1
        return rank
