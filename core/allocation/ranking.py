"""Who belongs at the top and the bottom, and how sure that is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.allocation.allocation import Allocation
from core.arrays import Bools, Floats, Ints, chunks
from core.review.review import Review

TOP = 5
# Shared luck both fills a list and makes it wrong, so the draws' own 95% point is passed too often.
LEVEL_WITH_SHARED_LUCK = 0.975


def largest_list(chance_false: Floats, eligible: Bools, rate: float) -> Ints:
    """The most managers whose expected share of false picks is at most `rate`, surest first.

    Nobody more likely false than true is added, however much room the sure picks leave.
    """
    order = np.flatnonzero(eligible & (chance_false < 0.5))
    order = order[np.argsort(chance_false[order], kind="stable")]
    return order[np.cumsum(chance_false[order]) <= rate * np.arange(1, order.size + 1)]


@dataclass(frozen=True, eq=False)
class Ranking:
    allocation: Allocation

    @property
    def review(self) -> Review:
        return self.allocation.review

    @cached_property
    def order(self) -> Ints:
        """Managers from the best shrunk estimate to the worst."""
        return np.argsort(-self.review.posterior.mean, kind="stable")

    @cached_property
    def _rank_summary(self) -> tuple[Floats, Floats]:
        draws = self.allocation.draws
        k = draws.shape[1]
        if self.review.prior.tau == 0:  # all are equal, so any order is as good as another
            return np.tile([[1.0], [k]], k), np.full(k, min(TOP / k, 1))
        ranks = np.empty(draws.shape, dtype=np.int32)
        for rows in chunks(*draws.shape):
            np.put_along_axis(ranks[rows], np.argsort(-draws[rows], axis=1), np.arange(1, k + 1), axis=1)
        ordered = np.sort(ranks.T, axis=1)
        return ordered[:, [int(0.025 * len(ranks)), int(0.975 * len(ranks))]].T, (ranks <= TOP).mean(axis=0)

    @property
    def rank_intervals(self) -> Floats:
        """The central 95% of each manager's true rank, (2, k)."""
        return self._rank_summary[0]

    @property
    def p_top(self) -> Floats:
        return self._rank_summary[1]

    @cached_property
    def shortlist(self) -> Ints:
        return largest_list(
            1 - self.review.above_hurdle,
            self.review.records.roster.active,
            self.review.policy.false_picks / 100,
        )

    @cached_property
    def watch_list(self) -> Ints:
        return largest_list(
            self.review.above_hurdle, self.review.records.roster.active, self.review.policy.false_picks / 100
        )

    @cached_property
    def labels(self) -> list[str]:
        """The list that each manager is on, if any."""
        lists = dict.fromkeys(self.shortlist.tolist(), "Shortlist") | dict.fromkeys(
            self.watch_list.tolist(), "Watch list"
        )
        return [lists.get(manager, "") for manager in range(self.order.size)]

    def false_at_worst(self, members: Ints, side: str) -> int:
        """The number of false picks that is exceeded at most one time in twenty."""
        above = self.allocation.draws[:, members] > self.review.hurdle
        level = 0.95 if self.review.records.corr is None else LEVEL_WITH_SHARED_LUCK
        return int(np.quantile((above != (side == "above")).sum(axis=1), level, method="higher"))

    @property
    def rival(self) -> int:
        chosen = self.review.policy.rival
        others = (int(other) for other in self.order if other != self.allocation.manager)
        return (
            next(others, self.allocation.manager)
            if chosen is None
            else self.review.records.roster.position(chosen)
        )

    @property
    def chance_better(self) -> float:
        if self.review.prior.tau == 0:
            return 0.5
        gap = np.zeros(self.order.size)
        gap[[self.allocation.manager, self.rival]] = 1, -1
        return 1 - float(self.review.posterior.weighted_sum(gap).cdf(0)[0])
