"""How often returns are reported, and which period each date falls in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints

Days = NDArray[np.datetime64]
LAST_DAY = np.datetime64("9999-12-31")  # that Python's dates can hold
SAMPLED_MANAGERS = 300
LESS_OFTEN = "It reports less often than the others. To review all together, set a slower frequency."
YEAR = 365.25
DAILY = 200  # more periods a year than this are days


def last_day(periods: Any) -> Any:
    """Of each year, month or day, as NumPy's dates hold them."""
    unit: Any = np.datetime_data(periods.dtype)
    following = periods + np.timedelta64(1, unit)
    return following.astype("datetime64[D]") - np.timedelta64(1, "D")


def months_of(days: Ints) -> Ints:
    """Days and months are both counted from 1970."""
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(int)


def month_end(days: Ints) -> Ints:
    return last_day(months_of(days).astype("datetime64[M]")).astype(int)


@dataclass(frozen=True)
class Frequency:
    name: str
    per_year: int
    gap_days: tuple[float, float]  # the range of usual gaps between one manager's dates
    days: int = 0  # the length of a period, in days or else in months
    months: int = 0


FREQUENCIES = {
    frequency.name: frequency
    for frequency in (
        Frequency("daily", 252, (1, 1.5), days=1),
        Frequency("calendar-daily", 365, (1, 1.5), days=1),
        Frequency("weekly", 52, (6, 8), days=7),
        Frequency("fortnightly", 26, (13, 14.5), days=14),
        Frequency("monthly", 12, (28, 35), months=1),
        Frequency("quarterly", 4, (85, 97), months=3),
        Frequency("half-yearly", 2, (175, 190), months=6),
        Frequency("annual", 1, (355, 375), months=12),
    )
}


def frequency_of(managers: Ints, dates: Days) -> Frequency | None:
    """The frequency of observations given as (manager, date) pairs, or None if the dates are irregular."""
    sample = managers % max(int(managers.max(initial=0)) // SAMPLED_MANAGERS, 1) == 0
    managers, dates = managers[sample], dates[sample].astype("datetime64[D]")
    order = np.lexsort((dates, managers))
    gaps = np.diff(dates[order]).astype(float)[np.diff(managers[order]) == 0]
    gaps = gaps[gaps > 0]
    if not gaps.size:
        return None
    usual = np.quantile(gaps, 0.5, method="lower")
    for frequency in FREQUENCIES.values():
        low, high = frequency.gap_days
        if not low <= usual <= high:
            continue
        if frequency.days == 1:
            weekdays = np.bincount(dates.astype(int) % 7, minlength=7)
            every_day = weekdays.min() > 0.5 * weekdays.max()
            return FREQUENCIES["calendar-daily" if every_day else "daily"]
        return frequency if np.mean((low <= gaps) & (gaps <= high)) >= 0.5 else None
    return None


def reports_less_often(returns: Floats, periods_per_year: float) -> NDArray[np.bool_]:
    """Columns that skip most periods, as a quarterly fund does in a monthly file."""
    present = ~np.isnan(returns)
    count, neighbours = present.sum(axis=0), (present[1:] & present[:-1]).sum(axis=0)
    return (count > 2) & (neighbours < (0.5 if periods_per_year > DAILY else 0.25) * (count - 1))
