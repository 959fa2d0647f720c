"""A row for each manager and date."""

from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.reading.columns.names import named_rows
from core.reading.columns.not_managers import not_managers
from core.reading.columns.survey import Survey
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations, observed
from core.reading.words import means


def recognises(survey: Survey) -> bool:
    if (dates := survey.column("date", "year")) is None:
        return False
    rows, numeric = len(survey.table.rows), survey.free(survey.numeric)
    if len(numeric) > 1 and all(means(survey.headers[column], "field") for column in numeric):
        return True  # one manager's return beside its NAV, or its open, high, low and close
    names = (
        [survey.roles.index("name")]
        if survey.has("name")
        else survey.best_names() or survey.free(survey.whole)
    )
    if survey.variety(dates) == 1 or not names or 2 * survey.variety(names[0]) > rows:
        return False
    dates_repeat = 1.5 * survey.variety(dates) * (12 if survey.has("month") else 1) < rows
    is_named = survey.has("name") or means(survey.headers[names[0]], "name")
    has_values = survey.free(survey.numeric, "value") or survey.free(survey.numeric, "nav")
    return bool(dates_repeat or (is_named and (has_values or len(numeric) == 1)))


def assign_roles(survey: Survey) -> None:
    numbered = [
        column for column in survey.free(survey.whole) if 2 * survey.variety(column) <= len(survey.table.rows)
    ]
    survey.give("name", survey.best_names() or [c for c in numbered if not means(survey.headers[c], "field")])
    for column in survey.free(survey.numeric):
        survey.roles[column] = not_managers([survey.headers[column], ""]).get(survey.headers[column])
    partial = survey.free(survey.numeric, "year-to-date")
    returns = [column for column in survey.free(survey.numeric, "value") if column not in partial]
    amounts = survey.free(survey.numeric, "capital")
    unnamed = [column for column in survey.free(survey.numeric) if column not in amounts]
    survey.give_one("value", returns or survey.free(survey.numeric, "nav") or unnamed, "the returns")
    if not (survey.has("value") and survey.has("date", "year")):
        raise InputError("A long table needs a column each for the manager, the date, and the return or NAV.")
    if means(survey.headers[survey.roles.index("value")], "sharpe"):
        raise InputError(
            "The file has several Sharpe ratios for each manager. Keep one row a manager, or give returns."
        )


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Observations:
    columns, cash = survey.columns("value"), survey.columns("cash")
    table, dates, names, index = named_rows(survey, columns, options, readback)
    assert dates is not None
    series = np.column_stack(
        [index] * len(columns) + [np.full(index.size, len(names) + n) for n in range(len(cash))]
    )
    beside = [table.headers[column] for column in cash]
    labels = [table.headers[columns[0]]] * len(names) + beside
    return replace(
        observed(table, columns + cash, names + beside, labels, series, dates[:, None]), cash=tuple(beside)
    )
