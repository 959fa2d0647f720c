"""The parts of a book, joined into one platform."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from core.arrays import Ints
from core.book.book import Book
from core.book.continuity import check_no_hole
from core.book.edits import TYPED, typed_cells
from core.book.facts import extended, named_as_in, with_facts, without_omitted
from core.book.names import NOT_FOUND, aliased, near_matches, positions_in
from core.book.parts import Content, blamed_on, read_parts
from core.book.sources import shared_options
from core.book.splicing import spliced
from core.errors import InputError
from core.phrases import listed
from core.platform.calendar import DAILY, month_end
from core.platform.platform import Flaw, Platform
from core.platform.roster import Roster
from core.reading.assemble import Series, platform_of
from core.reading.limits import check_managers
from core.reading.options import EXCESS, RATE, Asking, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.cash import annual_rate, says_excess, which_cash
from core.reading.series.history import History
from core.source import Bundle

MARGIN_DAYS = 400  # of a reference's history, kept on either side of the managers'


def _within_reach(references: Series, managers: list[Series], readback: ReadBack) -> Series:
    """Without its decades before and after the managers, or a benchmark that is too coarse for them."""
    history, days = references.history, np.concatenate([each.history.days for each in managers])
    slowest = min(float(np.median(each.history.per_year)) for each in managers)
    coarse = (history.per_year < min(slowest, DAILY)) & (np.array(history.names) != references.cash)
    for series in np.flatnonzero(coarse):
        readback.note(f"{history.names[series]} is given less often than the managers, so it is not used.")
    near = (history.days > days.min() - MARGIN_DAYS) & (history.days < days.max() + MARGIN_DAYS)
    return replace(references, history=history.keep(near & ~history.each(coarse)))


def _end_of(history: History, pace: History) -> int:
    """Its last day or, where `pace` is monthly or slower, the end of that month."""
    last = history.days.max(keepdims=True)
    return int((month_end(last) if pace.per_year.min() <= 12 else last)[0])


def _without_lookahead(
    parts: dict[int, Series], of_managers: list[int], readback: ReadBack
) -> dict[int, Series]:
    """A candidate's factsheet may be more recent than the book, whose date it must not move."""
    largest = max((parts[at].history for at in of_managers), key=lambda history: len(history.names))
    guests = [
        at
        for at in of_managers
        if 4 * len(parts[at].history.names) < len(largest.names)
        and (positions_in(largest.names, parts[at].history.names) == NOT_FOUND).all()
    ]
    last, parts = (
        max(_end_of(parts[at].history, largest) for at in of_managers if at not in guests),
        dict(parts),
    )
    for at in guests:
        if (history := parts[at].history).days.min() <= last < history.days.max():
            readback.note(f"{listed(history.names)}: returns after the platform's last date are not used.")
            parts[at] = replace(parts[at], history=history.keep(history.days <= last))
    return parts


def _enrolled(known: list[str], names: list[str]) -> Ints:
    """Where each stands among `known`, to which those that are new are added."""
    places = positions_in(known, names)
    for at in np.flatnonzero(places == NOT_FOUND):
        places[at] = len(known)
        known.append(names[at])
    return places


def _one_series(parts: Mapping[int, Series], options: ReadOptions) -> tuple[Series, dict[str, Any]]:
    """Also what the Book is to say of how they fitted together."""
    names: list[str] = []
    cash = next((each.cash for each in parts.values() if isinstance(each.cash, str)), None)
    places: list[Ints] = []
    kinds: dict[str, str] = {}
    near: dict[str, str] = {}
    for part in parts.values():
        before, earlier = len(names), [name for name in names if name not in kinds]
        # Cash is one series, whatever each file calls it.
        own = [
            cash if cash and name == part.cash else alias
            for name, alias in zip(part.history.names, aliased(part.history.names, options.same), strict=True)
        ]
        if len(set(own)) < len(own):
            raise InputError(
                "Two columns of one file cannot be the same manager. Undo the match between them."
            )
        places.append(_enrolled(names, own))
        kinds |= {
            names[at]: part.kinds[name]
            for at, name in zip(places[-1], part.history.names, strict=True)
            if name in part.kinds
        }
        missing = sorted(set(earlier) - {names[at] for at in places[-1]})
        near |= near_matches([name for name in names[before:] if name not in kinds], missing)
    history, restated, in_use = spliced(names, [each.history for each in parts.values()], places, list(parts))
    stated = None if options.cash is None or not RATE.fullmatch(options.cash) else annual_rate(options.cash)
    if (cash or stated) and (doubt := next((each.doubt for each in parts.values() if each.doubt), None)):
        raise doubt
    kinds = {name: kind for name, kind in kinds.items() if name not in options.include}
    return Series(history, kinds, cash or stated, {}), {
        "restatements": [each for each in restated if each.name not in kinds],
        "superseded": [at for at, part in parts.items() if at not in in_use and not part.facts],
        "near": near,
    }


def _earlier_end(managers: list[History]) -> np.datetime64 | None:
    ends = [_end_of(each, each) for each in managers if each.days.size]
    earlier = ends[: int(np.argmax(ends))]
    return np.datetime64(max(earlier), "D") if earlier else None


def _check_not_excess(managers: list[Series], options: ReadOptions, cash: Any, readback: ReadBack) -> None:
    """Cash from another file must not be taken from returns whose headers say that it already has been."""
    lacking = [each.history for each in managers if each.cash is None]
    if cash and not options.cash and any(says_excess(each.labels) for each in lacking):
        options.suspect(which_cash([cash]), readback)


def _of_returns(bundle: Bundle, contents: list[Content], options: ReadOptions, readback: ReadBack) -> Book:
    parts = {at: each.held for at, each in enumerate(contents) if isinstance(each.held, Series)}
    managers = [part for at, part in parts.items() if not contents[at].references]
    if not managers:
        raise InputError("Every file holds references. Add one of managers' returns.")
    parts = _without_lookahead(parts, [at for at in parts if not contents[at].references], readback)
    parts = {
        at: _within_reach(part, managers, readback) if contents[at].references else part
        for at, part in parts.items()
    }
    own = [bundle.sources[at].options for at in parts if not contents[at].references]
    stated: dict[str, Any] = {
        name: next((each[name] for each in own if name in each), None) for name in ("frequency", "units")
    }
    likeliest = max(parts, key=lambda at: (parts[at].doubt is not None, not contents[at].references, at))
    with blamed_on(None, likeliest, readback):
        undated = len(parts) == 1 and not managers[0].history.dated
        series, fitting = (managers[0], {}) if undated else _one_series(parts, options)
        _check_not_excess(managers, options, series.cash, readback)
        platform = platform_of(series, replace(options, **stated), readback)
        check_no_hole(platform, [each.history for each in managers])
    assert platform.returns is not None
    rows = np.flatnonzero(platform.returns.present[:, platform.roster.kind == "manager"].any(axis=1))
    platform = platform.window(slice(rows[0], rows[-1] + 1)) if rows.size else platform
    earlier_end = _earlier_end([part.history for at, part in parts.items() if not contents[at].references])
    return Book(platform, earlier_end=earlier_end, **fitting)


def _tables(contents: list[Content], roster: Roster) -> Iterator[tuple[Roster, str]]:
    """The facts in each, and whether they stand "beside" returns, make a "list", or were "typed"."""
    for held in (each.held for each in contents):
        if isinstance(held, Series):
            yield Roster.of(held.history.names, **held.facts), "beside"
        elif isinstance(held, Platform):
            yield held.roster, "list"
        elif TYPED in held.other:
            yield from ((each, "typed") for each in typed_cells(held))
        else:
            yield named_as_in(roster, held), "list"


def _with_facts(book: Book, contents: list[Content], same: Mapping[str, str]) -> Book:
    platform, roster, listed, absent = book.platform, book.platform.roster, set(), []
    tables = list(_tables(contents, roster))
    for given, form in tables:
        names, is_list = aliased(given.names, same), form == "list"
        places = positions_in(roster.names, names)
        # Capital must add up, even where the returns are missing.
        holders = (places == NOT_FOUND) & is_list & ((given.capital > 0) | (given.status == "held"))
        absent += [names[at] for at in np.flatnonzero((places == NOT_FOUND) & is_list)]
        roster = extended(roster, [names[at] for at in np.flatnonzero(holders)])
        places = positions_in(roster.names, names) if holders.any() else places
        found = np.flatnonzero(places != NOT_FOUND)
        if len(set(places[found])) < found.size:
            raise InputError("Two rows of one file cannot be the same manager. Undo the match between them.")
        if is_list and "capital" in given.stated:
            roster = without_omitted(roster, places[found])
        roster = with_facts(roster, given.select(found), places[found], given.stated - {"kind"})
        listed |= set(places[found].tolist()) if form != "beside" else set()
    check_managers(int((roster.kind == "manager").sum()))
    added = roster.names[len(platform.roster) :]
    flaws = dict(platform.flaws) | dict.fromkeys(
        added, Flaw("It holds capital, but no file has its record.", fatal=True)
    )
    platform = replace(
        platform, roster=roster, reported=platform.reported.with_blanks(len(added)), flaws=flaws
    )
    has_list = any(form == "list" for _, form in tables)
    unlisted = [
        name
        for at, name in enumerate(roster.names)
        if has_list and at not in listed and roster.kind[at] == "manager"
    ]
    absent = list(dict.fromkeys(absent))
    return replace(
        book,
        platform=platform,
        unlisted=unlisted,
        absent=absent,
        near=near_matches(absent, unlisted) | book.near,
    )


def _check_names(bundle: Bundle, contents: list[Content], options: ReadOptions) -> None:
    known = set().union(*(each.mentions for each in contents), options.same.values())
    named = {
        *options.include,
        *options.exclude,
        *(name for source in bundle.sources for name in source.options.get("roles", {})),
    }
    if options.cash not in (None, EXCESS, "none") and not RATE.fullmatch(options.cash or ""):
        named.add(options.cash or "")
    if unknown := named - known:
        raise InputError(f"No file has a manager or a column named “{min(unknown)}”.")


def read_book(bundle: Bundle, readback: ReadBack, asking: Asking) -> Book:
    """Later parts win. `readback` is filled in as far as the reader gets, and gains one for each part."""
    options = ReadOptions(**shared_options(bundle), asking=asking)
    contents = read_parts(bundle, readback, asking)
    _check_names(bundle, contents, options)
    summaries = [each.held for each in contents if isinstance(each.held, Platform)]
    if any(isinstance(each.held, Series) and not each.references for each in contents):
        book = _of_returns(bundle, contents, options, readback)
    elif len(summaries) == 1:
        book = Book(summaries[0])
    elif summaries:
        raise InputError("A review can have one summary. Put the rows of both in one file, or replace one.")
    else:
        raise InputError("No file has returns or Sharpe ratios. Add one that does.")
    book = _with_facts(book, [each for each in contents if not each.references], options.same)
    readback.gather()
    return replace(book, platform=readback.finish(book.platform))
