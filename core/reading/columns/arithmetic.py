"""Columns that are known by their numbers, whatever their headers: one that is another's change, say."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Bools, Floats, Ints
from core.reading.columns.survey import Survey

MOST_COLUMNS = 2000
ALL_PAIRS_UP_TO = 8  # columns
SAMPLED_ROWS = 400
FEWEST_MOVES = 6
AGREEING = 0.6  # of the periods; a distribution each quarter leaves two months in three
MATERIAL = 0.001
Reading = tuple[float, str]  # how often a kind of link holds, and the kind


@dataclass(frozen=True)
class Link:
    """How one column follows from another, which is a level such as a NAV.

    change        in money, in logarithms, or since the start
    price-return  its percentage change, in every period
    return        that, with distributions in some periods
    total         a level that grows alike, but for distributions
    accumulated   the level plus distributions to date
    other         its open, high or low
    outgrowing    a level that gains on it in every period, by distributions or for want of fees
    """

    column: int
    level: int
    kind: str


@dataclass(frozen=True, eq=False)
class _Moves:
    before: Floats
    now: Floats

    @cached_property
    def step(self) -> Floats:
        return self.now - self.before

    @cached_property
    def growth(self) -> Floats:
        return self.step / self.before

    @cached_property
    def blur(self) -> float:
        """How far rounding can move a step: just over the unit of the last decimal place."""
        sample = self.now[np.isfinite(self.now)][:SAMPLED_ROWS]
        return 1.02 * next(
            (10.0**-places for places in range(9) if (sample.round(places) == sample).all()), 1e-9
        )


def _agreement(found: Floats, expected: Floats, slack: Floats | float) -> float:
    """Among the periods whose move is large enough to tell."""
    telling = (np.abs(expected) > 3 * slack) & np.isfinite(found)
    agreeing = telling & (np.abs(found - expected) <= slack)
    return agreeing.sum() / telling.sum() if telling.sum() >= FEWEST_MOVES else 0


def _always_above(found: Floats, expected: Floats, slack: Floats) -> bool:
    """By a little, and by much the same each time."""
    both = np.isfinite(found + expected)
    extra = (found - expected)[both]
    if extra.size < 2 * FEWEST_MOVES or (extra < -slack[both]).any():
        return False
    return bool(extra.mean() > MATERIAL / 2 and extra.std() < 0.2 * expected[both].std())


def _as_a_change(other: _Moves, level: _Moves) -> Iterator[Reading]:
    yield _agreement(other.now, level.step, level.blur + other.blur), "change"
    for scale in (1, 100):
        found = other.now / scale
        slack = level.blur * (1 + np.abs(level.growth)) / level.before + other.blur / 2 / scale
        exact = not (np.abs(found - level.growth) > slack).any()
        yield _agreement(found, level.growth, slack), "price-return" if exact else "return"
        yield _agreement(found, np.log1p(level.growth), slack), "change"
        yield AGREEING * _always_above(found, level.growth, slack), "return"
    ratios = (other.step / level.step)[np.abs(level.step) > 10 * level.blur]
    if np.isfinite(ratios).any() and (ratio := np.nanmedian(ratios)):
        slack = np.abs(ratio) * (level.blur + 0.01 * np.abs(level.step)) + other.blur
        yield _agreement(other.step, ratio * level.step, slack) - 0.1, "change"


def _as_a_level(other: _Moves, level: _Moves) -> Iterator[Reading]:
    slack = (level.blur / level.before + other.blur / other.before) * (1 + np.abs(level.growth))
    for kind, found, expected, room, least in (
        ("total", other.growth, level.growth, slack, MATERIAL),
        ("accumulated", other.step, level.step, level.blur + other.blur, MATERIAL * level.before),
    ):
        extra, material = found - expected, np.maximum(4 * room, least)
        if (extra > material).sum() > 1 and not (extra < -material).any():
            yield _agreement(found, expected, room), kind
    yield AGREEING * _always_above(other.growth, level.growth, slack), "outgrowing"


class Ledger:
    """Some columns' numbers, with each manager's rows together and oldest first."""

    def __init__(self, survey: Survey, columns: list[int], rows: Ints, follows: Bools) -> None:
        self.survey, self.rows, self.follows = survey, rows, follows  # the row before is the same manager's
        self.columns = np.array(columns if len(columns) <= MOST_COLUMNS else [], dtype=int)

    def numbers(self, column: int) -> Floats:
        return self.survey.numbers(self.survey.table.codes[self.rows, column])

    def _moves(self, column: int) -> _Moves:
        now = self.numbers(column)
        return _Moves(np.where(self.follows, np.roll(now, 1), np.nan), now)

    @cached_property
    def _sample(self) -> _Moves:
        """Some rows of every column."""
        at, codes = np.flatnonzero(self.follows), self.survey.table.codes
        at = at[:: -(-at.size // SAMPLED_ROWS) or 1]
        return _Moves(
            *(self.survey.numbers(codes[np.ix_(self.rows[rows], self.columns)]) for rows in (at - 1, at))
        )

    @cached_property
    def levels(self) -> set[int]:
        """The columns that are positive and move in small steps, as NAVs do."""
        before, now = self._sample.before, self._sample.now
        seen = (now > 0) & (before > 0)
        small = (seen & (np.abs(now - before) < 0.15 * before)).sum(axis=0)
        found = ~(now < 0).any(axis=0) & (small > 0.7 * seen.sum(axis=0))
        return set(self.columns[found & (2 * seen.sum(axis=0) > (now == 0).sum(axis=0))].tolist())

    def _likely_pairs(self) -> Iterator[tuple[int, int]]:
        """Each column with the few levels whose moves are in proportion to its own."""
        is_level = np.isin(self.columns, list(self.levels))
        moves = np.nan_to_num(np.where(is_level, self._sample.growth, self._sample.now), posinf=0, neginf=0)
        signs, few = np.sign(moves), self.columns.size <= ALL_PAIRS_UP_TO
        alike = signs.T @ signs[:, is_level] / (np.abs(signs).T @ np.abs(signs[:, is_level]) + FEWEST_MOVES)
        nearest = np.flatnonzero(is_level)[np.argsort(-alike, axis=1)[:, : None if few else 3]]
        large = np.abs(moves) > np.abs(moves).mean(axis=0)
        for column, partners in enumerate(nearest):
            for level in partners[partners != column]:
                ratio = (moves[:, column] / moves[:, level])[large[:, level] & (moves[:, column] != 0)]
                if few or (ratio.size and np.mean(np.abs(ratio / np.median(ratio) - 1) < 0.15) > 0.55):
                    yield int(self.columns[column]), int(self.columns[level])

    @cached_property
    def links(self) -> list[Link]:
        """The surest first."""
        found = {}
        with np.errstate(all="ignore"):
            for column, level in self._likely_pairs() if self.columns.size > 1 and self.levels else ():
                readings = _as_a_level if column in self.levels else _as_a_change
                share, kind = max(readings(self._moves(column), self._moves(level)), key=lambda each: each[0])
                if share >= AGREEING:
                    found[Link(column, level, kind)] = share
        return self._quotes() + sorted(found, key=lambda link: -found[link])

    def moves_with(self, level: int, units: int) -> bool:
        """Whether a level is the value of all the units, and so is far calmer divided by their number."""
        value, count = self._moves(level), self._moves(units)
        with np.errstate(all="ignore"):
            each = (1 + value.growth) / (1 + count.growth) - 1
            known = np.isfinite(each)
            return bool(known.sum() > FEWEST_MOVES and each[known].var() < 0.7 * value.growth[known].var())

    def _quotes(self) -> list[Link]:
        """Open, high, low and close, under any headers: two levels that keep crossing, between two others."""
        if not 4 <= len(self.levels) <= ALL_PAIRS_UP_TO:
            return []
        for four in sliding_window_view(sorted(self.levels), 4).tolist():
            prices = np.array([self.numbers(column) for column in four])
            prices = prices[:, ~np.isnan(prices).any(axis=0)]
            if prices.shape[1] < 4 * FEWEST_MOVES:
                continue
            bounds = (prices == prices.max(axis=0)).all(axis=1) | (prices == prices.min(axis=0)).all(axis=1)
            if bounds.sum() == 2 and np.mean(np.diff(np.diff(prices[~bounds], axis=0)[0] > 0)) > 0.3:
                close = four[np.flatnonzero(~bounds)[-1]]
                return [Link(column, close, "other") for column in four if column != close]
        return []

    def share_of(self, column: int, level: int) -> tuple[float, bool]:
        """A column's usual amount as a share of a level, and whether its amounts come only now and then."""
        amounts, levels = np.abs(self.numbers(column)), self.numbers(level)
        paid = amounts > 0
        if not paid.any() or not (levels > 0).any():
            return 0, True
        apart = 3 * np.sum(paid[1:] & paid[:-1]) < paid.sum()
        return float(np.median(amounts[paid]) / np.median(levels[levels > 0])), bool(apart)
