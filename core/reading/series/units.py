"""Whether the numbers are decimal returns, percentages or NAVs, and the returns that they come to."""

import re
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.reading.figures import LEVELS, PRICES, RETURNS, figure_of
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.frequency import own_frequencies
from core.reading.series.history import History, history_of
from core.reading.series.observations import Observations
from core.reading.series.totals import Totals
from core.reading.words import plain

LABELS = {
    "decimal": "Decimal returns (0.01 is 1%)",
    "percent": "Percent returns (1 is 1%)",
    "nav": "NAVs or prices",
}
# Annual volatility, read as a decimal, that only percentages reach; and that percentages seldom stay under.
SURELY_PERCENT, SURELY_DECIMAL = 1.5, 0.45
NOT_RETURNS = 250
SAYS_PERCENT = re.compile(r"%\)?$|\(%|(?<![a-z])(pct|percent|PCT|PERCENT)(?![a-z])|P(ct|ercent)(?![a-z])")
MOST_PERSISTENT = 0.8  # the wandering of returns whose autocorrelation is 0.68
NO_RETURNS = "No manager has any returns. Cash, benchmarks and totals are not ranked."


def decimal_or_percent(why: str) -> Question:
    labels = {unit: LABELS[unit] for unit in ("decimal", "percent")}
    return Question.about("units", f"{why} Which are they?", labels)


def _typical(values: Floats) -> float:
    values = values[np.isfinite(values)]
    return float(np.median(values)) if values.size else np.nan


def steps_of(history: History, values: Floats) -> Floats:
    """The spread of each series' steps: 1.4 times the series' own for returns, far less for a level."""
    return history.moments(values - history.before(values))[1]


def _levels(history: History, ranked: Bools, figures: list[str]) -> Bools:
    """The series that are NAVs."""
    numbers = np.where(history.numbers == 0, np.nan, history.numbers)
    (mean, spread), steps = history.moments(numbers), steps_of(history, numbers)
    count = history.total(history.numbers != 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        wandering, unsteadiness = steps / spread, steps / mean
    filled = ranked & (count > 0)
    positive = history.total((history.numbers < 0) | history.percent) == 0
    called_levels, called_returns = np.isin(figures, LEVELS) & ranked, np.isin(figures, RETURNS)
    if not filled.any():  # cash alone, whose index only rises
        rises = (history.total(numbers < history.before(numbers)) == 0) & (spread > 1e-9)
        return positive & ((mean > 20) | (rises & (mean > 0.9)))
    if positive[filled].mean() < 0.8:
        levels = positive & ((mean > 20) | called_levels) & (count > 5) & (wandering < 1)
        if _typical(wandering[filled & (count > 20) & ~(levels & called_levels)]) < MOST_PERSISTENT:
            text = (
                "Each value is close to the one before, as in cumulative, year-to-date or rolling returns."
                " Give each period's own return, or NAVs. Or say what they are:"
            )
            raise Question.about("units", text, LABELS)
        return levels
    all_called = all(figure_of(label) in ("nav", "total", "quote") for label in set(history.labels))
    steady = _typical(unsteadiness[filled]) < 0.25
    called_values = figure_of(history.labels[0]) in (*RETURNS, "account") and not called_levels[0]
    if (
        all_called
        or _typical(mean[filled]) > 20
        or (steady and _typical(wandering[filled]) < 1.05 and not called_values)
    ):
        # Returns may stand among them, as a benchmark's or as cash's do.
        return ~(
            (history.total(history.numbers < 0) > 0.1 * count) & (wandering > 1)
            | (called_returns & ~positive)
        )
    good_quarter = count.max() <= 3 and (mean[filled].max() < 0.5 or not positive[filled].all())
    if good_quarter or (not steady and _typical(wandering[filled]) >= 1.05):
        return np.zeros_like(ranked)
    raise Question.about(
        "units",
        "No value is negative, so these could be returns or NAVs. Which are they? (If 1.02 means 2%, subtract"
        " 1 first.)",
        LABELS,
    )


def _percent_series(history: History, among: Bools, ranked: Bools) -> tuple[Bools, bool]:
    """The series whose bare numbers are percentages, and whether that is in doubt."""
    if (history.total(history.percent) > 0)[among].any():
        # Cells with a sign show how large a return is here.
        usual = _typical(np.abs(history.numbers[history.percent & (history.numbers != 0)]))
        sizes = history.moments(np.where(history.percent, np.nan, np.abs(history.numbers)))[0]
        return np.where(ranked, sizes > usual / 10, _typical(sizes[ranked]) > usual / 10), False
    mean, spread = history.moments(history.numbers)
    size = np.fmax(spread * np.sqrt(history.per_year), np.abs(mean) * history.per_year)
    usual = _typical(size[among & (ranked if (among & ranked).any() else size > 0)])
    stated = np.array([bool(SAYS_PERCENT.search(label)) for label in history.labels])
    doubt = bool(SURELY_DECIMAL < usual < SURELY_PERCENT and not stated[ranked].all())
    if usual > NOT_RETURNS:
        raise InputError(
            "These numbers are too large to be returns, even in percent. Convert basis points or"
            " profits to returns."
        )
    if usual > 0.8:
        return stated | ~(ranked & (size < min(SURELY_DECIMAL, usual / 30))), doubt
    return stated | (ranked & (history.total(history.numbers < -1) > 1) & (size > SURELY_PERCENT)), doubt


def _describe(history: History, figures: list[str], applied: dict[str, Bools], readback: ReadBack) -> None:
    for series, (name, label, figure) in enumerate(zip(history.names, history.labels, figures, strict=True)):
        kind = "Return" if not history.navs[series] else "NAV" if figure in PRICES else "Total-return index"
        source = f" in “{label}”" if label and label != name and plain(label) != kind.lower() else ""
        readback.figures[name] = ", ".join(
            [kind + source, *(words for words, to in applied.items() if to[series])]
        )


def to_returns(
    found: Observations, ranked: Bools, options: ReadOptions, readback: ReadBack
) -> tuple[History, bool]:
    """One table's series as decimal returns, and whether they might be a hundred times too large or small."""
    if not found.entries.codes.size:
        raise InputError("The table holds no returns.")
    mark = readback.facts["decimal"] = options.decimal or found.values.decimal_mark(found.entries.codes)
    history = history_of(found, mark, readback)
    if ranked.any() and not history.counts[ranked].any():
        raise InputError(NO_RETURNS)
    history = replace(history, per_year=own_frequencies(history, options))
    figures = found.figures or [""] * ranked.size
    navs = (
        np.full(ranked.size, options.units == "nav") if options.units else _levels(history, ranked, figures)
    )
    percent, doubt = np.full(ranked.size, options.units == "percent"), False
    if not options.units and not navs.all():
        percent, doubt = _percent_series(history, ~navs, ranked)
    history, applied = replace(history, navs=navs), {}
    if (impossible := history.each(navs & ranked) & (history.numbers <= 0)).any():
        history.list_unused(impossible, "A NAV must be above zero; left blank.", readback)
        history = history.keep(~impossible)
    returns = history.numbers
    if (scaled := history.percent | history.each(percent)).any():
        returns = np.where(scaled, returns / 100, returns)
    if navs.any():
        totals = Totals(history, found, mark, options)
        growth = totals.returns(readback)
        growth[(history.numbers <= 0) | (totals.before <= 0)] = np.nan
        returns, applied = (
            growth if navs.all() else np.where(history.each(navs), growth, returns),
            totals.applied,
        )
    _describe(history, figures, applied, readback)

    units = np.where(
        navs, "nav", np.where(percent | (history.total(history.percent) > 0), "percent", "decimal")
    )
    counted = ranked & (history.counts > 0)
    usual = readback.facts["units"] = max(LABELS, key=lambda unit: np.sum(units[counted] == unit))
    for series in np.flatnonzero(counted & (units != usual))[:20]:
        readback.note(f"{history.names[series]} was read as “{units[series]}”, unlike the other columns.")
    return replace(history, returns=returns), doubt
