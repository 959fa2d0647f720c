"""Which columns give the dates, and each row's date."""

import re

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.platform.calendar import Days, last_day
from core.reading.cells.dates import NO_DATE, parse_dates
from core.reading.cells.values import CellKind
from core.reading.columns.survey import Survey
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.table.raw import RawTable
from core.reading.words import month_of

SUBTOTAL = re.compile(r"total|ytd|average|mean|annual|year|sum|cumul|since|source|std|sharpe", re.IGNORECASE)
LIKE_A_DATE = re.compile(r"\d[^%]*|[^\W\d]+\W*\d\d+")


def find_dates(survey: Survey) -> None:
    if "date" in survey.roles:
        return
    years, months = survey.free(survey.whole, "year"), survey.free(~survey.dated, "month")
    dated = sorted(survey.free(survey.dated), key=lambda column: -survey.variety(column))
    labelled = survey.free(survey.numeric, "date") + months + years
    if dated:
        survey.give("date", dated)
    elif years and months and survey.variety(months[0]) <= 30:
        survey.give("year", years)
        survey.give("month", months)
    else:
        survey.give("date", [c for c in labelled + survey.free(survey.whole)[:3] if survey.numeric_dates(c)])
        # Dates that cannot be read must be refused as such, not taken for names.
        survey.give("date", [c for c in survey.free(survey.text, "date") if c == 0])


def month_ends(years: np.ndarray, months: np.ndarray) -> Days:
    valid = (years > 1800) & (years < 2200) & (months >= 1) & (months <= 12)
    stamps = np.where(valid, (years - 1970) * 12 + months - 1, 0).astype(int).astype("datetime64[M]")
    return np.where(valid, last_day(stamps), NO_DATE)


def filled_down(table: RawTable, column: int) -> RawTable:
    """Merged cells leave a name or a year on the first of its rows only."""
    rows = np.arange(len(table.rows))
    codes = table.codes.copy()
    codes[:, column] = codes[
        np.maximum.accumulate(np.where(table.kinds[:, column] > CellKind.EMPTY, rows, 0)), column
    ]
    return RawTable(table.headers, codes, table.rows, table.values, table.has_header)


def _row_dates(
    table: RawTable, survey: Survey, options: ReadOptions, readback: ReadBack
) -> tuple[Days, int] | None:
    """Each row's date, and the column that gives it. A grid's rows are dated in January."""
    if (column := survey.column("date")) is not None:
        texts, index = table.distinct(column)
        dates, readback.facts["date_order"] = parse_dates(texts, options.date_order)
        return dates[index], column
    if (column := survey.column("year")) is None:
        return None
    months: Ints = np.ones(len(table.rows), dtype=int)
    if (month_column := survey.column("month")) is not None:
        table = filled_down(table, column)
        texts, index = table.distinct(month_column)
        months = np.array([month_of(text) for text in texts])[index]
    return month_ends(table.values.numbers.with_point[table.codes[:, column]], months), column


def _with_dates(
    table: RawTable, dates: Days, column: int, value_columns: list[int], readback: ReadBack
) -> np.ndarray:
    """Rows without a date are facts, totals or notes, unless they look like a slip in the data."""
    dated = ~np.isnat(dates)
    if not dated.any():
        raise InputError(
            f"“{table.headers[column]}” holds no dates that can be read. Write them as 2024-01-31."
        )
    first, last = np.flatnonzero(dated)[[0, -1]]
    for row in np.flatnonzero(~dated):
        text = table.values.text[table.codes[row, column]]
        line = " ".join(table.values.text[table.codes[row, :8]].tolist()).strip()
        has_numbers = (table.kinds[row, value_columns] >= CellKind.WHOLE).any()
        expected = first < row < last or (row < first and not text) or LIKE_A_DATE.fullmatch(text)
        if has_numbers and expected and not SUBTOTAL.search(line):
            problem = (
                f"“{text[:40]}” is not a date, or not in the same order as the others"
                if text
                else "the date is blank"
            )
            raise InputError(f"Row {table.rows[row]}: {problem}. Write it as 2024-01-31, or delete the row.")
        readback.skip(table.rows[row], "", line, "The row has no date.")
    return dated


def dated_rows(
    table: RawTable, survey: Survey, columns: list[int], options: ReadOptions, readback: ReadBack
) -> tuple[RawTable, Days | None]:
    """The rows that have a date, and their dates; or every row, if the table has none."""
    if not columns:
        raise InputError("No column holds returns or NAVs.")
    if not (found := _row_dates(table, survey, options, readback)):
        return table, None
    dated = _with_dates(table, *found, columns, readback)
    return table.keep(dated), found[0][dated]
