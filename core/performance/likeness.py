"""Who moves together."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from core.arrays import Bools, Floats, Ints, centred, chunks
from core.platform.raw import CONSTANT_BELOW

FEWEST_SHARED = 12
CORRELATION_YEARS = 5
YOUNG = 24  # periods
BLOCK = 700  # managers, whose products with as many again stay in the cache


def _from_sums(
    count: Floats, x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats, fewest: int
) -> Floats:
    """The correlation. NaN with too few rows, or where either side is constant."""
    rows = np.maximum(count, 1)
    first, second = xx - x * x / rows, yy - y * y / rows
    known = (count >= fewest) & (first > CONSTANT_BELOW**2 * xx) & (second > CONSTANT_BELOW**2 * yy)
    return np.clip((xy - x * y / rows) / np.sqrt(np.where(known, first * second, np.nan)), -1, 1)


def correlations(first: Floats, second: Floats, fewest: int = FEWEST_SHARED) -> tuple[Floats, Ints]:
    """Column by column over the rows that both have, and how many those are. Either may be one column."""
    used = ~np.isnan(first) & ~np.isnan(second)
    x, y, count = np.where(used, first, 0.0), np.where(used, second, 0.0), used.sum(axis=0)
    xx, yy, xy = (np.einsum("ij,ij->j", *pair) for pair in ((x, x), (y, y), (x, y)))
    return _from_sums(count, x.sum(axis=0), y.sum(axis=0), xx, yy, xy, fewest), count


def each_with_all(first: Floats, second: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The `correlations` of each column of `first` with every column of `second`."""
    (has_x, x), (has_y, y) = ((1.0 * ~np.isnan(each), np.nan_to_num(each)) for each in (first.T, second))
    squares = y * y
    for some in chunks(len(x), y.shape[1], 400_000):
        count, sums, xx = np.split(np.vstack([has_x[some], x[some], x[some] ** 2]) @ has_y, 3)
        theirs, xy = np.split(np.vstack([has_x[some], x[some]]) @ y, 2)
        alike = _from_sums(count, sums, theirs, xx, has_x[some] @ squares, xy, FEWEST_SHARED)
        yield from zip(alike, count, strict=True)


def correlation_matrix(total: Floats) -> Floats:
    return np.array([alike for alike, _ in each_with_all(total, total)])


def _products(unit: Floats, family: Ints, rows: slice | Ints, columns: slice) -> Floats:
    """−2 within a family. Families are in order, so two blocks seldom have one in common."""
    alike, mine, theirs = unit[rows] @ unit[columns].T, family[rows], family[columns]
    shared = np.flatnonzero((theirs[0] <= mine) & (mine <= theirs[-1]))
    alike[shared] = np.where(mine[shared, None] == theirs, -2, alike[shared])
    return alike


def _nearest(total: Floats, among: Bools, families: Ints) -> Ints:
    """The column that each is most correlated with, outside its own family; −1 if there is none.

    Every pair is tried once, a block against a block, to find the block that holds each one's nearest.
    """
    columns = np.flatnonzero(among & ((~np.isnan(total)).sum(axis=0) >= FEWEST_SHARED))
    columns = columns[np.argsort(families[columns], kind="stable")]
    unit = centred(total[:, columns], ~np.isnan(total[:, columns]))
    unit = (unit / np.maximum(np.linalg.norm(unit, axis=0), 1e-30)).T.astype(np.float32, order="C")
    found, family, blocks = np.full(total.shape[1], -1), families[columns], chunks(columns.size, 1, BLOCK)
    best = np.full((1 + len(blocks), columns.size), -2, dtype=np.float32)  # the first row stands for none
    for (first, rows), (second, others) in combinations_with_replacement(enumerate(blocks, 1), 2):
        alike = _products(unit, family, rows, others)
        best[second, rows], best[first, others] = alike.max(axis=1), alike.max(axis=0)
    home = best.argmax(axis=0)
    for at, others in enumerate(blocks, 1):
        asking = np.flatnonzero(home == at)
        found[columns[asking]] = columns[others][_products(unit, family, asking, others).argmax(axis=1)]
    return found


def closest(total: Floats, among: Bools, families: Ints) -> tuple[Ints, Floats]:
    """The column of another family that each has moved most like, and their correlation, or NaN."""
    # For speed the search takes a gap as no move, so a young pair is sought in a shorter window too.
    has_gaps = len(total) > YOUNG and bool(np.isnan(total[:, among]).any())
    others = np.array([_nearest(rows, among, families) for rows in (total, total[-YOUNG:])[: 1 + has_gaps]])
    alike = np.array([np.where(each >= 0, correlations(total, total[:, each])[0], np.nan) for each in others])
    best = np.nan_to_num(alike, nan=-2).argmax(axis=0), np.arange(among.size)
    return others[best], alike[best]


def average_of_others(total: Floats, *left_out: Floats) -> Floats:
    """For each column of `left_out`, the mean of every row of `total` without those."""
    sums = np.nansum(total, axis=1, keepdims=True) - sum(np.nan_to_num(each) for each in left_out)
    count = (~np.isnan(total)).sum(axis=1, keepdims=True) - sum(~np.isnan(each) * 1 for each in left_out)
    return sums / np.where(count > 0, count, np.nan)


def most_alike(total: Floats, column: int, among: Bools, count: int) -> tuple[Ints, Floats, Ints]:
    """The columns that are most correlated with this one, their correlations, and the rows in common."""
    alike, shared = correlations(total[:, [column]], total)
    others = np.flatnonzero(among & ~np.isnan(alike) & (np.arange(len(alike)) != column))
    best = others[np.argsort(-alike[others], kind="stable")[:count]]
    return best, alike[best], shared[best]
