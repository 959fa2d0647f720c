"""A file that carries on records from a larger one. A few months say little of their own units."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.book.names import NOT_FOUND, positions_in
from core.errors import InputError
from core.platform.calendar import DAILY, FREQUENCIES, YEAR
from core.platform.platform import Platform
from core.reading.assemble import Series
from core.reading.options import Question
from core.reading.series.history import History
from core.reading.series.observations import Observations
from core.reading.series.units import SAYS_PERCENT, decimal_or_percent

FEW = 12  # returns of a manager
# New numbers against the same managers' usual returns: about 1 for decimals, and 100 for percentages.
MOST_AS_DECIMALS, LEAST_AS_PERCENT = 4, 25


def in_common(new: Series, known: Sequence[Series]) -> Iterator[tuple[History, Ints, Ints]]:
    """Each other history, with the places of the series that both have: here, and there."""
    for other in known:
        cash = other.cash if isinstance(other.cash, str) else None  # one series, whatever each calls it
        names = [cash if cash and name == new.cash else name for name in new.history.names]
        places = positions_in(other.history.names, names)
        yield other.history, np.flatnonzero(places != NOT_FOUND), places[places != NOT_FOUND]


def _shared(new: Series, known: Sequence[Series]) -> Iterator[tuple[int, History, int]]:
    for other, here, there in in_common(new, known):
        yield from ((own, other, at) for own, at in zip(here.tolist(), there.tolist(), strict=True))


def _sizes(values: Floats) -> Floats:
    return np.abs(values[np.abs(values) > 0])


def are_few(tables: Sequence[Observations]) -> bool:
    return all(each.entries.days.size <= FEW * len(each.names) for each in tables)


def units_by_history(new: Series, known: Sequence[Series]) -> str | None:
    """None if the file can speak for itself, or nothing is known of its managers."""
    history = new.history
    if history.percent.any() or any(map(SAYS_PERCENT.search, history.labels)):
        return None
    ratios: list[float] = []
    for own, other, at in _shared(new, known):
        usual = _sizes(other.returns[other.span_of(at)])
        if usual.size >= FEW and not history.navs[own] and history.names[own] not in new.kinds:
            scale = np.median(usual) * np.sqrt(other.per_year[at] / history.per_year[own])
            ratios.extend(_sizes(history.numbers[history.span_of(own)]) / scale)
    if not ratios:
        return None
    if MOST_AS_DECIMALS < (ratio := np.median(ratios)) < LEAST_AS_PERCENT:
        raise decimal_or_percent(
            "Beside the same managers' other returns, these are large for decimals and small for percentages."
        )
    return "decimal" if ratio <= MOST_AS_DECIMALS else "percent"


def _pace(per_year: float) -> str:
    """Daily series are alike, whatever their calendars."""
    named = (name for name, each in FREQUENCIES.items() if each.per_year == per_year < DAILY)
    return next(named, "daily")


def _covered(history: History, series: int) -> tuple[float, float]:
    """Its first and last days, less a margin for periods that end on a weekend."""
    own = history.span_of(series)
    days, length = history.days[own][~np.isnan(history.returns[own])], YEAR / history.per_year[series]
    return (days[0] - 0.75 * length, days[-1] - 0.25 * length) if days.size else (np.inf, -np.inf)


def check_frequencies(new: Series, known: Sequence[Series]) -> None:
    """A quarter's return must not pass for a month's, nor a month count twice beside its own days."""
    history = new.history
    for own, other, at in _shared(new, known):
        here, there = _pace(history.per_year[own]), _pace(other.per_year[at])
        if here == there:
            continue
        said = f"{history.names[own]} is {here} here and {there} in another file"
        if history.per_year[own] < min(12, other.per_year[at]) and history.names[own] not in new.kinds:
            raise Question(
                f"{said}. Give its {there} returns or, if that is what these are, say so.",
                {f"They are {there}": {"frequency": there}},
            )
        starts, ends = zip(_covered(history, own), _covered(other, at), strict=True)
        if max(starts) < min(ends):
            raise InputError(
                f"{said}, over some of the same dates. Keep those dates in one file only,"
                " or have one of the columns ignored."
            )


def check_no_hole(platform: Platform, files: Sequence[History]) -> None:
    """Between the files: one was forgotten, or a quarter's return would pass for a month's."""
    if (returns := platform.returns) is None or not returns.dated or len(files) < 2:
        return
    present, days = returns.present[:, platform.roster.kind == "manager"], returns.periods.astype(int)
    missing = present.sum(axis=1) == 0
    for file in files:
        if (given := file.days[~np.isnan(file.returns)]).size:
            missing &= (days < given.min()) | (days > given.max())
    for first in np.flatnonzero(missing & ~np.roll(missing, 1)):
        if (present[:first].any(axis=0) & present[first:].any(axis=0)).any():
            ends = dict.fromkeys(
                returns.period_names[row] for row in (first, first + missing[first:].argmin() - 1)
            )
            raise InputError(
                f"No file has returns for {' to '.join(ends)}, though the records go on afterwards."
                " Add the missing returns. A file of NAVs must start with the last NAV before them."
            )
