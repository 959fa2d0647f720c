"""One series' padding, jumps and unreadable cells."""

from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats
from core.platform.calendar import LESS_OFTEN, Days, reports_less_often
from core.platform.platform import Flaw
from core.reading.checks.mixed_units import AS_IF_MIXED, steps_in_size
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.align import Panel
from core.reading.series.frequency import SPELL, in_spells
from core.reading.series.history import History

JUMP = 10  # times the move that a series exceeds one period in ten
MOST_GARBLED = 0.05


def without_padding(history: History, ranked: Bools, options: ReadOptions, readback: ReadBack) -> History:
    """Runs of exact zeros before a launch or after a closure, which stand for no return at all."""
    zeros, least = history.returns == 0, np.maximum(3, history.per_year / 4)
    if options.zeros == "real" or not (ranked & (history.total(zeros) >= least)).any():
        return history
    moves = np.cumulative_sum(np.abs(history.returns) > 0, dtype=np.int32, include_initial=True)
    at_edges, padding = moves[history.edges], np.zeros_like(zeros)
    for outside in (moves[1:] == history.each(at_edges[:-1]), moves[:-1] == history.each(at_edges[1:])):
        long_enough = history.total(outside & zeros) >= least
        padding |= outside & zeros & history.each(long_enough & ranked & (np.diff(at_edges) > 0))
    if not padding.any():
        return history
    if options.zeros is None:
        series = history.series[padding.argmax()]
        text = (
            f"{history.names[series]} starts or ends with {history.total(padding)[series]:.0f}"
            " returns of exactly 0. Was it not running then?"
        )
        raise Question.about(
            "zeros", text, {"missing": "Not running: leave them out", "real": "They are real returns"}
        )
    readback.note(f"{padding.sum():,} zeros at the start or end of a record were taken as no return.")
    return replace(history, returns=np.where(padding, np.nan, history.returns))


def _slower_spells(returns: Floats, dates: Days, periods_per_year: float) -> dict[int, str]:
    """Series with a run of returns so far apart that each must cover several periods."""
    present, days, reasons = ~np.isnan(returns), dates.astype(int), {}
    broken = (present[1:] & ~present[:-1]).sum(axis=0) >= SPELL
    broken[broken] = ~reports_less_often(returns[:, broken], periods_per_year)  # which is no mere spell
    for column in np.flatnonzero(broken).tolist():
        rows = np.flatnonzero(present[:, column])
        for last in rows[1:][in_spells(np.diff(days[rows]) >= max(6, 2.7 * 365 / periods_per_year))][-1:]:
            reasons[column] = (
                f"Up to {dates[last]} it reports less often than the rest of the file. Choose other dates."
            )
    return reasons


def _jumps(history: History, inside: Bools) -> dict[int, str]:
    """Judged on each series' own dates, where a split stands out most."""
    returns, reasons = history.returns, {}
    suspect = inside & (
        (returns >= 0.95) | (returns < -1) | (history.each(history.navs) & (returns <= -0.45))
    )
    for series in np.unique(history.series[suspect]).tolist():
        own = history.span_of(series)
        sizes = np.where(inside[own], np.abs(returns[own]), 0)
        at = np.where(suspect[own], sizes, 0).argmax()
        impossible = (returns[own][inside[own]] < -1).any()
        if impossible or sizes[at] > JUMP * np.quantile(sizes[sizes > 0], 0.9, method="lower"):
            move = f"Row {history.rows[own][at]} gives a return of {returns[own][at]:+.0%}"
            reasons[series] = f"{move}, which may be an error of units or a split."
    return reasons


def flaws_of(history: History, panel: Panel) -> dict[str, Flaw]:
    """What holds a series out of the review. `panel` has only the periods that are used."""
    returns, per_year = panel.returns, panel.frequency.per_year
    reasons, inside = {}, np.ones(history.days.size, dtype=bool)
    if panel.dates is not None:
        reasons = _slower_spells(returns, panel.dates, per_year)
        first, last = panel.dates[[0, -1]].astype(int)
        inside = (history.days > first - 365 / per_year) & (history.days <= last)
    reasons |= _jumps(history, inside)
    steps = steps_in_size(returns)
    for column in np.flatnonzero((steps > 0) & ~history.navs).tolist():
        reasons[column] = AS_IF_MIXED.format(panel.rows[steps[column], column])
    # If what is unreadable is, say, every loss, the rest of the record is no guide.
    counts = (~np.isnan(returns)).sum(axis=0)
    for column in np.flatnonzero(history.garbled > np.maximum(1, MOST_GARBLED * counts)).tolist():
        reasons[column] = f"{history.garbled[column]} of its cells cannot be read as numbers."
    flaws = {
        history.names[column]: Flaw(reason, fatal=not counts[column]) for column, reason in reasons.items()
    }
    slower = (history.per_year < per_year / 1.5) & history.navs & (counts == 0) & (history.counts > 1)
    return flaws | {history.names[column]: Flaw(LESS_OFTEN, fatal=True) for column in np.flatnonzero(slower)}
