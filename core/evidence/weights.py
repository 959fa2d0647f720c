"""Choose weights on earlier years, and hold them through the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.allocation.allocation import Allocation
from core.allocation.conflicts import Conflict
from core.allocation.limits import moved
from core.arrays import Bools, Floats
from core.errors import InputError
from core.platform.raw import RawStatistics, raw_statistics
from core.platform.roster import Roster
from core.posterior.prior import FEWEST_TO_LEARN
from core.review.dataset import Dataset
from core.review.policy import Policy
from core.review.review import Review

LEAST_YEARS = 2  # of a record, before it is given capital
MOST_MEETINGS = 20
MOST_MANAGER_MEETINGS = 6000  # beyond it, only the latest years are tested
FEWEST_MEETINGS = 2
MOST_MANAGERS = MOST_MANAGER_MEETINGS // FEWEST_MEETINGS  # a larger platform is tested on a sample
OURS, EQUAL, FACE_VALUE = "Shortlist", "Equal", "Face value"
Weighting = Callable[[Allocation], Floats]  # an amount for each ranked manager, on any scale


def _equal(allocation: Allocation) -> Floats:
    return allocation.portfolio.tradable.astype(float)


METHODS: dict[str, Weighting] = {
    EQUAL: _equal,
    "Inverse volatility": lambda allocation: _equal(allocation) / allocation.outlook.risk.volatility,
    FACE_VALUE: lambda allocation: allocation.at_face_value.amounts,
    OURS: lambda allocation: allocation.suggested.amounts,
}


@dataclass(frozen=True, eq=False)
class WeightsBacktest:
    """The last axis of every array is the methods."""

    methods: tuple[str, ...]
    periods: list[str]  # in which the weights were held
    per_year: float
    returns: Floats  # (periods, methods), over cash
    promises: Floats  # (meetings, 2, methods): the return and the volatility
    moves: Floats  # (meetings, methods): the share of the capital
    sample: int | None = None  # of the managers, if not all

    @cached_property
    def delivered(self) -> RawStatistics:
        return raw_statistics(self.returns, self.per_year)

    @property
    def promised(self) -> Floats:
        """The Sharpe ratio of all the years together, as the delivered one is."""
        return self.promises[:, 0].mean(axis=0) / np.sqrt(np.mean(self.promises[:, 1] ** 2, axis=0))

    @property
    def turnover(self) -> Floats:
        """The first meeting, which starts everyone from equal weights, is not counted."""
        return self.moves[1:].mean(axis=0)

    def error_of_gap(self, first: int, second: int) -> float:
        """The standard error of the difference between two delivered Sharpe ratios, by the delta method."""
        z = (self.returns - self.returns.mean(axis=0)) / self.returns.std(axis=0)
        influence = z - self.delivered.sharpe / np.sqrt(self.per_year) * (z**2 - 1) / 2
        return float(np.std(influence[:, first] - influence[:, second]) * np.sqrt(self.per_year / len(z)))


def _known_at(review: Review, end: int, eligible: Bools) -> Dataset:
    """Today's capital, status and terms were not known then."""
    dataset, ranked = review.dataset, review.records.roster
    assert review.records.returns is not None
    roster = Roster.of(
        ranked.names,
        status=np.where(eligible, "held", "terminated"),
        **{fact: getattr(ranked, fact) for fact in ("strategy", "fund", "invested_since", "unpooled")},
    )
    platform = replace(
        dataset.platform, roster=replace(roster, ids=ranked.ids), reported=review.records.returns
    )
    return dataset.remeasured(replace(dataset.measurement, periods=(None, end)), platform)


def _carried(weights: Floats, was_open: Bools, is_open: Bools) -> Floats:
    """Joiners come in at an equal share, and leavers' capital is spread pro rata."""
    kept, joins = weights * is_open, is_open & ~was_open
    if not kept.any():
        return is_open / is_open.sum()
    return kept / kept.sum() * (1 - joins.sum() / is_open.sum()) + joins / is_open.sum()


def _meeting(
    review: Review, dataset: Dataset, held: Floats, method: str, weigh: Weighting
) -> tuple[Floats, list[float]]:
    """The new weights, in the order of `held`, and the return and volatility that they promise."""
    ids, policy = dataset.records.roster.ids, review.policy
    rows = [review.records.roster.position(id) for id in ids]
    limits = Policy(
        cap=policy.cap,
        turnover=policy.turnover,
        capital=tuple(zip(ids, held[rows].tolist(), strict=True)),
    )
    allocation = Allocation(Review(dataset, replace(review.assumptions, focus=None, years=None), limits))
    try:
        amounts = weigh(allocation)
    except Conflict:  # today's cap may not have been possible with the managers of that day
        amounts = allocation.portfolio.current
    believed = dataset.records.sharpe if method == FACE_VALUE else allocation.review.posterior.mean
    weights = np.zeros(held.size)
    weights[rows], risk = amounts / amounts.sum(), allocation.outlook.risk
    return weights, [float(weights[rows] @ (believed * risk.volatility)), risk.spread(weights[rows])]


def backtest_weights(
    review: Review, methods: Mapping[str, Weighting] = METHODS, most_meetings: int = MOST_MEETINGS
) -> WeightsBacktest:
    """A meeting a year, under the review's model, cap and limit on capital moved.

    Each method keeps its own book. A manager who stops reporting earns cash until the next meeting.
    """
    if (returns := review.records.returns) is None:
        raise InputError("A backtest of weights needs returns. Upload them to see one.")
    if len(review.records) > MOST_MANAGERS:
        limits = Policy(cap=review.policy.cap, turnover=review.policy.turnover)
        some = Review(review.dataset.sample(MOST_MANAGERS), replace(review.assumptions, focus=None), limits)
        return replace(backtest_weights(some, methods, most_meetings), sample=MOST_MANAGERS)
    year, count = round(returns.per_year), len(review.records)
    meetings = min(most_meetings, MOST_MANAGER_MEETINGS // count)
    books, was_open = np.zeros((len(methods), count)), np.zeros(count, dtype=bool)
    periods, earned, promises, moves = [], [], [], []
    for end in range(len(returns.periods) - year, LEAST_YEARS * year - 1, -year)[:meetings][::-1]:
        seen = returns.present[:end]
        eligible = (seen.sum(axis=0) >= 0.96 * LEAST_YEARS * year) & seen[-max(year // 12, 1) :].any(axis=0)
        if eligible.sum() < FEWEST_TO_LEARN:
            continue
        dataset = _known_at(review, end, eligible)
        roster = dataset.records.roster
        is_open = np.isin(review.records.roster.ids, np.array(roster.ids)[roster.active])
        held = [_carried(book, was_open, is_open) for book in books]
        chosen = [
            _meeting(review, dataset, book, *each) for book, each in zip(held, methods.items(), strict=True)
        ]
        books, was_open = np.array([weights for weights, _ in chosen]), is_open
        periods += returns.period_names[end : end + year]
        earned.append(np.nan_to_num(returns.excess[end : end + year]) @ books.T)
        promises.append(np.transpose([promise for _, promise in chosen]))
        moves.append(list(map(moved, held, books, strict=True)))
    if len(earned) < FEWEST_MEETINGS:
        raise InputError(
            f"A backtest of weights needs {LEAST_YEARS + FEWEST_MEETINGS} years of returns from"
            f" {FEWEST_TO_LEARN} or more managers."
        )
    return WeightsBacktest(
        tuple(methods), periods, returns.per_year, np.vstack(earned), np.array(promises), np.array(moves)
    )
