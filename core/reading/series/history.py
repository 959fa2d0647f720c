"""Each series on its own dates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.reading.cells.numbers import LARGEST_NUMBER
from core.reading.readback import MOST_LISTED, ReadBack
from core.reading.series.observations import Observations

BY_ENTRY = ("series", "days", "rows", "numbers", "percent", "returns")
BY_SERIES = ("garbled", "per_year", "navs")


@dataclass(frozen=True, eq=False)
class History:
    """Entries are in order of series, and then of date."""

    names: list[str]
    labels: list[str]
    dated: bool

    series: Ints
    days: Ints
    rows: Ints  # in the file
    numbers: Floats  # as written
    percent: Bools  # written with a percent sign
    returns: Floats  # decimal, since the entry before; the numbers, until their units are known

    garbled: Ints  # how many of each series' cells have digits but are not numbers
    per_year: Floats
    navs: Bools

    @cached_property
    def edges(self) -> Ints:
        """Where each series' entries start, and where the last one's end."""
        return np.searchsorted(self.series, np.arange(len(self.names) + 1, dtype=self.series.dtype))

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.edges)

    @cached_property
    def gaps(self) -> Ints:
        """Days since the series' entry before; 0 for its first."""
        gaps = np.diff(self.days, prepend=self.days[:1])
        gaps[self.edges[:-1][self.counts > 0]] = 0
        return gaps

    @property
    def spans(self) -> Floats:
        """In days, by series."""
        return self.total(self.gaps)

    def span_of(self, series: int) -> slice:
        return slice(*self.edges[series : series + 2])

    def each(self, by_series: np.ndarray) -> np.ndarray:
        """By entry."""
        return np.repeat(by_series, self.counts)

    def total(self, by_entry: np.ndarray) -> Floats:
        """By series."""
        totals, filled = np.zeros(len(self.names)), self.counts > 0
        dtype = np.int32 if by_entry.dtype == bool else None
        totals[filled] = np.add.reduceat(by_entry, self.edges[:-1][filled], dtype=dtype)
        return totals

    def moments(self, by_entry: Floats) -> tuple[Floats, Floats]:
        """Each series' mean and standard deviation, passing over NaN."""
        blank = np.isnan(by_entry)
        count, values = self.counts - self.total(blank), np.where(blank, 0, by_entry)
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            mean = self.total(values) / count
            values -= self.each(mean)
            values[blank] = 0
            return mean, np.sqrt(
                self.total(np.square(values, out=values)) / np.where(count > 1, count - 1, np.nan)
            )

    def before(self, by_entry: Floats) -> Floats:
        """The value at the series' entry before."""
        earlier = np.roll(by_entry, 1)
        earlier[self.gaps == 0] = np.nan
        return earlier

    def keep(self, entries: Bools | Ints) -> History:
        arrays: dict[str, Any] = {name: getattr(self, name)[entries] for name in BY_ENTRY}
        return replace(self, **arrays)

    def list_unused(self, entries: Bools, reason: str, readback: ReadBack) -> None:
        found = np.flatnonzero(entries)
        for at in found[:MOST_LISTED]:
            readback.skip(self.rows[at], self.names[self.series[at]], f"{self.numbers[at]:g}", reason)
        readback.skipped_count += found[MOST_LISTED:].size


def keys_of(series: Ints, days: Ints) -> Ints:
    return (series.astype(np.int64) << 32) + days


def once_each(history: History, periods: Ints, shown: str, quiet: Sequence[str], readback: ReadBack) -> Bools:
    """The entries to keep. A period that is given twice must have the same number both times."""
    again = np.flatnonzero((periods[1:] == periods[:-1]) & (history.series[1:] == history.series[:-1])) + 1
    for at in again[history.numbers[again] != history.numbers[again - 1]][:1]:
        first, second = sorted(history.rows[at - 1 : at + 1])
        period = np.datetime64(int(history.days[at]), "D").astype(f"datetime64[{shown}]")
        raise InputError(
            f"Rows {first} and {second} give {history.names[history.series[at]]} different values for"
            f" {period}. If they are two managers or classes, name them apart. If not, correct a date or"
            " delete the row that is wrong."
        )
    listed = ~np.isin(history.series[again], [history.names.index(name) for name in quiet])
    for row in np.unique(history.rows[again[listed]]):
        readback.skip(int(row), "", "", "It repeats another row, so it counts once.")
    kept = np.ones(periods.size, dtype=bool)
    kept[again] = False
    return kept


def _in_order(history: History, quiet: Sequence[str], readback: ReadBack) -> History:
    keys = keys_of(history.series, history.days)
    if (keys[1:] > keys[:-1]).all():
        return history
    history = history.keep(np.argsort(keys, kind="stable"))
    kept = once_each(history, history.days, "D", quiet, readback)
    return history if kept.all() else history.keep(kept)


def history_of(found: Observations, mark: str, readback: ReadBack) -> History:
    entries, values, count = found.entries, found.values, len(found.names)
    numbers, percent = values.as_numbers(entries.codes, mark)
    usable, garbled = np.abs(numbers) < LARGEST_NUMBER, np.zeros(count, dtype=int)
    for at in np.flatnonzero(~usable):
        text, series = values.text[entries.codes[at]], entries.series[at]
        garbled[series] += any(map(str.isdigit, text))
        readback.skip(entries.rows[at], found.names[series], text, "Not a number; left blank.")
    by_entry = entries.series, entries.days, entries.rows, numbers, percent, numbers
    history = History(
        found.names, found.labels, found.dated, *by_entry, garbled, np.zeros(count), np.zeros(count, bool)
    )
    return _in_order(history if usable.all() else history.keep(usable), found.repeated, readback)


def joined(parts: list[History], readback: ReadBack) -> History:
    """One history from several. A name that comes again, as cash may on each sheet, is the same series."""
    if len(parts) == 1:
        return parts[0]
    every = [name for part in parts for name in part.names]
    places = {name: place for place, name in enumerate(dict.fromkeys(every))}
    first = np.unique([places[name] for name in every], return_index=True)[1]
    parts = [
        replace(part, series=part.each(np.array([places[name] for name in part.names]))) for part in parts
    ]
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in BY_ENTRY + BY_SERIES}
    arrays |= {name: arrays[name][first] for name in BY_SERIES}
    labels = [label for part in parts for label in part.labels]
    history = History(list(places), [labels[at] for at in first], parts[0].dated, **arrays)
    return _in_order(history, history.names, readback)
