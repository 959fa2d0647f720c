"""Who cannot be ranked, and why. This is the only place that leaves a manager out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools
from core.platform.calendar import LESS_OFTEN, reports_less_often
from core.platform.platform import Platform
from core.platform.raw import CONSTANT_BELOW, raw_statistics
from core.platform.returns import Returns
from core.platform.summary import SHARPE_RATIO, Summary
from core.records.measurement import Measurement

FEWEST_RETURNS = 3
LARGEST_SHARPE = 10
CONFIRM = "Held out until you confirm it by including this manager."
NOT_MANAGERS = {
    "cash": "Cash is not ranked.",
    "benchmark": "A benchmark or a total is not ranked.",
    "factor": "A factor is not ranked.",
}

Reasons = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Exclusion:
    """A manager who is in the file but not in the review."""

    name: str
    reason: str


def _each(rows: Bools, reason: str) -> Reasons:
    return ((row, reason) for row in np.flatnonzero(rows).tolist())


def _too_short(years: np.ndarray, judged: Bools, least: float) -> Reasons:
    months = years * 12
    # A year of trading days is a few short of 252 in some markets.
    for row in np.flatnonzero(judged & (months < 0.96 * least) & (months.round(1) < least)).tolist():
        yield row, f"The record is {months[row]:.3g} months long; the minimum is {least:g}."


def _implausible(sharpe: np.ndarray, judged: Bools) -> Reasons:
    for row in np.flatnonzero(judged & (np.abs(sharpe) > LARGEST_SHARPE)).tolist():
        size = f"A Sharpe ratio of {sharpe[row]:.4g} is beyond ±{LARGEST_SHARPE}"
        yield row, f"{size} and may be a typing error. {CONFIRM}"


def _of_summary(summary: Summary, judged: Bools, least: float) -> Reasons:
    if summary.metric == SHARPE_RATIO:
        yield from _implausible(summary.record, judged)
        yield from _too_short(summary.years, judged & summary.timed, least)


def _of_returns(returns: Returns, judged: Bools, least: float) -> Reasons:
    raw = returns.raw
    yield from _each(raw.count == 0, "It has no returns.")
    yield from _each(
        reports_less_often(returns.total, returns.per_year),
        LESS_OFTEN,
    )
    yield from _too_short(raw.years, judged, least)
    for row in np.flatnonzero(raw.count < FEWEST_RETURNS).tolist():
        yield row, f"A Sharpe ratio needs at least {FEWEST_RETURNS} returns, and it has {raw.count[row]}."
    # A constant return less a varying cash return would otherwise pass for a record.
    gross = raw_statistics(returns.total, returns.own_per_year) if returns.cash.any() else raw
    constant = np.isnan(raw.sharpe) | (gross.volatility <= CONSTANT_BELOW * np.abs(gross.annual_return))
    yield from _each(constant, "Its return is the same in every period, so it has no Sharpe ratio.")
    yield from _implausible(raw.sharpe, judged)


def _copies(returns: Returns, names: tuple[str, ...], among: Bools, judged: Bools) -> Reasons:
    first_with: dict[bytes, int] = {}
    fingerprints = np.ascontiguousarray(np.where(returns.present, returns.total.round(10) + 0.0, np.inf).T)
    for row in np.flatnonzero(among).tolist():
        if (first := first_with.setdefault(fingerprints[row].tobytes(), row)) != row and judged[row]:
            yield row, f"Its returns are the same as those of {names[first]}, so they count once."


def left_out(platform: Platform, measurement: Measurement) -> dict[int, str]:
    """The first reason found against each position in the roster."""
    roster, reported, least = platform.roster, platform.reported, measurement.min_months
    judged = np.array([id not in measurement.confirmed for id in roster.ids], dtype=bool)
    reasons: dict[int, str] = {}
    for row, (id, name, kind) in enumerate(zip(roster.ids, roster.names, roster.kind, strict=True)):
        if kind in NOT_MANAGERS or id in measurement.excluded:
            reasons[row] = NOT_MANAGERS.get(kind, "Excluded by the analyst.")
        elif (flaw := platform.flaws.get(name)) and (flaw.fatal or judged[row]):
            reasons[row] = flaw.reason if flaw.fatal else f"{flaw.reason} {CONFIRM}"
    if isinstance(reported, Summary):
        return dict(list(_of_summary(reported, judged, least))[::-1]) | reasons
    reasons = dict(list(_of_returns(reported, judged, least))[::-1]) | reasons
    among = ~np.isin(np.arange(len(roster)), list(reasons))
    return reasons | dict(_copies(reported, roster.names, among, judged))
