"""Histories from several files, as one. Where two give the same period, the later file wins."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Ints
from core.book.book import Restatement
from core.platform.calendar import DAILY, month_end
from core.reading.series.history import BY_ENTRY, History, keys_of

ROUNDING = 5.1e-5  # half of the last digit of 1.23%


def _by_series(histories: Sequence[History], places: Sequence[Ints], count: int) -> dict[str, np.ndarray]:
    """A series has the frequency of the file with most of it, or a weekly or monthly one that is slower."""
    most, per_year = np.full(count, -1), np.zeros(count)
    navs, garbled = np.zeros(count, dtype=bool), np.zeros(count, dtype=int)
    slowest = np.full(count, np.inf)
    for history, place in zip(histories, places, strict=True):
        paced = (history.counts > 0) & (history.per_year >= 12) & (history.per_year < DAILY)
        np.minimum.at(slowest, place[paced], history.per_year[paced])
        longer = history.counts > most[place]
        most[place[longer]], per_year[place[longer]] = history.counts[longer], history.per_year[longer]
        np.logical_or.at(navs, place, history.navs)
        garbled[place] = history.garbled  # a later file may have mended them
    return {"per_year": np.minimum(per_year, slowest), "navs": navs, "garbled": garbled}


def spliced(
    names: list[str], histories: Sequence[History], places: Sequence[Ints], parts: Sequence[int]
) -> tuple[History, list[Restatement], set[int]]:
    """`places` gives where each history's series stand among `names`, and `parts` numbers the histories.

    Also returns the parts of which anything is left.
    """
    by_series = _by_series(histories, places, len(names))
    entries: dict[str, np.ndarray] = {
        name: np.concatenate([getattr(each, name) for each in histories]) for name in BY_ENTRY
    }
    entries["series"] = np.concatenate(
        [each.each(place) for each, place in zip(histories, places, strict=True)]
    ).astype(np.int32)
    entries["part"] = np.repeat(parts, [each.days.size for each in histories])
    entries["nav"] = np.concatenate([each.each(each.navs) for each in histories])
    entries["first"] = np.concatenate([each.gaps == 0 for each in histories])
    # 30 and 31 January are the same month.
    monthly = np.concatenate([each.each(each.per_year <= 12) for each in histories])
    entries["days"] = np.where(monthly & ~entries["nav"], month_end(entries["days"]), entries["days"]).astype(
        np.int32
    )
    slots = keys_of(entries["series"], np.where(monthly, month_end(entries["days"]), entries["days"]))
    order = np.argsort(slots, kind="stable")
    entries = {name: values[order] for name, values in entries.items()}
    again = np.append(False, (np.diff(slots[order]) == 0) & (np.diff(entries["part"]) > 0))
    _carry_on(entries, again)

    returns, series, days = entries["returns"], entries["series"], entries["days"].astype("datetime64[D]")
    restated = [
        Restatement(names[series[at]], str(days[at]), float(returns[at - 1]), float(returns[at]))
        for at in np.flatnonzero(again & (np.abs(np.diff(returns, prepend=0)) > ROUNDING))
    ]
    kept = ~np.append(again[1:], False)
    history = History(names, names, True, **{name: entries[name][kept] for name in BY_ENTRY}, **by_series)
    needed = kept | entries["nav"]  # a later file's first NAV takes its return from an earlier one
    return history, restated, set(np.unique(entries["part"][needed]).tolist())


def _carry_on(entries: dict[str, np.ndarray], again: np.ndarray) -> None:
    """A file's first NAV has no return of its own: it follows from the NAV before it, in an earlier file."""
    numbers, returns, series = entries["numbers"], entries["returns"], entries["series"]
    for at in np.flatnonzero(entries["nav"] & entries["first"]):
        before = at - 1
        if again[at]:  # it may be another level for the same day, as after a rebasing
            returns[at] = returns[before]
        elif at and series[before] == series[at] and entries["nav"][before] and numbers[before] > 0:
            returns[at] = numbers[at] / numbers[before] - 1
