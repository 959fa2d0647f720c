"""Each file or sheet of a book, read on its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from core.book.continuity import are_few, check_frequencies, units_by_history
from core.book.lookalikes import check_not_to_date, without_placeholders
from core.book.sheets import among_managers, are_references
from core.book.sources import label_of, options_of
from core.errors import InputError
from core.phrases import counted
from core.platform.calendar import FREQUENCIES
from core.platform.platform import Platform
from core.platform.roster import Roster
from core.reading.assemble import Series, series_of
from core.reading.columns.names import UNNAMED
from core.reading.figures import is_figure
from core.reading.options import EXCESS, RATE, Asking, Question, ReadOptions
from core.reading.read import tables_in
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations
from core.source import Bundle, Source

OF_ANY_FACTSHEET = ("candidate", "factsheet", "returns", "monthly", "performance")


@dataclass(frozen=True, eq=False)
class Content:
    held: Series | Platform | Roster  # returns or NAVs; a summary; facts alone
    mentions: set[str]  # every name and header in it
    references: bool = False


@contextmanager
def blamed_on(source: Source | None, part: int, readback: ReadBack) -> Iterator[None]:
    """The part that an answer or an override should go to. With a `source`, the message names it."""
    try:
        yield
    except InputError as error:
        readback.failed_part = part
        if source:
            error.args = (f"{label_of(source)}: {error}",)
        raise


def _own_name(source: Source) -> str:
    """A factsheet names no manager, so its sheet or its file does."""
    sheet = source.options.get("sheet", "")
    words = PurePath(source.name).stem.replace("_", " ").split()
    stem = " ".join([word for word in words if word.lower() not in OF_ANY_FACTSHEET] or words)
    stem = stem.title() if stem.islower() else stem
    return sheet if sheet and not sheet.lower().startswith("sheet") else stem or UNNAMED


def _named(table: Observations, source: Source) -> Observations:
    alone = len(table.names) == 1
    names = [
        _own_name(source) if name == UNNAMED or (alone and is_figure(name)) else name for name in table.names
    ]
    return replace(table, names=names)


def _references(names: dict[int, list[str]], options: list[ReadOptions]) -> set[int]:
    """Of the parts that hold these series. Some part must be left to hold the managers."""
    likely = {at for at in names if are_references(names[at], options[at].sheet)}
    guessed = likely if likely != set(names) else set()
    return {
        at for at in names if options[at].holds == "references" or (not options[at].holds and at in guessed)
    }


def _as_references(names: list[str], options: ReadOptions) -> ReadOptions:
    return replace(options, roles=dict.fromkeys(names, "benchmark") | among_managers(names) | options.roles)


def _series(
    tables: list[Observations], options: ReadOptions, usual: str | None, readback: ReadBack
) -> Series:
    """A month or two of dates show no frequency, and take the `usual` one."""
    names = {name for table in tables for name in table.names}
    if options.cash and options.cash not in names and not RATE.fullmatch(options.cash):
        options = replace(options, cash=EXCESS)  # it is in another part
    try:
        return series_of(tables, options, readback)
    except Question as question:
        if not (usual and all("frequency" in answer for answer in question.answers.values())):
            raise
    return series_of(tables, replace(options, frequency=usual), readback)


def _carried_on(
    tables: list[Observations],
    options: ReadOptions,
    usual: str | None,
    known: list[Series],
    readback: ReadBack,
) -> Series:
    """Read in the light of the larger files, which are `known`."""
    is_short, chosen = bool(known) and are_few(tables), options
    if is_short and not options.units:
        try:  # with no cash, a doubt about the units is not raised
            trial = _series(tables, replace(options, cash=EXCESS), usual, told := ReadBack())
        except InputError:
            pass  # it is raised again below
        else:
            units = units_by_history(trial, known)
            if units and (trial.doubt or units != told.facts["units"]):
                options = replace(options, units=units)
    series = _series(tables, options, usual, readback)
    check_frequencies(series, known)
    if not is_short:
        return series
    check_not_to_date(series, known, tables[0].title, chosen, readback)
    return without_placeholders(series, known, chosen, readback)


def _in_words(series: Series) -> str:
    history = series.history
    if not (history.dated and history.days.size):
        return f"{len(history.names):,} series"
    first, last = (np.datetime64(int(day), "D") for day in (history.days.min(), history.days.max()))
    return f"{len(history.names):,} series, {first} to {last}"


def read_parts(bundle: Bundle, readback: ReadBack, asking: Asking) -> list[Content]:
    """Each part's own read-back is added to `readback.parts`."""
    options = [ReadOptions(**options_of(bundle, at), asking=asking) for at in range(len(bundle.sources))]
    tables = []
    readback.parts = [ReadBack() for _ in bundle.sources]
    for at, source in enumerate(bundle.sources):
        with blamed_on(source, at, readback):
            tables.append(tables_in(source.content, options[at], readback.parts[at], in_book=True))
    series = {
        at: [each for each in found if isinstance(each, Observations)] for at, (found, _) in enumerate(tables)
    }
    names = {at: [name for each in found for name in each.names] for at, found in series.items() if found}
    references = _references(names, options)

    contents, usual = {}, None
    known: list[Series] = []
    for at in sorted(
        range(len(tables)),
        key=lambda at: (at in references, -sum(each.entries.days.size for each in series[at])),
    ):
        (found, headers), source, own = tables[at], bundle.sources[at], readback.parts[at]
        if isinstance(first := found[0], Roster | Platform):
            roster = first if isinstance(first, Roster) else first.roster
            own.facts["holds"] = "managers" if isinstance(first, Roster) else "summary"
            own.facts["content"] = counted(len(roster), "row")
            contents[at] = Content(first, headers | set(roster.names))
            continue
        with blamed_on(source, at, readback):
            if len(names) > 1 and not all(each.dated for each in series[at]):
                raise InputError("It has no dates, so it cannot be joined to other files of returns.")
            several = len(names) - len(references) > 1
            renamed = [_named(each, source) for each in series[at]] if several else series[at]
            chosen = _as_references(names[at], options[at]) if at in references else options[at]
            held = _carried_on(renamed, chosen, usual, known, own)
        known.append(held)
        own.facts["holds"] = "references" if at in references else "returns"
        own.facts["content"] = _in_words(held)
        usual = usual or next(
            (name for name, each in FREQUENCIES.items() if each.per_year == held.history.per_year[0]), None
        )
        contents[at] = Content(held, headers | set(held.history.names), at in references)
    return [contents[at] for at in range(len(tables))]
