"""A column a manager, or several: against one column of dates, or each against its own."""

import re

import numpy as np

from core.errors import InputError
from core.platform.calendar import Days
from core.reading.cells.values import CellKind
from core.reading.columns.arithmetic import Ledger
from core.reading.columns.dates import checked_dates, oldest_first, parsed_dates
from core.reading.columns.facts import facts_of_columns
from core.reading.columns.groups import settle_groups
from core.reading.columns.owners import Owners
from core.reading.columns.survey import Survey
from core.reading.figures import is_figure
from core.reading.options import ADJUSTMENTS, FACT_ROLES, SERIES_ROLES, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Adjustment, Observations, entries_in
from core.reading.table.raw import unique_names, without_place
from core.reading.words import fact_named, is_share_class, means

MARKED_NUMBER = re.compile(r"\D{0,4}\d*[.,]\d+\D{0,6}")
MADE_UP = re.compile(r"Column [A-Z]+")


def recognises(survey: Survey) -> bool:
    """Any table that no other layout claims."""
    return True


def _other_dates(survey: Survey) -> list[int]:
    """Further columns of dates that have numbers of their own."""
    if (main := survey.column("date")) is None:
        return []
    serials = [c for c in np.flatnonzero(survey.whole).tolist() if means(survey.headers[c], "date")]
    dated = sorted({main, *np.flatnonzero(survey.dated).tolist(), *filter(survey.numeric_dates, serials)})
    numbers = np.setdiff1d(np.flatnonzero(survey.numeric), dated)
    # Dates with no numbers between them are one block, such as the start and the end of each period.
    blocks = dict(zip(np.searchsorted(numbers, dated).tolist(), dated, strict=True))
    blocks[int(np.searchsorted(numbers, main))] = main
    if 0 in blocks:
        blocks.pop(numbers.size, None)
    return [column for column in blocks.values() if column != main]


def _is_marked(survey: Survey, column: int) -> bool:
    """Numbers that all carry a mark are a manager whose cells cannot be read, and not a comment."""
    texts = [text for text in survey.table.distinct(column)[0][:50] if text]
    return 2 * sum(bool(MARKED_NUMBER.fullmatch(text)) for text in texts) > len(texts)


def _ledger(survey: Survey, columns: list[int]) -> Ledger:
    rows = max(
        map(oldest_first, parsed_dates(survey).values()), key=len, default=np.arange(len(survey.table.rows))
    )
    return Ledger(
        survey, [column for column in columns if survey.numeric[column]], rows, np.arange(rows.size) > 0
    )


def assign_roles(survey: Survey) -> None:
    for column in _other_dates(survey):
        survey.roles[column] = survey.roles[column] or "date"
    times = [column for column in survey.free(survey.whole)[:2] if survey.is_counter(column)]
    times += [column for word in ("year", "month", "calendar") for column in survey.free(survey.whole, word)]
    # Time in a form that cannot be read only rises, unlike a target-date fund.
    times += [column for column in survey.free(survey.numeric, "date") if survey.only_rises(column)]
    for column in times + survey.free(survey.dated):
        survey.ignore(column, "A date or a count of periods, beside the one that is used.")
    columns = sorted(survey.free() + survey.columns("manager", "value", *ADJUSTMENTS, *FACT_ROLES))
    settle_groups(Owners(_ledger(survey, columns), columns))
    # A column of mostly text with a few returns is a manager with a short record, not a comment.
    has_numbers = (survey.table.kinds.max(axis=0) >= CellKind.WHOLE) | ~survey.text
    for column in survey.free() + survey.columns("value"):
        if has_numbers[column] or _is_marked(survey, column):
            survey.roles[column] = "manager"
    if len(managers := survey.columns("manager")) == 1:
        for column in survey.free():
            survey.roles[column] = fact_named(survey.headers[column])
        survey.owners |= dict.fromkeys(survey.columns(*FACT_ROLES), managers[0])
    for column in survey.columns(*ADJUSTMENTS, *FACT_ROLES):
        if column not in survey.owners:
            survey.reasons[column] = "It stands beside no one manager."


def _date_columns(survey: Survey, columns: list[int]) -> dict[int, int]:
    """Each column's column of dates: the nearest on its left, unless the numbers come first."""
    if not (dated := np.array(sorted(parsed_dates(survey)))).size:
        return {}
    numbers_first = min(columns) < dated[0] and max(columns) < dated[-1]
    nearest = np.maximum(np.searchsorted(dated, columns) - (not numbers_first), 0)
    return dict(zip(columns, dated[nearest].tolist(), strict=True))


def _names(survey: Survey, columns: list[int], dated_by: dict[int, int]) -> list[str]:
    names = [survey.names.get(column, survey.headers[column]) for column in columns]
    for at, column in enumerate(columns if len(survey.dates) > 1 else ()):  # the name may head the dates
        own, above = without_place(names[at]), without_place(survey.headers[dated_by[column]])
        if (MADE_UP.fullmatch(own) or is_figure(own)) and not (
            MADE_UP.fullmatch(above) or means(above, "date")
        ):
            names[at] = above
    return unique_names(names, [survey.headers[column] for column in columns])


def _note_ignored(survey: Survey, readback: ReadBack) -> None:
    if ignored := [column for column in survey.reasons if survey.figures.get(column)]:
        more = f" and {len(ignored) - 1:,} more" * (len(ignored) > 1)
        readback.note(
            "Ignored as an amount, or as another figure for a manager who is already read:"
            f" “{survey.headers[min(ignored)]}”{more}."
        )
    if any(survey.roles[column] == "ignore" for column in _other_dates(survey)):
        readback.note("A column of dates is ignored, so the numbers beside it are read against other dates.")


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Observations:
    table, columns = survey.table, survey.columns(*SERIES_ROLES)
    if not columns:
        raise InputError("No column holds returns or NAVs.")
    _note_ignored(survey, readback)
    places = {column: at for at, column in enumerate(columns)}
    beside = [column for column in survey.columns(*ADJUSTMENTS) if survey.owners.get(column) in places]
    dated_by = _date_columns(survey, columns + beside)
    dates = {
        dated: checked_dates(
            survey, dated, [column for column in columns if dated_by[column] == dated], readback
        )
        for dated in sorted(set(dated_by.values()))
    }

    def dates_of(some: list[int]) -> Days | None:
        some = some if len(dates) > 1 else some[:1]
        return np.column_stack([dates[dated_by[column]] for column in some]) if dates else None

    def adjustment(column: int) -> Adjustment:
        entries = entries_in(table, [column], np.array(places[survey.owners[column]]), dates_of([column]))
        return Adjustment(str(survey.roles[column]), table.headers[column], entries)

    facts = facts_of_columns(survey, columns, readback)
    if pairs := table.pairs:
        facts.setdefault("fund", [pairs[c][0] if is_share_class(pairs[c][1]) else "" for c in columns])
    return Observations(
        _names(survey, columns, dated_by),
        [table.headers[column] for column in columns],
        entries_in(table, columns, np.arange(len(columns)), dates_of(columns)),
        table.values,
        bool(dates),
        [survey.figures.get(column, "") for column in columns],
        list(map(adjustment, beside)),
        facts,
    )
