"""The series whose performance is shown: managers, ranked or not, and what they are measured against."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.performance.likeness import CORRELATION_YEARS, closest
from core.performance.periods import by_month, last_years
from core.platform.calendar import reports_less_often
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.records.measure import CLOSED_AFTER_YEARS, stopped_reporting
from core.records.measurement import Measurement
from core.records.screen import FEWEST_RETURNS

NEEDS_RETURNS = (
    "Performance needs returns, and this data is a summary. Add a file with a date in each row and a column"
    " of returns or NAVs for each manager."
)
MARKET = re.compile(r"\b(mkt|market)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Group:
    """Series of one kind, over the review's dates."""

    roster: Roster
    whole: Returns
    rows: int  # up to the as-of date. A few managers may have reported beyond it.

    def __len__(self) -> int:
        return len(self.roster)

    @cached_property
    def returns(self) -> Returns:
        return self.whole.window(slice(self.rows))

    @cached_property
    def monthly(self) -> Returns:
        return by_month(self.returns)

    @property
    def recent(self) -> Floats:
        """The monthly returns over which correlations are measured."""
        return self.monthly.total[last_years(self.monthly, CORRELATION_YEARS)]

    @cached_property
    def closest(self) -> tuple[Ints, Floats]:
        """The active series of another fund that each has lately moved most like, and their correlation."""
        roster = self.roster
        funds = np.where(roster.fund == "", np.array(roster.names, dtype=object), roster.fund)
        return closest(self.recent, roster.active, np.unique(funds.astype(str), return_inverse=True)[1])


@dataclass(frozen=True, eq=False)
class Cast:
    managers: Group
    benchmarks: Group
    factors: Group  # the market first; no cash is subtracted from them
    unusable: tuple[str, ...]  # managers whose returns are missing, in doubt or excluded by the analyst


def _usable(platform: Platform, returns: Returns, measurement: Measurement) -> Bools:
    """A record that is only too short to rank, or the copy of another, still made or lost money."""
    roster = platform.roster

    def in_doubt(id: str, name: str) -> bool:
        flaw = platform.flaws.get(name)
        return flaw is not None and (flaw.fatal or id not in measurement.confirmed)

    held_out = [
        id in measurement.excluded or in_doubt(id, name)
        for id, name in zip(roster.ids, roster.names, strict=True)
    ]
    return (
        ~np.array(held_out)
        & returns.present.any(axis=0)
        & ~reports_less_often(returns.total, returns.per_year)
    )


def _rows_reported(returns: Returns) -> int:
    """A month that only the quickest managers have reported is not yet the platform's."""
    counts = returns.present.sum(axis=1)
    recent = counts[-1 - int(CLOSED_AFTER_YEARS * returns.per_year) :]
    thin = int((recent >= recent.max() / 2)[::-1].argmax())
    starts = returns.spans[0][returns.present.sum(axis=0) >= FEWEST_RETURNS]
    return max(len(counts) - thin, int(starts.max()) + 1)


def cast_of(platform: Platform, measurement: Measurement) -> Cast:
    platform = platform.window(slice(*measurement.periods))
    if (returns := platform.returns) is None:
        raise InputError(NEEDS_RETURNS)
    roster, usable = platform.roster, _usable(platform, returns, measurement)
    is_manager = roster.kind == "manager"
    reported = np.flatnonzero(returns.present[:, usable & is_manager].any(axis=1))
    returns = returns.window(slice(reported[0], reported[-1] + 1))
    rows = _rows_reported(returns.select(np.flatnonzero(usable & is_manager)))
    usable &= returns.present[:rows].any(axis=0)

    def group(columns: Ints, cash: Floats = returns.cash) -> Group:
        return Group(roster.select(columns), replace(returns.select(columns), cash=cash), rows)

    managers = group(np.flatnonzero(usable & is_manager))
    closed = managers.roster.closed | stopped_reporting(managers.roster, managers.whole)
    varies = np.nan_to_num(returns.raw.volatility) > 0
    factors = np.flatnonzero(usable & varies & (roster.kind == "factor"))
    market_first = np.argsort([not MARKET.search(roster.names[row]) for row in factors], kind="stable")
    return Cast(
        replace(managers, roster=replace(managers.roster, closed=closed)),
        group(np.flatnonzero(usable & varies & (roster.kind == "benchmark"))),
        group(factors[market_first], np.zeros_like(returns.cash)),
        tuple(roster.names[row] for row in np.flatnonzero(is_manager & ~usable)),
    )
