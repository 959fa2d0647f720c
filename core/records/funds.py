"""Which records are the same fund: share classes and feeders, named as such or found by their returns."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, chunks
from core.platform.returns import Returns
from core.platform.roster import Roster, bare_name

# Two series are one fund if 1 − their correlation is under this share of the platform's usual, within bounds.
SHARE_OF_USUAL = 0.03
CLOSEST, FARTHEST = 0.0005, 0.02
WINDOW = 12  # periods in which candidates are sought, and the least that a pair must share
STRIDE = 6
NEIGHBOURS = 5
FEE_SPREAD = 0.4  # between the true Sharpe ratios of one fund's classes
WIDEST_GAP = 1.5  # that fees could explain


@dataclass(frozen=True, eq=False)
class Funds:
    """Arrays of shape (k,). A fund is represented by its longest record."""

    twin_of: Ints  # the position of the record that stands for this one's fund, which may be its own
    gap: Floats  # by how much this class's raw ratio differs from that one's over the same dates, as fees do
    gap_variance: Floats


def _over_shared_dates(returns: Returns, first: Ints, second: Ints) -> Floats:
    """For each pair: the periods shared, the correlation, and the first's Sharpe ratio less the second's."""
    result = np.empty((3, first.size))
    for pairs in chunks(first.size, len(returns.excess)):
        both = returns.present[:, first[pairs]] & returns.present[:, second[pairs]]
        count = both.sum(axis=0)
        values = np.where(both, [returns.excess[:, first[pairs]], returns.excess[:, second[pairs]]], 0)
        means = values.sum(axis=1) / np.maximum(count, 1)
        values -= both * means[:, None]
        norms = np.linalg.norm(values, axis=1) + 1e-100
        sharpe = means / norms * np.sqrt(np.maximum(count - 1, 0) * returns.per_year)
        result[:, pairs] = (
            count,
            np.sum(values[0] * values[1], axis=0) / norms.prod(axis=0),
            sharpe[0] - sharpe[1],
        )
    return result


def _candidates(returns: Returns, apart: float) -> Ints:
    """Pairs, (2, n), that look alike just before one of them ends, as every pair that overlaps must."""
    from scipy.spatial import KDTree  # slow to import, and a summary does not need it

    (first, last), found = returns.spans, [np.empty((2, 0), dtype=int)]
    ends = last + 1 - (last - last.max()) % STRIDE
    for end in np.unique(ends[ends - WINDOW >= first]):
        alive = np.flatnonzero((first <= end - WINDOW) & (last + 1 >= end))
        window = np.nan_to_num(returns.excess[end - WINDOW : end, alive].T)
        window -= window.mean(axis=1, keepdims=True)
        norms = np.linalg.norm(window, axis=1)
        alive, shapes = alive[norms > 1e-9], window[norms > 1e-9] / norms[norms > 1e-9, None]
        asking = np.flatnonzero(ends[alive] == end)
        # A short window is allowed three times the difference that the whole overlap is.
        near = KDTree(shapes).query(
            shapes[asking], NEIGHBOURS, eps=1, distance_upper_bound=np.sqrt(24 * apart)
        )[1]
        row, column = np.nonzero((near < alive.size) & (near != asking[:, None]))
        found.append(alive[np.array([asking[row], near[row, column]])])
    return np.concatenate(found, axis=1)


def _identical(returns: Returns, average_correlation: float) -> Ints:
    apart = float(np.clip(SHARE_OF_USUAL * (1 - average_correlation), CLOSEST, FARTHEST))
    pairs = _candidates(returns, apart)
    count, correlation, gap = _over_shared_dates(returns, *pairs)
    # On a short overlap, a few of many pairs come close by chance.
    alike = 1 - correlation < apart * np.minimum(count / (3 * WINDOW), 1) ** 2
    return pairs[:, alike & (count >= WINDOW) & (np.abs(gap) < WIDEST_GAP)]


def _named(roster: Roster) -> Ints:
    """Pairs that name the same fund, or of which one names the other."""
    classes = [row for row, fund in enumerate(roster.fund) if fund]
    first = {bare_name(name): row for row, name in enumerate(roster.names)} if classes else {}
    named = [first.setdefault(bare_name(roster.fund[row]), row) for row in classes]
    return np.array([classes, named], dtype=np.intp)


def _leaders(roster: Roster, se: Floats, pairs: Ints) -> Ints:
    """The smallest error leads its fund; then the plainest name."""
    lengths = np.array([len(name) for name in roster.names])
    order = np.lexsort((np.array(roster.names), lengths, roster.fund != "", se))
    leader, pairs = order.argsort(), np.concatenate([pairs, pairs[::-1]], axis=1)
    while (leader[pairs[0]] != leader[pairs[1]]).any():
        np.minimum.at(leader, pairs[0], leader[pairs[1]])
        leader = leader[order[leader]]
    return order[leader]


def funds_of_returns(roster: Roster, returns: Returns, average_correlation: float) -> Funds:
    pairs = np.concatenate([_named(roster), _identical(returns, average_correlation)], axis=1)
    twin_of = _leaders(roster, returns.raw.years**-0.5, pairs)
    twins, (gap, variance) = np.flatnonzero(twin_of != np.arange(len(roster))), np.zeros((2, len(roster)))
    count, correlation, gap[twins] = _over_shared_dates(returns, twins, twin_of[twins])
    error = 2 * np.maximum(1 - correlation, 0) * returns.per_year / np.maximum(count, 1)
    variance[twins] = np.where((count >= 3) & (np.abs(gap[twins]) < 100), error, 1e100)
    return _shrunk(twin_of, gap, variance, FEE_SPREAD)


def funds_of_summary(roster: Roster, record: Floats, se: Floats, is_sharpe: bool) -> Funds:
    """A shorter class is taken to lie within the longest one's dates."""
    twin_of = _leaders(roster, se, _named(roster))
    spread = FEE_SPREAD if is_sharpe else float(np.median(se))
    return _shrunk(twin_of, record - record[twin_of], se**2 - se[twin_of] ** 2, spread)


def _shrunk(twin_of: Ints, gap: Floats, variance: Floats, spread: float) -> Funds:
    gain = spread**2 / (spread**2 + variance)
    return Funds(twin_of, gain * gap, gain * variance)
