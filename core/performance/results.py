"""Period returns and drawdowns, before cash is subtracted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.performance.periods import grace, return_from, rows_from, this_year, trailing
from core.platform.raw import raw_statistics
from core.platform.returns import Returns


@dataclass(frozen=True, eq=False)
class Results:
    """Decimals of shape (k,), by their names in the JSON. NaN where a series does not cover the period."""

    return_3m: Floats
    return_ytd: Floats
    return_12m: Floats
    return_3y: Floats  # a year, compound, like the next two
    return_5y: Floats
    annual_return: Floats  # over the whole series
    total_return: Floats
    volatility: Floats
    max_drawdown: Floats
    drawdown: Floats  # at the series' last return
    years: Floats


def growth(total: Floats) -> Floats:
    """What one unit has become by the end of each row. It stands still where there is no return."""
    return np.nancumprod(1 + total, axis=0)


def drawdowns(value: Floats) -> Floats:
    """The first peak is the unit invested."""
    return value / np.maximum(np.maximum.accumulate(value, axis=0), 1) - 1


def a_year(total_return: Floats, years: Floats | float) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.maximum(1 + total_return, 0) ** np.divide(1, years) - 1


def results_of(returns: Returns, rows: int | None = None) -> Results:
    """The periods end after so many rows. The other figures are of each whole series."""
    until = returns.window(slice(rows))
    raw, value = raw_statistics(returns.total, returns.per_year), growth(returns.total)
    below, known = drawdowns(value), np.where(raw.count > 0, 1, np.nan)

    def last(months: int) -> Floats:
        return return_from(until, trailing(until, months))

    return Results(
        return_3m=last(3),
        return_ytd=return_from(until, this_year(until)),
        return_12m=last(12),
        return_3y=a_year(last(36), 3),
        return_5y=a_year(last(60), 5),
        annual_return=a_year(value[-1] - 1, raw.years) * known,
        total_return=(value[-1] - 1) * known,
        volatility=raw.volatility * known,
        max_drawdown=below.min(axis=0) * known,
        drawdown=below[-1] * known,
        years=raw.years,
    )


@dataclass(frozen=True, eq=False)
class Track:
    """One series from its first return to its last. Its benchmark, if it has one, is a second column."""

    names: list[str]
    returns: Returns

    @cached_property
    def results(self) -> Results:
        return results_of(self.returns)

    def since(self, day: np.datetime64) -> Track | None:
        """From the first whole period after this day, if there is one."""
        row = int(rows_from(self.returns, np.array([day]))[0])
        if np.isnat(day) or not self.returns.dated or row >= len(self.returns.periods):
            return None
        row += int(self.returns.present[row:, 0].argmax())
        return Track(self.names, self.returns.window(slice(row, None)))

    @cached_property
    def overall(self) -> Floats:
        """The compound return: a year's, unless there is less than a year. NaN for a benchmark with gaps."""
        results, whole = self.results, self.returns
        found = results.annual_return if results.years[0] >= 1 else results.total_return
        covered = ~np.isnan(return_from(whole, min(grace(whole), len(whole.periods) - 1)))
        return np.where(np.r_[True, covered[1:]], found, np.nan)
