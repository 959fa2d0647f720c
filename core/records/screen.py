"""Which managers cannot be ranked, and why."""

from collections.abc import Collection, Sequence

import numpy as np

from core.arrays import Floats
from core.records.calendar import reports_less_often
from core.records.raw import RawStatistics

MIN_MONTHS = 12
FEWEST_RETURNS = 3
LARGEST_SHARPE = 10
CONFIRM = "Held out until you confirm it by including this manager."


def too_short(years: float, min_months: float) -> str | None:
    # A year of trading days is a few short of 252 in some markets.
    if years * 12 < 0.96 * min_months and round(years * 12, 1) < min_months:
        return f"The record is {years * 12:.3g} months long; the minimum is {min_months:g}."
    return None


def implausible(sharpe: float) -> str | None:
    if abs(sharpe) > LARGEST_SHARPE:
        return (
            f"A Sharpe ratio of {sharpe:.4g} is beyond ±{LARGEST_SHARPE} and may be a typing error. {CONFIRM}"
        )
    return None


def unusable_returns(
    names: Sequence[str],
    returns: Floats,
    raw: RawStatistics,
    periods_per_year: float,
    min_months: float,
    confirmed: Collection[str],
) -> dict[int, str]:
    """The reason for each column that is left out. A `confirmed` manager is spared the judgement calls."""
    reasons: dict[int, str] = {}
    sparse = reports_less_often(returns, periods_per_year)
    first_with: dict[bytes, str] = {}
    fingerprints = np.ascontiguousarray(np.where(np.isnan(returns), np.inf, returns.round(10) + 0.0).T)
    for column, name in enumerate(names):
        count, judged = raw.count[column], name not in confirmed
        if count == 0:
            reason: str | None = "It has no returns."
        elif sparse[column]:
            reason = "It reports less often than the others. Give every manager at one frequency."
        elif judged and (short := too_short(raw.years[column], min_months)):
            reason = short
        elif count < FEWEST_RETURNS:
            reason = f"A Sharpe ratio needs at least {FEWEST_RETURNS} returns, and it has {count}."
        elif np.isnan(raw.sharpe[column]):
            reason = "Its return is the same in every period, so it has no Sharpe ratio."
        elif not (reason := implausible(raw.sharpe[column]) if judged else None):
            twin = first_with.setdefault(fingerprints[column].tobytes(), name)
            reason = (
                f"Its returns are the same as those of {twin}, so they count once."
                if judged and twin != name
                else None
            )
        if reason:
            reasons[column] = reason
    return reasons
