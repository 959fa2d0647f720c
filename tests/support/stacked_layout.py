"""A made-up layout: each manager's name stands once, in the column of dates, above its returns."""

import numpy as np

from core.reading.cells.dates import parse_dates
from core.reading.cells.values import CellKind
from core.reading.series.observations import Observations, entries_in


def recognises(survey):
    return survey.headers == ["Entry", "Amount"]


def assign_roles(survey):
    survey.roles[:] = ["date", "value"]


def read(survey, options, readback):
    table = survey.table
    is_name = table.kinds[:, 0] == CellKind.TEXT
    names, dates = table.keep(is_name).texts(0), parse_dates(table.texts(0), options.date_order)[0]
    entries = entries_in(table, [1], np.cumsum(is_name)[:, None] - 1, dates[:, None])
    return Observations(names, names, entries, table.values)
