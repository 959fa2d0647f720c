"""Returns that are probably not what the analyst meant."""

import numpy as np

from core.arrays import Bools, Floats
from core.platform.calendar import Days
from core.reading.checks.mixed_units import AS_IF_MIXED, steps_in_size
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.panel import Panel

JUMP = 10  # times the move that a series exceeds one period in ten
MOST_GARBLED = 0.05
SPELL = 4  # long gaps in a row


def without_padding(
    returns: Floats, panel: Panel, ranked: Bools, options: ReadOptions, readback: ReadBack
) -> Floats:
    """Runs of exact zeros before a launch or after a closure, which stand for no return at all."""
    moved = np.nan_to_num(returns) != 0
    outside = (np.cumsum(moved, axis=0) == 0, np.cumsum(moved[::-1], axis=0)[::-1] == 0)
    padding = np.zeros_like(moved)
    for end in outside:
        zeros = end & (returns == 0) & moved.any(axis=0) & ranked
        padding |= zeros & (zeros.sum(axis=0) >= max(3, panel.frequency.per_year / 4))
    if padding.any() and options.zeros is None:
        column = padding.any(axis=0).argmax()
        text = (
            f"{panel.names[column]} starts or ends with {padding[:, column].sum()} returns of exactly 0. Was"
            " it not running then?"
        )
        raise Question.about(
            "zeros", text, {"missing": "Not running: leave them out", "real": "They are real returns"}
        )
    if not padding.any() or options.zeros == "real":
        return returns
    readback.notes.append(f"{padding.sum():,} zeros at the start or end of a record were taken as no return.")
    return np.where(padding, np.nan, returns)


def _slower_spells(returns: Floats, dates: Days, periods_per_year: float) -> dict[int, str]:
    """Series with a run of returns so far apart that each must cover several periods."""
    series, period = np.nonzero(~np.isnan(returns.T))
    wide = np.diff(dates.astype(int)[period]) >= max(6, 2.7 * 365 / periods_per_year)
    total = np.cumulative_sum(wide & (np.diff(series) == 0), include_initial=True)
    ends = np.flatnonzero(total[SPELL:] - total[:-SPELL] == SPELL) + SPELL
    return {
        column: f"Up to {day} it reports less often than the rest of the file. Choose other dates."
        for column, day in zip(series[ends].tolist(), dates[period[ends]], strict=True)
    }


def held_out(returns: Floats, navs: Bools, panel: Panel, inside: Bools) -> dict[int, str]:
    """Series to leave out until the analyst confirms them, each with its reason."""
    rows, garbled = panel.rows[inside], panel.garbled
    reasons = (
        {} if panel.dates is None else _slower_spells(returns, panel.dates[inside], panel.frequency.per_year)
    )
    suspect = (returns >= 0.95) | (returns < -1) | (navs & (returns <= -0.45))
    for column in np.flatnonzero(suspect.any(axis=0)).tolist():
        sizes = np.abs(returns[:, column])
        period = np.where(suspect[:, column], sizes, 0).argmax()
        impossible = (returns[:, column] < -1).any()
        if impossible or sizes[period] > JUMP * np.quantile(sizes[sizes > 0], 0.9, method="lower"):
            move = f"Row {rows[period, column]} gives a return of {returns[period, column]:+.0%}"
            reasons[column] = f"{move}, which may be an error of units or a split."
    steps = steps_in_size(returns)
    for column in np.flatnonzero((steps > 0) & ~navs).tolist():
        reasons[column] = AS_IF_MIXED.format(rows[steps[column], column])
    # If what is unreadable is, say, every loss, the rest of the record is no guide.
    for column in np.flatnonzero(
        garbled > np.maximum(1, MOST_GARBLED * (~np.isnan(returns)).sum(axis=0))
    ).tolist():
        reasons[column] = f"{garbled[column]} of its cells cannot be read as numbers."
    return reasons
