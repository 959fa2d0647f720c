"""From a platform to its records."""

from dataclasses import replace

import numpy as np

from core.arrays import Bools
from core.errors import InputError
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.platform.summary import Summary
from core.records.measurement import Measurement
from core.records.records import Records
from core.records.screen import Exclusion, left_out
from core.records.shared_luck import errors_of
from core.records.smoothing import corrected, unit_deviations

CLOSED_AFTER_YEARS = 0.25  # without a return


def records_of(platform: Platform, measurement: Measurement) -> Records:
    platform = platform.window(slice(*measurement.periods))
    roster, reasons = platform.roster, left_out(platform, measurement)
    if len(reasons) == len(roster):
        first = int((roster.kind == "manager").argmax()) if reasons else None
        example = "" if first is None else f" {roster.names[first]}: {reasons[first]}"
        raise InputError(f"No manager has a usable record.{example}")
    ranked = platform.select(np.delete(np.arange(len(roster)), list(reasons))) if reasons else platform
    records = (
        _of_summary(ranked.roster, ranked.reported, measurement)
        if isinstance(ranked.reported, Summary)
        else _of_returns(ranked.roster, ranked.reported, measurement)
    )
    return replace(
        records, excluded=tuple(Exclusion(roster.names[row], reasons[row]) for row in sorted(reasons))
    )


def _of_summary(roster: Roster, summary: Summary, measurement: Measurement) -> Records:
    correlation, later = measurement.correlation * measurement.shared_luck, summary.next_period
    return Records(
        roster,
        summary.record,
        summary.record,
        summary.se,
        summary.years,
        corr=correlation or None,
        average_correlation=correlation,
        metric=summary.metric,
        volatility=summary.volatility,
        next_period=None if later is None or np.isnan(later).all() else later,
        truth=summary.truth,
    )


def _of_returns(roster: Roster, returns: Returns, measurement: Measurement) -> Records:
    raw, deviations = returns.raw, unit_deviations(returns)
    sampling = 1 / raw.years
    records = Records(
        replace(roster, closed=roster.closed | stopped_reporting(roster, returns)),
        raw.sharpe,
        raw.sharpe,
        np.sqrt(sampling),
        raw.years,
        returns=returns,
        volatility=raw.volatility,
    )
    if not (measurement.smoothing or measurement.shared_luck):
        return records

    unsmoothed = corrected(returns, deviations, measurement.smoothing)
    extra = unsmoothed.extra_variance
    if measurement.smoothing:
        records = replace(
            records,
            estimate=unsmoothed.estimate,
            autocorrelation=unsmoothed.autocorrelation,
            smoothing=unsmoothed.factor,
            volatility=raw.volatility / unsmoothed.factor,
        )
    if not measurement.shared_luck:
        return replace(records, se=np.sqrt(sampling + extra))
    se, corr, average = errors_of(records.estimate, sampling, extra, deviations, returns.present)
    return replace(records, se=se, corr=corr, average_correlation=average)


def stopped_reporting(roster: Roster, returns: Returns) -> Bools:
    """A manager who is known to hold capital is late, not closed."""
    last, holds = returns.spans[1], (roster.capital > 0) | (roster.status == "held")
    return ~holds & (last.max() - last > max(CLOSED_AFTER_YEARS * returns.per_year, 1))
