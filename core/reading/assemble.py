"""From the series of one table, or of several, to a platform."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.platform.calendar import DAILY
from core.platform.platform import Flaw, Platform
from core.platform.returns import Returns
from core.platform.roster import NOT_GIVEN, Roster
from core.reading.cells.dates import window_bound
from core.reading.checks.mixed_units import refuse_mixed_rows
from core.reading.checks.suspects import flaws_of, without_padding
from core.reading.columns.not_managers import not_managers
from core.reading.limits import check_managers
from core.reading.options import SERIES_ROLES, SUMMARY_ONLY, Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.align import Panel, aligned
from core.reading.series.cash import cash_by_behaviour, choose_cash, sounds_like_cash
from core.reading.series.cash_returns import cash_in_each_period, with_cash_in_returns
from core.reading.series.frequency import shared_frequency
from core.reading.series.history import History, joined
from core.reading.series.observations import Observations
from core.reading.series.units import NO_RETURNS, decimal_or_percent, to_returns


@dataclass(frozen=True, eq=False)
class Series:
    """One file's returns, each series still on its own dates."""

    history: History
    kinds: dict[str, str]  # of those that are not managers
    cash: str | float | None  # a series' name, or an annual rate
    facts: dict[str, Any]
    doubt: Question | None = None  # about the units, which matter only once cash is subtracted


def _chosen_kinds(parts: list[Observations], options: ReadOptions) -> dict[str, str]:
    """What the analyst has said each series is, by its name or by its column's."""
    chosen = (
        options.roles
        | dict.fromkeys(options.include, "manager")
        | ({options.cash: "cash"} if options.cash else {})
    )
    found: dict[str, str] = {}
    for part in parts:
        found |= dict.fromkeys(part.repeated, "cash")
        for name, label in zip(part.names, part.labels, strict=True):
            if (kind := chosen.get(name) or chosen.get(label)) in SERIES_ROLES:
                found[name] = kind
    return found


def series_of(parts: list[Observations], options: ReadOptions, readback: ReadBack) -> Series:
    """In a book, a file may hold references alone."""
    options.refuse_idle("a file of returns", *SUMMARY_ONLY)
    names = list(dict.fromkeys(name for part in parts for name in part.names))
    chosen, excluded = _chosen_kinds(parts, options), set(options.exclude)
    kinds = not_managers(names) | chosen
    ranked = {name for name in names if kinds.get(name, "manager") == "manager"} - excluded
    check_managers(len(ranked))
    sounding = {name for name in ranked - set(chosen) if sounds_like_cash(name)}
    histories, in_doubt = [], False
    for part in parts:  # cash's small numbers would be no guide to the units
        own = set(part.names) - {name for name in part.names if kinds.get(name) == "cash"}
        guides = (own & ranked) - sounding or own & ranked or own
        history, unsure = to_returns(part, _among(part.names, guides), options, readback)
        histories.append(history)
        in_doubt |= unsure
    history = joined(histories, readback)
    unsaid = options.cash is None and "cash" not in kinds.values()
    judged = _among(names, ranked - set(chosen))
    kinds |= dict.fromkeys(cash_by_behaviour(history, judged, _among(names, sounding), unsaid), "cash")
    readback.recast(kinds)
    choice = choose_cash(history, [name for name in names if kinds.get(name) == "cash"], options)
    doubt = decimal_or_percent("These returns could be decimals or percentages, and cash makes that matter.")
    if choice and in_doubt:
        raise doubt
    kinds = {name: kind for name, kind in kinds.items() if kind != "manager"}
    if isinstance(choice, str):
        history = with_cash_in_returns(history, choice, options, readback)
    history = without_padding(history, ~_among(names, {*kinds, *excluded}), options, readback)
    facts = _facts(parts, names)
    readback.show_currencies(names, facts.pop("currency", []))
    return Series(history, kinds, choice, facts, doubt if in_doubt else None)


def _among(names: list[str], some: set[str]) -> Bools:
    return np.array([name in some for name in names], dtype=bool)


def _window(panel: Panel, options: ReadOptions, readback: ReadBack) -> slice:
    if not (options.start or options.end):
        return slice(None)
    if (dates := panel.dates) is None:
        raise InputError("The file has no dates, so it cannot be cut to a window.")
    first = np.searchsorted(dates, window_bound(options.start, last=False)) if options.start else 0
    end = np.searchsorted(dates, window_bound(options.end, last=True), "right") if options.end else dates.size
    if first >= end:
        raise InputError(f"No dates fall in that window. The file runs from {dates[0]} to {dates[-1]}.")
    if outside := dates.size - (end - first):
        readback.note(f"{outside:,} periods outside the chosen dates were left out.")
    return slice(first, end)


def _calendars(history: History, panel: Panel, readback: ReadBack) -> Floats | None:
    """Each series' own days a year, if they differ."""
    frequency = panel.frequency
    readback.facts["frequency"] = f"{frequency.name} ({frequency.per_year} a year)"
    if faster := [history.names[series] for series in np.flatnonzero(panel.compounded)]:
        who = faster[0] + f" and {len(faster) - 1:,} more" * (len(faster) > 1)
        readback.note(
            f"The returns of {who} were compounded to {frequency.name} ones, so that all are compared alike."
            " A period that is only partly covered is left out."
        )
    own = np.where(history.per_year > DAILY, history.per_year, frequency.per_year)
    if frequency.per_year < DAILY or (own == frequency.per_year).all():
        return None
    readback.facts["frequency"] = f"daily ({own.min():.0f} to {own.max():.0f} a year, each on its own days)"
    return own


def _cash_in_words(choice: str | float | None, returns: Returns, needed: Bools) -> str:
    if not isinstance(choice, str):
        return "none subtracted" if choice is None else f"{choice * 100:g}% a year"
    if (lacking := needed & np.isnan(returns.cash)).any():
        raise InputError(
            f"The cash column “{choice}” has no value for {returns.period_names[lacking.argmax()]}. "
            "Fill it in, add a file that has it, choose other dates, or give cash as an annual rate."
        )
    rate = returns.cash[needed].mean() * returns.per_year if needed.any() else 0
    return f"column “{choice}”, which averages {rate:.2%} a year"


def _facts(parts: list[Observations], names: list[str]) -> dict[str, Any]:
    facts: dict[str, dict[str, Any]] = {}
    money = next(({"money": part.facts["money"]} for part in parts if "money" in part.facts), {})
    for part in parts:
        for fact in part.facts.keys() - money.keys():
            facts.setdefault(fact, {}).update(zip(part.names, part.facts[fact], strict=False))
    return money | {
        fact: [given.get(name, NOT_GIVEN.get(fact, "")) for name in names] for fact, given in facts.items()
    }


def _excluded_by_header(history: History, options: ReadOptions) -> dict[str, Flaw]:
    """A manager may be named by the column that is read, as in "Elm Adj. NAV"."""
    headers = set(options.exclude) - set(history.names)
    named = [name for name, label in zip(history.names, history.labels, strict=True) if label in headers]
    return dict.fromkeys(named, Flaw("Excluded by the analyst.", fatal=True))


def platform_of(series: Series, options: ReadOptions, readback: ReadBack) -> Platform:
    history, kinds, choice = series.history, series.kinds, series.cash
    names = history.names
    ranked = ~_among(names, {*kinds, *options.exclude})
    if not history.counts[ranked].any():
        raise InputError(NO_RETURNS)
    panel = aligned(history, shared_frequency(history, ranked, options), bool(options.frequency), readback)
    per_year, rows = panel.frequency.per_year, _window(panel, options, readback)
    if isinstance(choice, str):
        cash = cash_in_each_period(history, choice, panel)[rows]
    else:
        cash = np.full(len(panel.returns), (choice or 0) / per_year)[rows]
    dates = None if panel.dates is None else panel.dates[rows]
    panel = replace(panel, dates=dates, returns=panel.returns[rows], rows=panel.rows[rows])
    if not options.units and (written := ranked & ~history.navs).any():
        refuse_mixed_rows(panel.returns, panel.rows, written, per_year)

    periods = np.arange(1, cash.size + 1) if dates is None else dates
    returns = Returns(panel.returns, cash, periods, per_year, _calendars(history, panel, readback))
    needed = returns.present[:, ranked].max(axis=1)
    said = readback.facts["cash"] = _cash_in_words(choice, returns, needed)
    if needed.any():
        used = np.array(returns.period_names)[needed].tolist()
        readback.facts["start"], readback.facts["end"] = used[0], used[-1]
    already_excess = bool(choice is None and options.cash)
    return Platform(
        Roster.of(names, kind=[kinds.get(name, "manager") for name in names], **series.facts),
        returns,
        flaws_of(history, panel) | _excluded_by_header(history, options),
        said if choice is not None else "already excess" if already_excess else None,
        (f"Cash: {said}{', as the returns are already in excess of it' * already_excess}.",),
    )
