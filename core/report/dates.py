"""Periods as a committee names them."""

import numpy as np

from core.performance.periods import ends
from core.platform.returns import Returns

PERIODS = {12: "month", 4: "quarter", 2: "half-year", 1: "year"}


def day_in_words(day: np.datetime64) -> str:
    return f"{day.item():%d %B %Y}".lstrip("0")


def date_of(returns: Returns, row: int) -> str:
    """As in "September 2006" or, for returns that come more often, "17 June 2020"."""
    if not returns.dated:
        return f"period {returns.periods[row]}"
    day = day_in_words(ends(returns)[row])
    return day.partition(" ")[2] if returns.per_year <= 12 else day


def period_noun(returns: Returns) -> str:
    return PERIODS.get(returns.per_year, "period")  # type: ignore[call-overload]
