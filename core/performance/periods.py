"""Stretches of the calendar, and returns compounded over them."""

import numpy as np

from core.arrays import Bools, Floats
from core.platform.calendar import DAILY, Days, last_day
from core.platform.returns import Returns

DAY = np.timedelta64(1, "D")
# A market can be shut for this long, so a daily series that pauses for no longer is unbroken.
HOLIDAY_DAYS = 7


def grace(returns: Returns) -> int:
    """How many rows a manager may miss without being late."""
    return round(HOLIDAY_DAYS * returns.per_year / 365) if returns.per_year > DAILY else 0


def is_late(returns: Returns) -> Bools:
    return len(returns.periods) - 1 - returns.spans[1] > grace(returns)


def ends(returns: Returns) -> Days:
    """Each row's last day. A month's return may be dated by any of its days."""
    days = returns.periods.astype("datetime64[D]")
    return last_day(days.astype("datetime64[M]")) if returns.per_year <= 12 else days


def eves(returns: Returns) -> Days:
    """The day before each row's period starts."""
    days = ends(returns)
    if returns.per_year <= 12:
        return last_day(days.astype("datetime64[M]") - np.timedelta64(round(12 / returns.per_year), "M"))
    return np.r_[days[:1] - round(365 / returns.per_year) * DAY, days[:-1]]


def rows_from(returns: Returns, days: Days) -> np.ndarray:
    """The first row that money put in on each of these days earns in full. No day is the first row."""
    if not returns.dated:
        return np.zeros(len(days), dtype=int)
    # Money for a month arrives on its first working day, which may be as late as the fourth.
    slack = (4 if returns.per_year <= 12 else 1) * DAY
    return np.where(np.isnat(days), 0, np.searchsorted(eves(returns) + slack, days))


def _months_before(day: np.datetime64, months: int) -> np.datetime64:
    """From a month's last working day, it is the earlier month's end."""
    month = day.astype("datetime64[M]")
    earlier = month - np.timedelta64(months, "M")
    if not np.busday_count(day + DAY, last_day(month) + DAY):
        return last_day(earlier)
    return min(earlier.astype("datetime64[D]") + (day - month.astype("datetime64[D]")), last_day(earlier))


def _row_after(returns: Returns, day: np.datetime64) -> int | None:
    """None if the rows do not start on that day: the file is too short, or its periods are too long."""
    row = int(np.searchsorted(ends(returns), day, side="right"))
    allowed = 0 if returns.per_year <= 12 else HOLIDAY_DAYS * (1 if row == 0 else 2)
    return row if abs(eves(returns)[row] - day) <= allowed * DAY else None


def trailing(returns: Returns, months: int) -> int | None:
    """The first row of the last so many months."""
    if returns.dated:
        return _row_after(returns, _months_before(ends(returns)[-1], months))
    rows = months * returns.per_year / 12
    return len(returns.periods) - int(rows) if rows % 1 == 0 and rows <= len(returns.periods) else None


def this_year(returns: Returns) -> int | None:
    """The first row of the last calendar year."""
    if not returns.dated:
        return None
    return _row_after(returns, ends(returns)[-1].astype("datetime64[Y]").astype("datetime64[D]") - DAY)


def last_years(returns: Returns, years: float) -> slice:
    """Or as many as there are."""
    return slice(-max(round(years * returns.per_year), 1), None)


def unbroken(returns: Returns) -> Bools:
    """Where each series has a return or, if daily, a holiday whose move the next return includes."""
    if not (rows := grace(returns)):
        return returns.present
    row = np.arange(len(returns.periods), dtype=np.int32)[:, None]
    latest = np.maximum.accumulate(np.where(returns.present, row, -rows - 1), axis=0)
    return row - latest <= rows


def compound(total: Floats) -> Floats:
    return np.nanprod(1 + total, axis=0) - 1


def return_from(returns: Returns, row: int | None) -> Floats:
    """Each series' compound return from this row on. NaN unless it covers the whole stretch."""
    if row is None:
        return np.full(returns.total.shape[1], np.nan)
    lead = min(grace(returns), row)
    whole = unbroken(returns.window(slice(row - lead, None)))[lead:].all(axis=0)
    return np.where(whole, compound(returns.total[row:]), np.nan)


def _grouped(returns: Returns, groups: np.ndarray, per_year: float) -> Returns:
    starts = np.flatnonzero(np.r_[True, groups[1:] != groups[:-1]])

    def compounded(values: Floats) -> Floats:
        return np.multiply.reduceat(1 + np.nan_to_num(values), starts, axis=0) - 1

    total = np.where(
        np.logical_or.reduceat(returns.present, starts, axis=0), compounded(returns.total), np.nan
    )
    return Returns(
        total, compounded(returns.cash), returns.periods[np.r_[starts[1:], len(groups)] - 1], per_year
    )


def by_month(returns: Returns) -> Returns:
    """Slower returns stay as they are. A series' first and last months may be parts of a month."""
    if returns.per_year <= 12:
        return returns
    if returns.dated:
        return _grouped(returns, returns.periods.astype("datetime64[M]"), 12)
    size = round(returns.per_year / 12)
    return _grouped(returns, np.arange(len(returns.periods))[::-1] // size, returns.per_year / size)


def by_year(returns: Returns) -> Returns:
    return _grouped(returns, returns.periods.astype("datetime64[Y]"), 1)
