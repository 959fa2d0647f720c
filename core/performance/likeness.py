"""Who moves together."""

import numpy as np

from core.arrays import Bools, Floats, Ints, centred, chunks

FEWEST_SHARED = 12
CORRELATION_YEARS = 5


def correlations(first: Floats, second: Floats, fewest: int = FEWEST_SHARED) -> tuple[Floats, Ints]:
    """Column by column over the rows that both have, and how many those are. Either may be one column."""
    used = ~np.isnan(first) & ~np.isnan(second)
    x, y, count = centred(first, used), centred(second, used), used.sum(axis=0)
    scale = np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0))
    return (x * y).sum(axis=0) / np.where((count >= fewest) & (scale > 1e-20), scale, np.nan), count


def correlation_matrix(total: Floats) -> Floats:
    return np.array([correlations(total[:, [column]], total)[0] for column in range(total.shape[1])])


def nearest(total: Floats, among: Bools, families: Ints) -> Ints:
    """The column that each is most correlated with, outside its own family; −1 if there is none."""
    columns = np.flatnonzero(among & ((~np.isnan(total)).sum(axis=0) >= FEWEST_SHARED))
    unit = centred(total[:, columns], ~np.isnan(total[:, columns]))
    unit = (unit / np.maximum(np.linalg.norm(unit, axis=0), 1e-30)).astype(np.float32)
    found, family = np.full(total.shape[1], -1), families[columns]
    for rows in chunks(len(columns), len(columns), 1_000_000):
        alike = unit[:, rows].T @ unit
        alike[family[rows, None] == family] = -2
        found[columns[rows]] = np.where(alike.max(axis=1) > -2, columns[alike.argmax(axis=1)], -1)
    return found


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
