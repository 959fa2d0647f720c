"""Records from a DataFrame: the way in for a program."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.platform.calendar import SAMPLED_MANAGERS, Days, frequency_of
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.records.measure import records_of
from core.records.measurement import MIN_MONTHS, Measurement
from core.records.records import Records

if TYPE_CHECKING:
    import pandas as pd


def measure(
    returns: pd.DataFrame,
    periods_per_year: float | None = None,
    min_months: float = MIN_MONTHS,
    confirmed: Collection[str] = (),
    strategies: pd.Series | None = None,
) -> Records:
    """Each column's Sharpe ratio, raw and corrected for smoothing, with errors and their correlation.

    `returns` holds decimal excess returns, a column a manager, NaN where there is none. The frequency comes
    from its DatetimeIndex unless given. Columns that cannot be ranked are left out of `names` and listed
    in `excluded`; naming one in `confirmed` keeps it in spite of a short or implausible record.
    `strategies` gives labels by column name, for all the columns or some.
    """
    platform = platform_of(returns, periods_per_year, strategies)
    return records_of(
        platform, Measurement(min_months=min_months, confirmed=platform.roster.ids_named(confirmed))
    )


def platform_of(
    returns: pd.DataFrame, periods_per_year: float | None = None, strategies: pd.Series | None = None
) -> Platform:
    returns = returns.sort_index()
    names = [str(name) for name in returns.columns]
    try:
        values = returns.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Every column of returns must hold numbers, with the dates as the index: {error}"
        ) from error
    if np.isinf(values).any() or len(set(names)) < len(names) or returns.index.has_duplicates:
        raise InputError("Returns must be finite, with each manager and each date appearing once.")
    dates = _dates(returns.index)
    periods = np.arange(1, len(values) + 1) if dates is None else dates
    per_year = periods_per_year or _periods_per_year(dates, values)
    return Platform(
        Roster.of(names, strategy=None if strategies is None else _labels(strategies, names)),
        Returns(values, np.zeros(len(values)), periods, per_year),
    )


def _labels(strategies: pd.Series, names: list[str]) -> list[str]:
    if not hasattr(strategies, "dropna"):
        raise InputError("strategies must be a pandas Series of labels, with column names as its index.")
    labels = {str(name): str(label).strip() for name, label in strategies.dropna().items()}
    if labels and labels.keys().isdisjoint(names):
        raise InputError("No name in the index of strategies is a column of returns.")
    return [labels.get(name, "") for name in names]


def _dates(index: pd.Index) -> Days | None:
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    return (
        index.tz_localize(None).to_numpy().astype("datetime64[D]") if hasattr(index, "tz_localize") else None
    )


def _periods_per_year(dates: Days | None, values: Floats) -> float:
    if dates is None:
        raise InputError("Give the returns a DatetimeIndex, or pass periods_per_year.")
    row, manager = np.nonzero(~np.isnan(values[:, :SAMPLED_MANAGERS]))
    if (frequency := frequency_of(manager, dates[row])) is None:
        raise InputError("The dates are too few or too irregular to show a frequency. Pass periods_per_year.")
    return frequency.per_year
