"""Whose each row is, where a manager has many."""

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.platform.calendar import Days
from core.reading.columns.dates import dated_rows, filled_down
from core.reading.columns.survey import Survey
from core.reading.limits import check_managers
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.table.raw import RawTable


def _merged_by_case(
    names: list[str], index: Ints, dates: Days | None, readback: ReadBack
) -> tuple[list[str], Ints]:
    """A name retyped in capitals carries on the same record, unless both spellings report for one date."""
    first: dict[str, int] = {}
    same_as = np.array([first.setdefault(name.casefold(), place) for place, name in enumerate(names)])
    if len(first) == len(names) or dates is None:
        return names, index
    reports = np.unique(index + len(names) * dates.astype(int))
    days, spelling = np.divmod(reports, len(names))
    together, counts = np.unique(same_as[spelling] + len(names) * days, return_counts=True)
    apart = np.isin(same_as, together[counts > 1] % len(names))
    if apart.any():
        readback.notes.append("Names that differ only in letter case, but share dates, were kept apart.")
    kept, merged = np.unique(np.where(apart, np.arange(len(names)), same_as), return_inverse=True)
    if kept.size < len(names):
        readback.notes.append("Names that differ only in letter case were read as one manager.")
    return [names[place] for place in kept], merged[index]


def named_rows(
    survey: Survey, columns: list[int], options: ReadOptions, readback: ReadBack
) -> tuple[RawTable, Days | None, list[str], Ints]:
    """The dated rows, their dates, the managers, and each row's index into those."""
    table, column = survey.table, survey.column("name")
    table = table if column is None else filled_down(table, column)
    table, dates = dated_rows(table, survey, columns, options, readback)
    names, index = (
        (["Manager"], np.zeros(len(table.rows), dtype=int)) if column is None else table.distinct(column)
    )
    check_managers(len(names), exact=False)
    names, index = _merged_by_case(names, index, dates, readback)
    if "" in names:
        raise InputError(f"Row {table.rows[0]} has no manager's name. Fill it in.")
    return table, dates, names, index
