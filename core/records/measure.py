"""From returns to records."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.records.calendar import SAMPLED_MANAGERS, frequency_of
from core.records.raw import raw_statistics
from core.records.records import Exclusion, Records
from core.records.screen import MIN_MONTHS, unusable_returns
from core.records.shared_luck import errors_of
from core.records.smoothing import unsmooth

if TYPE_CHECKING:
    import pandas as pd

CLOSED_AFTER_YEARS = 0.25  # without a return


def measure(
    returns: pd.DataFrame,
    periods_per_year: float | None = None,
    min_months: float = MIN_MONTHS,
    confirmed: Collection[str] = (),
) -> Records:
    """Each column's Sharpe ratio, raw and corrected for smoothing, with errors and their correlation.

    `returns` holds decimal excess returns, a column a manager, NaN where there is none. The frequency comes
    from its DatetimeIndex unless given. Columns that cannot be ranked are left out of `names` and listed
    in `excluded`; naming one in `confirmed` keeps it in spite of a short or implausible record.
    """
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
    periods_per_year = periods_per_year or _periods_per_year(returns.index, values)

    raw = raw_statistics(values, periods_per_year)
    reasons = unusable_returns(names, values, raw, periods_per_year, min_months, confirmed)
    excluded = tuple(Exclusion(names[column], reason) for column, reason in reasons.items())
    kept = [column for column in range(len(names)) if column not in reasons]
    if not kept:
        example = f" {excluded[0].name}: {excluded[0].reason}" if excluded else ""
        raise InputError(f"No manager has a usable record.{example}")
    records = records_from([names[column] for column in kept], values[:, kept], periods_per_year)
    return replace(records, excluded=excluded, returns=returns.iloc[:, kept])


def _periods_per_year(index: pd.Index, values: Floats) -> float:
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    if not hasattr(index, "tz_localize"):
        raise InputError("Give the returns a DatetimeIndex, or pass periods_per_year.")
    row, manager = np.nonzero(~np.isnan(values[:, :SAMPLED_MANAGERS]))
    frequency = frequency_of(manager, index.tz_localize(None).to_numpy()[row])
    if frequency is None:
        raise InputError("The dates are too few or too irregular to show a frequency. Pass periods_per_year.")
    return frequency.per_year


def records_from(
    names: list[str],
    returns: Floats,
    periods_per_year: float,
    smoothing: bool = True,
    correlation: bool = True,
) -> Records:
    """The measurement itself, for columns known to be usable. Either correction can be turned off."""
    raw, present = raw_statistics(returns, periods_per_year), ~np.isnan(returns)
    deviations = np.where(present, returns - raw.annual_return / periods_per_year, 0)
    deviations /= np.linalg.norm(deviations, axis=0)
    sampling = 1 / raw.years
    records = Records(
        tuple(names),
        raw.sharpe,
        raw.sharpe,
        np.sqrt(sampling),
        raw.years,
        periods_per_year=periods_per_year,
        volatility=raw.volatility,
        closed=_closed(present, periods_per_year),
    )
    if not (smoothing or correlation):
        return records

    extra = np.zeros(len(names))
    if smoothing:
        unsmoothed = unsmooth(raw.sharpe, sampling, deviations, present)
        extra = unsmoothed.extra_variance
        records = replace(
            records,
            estimate=unsmoothed.estimate,
            autocorrelation=unsmoothed.autocorrelation,
            smoothing=unsmoothed.factor,
            volatility=raw.volatility / unsmoothed.factor,
        )
    # The volatility under a Sharpe ratio is an estimate too (Lo, 2002).
    extra = extra + records.estimate**2 / (2 * (raw.count - 1))
    if not correlation:
        return replace(records, se=np.sqrt(sampling + extra))
    se, corr, average = errors_of(records.estimate, sampling, extra, deviations, present)
    return replace(records, se=se, corr=corr, average_correlation=average)


def _closed(present: Bools, periods_per_year: float) -> Bools:
    silent = present[::-1].argmax(axis=0)
    return silent - silent.min() > max(CLOSED_AFTER_YEARS * periods_per_year, 1)
