"""Whose each row is, where a manager has many."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.errors import InputError
from core.platform.calendar import Days
from core.reading.columns.dates import checked_dates
from core.reading.columns.survey import Survey
from core.reading.limits import check_managers
from core.reading.readback import ReadBack
from core.reading.words import however_typed, is_share_class, means

UNNAMED = "Manager"


@dataclass(frozen=True, eq=False)
class NamedRows:
    names: list[str]
    funds: list[str]  # that each is a share class of, where the name has two parts
    managers: Ints  # each row's, indexing `names`
    dates: Days  # NaT for a row that is not read


def _keys(*parts: Ints) -> Ints:
    """A number for each distinct combination, in order of appearance."""
    keys = np.zeros(len(parts[0]), dtype=np.int64)
    for part in parts:
        keys = pd.factorize(keys << 32 | part)[0]
    return keys


def managers_of(survey: Survey) -> Ints:
    """Each row's manager, by number."""
    table = survey.table
    parts = [table.filled_down(column) for column in survey.columns("name")[:1]]
    parts += [table.codes[:, column] for column in survey.columns("class")]
    return _keys(*parts) if parts else np.zeros(len(table.rows), dtype=int)


def find_rest_of_name(survey: Survey, figures: list[int]) -> None:
    """Where a name has different `figures` for one date, the columns that tell those rows apart."""
    codes, rows = survey.table.codes, len(survey.table.rows)
    candidates = [
        column for column in survey.free(survey.could_name & ~survey.dated)[:30] if column not in figures
    ]
    candidates = [column for column in candidates if 1 < survey.variety(column) <= rows / 2]
    if not candidates or not figures:
        return
    when = _keys(*(survey.table.filled_down(column) for column in survey.columns("date", "year", "month")))
    numbers, given = _keys(*(codes[:, column] for column in figures)), codes[:, figures].any(axis=1)
    named = {c: means(survey.headers[c], "class", "name", "firm", "currency") for c in candidates}

    def clashes(*parts: Ints) -> int:
        reports = _keys(when, managers_of(survey), *parts)[given]
        return pd.unique(reports << 32 | numbers[given]).size - pd.unique(reports).size

    while candidates and (before := clashes()):
        left, *_, column = min(
            (clashes(codes[:, c]), not survey.text[c], not named[c], c) for c in candidates
        )
        if left > 0.7 * before:
            return
        if not named[column] and not _holds_classes(survey, column):
            raise survey.ask_role(column, ("class", "ignore"))
        survey.roles[column] = "class"
        candidates.remove(column)


def _holds_classes(survey: Survey, column: int) -> bool:
    labels = filter(None, survey.table.distinct(column)[0])
    return means(survey.headers[column], "class") or bool(
        survey.text[column] and all(map(is_share_class, labels))
    )


def _merged_by_case(names: list[str], index: Ints, dates: Days, readback: ReadBack) -> Ints:
    """A name retyped in capitals carries on the same record, unless both spellings report for one date."""
    first: dict[str, int] = {}
    same_as = np.array([first.setdefault(however_typed(name), place) for place, name in enumerate(names)])
    if len(first) == len(names):
        return same_as
    reports = np.unique(index + len(names) * dates.astype(int))
    days, spelling = np.divmod(reports, len(names))
    together, counts = np.unique(same_as[spelling] + len(names) * days, return_counts=True)
    apart = np.isin(same_as, together[counts > 1] % len(names))
    if apart.any():
        readback.note("Names that differ only in how they are typed, but share dates, were kept apart.")
    if (~apart & (same_as != np.arange(len(names)))).any():
        readback.note("Names that differ only in how they are typed were read as one manager.")
    return np.where(apart, np.arange(len(names)), same_as)


def whole_name(first: str, *rest: str) -> str:
    """`Alder` and `A` give `Alder A`, as do `Alder` and `Alder A`."""
    others = " ".join(filter(None, rest))
    return others if others.startswith(f"{first} ") else f"{first} {others}".strip()


def _names(survey: Survey) -> tuple[list[str], list[str], Ints]:
    """The managers, the fund of each that is a share class, and each row's index into them."""
    table, name = survey.table, survey.column("name")
    if not (columns := sorted([*survey.columns("class"), *survey.columns("name")[:1]])):
        return [UNNAMED], [""], np.zeros(len(table.rows), dtype=int)
    parts = {c: table.distinct_in(table.filled_down(c) if c == name else table.codes[:, c]) for c in columns}
    index = _keys(*(each for _, each in parts.values()))
    check_managers(int(index.max()) + 1, exact=False)
    first = np.flatnonzero(np.diff(np.maximum.accumulate(index), prepend=-1))
    texts = {column: [labels[at] for at in each[first]] for column, (labels, each) in parts.items()}
    classes = [column for column in columns if len(columns) > 1 and _holds_classes(survey, column)]
    funds = [column for column in columns if column not in classes] or [classes.pop(0)]

    def joined(some: list[int]) -> list[str]:
        return [whole_name(*each) for each in zip(*(texts[column] for column in some), strict=True)]

    return joined(funds + classes), joined(funds) if classes else [""] * first.size, index


def named_rows(survey: Survey, figures: list[int], readback: ReadBack) -> NamedRows:
    names, funds, index = _names(survey)
    column = survey.column("date", "year")
    assert column is not None
    dates = checked_dates(survey, column, figures, readback, index)
    dated = ~np.isnat(dates)
    index = _merged_by_case(names, index[dated], dates[dated], readback)[index]
    kept = pd.unique(index[dated])
    if "" in (names[place] for place in kept):
        raise InputError(f"Row {survey.table.rows[dated][0]} has no manager's name. Fill it in.")
    places = np.zeros(len(names), dtype=np.int32)
    places[kept] = np.arange(kept.size)
    return NamedRows([names[at] for at in kept], [funds[at] for at in kept], places[index], dates)
