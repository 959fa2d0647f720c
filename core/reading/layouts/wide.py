"""A column a manager."""

import numpy as np

from core.errors import InputError
from core.reading.cells.values import CellKind
from core.reading.columns.dates import dated_rows
from core.reading.columns.survey import Survey
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations, observed
from core.reading.table.fields import side_figures


def recognises(survey: Survey) -> bool:
    """Any table that no other layout claims."""
    return True


def assign_roles(survey: Survey) -> None:
    for column in survey.free(survey.dated) if survey.has("date") else ():
        between = survey.numeric[:column].any() and survey.numeric[column:].any()
        if (
            between
            and (survey.table.codes[:, column] != survey.table.codes[:, survey.roles.index("date")]).any()
        ):
            raise InputError(
                f"“{survey.headers[column]}” is a second column of dates. Put all managers against one, or"
                " ignore it."
            )
    times = [column for column in survey.free(survey.whole)[:2] if survey.is_counter(column)]
    times += [column for word in ("year", "month", "calendar") for column in survey.free(survey.whole, word)]
    # Time in a form that cannot be read only rises, unlike a target-date fund.
    times += [column for column in survey.free(survey.numeric, "date") if survey.only_rises(column)]
    beside = side_figures({column: survey.headers[column] for column in survey.free(survey.numeric)})
    for column in times + beside:
        survey.roles[column] = "ignore"
    survey.beside = beside
    # A column of mostly text with a few returns is a manager with a short record, not a comment.
    has_numbers = (survey.table.kinds >= CellKind.WHOLE).any(axis=0) | ~(survey.text | survey.dated)
    for column in survey.free(has_numbers):
        survey.roles[column] = "manager"


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Observations:
    if beside := survey.beside:
        readback.notes.append(
            f"Ignored as an amount, or as another figure for a manager who is already read:"
            f" “{survey.headers[beside[0]]}”{f' and {len(beside) - 1:,} more' * (len(beside) > 1)}."
        )
    columns = survey.columns("manager", "benchmark", "cash")
    table, dates = dated_rows(survey.table, survey, columns, options, readback)
    names = [table.headers[column] for column in columns]
    return observed(
        table, columns, names, names, np.arange(len(columns)), None if dates is None else dates[:, None]
    )
