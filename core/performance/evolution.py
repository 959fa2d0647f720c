"""How a manager's estimate moved as the record grew, using only what was known at each date."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.performance.periods import ends
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.records.measure import records_of
from core.records.screen import FEWEST_RETURNS
from core.review.review import Review

MOST_DATES, FEWEST_DATES = 16, 6
MOST_PEERS = 300  # a larger platform is refitted on a sample
# Over all the dates, which bounds the time.
MANAGERS_REFITTED, RETURNS_REFITTED = 2500, 3_000_000


@dataclass(frozen=True, eq=False)
class Evolution:
    """One entry a date. The last is the review's own estimate."""

    periods: np.ndarray
    record: Floats
    mean: Floats
    low: Floats
    high: Floats
    centre: Floats  # the platform's mean at that date
    sampled: bool  # earlier dates were fitted on MOST_PEERS managers, not all


def _as_known(platform: Platform, returns: Returns, manager: int, rows: slice) -> Platform:
    """The manager and peers who had reported by then, chosen by id, with no fact from a later date."""
    roster = platform.roster
    running = np.flatnonzero(returns.present[rows].any(axis=0) & (roster.kind == "manager"))
    peers = running[np.argsort(np.array(roster.ids)[running])[:MOST_PEERS]]
    known = platform.select(np.union1d(peers, [manager]))
    since = known.roster.invested_since
    if returns.dated:
        since = np.where(since <= ends(returns)[rows][-1], since, np.datetime64("NaT", "D"))
    return replace(
        known, roster=replace(known.roster, invested_since=since, closed=np.zeros(len(since), dtype=bool))
    )


def _earlier_rows(review: Review, returns: Returns, manager: int, rows: range) -> Ints:
    """Evenly spaced, from when the record was first long enough to rank."""
    reported = rows.start + np.flatnonzero(returns.present[rows.start : rows.stop, manager])
    fewest = max(int(np.ceil(review.dataset.measurement.min_months * returns.per_year / 12)), FEWEST_RETURNS)
    fits = min(MANAGERS_REFITTED, RETURNS_REFITTED // len(rows)) // min(len(review.records), MOST_PEERS)
    dates = np.clip(fits, FEWEST_DATES, MOST_DATES)
    first = reported[min(fewest, len(reported)) - 1]
    spaced = np.unique(np.linspace(first, rows[-1], dates + 1).round().astype(int))
    return spaced[spaced < rows[-1]]


def _evolution(review: Review, id: str) -> Evolution:
    platform, measurement = review.dataset.platform, review.dataset.measurement
    if (returns := platform.returns) is None:
        raise InputError("Only returns can show how an estimate evolved.")
    manager, rows = platform.roster.position(id), range(len(returns.periods))[slice(*measurement.periods)]
    points, dates = [], []
    for row in _earlier_rows(review, returns, manager, rows).tolist():
        known = _as_known(platform, returns, manager, slice(rows.start, row + 1))
        # Its returns pass the checks today, so a freak ratio in its first months was no typing error.
        then = replace(measurement, periods=(rows.start, row + 1), confirmed=measurement.confirmed | {id})
        try:
            records = records_of(known, then)
            at = records.roster.position(id)
        except InputError:  # not ranked at that date
            continue
        points.append((records, review.model.fit(records), at))
        dates.append(row)
    points.append((review.records, review.posterior, review.records.roster.position(id)))
    figures = [
        (records.raw[at], post.mean[at], *np.ravel(post.marginals[[at]].interval()), post.centre)
        for records, post, at in points
    ]
    record, mean, low, high, centre = np.transpose(figures)
    sampled = bool((platform.roster.kind == "manager").sum() > MOST_PEERS)
    return Evolution(returns.periods[[*dates, rows[-1]]], record, mean, low, high, centre, sampled)


def evolution_of(review: Review) -> Evolution:
    """Of the manager in focus."""
    id = review.records.roster.ids[review.focus]
    return review.dataset.results.get((Evolution, review.model, id), lambda: _evolution(review, id))
