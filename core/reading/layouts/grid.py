"""A factsheet: a row for each manager and year, and a column a month."""

import numpy as np

from core.errors import InputError
from core.reading.columns.dates import month_ends
from core.reading.columns.names import named_rows
from core.reading.columns.survey import Survey
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations, observed
from core.reading.table.blocks import is_grid_header
from core.reading.words import month_of


def recognises(survey: Survey) -> bool:
    numbered = {str(month) for month in range(1, 13)} <= set(survey.headers) and len(survey.headers) < 17
    return is_grid_header(survey.headers) or bool(
        numbered and survey.free(survey.text) and not survey.dated.any()
    )


def assign_roles(survey: Survey) -> None:
    for column in survey.free():
        survey.roles[column] = "value" if month_of(survey.headers[column]) else None
    survey.roles[:] = ["year" if role == "date" else role for role in survey.roles]
    survey.give(
        "year",
        survey.free(survey.whole, "year") + [c for c in survey.free(survey.whole) if survey.numeric_dates(c)],
    )
    survey.give("name", survey.free(None, "name") + survey.free(survey.text))
    if not {"year", "value"} <= set(survey.roles):
        raise InputError("A factsheet grid needs a column for the year, and columns named Jan to Dec.")


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Observations:
    columns = survey.columns("value")
    table, dates, names, index = named_rows(survey, columns, options, readback)
    assert dates is not None
    months = np.array([month_of(table.headers[column]) for column in columns])
    if not months.all():
        raise InputError(f"“{table.headers[columns[months.argmin()]]}” is not a month. Ignore that column.")
    fiscal = (months > months[-1]) & (np.diff(months) % 12 == 1).all()
    if fiscal.any():
        readback.notes.append("Each row was taken as a fiscal year, named for the year in which it ends.")
    years = dates.astype("datetime64[Y]").astype(int) + 1970
    labels = [table.headers[columns[0]]] * len(names)
    return observed(
        table, columns, names, labels, index[:, None], month_ends(years[:, None] - fiscal, months)
    )
