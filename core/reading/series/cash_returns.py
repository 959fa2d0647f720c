"""What cash earned in each period."""

import re
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.platform.calendar import DAILY, YEAR, month_end
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.align import LONGEST_HOLIDAY, Panel
from core.reading.series.history import History
from core.reading.words import plain

HOLDS = {
    "same": "The same kind of number as the managers",
    "annual-percent": "An annual rate in percent (4.8)",
    "annual-decimal": "An annual rate as a decimal (0.048)",
}
CALLED_ANNUAL = re.compile(r"\b(yield|annual\w*|p a|pa|libor|sofr|sonia|euribor|estr)\b")
CALLED_RATE = re.compile(r"\b(rate|zins\w*|taux|tasa|taxa|irx|d?tb3\w*|dgs\w+|fed funds)\b|利率")
CALLED_RETURN = re.compile(r"\b(returns?|ret|tr|index|monthly|daily)\b")
HIGHEST_USUAL_RATE = 0.2
# What US Treasury bills returned in each year from 2001, in percent (Kenneth R. French's data library).
BILLS = (
    3.8, 1.6, 1, 1.2, 2.9, 4.7, 4.6, 1.6, 0.1, 0.1, 0, 0.1,
    0, 0, 0, 0.2, 0.8, 1.8, 2.1, 0.4, 0, 1.4, 4.8, 5.1,
)  # fmt: skip
EARLIER = {1972: 3.8, 1981: 13.8, 1992: 3.4, 2000: 5.7}  # with straight lines between


def _bills(history: History, series: int) -> float:
    """What they paid a year, on average, over a series' dates."""
    years = 1970 + history.days[history.span_of(series)] // YEAR if history.dated else np.zeros(1)
    known = EARLIER | dict(enumerate(BILLS, 2001))
    return float(np.interp(years, list(known), list(known.values())).mean()) / 100


def _fixed_annual_rate(history: History, series: int) -> float | None:
    """One figure throughout, if it is like what bills paid in a year, and not in a period."""
    returns, per_year = history.returns[history.span_of(series)], history.per_year[series]
    if np.ptp(returns) != 0 or per_year == 1 or CALLED_RETURN.search(plain(history.names[series])):
        return None
    rate, bills = float(returns[0]), _bills(history, series)
    return rate if rate > bills / 4 and rate * per_year > 1.5 * bills + 0.02 else None


def _could_be_annual(history: History, series: int) -> bool:
    """Read as each period's return, the series pays more than cash did. When rates are low, not much more."""
    entries, words = history.span_of(series), plain(history.names[series])
    returns = history.returns[entries]
    if CALLED_ANNUAL.search(words):
        return True
    if np.isnan(returns).all():
        return history.navs[series] and returns.size > 1
    # An index of cash never falls by much, whereas a rate taken for an index does, or stands still.
    if history.navs[series] and (np.nanmin(returns) < -0.002 or np.nanmedian(returns) == 0):
        return True
    as_written = float(np.nanmean(returns))
    paid = abs(as_written) * history.per_year[series]
    if history.navs[series] or history.per_year[series] == 1 or CALLED_RETURN.search(words):
        return bool(paid > HIGHEST_USUAL_RATE)
    bills, varies, is_rate = _bills(history, series), np.ptp(returns) > 0, CALLED_RATE.search(words)
    tracks_bills = bills / 3 < as_written < 2 * bills + 0.0003
    margin = (0.005 if is_rate or tracks_bills else 0.035) if varies else (0.05 if is_rate else 0.1)
    return bool(paid > min(1.5 * bills + margin, HIGHEST_USUAL_RATE) or as_written < -0.001)


def with_cash_in_returns(history: History, name: str, options: ReadOptions, readback: ReadBack) -> History:
    """The history, with an annual rate of cash turned into each period's return."""
    series = history.names.index(name)
    if options.cash_units is None and history.counts[series]:
        question = Question.about("cash_units", f"What does the cash column “{name}” hold?", HOLDS)
        if _could_be_annual(history, series):
            raise question
        if rate := _fixed_annual_rate(history, series):
            in_quarter_points = round(rate * 400, 6).is_integer()  # as central banks set them
            options.suspect(question, readback, in_quarter_points or bool(CALLED_RATE.search(plain(name))))
    readback.facts["cash_units"] = options.cash_units or "same"
    if options.cash_units in (None, "same"):
        return history
    entries, returns, navs = history.span_of(series), history.returns.copy(), history.navs.copy()
    scale = np.where(history.percent[entries] | (options.cash_units == "annual-percent"), 100, 1)
    returns[entries], navs[series] = history.numbers[entries] / scale / history.per_year[series], False
    readback.figures[name] = "Annual rate"
    return replace(history, returns=returns, navs=navs)


def cash_in_each_period(history: History, name: str, panel: Panel) -> Floats:
    """Cash that is quoted on other days, or less often, accrues evenly between its dates."""
    series, per_year = history.names.index(name), panel.frequency.per_year
    cash, own, entries = panel.returns[:, series], history.per_year[series], history.span_of(series)
    known = ~np.isnan(history.returns[entries])
    needed = ~np.isnan(panel.returns).all(axis=1)
    if panel.dates is None or not known.any() or not np.isnan(cash[needed]).any() or per_year <= own < DAILY:
        return cash
    days, returns = history.days[entries][known], history.returns[entries][known]
    days = month_end(days) if own <= 12 else days
    step, ends = YEAR / own, panel.dates.astype(int)
    reach = step * (LONGEST_HOLIDAY if own > DAILY else 1.5)
    knots = np.append(days[0] - np.ceil(step), days)
    edges = np.append(ends[0] - np.ceil(YEAR / per_year), ends)
    accrued = np.diff(np.interp(edges, knots, np.append(0, np.cumsum(returns))))
    covering, weekend = np.searchsorted(knots, ends).clip(1, days.size), 4 * (own > DAILY)
    covered = (
        (ends > knots[0] - weekend) & (ends <= knots[-1] + weekend) & (np.diff(knots)[covering - 1] <= reach)
    )
    return np.where(covered, accrued, np.nan)
