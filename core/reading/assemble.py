"""From a panel of numbers to a platform."""

import numpy as np

from core.arrays import Bools
from core.errors import InputError
from core.platform.platform import Flaw, Platform
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.reading.cells.dates import window_bound
from core.reading.checks.mixed_units import refuse_mixed_rows
from core.reading.checks.suspects import held_out, without_padding
from core.reading.columns.not_managers import not_managers
from core.reading.limits import check_managers
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.cash import cash_returns, choose_cash, in_words
from core.reading.series.panel import Panel
from core.reading.series.units import to_returns


def _series_roles(panel: Panel, options: ReadOptions, readback: ReadBack) -> dict[str, str]:
    """The series that are not managers."""
    chosen = options.roles | dict.fromkeys(options.include, "manager") | {options.cash or "": "cash"}
    roles = not_managers(panel.names) | {name: chosen[name] for name in panel.names if name in chosen}
    readback.recast(roles)
    return {name: role for name, role in roles.items() if role in ("cash", "benchmark")}


def _window(panel: Panel, options: ReadOptions, readback: ReadBack) -> Bools:
    inside = np.ones(len(panel.numbers), dtype=bool)
    if (options.start or options.end) and panel.dates is None:
        raise InputError("The file has no dates, so it cannot be cut to a window.")
    if panel.dates is not None:
        if options.start:
            inside &= panel.dates >= window_bound(options.start, last=False)
        if options.end:
            inside &= panel.dates <= window_bound(options.end, last=True)
        if not inside.any():
            raise InputError(
                f"No dates fall in that window. The file runs from {panel.dates[0]} to {panel.dates[-1]}."
            )
        if not inside.all():
            readback.notes.append(f"{(~inside).sum():,} periods outside the chosen dates were left out.")
    return inside


def read_series(panel: Panel, options: ReadOptions, readback: ReadBack) -> Platform:
    names, per_year = panel.names, panel.frequency.per_year
    others, exclude = _series_roles(panel, options, readback), set(options.exclude)
    ranked = np.array([name not in others and name not in exclude for name in names])
    check_managers(int(ranked.sum()))
    if np.isnan(panel.numbers[:, ranked]).all():
        raise InputError("No manager has any returns. Cash, benchmarks and totals are not ranked.")
    choice = choose_cash(panel, [name for name, role in others.items() if role == "cash"], options)
    returns, navs = to_returns(panel, ranked, bool(choice), options, readback)
    readback.facts["cash"] = in_words(choice)
    cash = cash_returns(choice, panel, returns, navs, options, readback)
    inside = _window(panel, options, readback)
    returns = without_padding(returns, panel, ranked, options, readback)[inside]
    if not options.units and (written := ranked & ~navs).any():
        refuse_mixed_rows(returns[:, written], panel.rows[inside][:, written], per_year)
    periods, cash = np.array(panel.period_names())[inside].tolist(), cash[inside]
    needed = ~np.isnan(returns[:, ranked]).all(axis=1)
    if (lacking := needed & np.isnan(cash)).any():
        raise InputError(
            f"The cash column “{choice}” has no value for {periods[lacking.argmax()]}. "
            "Fill it in, choose other dates, or give cash as an annual rate."
        )

    if needed.any():
        readback.facts["start"], readback.facts["end"] = (
            periods[row] for row in np.flatnonzero(needed)[[0, -1]]
        )
    doubts = held_out(returns, navs, panel, inside)
    dates = np.arange(1, len(returns) + 1) if panel.dates is None else panel.dates[inside]
    said = in_words(choice) if choice is not None else "already excess" if options.cash else None
    taken = ", so returns are taken as already in excess of it" * (choice is None)
    return Platform(
        Roster.of(names, kind=[others.get(name, "manager") for name in names]),
        Returns(returns, cash, dates, per_year),
        {names[column]: Flaw(reason) for column, reason in doubts.items()},
        said,
        (f"Cash: {in_words(choice)}{taken}.",),
    )
