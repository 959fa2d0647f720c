"""Series on their own dates, put on one calendar: a row a period, a column a series."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.platform.calendar import DAILY, YEAR, Days, Frequency, last_day, month_end, months_of
from core.reading.limits import check_cells
from core.reading.readback import ReadBack
from core.reading.series.frequency import in_spells
from core.reading.series.history import History, once_each

LONGEST_HOLIDAY = 10  # days on which a series would have traded
FRIDAY = 1  # 1 January 1970 was a Thursday


@dataclass(frozen=True, eq=False)
class Panel:
    """The matrices are (periods, series)."""

    frequency: Frequency
    dates: Days | None  # each period's last day
    returns: Floats
    rows: Ints  # where in the file each came from
    compounded: Bools  # (series,): from shorter periods


def _by_day(history: History) -> tuple[Ints, Ints]:
    """Every day from the first to the last, and each entry's index into them. Dates are slow to work on."""
    first = int(history.days.min())
    return np.arange(first, int(history.days.max()) + 1), history.days - first


def _closing_months(history: History, readback: ReadBack) -> History:
    """Beside series that are dated at month ends, a NAV of the 1st closes the month before."""
    slow = history.navs & (history.per_year <= 12)
    if not slow.any():
        return history
    days, at = _by_day(history)
    start = months_of(days).astype("datetime64[M]").astype("datetime64[D]").astype(int) - 1
    day_of_month = (days - start).astype(np.int8)[at]
    early = history.each(slow) & (day_of_month <= 4) & ((history.gaps == 0) | (history.gaps > 20))
    early &= np.append((history.gaps[1:] == 0) | (history.gaps[1:] > 20), True)
    at_month_ends = (2 * history.total(day_of_month >= 25) > history.counts) | (history.per_year > 12)
    if not early.any() or not at_month_ends[history.counts > 0].any():
        return history
    readback.note("A NAV dated in the first days of a month was taken to close the month before.")
    return replace(history, days=np.where(early, start[at], history.days).astype(np.int32))


def _with_shared_gaps(days: Ints, per_year: float) -> Ints:
    """Holidays are no periods, but a longer gap is, even if every series has it."""
    gaps = np.flatnonzero(np.diff(days) * per_year / YEAR > LONGEST_HOLIDAY)
    missing = np.concatenate([days[:0], *(np.arange(days[at] + 1, days[at + 1]) for at in gaps)])
    return np.union1d(days, missing[np.is_busday(missing.astype("datetime64[D]")) | (per_year > 300)])


def _calendar(history: History, frequency: Frequency, faster: Bools, stated: bool) -> tuple[Ints, Ints, bool]:
    """Each entry's period, each period's last day, and whether the periods merely count the dates."""
    days, at = _by_day(history)
    own, seen = at[~faster] if faster.any() else at, np.zeros(days.size, dtype=bool)
    uses, seen[at] = np.bincount(own, minlength=days.size), True
    length = frequency.months or frequency.days
    units = months_of(days) if frequency.months else days
    usual = (
        np.bincount(units % length, uses > 0).argmax()
        if own.size
        else length - 1
        if frequency.months
        else FRIDAY
    )
    nearest = units // length if frequency.months else (units - usual + length // 2) // length
    steps = np.diff(nearest[seen])
    if not history.dated or (
        stated and steps.size > 1 and np.median(steps) > (4 if frequency.days == 1 else 1)
    ):
        ends = month_end(days[seen]) if frequency.months else days[seen]
        return (np.cumsum(seen, dtype=np.int32) - 1)[at], ends, True
    if frequency.days == 1:
        ends = _with_shared_gaps(days[seen], frequency.per_year)
        return np.searchsorted(ends, days).astype(np.int32)[at], ends, False
    periods = nearest.astype(np.int32)[at]
    periods[faster] = -((usual - units) // length)[at[faster]]
    ends = np.arange(periods.min(), periods.max() + 1) * length + usual
    ends = last_day(ends.astype("datetime64[M]")).astype(int) if frequency.months else ends
    return periods - periods.min(), ends, False


def _compounded(history: History, periods: Ints, ends: Ints, frequency: Frequency) -> tuple[Ints, Floats]:
    """Each period's last entry, and its return: NaN unless the series covers the whole of the period."""
    length = YEAR / frequency.per_year
    # A series whose own frequency is the shared one is here for a spell of daily figures.
    step = history.each(np.where(history.per_year > frequency.per_year, YEAR / history.per_year, 1.4))
    days = np.where(step > 25, month_end(history.days), history.days)
    follows, nav = history.gaps > 0, history.each(history.navs)
    unbroken = follows & (history.gaps <= np.where(step < 2, LONGEST_HOLIDAY * step, 1.5 * step))
    first = np.flatnonzero(~follows | (np.diff(periods, prepend=-1) != 0))
    last = np.append(first[1:], periods.size) - 1
    period, step = periods[first], step[first]
    edges = np.append(ends[0] - round(length), ends)
    slack = np.where(step < 2, 3 if frequency.months else 1, np.where(step < 25, step - 1, 0))

    adjacent = follows[first] & (np.roll(period, 1) == period - 1)
    closed = (edges[period + 1] - days[last] <= slack) | np.append((adjacent & unbroken[first])[1:], False)
    on_time = days[first] - edges[period] <= np.where(step < 2, slack + 1, step + 3)
    opened = (adjacent & np.roll(closed, 1)) | (on_time & ~nav[first])
    breaks = ~unbroken & ~nav
    breaks[first] = False
    apart = np.maximum(history.gaps, np.pad(history.gaps[1:], (0, 1)))[first] > 0.65 * length
    whole = (
        (first == last) & apart & ~nav[first] & (history.each(history.per_year)[first] == frequency.per_year)
    )
    covered = whole | (opened & closed & ~np.logical_or.reduceat(breaks, first))
    growth = np.where(
        first == last, history.returns[first], np.multiply.reduceat(1 + history.returns, first) - 1
    )
    return last, np.where(covered, growth, np.nan)


def _after_gaps(history: History, periods: Ints, frequency: Frequency, counted: bool) -> Bools:
    """The NAVs whose move spans more than a period, or than a holiday."""
    if frequency.days == 1 and not counted:
        missing = history.gaps > history.each((LONGEST_HOLIDAY * YEAR / history.per_year).astype(np.int32))
    else:
        missing = np.diff(periods, prepend=periods[:1]) > (LONGEST_HOLIDAY if frequency.days == 1 else 1)
    return missing & history.each(history.navs) & (history.gaps > 0)


def _without_launches(history: History, periods: Ints, readback: ReadBack) -> tuple[History, Ints]:
    """A first NAV in the same period as the second is a launch part of the way through it."""
    first = history.edges[:-1][history.navs & (history.counts > 2)]
    if not (first := first[periods[first] == periods[first + 1]]).size:
        return history, periods
    launches, returns = np.isin(np.arange(periods.size), first), history.returns.copy()
    history.list_unused(launches, "The record starts with the first whole period.", readback)
    returns[first + 1] = np.nan
    return replace(history, returns=returns).keep(~launches), periods[~launches]


def aligned(history: History, frequency: Frequency, stated: bool, readback: ReadBack) -> Panel:
    """`stated` is whether the analyst gave the frequency, and so may be saying that the dates mislead."""
    quick = np.zeros(len(history.names), dtype=bool)
    if history.dated and frequency.per_year < DAILY:
        history = _closing_months(history, readback) if frequency.months else history
        short = (history.gaps > 0) & (history.gaps < 0.6 * YEAR / frequency.per_year)
        quick = (history.per_year > frequency.per_year) | (history.total(in_spells(short)) > 0)
    faster = history.each(quick)
    periods, ends, counted = _calendar(history, frequency, faster, stated)
    shape = (ends.size, len(history.names))
    check_cells(shape[0] * shape[1])
    returns, rows = np.full(shape, np.nan), np.zeros(shape, dtype=np.int32)
    if quick.any():
        fast, fast_periods = history.keep(faster), periods[faster]
        last, growth = _compounded(fast, fast_periods, ends, frequency)
        cells = fast_periods[last], fast.series[last]
        returns[cells], rows[cells] = growth, fast.rows[last]
        history, periods = history.keep(~faster), periods[~faster]
    history, periods = _without_launches(history, periods, readback)
    if not (kept := once_each(history, periods, "M" if frequency.months else "D", (), readback)).all():
        history, periods = history.keep(kept), periods[kept]
    returns[periods, history.series], rows[periods, history.series] = history.returns, history.rows
    late = _after_gaps(history, periods, frequency, counted)
    returns[periods[late], history.series[late]] = np.nan
    in_step = history.each(history.per_year >= min(frequency.per_year, DAILY))
    history.list_unused(late & in_step, "The NAV before is missing, so this period has no return.", readback)
    return Panel(frequency, ends.astype("datetime64[D]") if history.dated else None, returns, rows, quick)
