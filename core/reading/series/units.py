"""Whether the numbers are decimal returns, percentages or NAVs, and the returns that they come to."""

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.platform.raw import raw_statistics
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.panel import Panel
from core.reading.words import means, plain

LABELS = {
    "decimal": "Decimal returns (0.01 is 1%)",
    "percent": "Percent returns (1 is 1%)",
    "nav": "NAVs or prices",
}
# Annual volatility, read as a decimal, that only percentages reach; and that percentages seldom stay under.
SURELY_PERCENT, SURELY_DECIMAL = 1.5, 0.45
NOT_RETURNS = 250
MOST_PERSISTENT = 0.8  # the wandering of returns whose autocorrelation is 0.68
LONGEST_HOLIDAY = 10  # days


def _typical(values: Floats) -> float:
    values = values[np.isfinite(values)]
    return float(np.median(values)) if values.size else np.nan


def _wandering(numbers: Floats) -> Floats:
    """Steps as a share of the column's spread: about 1.4 for returns, far less for a level."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return raw_statistics(np.diff(numbers, axis=0), 1).volatility / raw_statistics(numbers, 1).volatility


def _levels(panel: Panel, ranked: Bools) -> Bools:
    """The columns that hold NAVs."""
    numbers = np.where(panel.numbers == 0, np.nan, panel.numbers)
    raw, wandering = raw_statistics(numbers, 1), _wandering(numbers)
    filled = ranked & (raw.count > 0)
    positive = ((numbers < 0) | panel.percent).sum(axis=0) == 0
    if positive[filled].mean() < 0.8:
        if _typical(wandering[filled & (raw.count > 20)]) < MOST_PERSISTENT:
            text = (
                "Each value is close to the one before, as in cumulative, year-to-date or rolling returns."
                " Give each period's own return, or NAVs. Or say what they are:"
            )
            raise Question.about("units", text, LABELS)
        return positive & (raw.annual_return > 20) & (raw.count > 5) & (wandering < 1)
    if all(means(label, "nav") for label in set(panel.labels)) or _typical(raw.annual_return[filled]) > 20:
        return np.ones_like(ranked)
    steady = _typical((raw.volatility * wandering / raw.annual_return)[filled]) < 0.25
    if steady and _typical(wandering[filled]) < 1.05 and not means(panel.labels[0], "value"):
        return np.ones_like(ranked)
    if not steady and _typical(wandering[filled]) >= 1.05:
        return np.zeros_like(ranked)
    raise Question.about(
        "units",
        "No value is negative, so these could be returns or NAVs. Which are they? (If 1.02 means 2%, subtract"
        " 1 first.)",
        LABELS,
    )


def _says_percent(label: str) -> bool:
    return (
        "%" in label.replace("%)", "%")[-1:]
        or "(%" in label
        or bool({"pct", "percent"} & set(plain(label).split()))
    )


def _percent_columns(panel: Panel, among: Bools, ranked: Bools, matters: bool) -> Bools:
    """The columns whose bare numbers are percentages. A Sharpe ratio depends on it only through cash."""
    bare = np.where(panel.percent, np.nan, panel.numbers)
    if panel.percent[:, among].any():
        # Cells with a sign show how large a return is here.
        usual = _typical(np.abs(panel.numbers[panel.percent & (panel.numbers != 0)]))
        sizes = raw_statistics(np.abs(bare), 1).annual_return
        return np.where(ranked, sizes > usual / 10, _typical(sizes[ranked]) > usual / 10)
    raw = raw_statistics(bare, panel.frequency.per_year)
    size = np.fmax(raw.volatility, np.abs(raw.annual_return))
    usual = _typical(size[among & ranked])
    stated = np.array([_says_percent(label) for label in panel.labels])
    if matters and SURELY_DECIMAL < usual < SURELY_PERCENT and not stated[ranked].all():
        labels = {unit: LABELS[unit] for unit in ("decimal", "percent")}
        raise Question.about(
            "units",
            "These returns could be decimals or percentages, and cash makes that matter. Which are they?",
            labels,
        )
    if usual > NOT_RETURNS:
        raise InputError(
            "These numbers are too large to be returns, even in percent. Convert basis points or profits to"
            " returns."
        )
    if usual > 0.8:
        return stated | ~(ranked & (size < min(SURELY_DECIMAL, usual / 30)))
    return stated | (ranked & ((bare < -1).sum(axis=0) > 1) & (size > SURELY_PERCENT))


def _nav_returns(panel: Panel, columns: Bools, readback: ReadBack) -> Floats:
    levels, names = panel.numbers[:, columns], np.array(panel.names, dtype=object)[columns]
    rows = panel.rows[:, columns]
    for period, column in np.argwhere(levels <= 0):
        readback.skip(
            rows[period, column],
            names[column],
            f"{levels[period, column]:g}",
            "A NAV must be above zero; left blank.",
        )
    levels = np.where(levels > 0, levels, np.nan)
    periods = np.arange(len(levels))[:, None]
    latest = np.maximum.accumulate(np.where(np.isnan(levels), -1, periods), axis=0)
    before = np.vstack([np.full((1, levels.shape[1]), -1), latest[:-1]])
    returns = np.where(before >= 0, levels / np.take_along_axis(levels, before, axis=0) - 1, np.nan)
    after_gap = ~np.isnan(returns) & (
        periods - before > (LONGEST_HOLIDAY if panel.frequency.days == 1 else 1)
    )
    for period, column in np.argwhere(after_gap):
        readback.skip(
            rows[period, column],
            names[column],
            f"{levels[period, column]:g}",
            "The NAV before is missing, so this period has no return.",
        )
    return np.where(after_gap, np.nan, returns)


def to_returns(
    panel: Panel, ranked: Bools, with_cash: bool, options: ReadOptions, readback: ReadBack
) -> tuple[Floats, Bools]:
    """Decimal returns, (periods, series), and which series were NAVs."""
    everywhere = np.ones_like(ranked)
    navs = everywhere & (options.units == "nav") if options.units else _levels(panel, ranked)
    percent = everywhere & (options.units == "percent")
    if not options.units and not navs.all():
        percent = _percent_columns(panel, ~navs, ranked, with_cash)
    returns = np.where(panel.percent | percent, panel.numbers / 100, panel.numbers)
    returns[:, navs] = _nav_returns(panel, navs, readback)
    units = np.where(navs, "nav", np.where(percent | panel.percent.any(axis=0), "percent", "decimal"))
    counted = ranked & ~np.isnan(returns).all(axis=0)
    usual = readback.facts["units"] = max(LABELS, key=lambda unit: np.sum(units[counted] == unit))
    for column in np.flatnonzero(counted & (units != usual))[:20]:
        readback.notes.append(
            f"{panel.names[column]} was read as “{units[column]}”, unlike the other columns."
        )
    return returns, navs
