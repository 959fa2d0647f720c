"""A factsheet: a row for each manager and year, and a column a month."""

from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.reading.cells.values import CellKind
from core.reading.columns.dates import month_ends
from core.reading.columns.facts import facts_of_rows, give_facts
from core.reading.columns.names import find_rest_of_name, named_rows
from core.reading.columns.survey import Survey
from core.reading.figures import RETURNS, figure_of, is_figure
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations, entries_in
from core.reading.table.blocks import is_grid_header
from core.reading.words import month_of


def recognises(survey: Survey) -> bool:
    numbered = {str(month) for month in range(1, 13)} <= set(survey.headers) and len(survey.headers) < 17
    return is_grid_header(survey.headers) or bool(
        numbered and survey.free(survey.text) and not survey.dated.any()
    )


def _carry_years_down(survey: Survey, year: int) -> None:
    """A year may stand once for several rows, such as the fund's and its benchmark's."""
    table, codes = survey.table, survey.table.codes.copy()
    blank = table.kinds[:, year] == CellKind.EMPTY
    for column in np.flatnonzero(survey.text):
        labels, counts = np.unique(codes[blank, column], return_counts=True)
        again = blank & np.isin(codes[:, column], labels[(counts > 1) & (labels > 0)])
        codes[again, year] = table.filled_down(year)[again]
    survey.table = replace(table, codes=codes)


def _keep_one_figure(survey: Survey) -> None:
    """Each year may have a row a figure, such as Gross and Net."""
    for column in survey.free(survey.text):
        labels, index = survey.table.distinct(column)
        figures = [figure_of(label) if is_figure(label) else "" for label in labels[:20]]
        if len(labels) > 1 and all(figures) and (best := [each for each in RETURNS if each in figures]):
            kept = figures.index(best[0])
            survey.table = survey.table.keep(index == kept)
            survey.ignore(column, f"Only the rows marked “{labels[kept]}” are read.")


def assign_roles(survey: Survey) -> None:
    for column in survey.free():
        survey.roles[column] = "value" if month_of(survey.headers[column]) else None
    dates, named = survey.columns("date"), survey.free(survey.whole, "year")
    for column in dates:
        survey.roles[column] = None
    numbers = [column for column in survey.free(survey.whole) if survey.numeric_dates(column)]
    survey.give("year", named + dates + numbers)
    if (year := survey.column("year")) is None or not survey.has("value"):
        raise InputError("A factsheet grid needs a column for the year, and columns named Jan to Dec.")
    _carry_years_down(survey, year)
    _keep_one_figure(survey)
    survey.give("name", survey.free(None, "name") + survey.free(survey.text))
    find_rest_of_name(survey, survey.columns("value"))
    give_facts(survey)


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Observations:
    table, columns = survey.table, survey.columns("value")
    rows = named_rows(survey, columns, readback)
    months = np.array([month_of(table.headers[column]) for column in columns])
    if not months.all():
        raise InputError(f"“{table.headers[columns[months.argmin()]]}” is not a month. Ignore that column.")
    fiscal = (months > months[-1]) & (np.diff(months) % 12 == 1).all()
    if fiscal.any():
        readback.note("Each row was taken as a fiscal year, named for the year in which it ends.")
    years = np.where(np.isnat(rows.dates), 0, rows.dates.astype("datetime64[Y]").astype(int) + 1970)
    entries = entries_in(table, columns, rows.managers[:, None], month_ends(years[:, None] - fiscal, months))
    labels = [""] * len(rows.names)
    return Observations(
        rows.names, labels, entries, table.values, facts=facts_of_rows(survey, rows, readback)
    )
