"""Period returns and drawdowns, before cash is subtracted."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.performance.periods import return_from, this_year, trailing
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


def results_of(returns: Returns) -> Results:
    raw, value = raw_statistics(returns.total, returns.per_year), growth(returns.total)
    below, known = drawdowns(value), np.where(raw.count > 0, 1, np.nan)

    def last(months: int) -> Floats:
        return return_from(returns, trailing(returns, months))

    return Results(
        return_3m=last(3),
        return_ytd=return_from(returns, this_year(returns)),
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
