"""How a manager's estimate moved as the record grew, using only what was known at each date."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.model.assessment import Assessment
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


def _as_known(platform: Platform, returns: Returns, managers: Ints, rows: slice) -> Platform:
    """The managers and peers who had reported by then, chosen by id, with no fact from a later date."""
    roster = platform.roster
    running = returns.present[rows].any(axis=0) & (roster.kind == "manager")
    peers = roster.by_id[running[roster.by_id]][:MOST_PEERS]
    known = platform.select(np.union1d(peers, managers))
    since = known.roster.invested_since
    if returns.dated:
        since = np.where(since <= ends(returns)[rows][-1], since, np.datetime64("NaT", "D"))
    return replace(
        known, roster=replace(known.roster, invested_since=since, closed=np.zeros(len(since), dtype=bool))
    )


def _first_ranked(review: Review, returns: Returns, managers: Ints, rows: range) -> Ints:
    """The row at which each record was first long enough to rank."""
    counts = returns.present[rows.start : rows.stop, managers].cumsum(axis=0)
    fewest = max(int(np.ceil(review.dataset.measurement.min_months * returns.per_year / 12)), FEWEST_RETURNS)
    return rows.start + (counts >= np.minimum(fewest, counts[-1])).argmax(axis=0)


def _earlier_rows(first: int, rows: range, managers: int) -> list[int]:
    """Evenly spaced, and as many as there is time for."""
    fits = min(MANAGERS_REFITTED, RETURNS_REFITTED // len(rows)) // min(managers, MOST_PEERS)
    spaced = np.linspace(first, rows[-1], np.clip(fits, FEWEST_DATES, MOST_DATES) + 1).round().astype(int)
    return np.unique(spaced[spaced < rows[-1]]).tolist()


def _points(post: Assessment, ids: Iterable[str], row: int) -> dict[str, tuple[float, ...]]:
    """For those who are ranked: the row, the record, the estimate, its range, and the platform's mean."""
    records = post.records
    at = {id: records.roster.position(id) for id in ids if id in records.roster}
    rows = list(at.values())
    figures = (
        zip(records.raw[rows], post.mean[rows], *post.marginals[rows].interval(), strict=True) if rows else ()
    )
    return {id: (row, *each, post.centre) for id, each in zip(at, figures, strict=True)}


def evolutions_of(review: Review, ids: Sequence[str]) -> dict[str, Evolution]:
    """Of ranked managers, by id. They share their dates, so that each date is fitted once."""
    platform, measurement = review.dataset.platform, review.dataset.measurement
    if (returns := platform.returns) is None:
        raise InputError("Only returns can show how an estimate evolved.")
    managers, rows = platform.roster.positions(ids), range(len(returns.periods))[slice(*measurement.periods)]
    firsts, history = _first_ranked(review, returns, managers, rows), []
    for row in _earlier_rows(int(firsts.min()), rows, len(review.records)):
        known = _as_known(platform, returns, managers[firsts <= row], slice(rows.start, row + 1))
        begun = {id for id, first in zip(ids, firsts, strict=True) if first <= row}
        # Their returns pass the checks today, so a freak ratio in the first months was no typing error.
        then = replace(measurement, periods=(rows.start, row + 1), confirmed=measurement.confirmed | begun)
        try:
            records = records_of(known, then)
        except InputError:  # nobody was ranked at that date
            continue
        history.append(_points(review.model.fit(records), begun, row))
    history.append(_points(review.posterior, ids, rows[-1]))
    sampled, found = bool((platform.roster.kind == "manager").sum() > MOST_PEERS), {}
    for id in ids:
        dates, record, mean, low, high, centre = np.transpose([each[id] for each in history if id in each])
        found[id] = Evolution(returns.periods[dates.astype(int)], record, mean, low, high, centre, sampled)
    return found


def evolution_of(review: Review) -> Evolution:
    """Of the manager in focus."""
    id = review.records.roster.ids[review.focus]
    return review.dataset.results.get((Evolution, review.model, id), lambda: evolutions_of(review, [id])[id])
