"""What a spreadsheet says of each column of returns."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

# A series whose spread is below this share of its mean is a constant plus rounding.
CONSTANT_BELOW = 1e-6


@dataclass(frozen=True, eq=False)
class RawStatistics:
    """Arrays of shape (k,), over each manager's own dates."""

    count: Ints
    years: Floats
    annual_return: Floats  # mean return times the periods a year
    volatility: Floats  # annual
    sharpe: Floats  # NaN where the returns do not vary, or are fewer than two


def raw_statistics(returns: Floats, periods_per_year: float | Floats) -> RawStatistics:
    """Statistics of decimal excess returns of shape (periods, k). NaN is no return, never zero."""
    present = ~np.isnan(returns)
    count = present.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.sum(returns, axis=0, where=present) / count
        sd = np.sqrt(np.sum((returns - mean) ** 2, axis=0, where=present) / np.maximum(count - 1, 0))
        sharpe = np.where(sd > CONSTANT_BELOW * np.abs(mean), mean / sd, np.nan)
    root = np.sqrt(periods_per_year)
    return RawStatistics(count, count / periods_per_year, mean * periods_per_year, sd * root, sharpe * root)
