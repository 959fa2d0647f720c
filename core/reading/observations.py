"""Step 4 for returns and NAVs: each layout becomes one list of (series, date, cell)."""

import re
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.platform.calendar import Days, last_day
from core.reading.dates import NO_DATE, parse_dates
from core.reading.limits import check_managers
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.roles import Roles
from core.reading.table import RawTable
from core.reading.values import Kind
from core.reading.words import month_of

SUBTOTAL = re.compile(r"total|ytd|average|mean|annual|year|sum|cumul|since|source|std|sharpe", re.IGNORECASE)
LIKE_A_DATE = re.compile(r"\d[^%]*|[^\W\d]+\W*\d\d+")


@dataclass(frozen=True, eq=False)
class Observations:
    """The arrays have an entry for each cell that is not blank."""

    names: list[str]
    labels: list[str]  # the header above each series, which may state its unit
    series: Ints  # indexes `names`
    dates: Days | None
    codes: Ints
    rows: Ints


def _month_ends(years: np.ndarray, months: np.ndarray) -> Days:
    valid = (years > 1800) & (years < 2200) & (months >= 1) & (months <= 12)
    stamps = np.where(valid, (years - 1970) * 12 + months - 1, 0).astype(int).astype("datetime64[M]")
    return np.where(valid, last_day(stamps), NO_DATE)


def _filled_down(table: RawTable, column: int) -> RawTable:
    """Merged cells leave a name or a year on the first of its rows only."""
    rows = np.arange(len(table.rows))
    codes = table.codes.copy()
    codes[:, column] = codes[
        np.maximum.accumulate(np.where(table.kinds[:, column] > Kind.EMPTY, rows, 0)), column
    ]
    return RawTable(table.headers, codes, table.rows, table.values, table.has_header)


def _row_dates(
    table: RawTable, roles: Roles, options: ReadOptions, readback: ReadBack
) -> tuple[Days, int] | None:
    """Each row's date, and the column that gives it. A grid's rows are dated in January."""
    if (column := roles.column("date")) is not None:
        texts, index = table.distinct(column)
        dates, readback.facts["date_order"] = parse_dates(texts, options.date_order)
        return dates[index], column
    if (column := roles.column("year")) is None:
        return None
    months: Ints = np.ones(len(table.rows), dtype=int)
    if (month_column := roles.column("month")) is not None:
        table = _filled_down(table, column)
        texts, index = table.distinct(month_column)
        months = np.array([month_of(text) for text in texts])[index]
    return _month_ends(table.values.numbers.with_point[table.codes[:, column]], months), column


def _dated_rows(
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
        has_numbers = (table.kinds[row, value_columns] >= Kind.WHOLE).any()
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


def observe(table: RawTable, roles: Roles, options: ReadOptions, readback: ReadBack) -> Observations:
    wide = roles.layout == "wide"
    columns = roles.columns("manager", "benchmark", "cash") if wide else roles.columns("value")
    if not columns:
        raise InputError("No column holds returns or NAVs.")
    if (name_column := roles.column("name")) is not None and not wide:
        table = _filled_down(table, name_column)
    dates = None
    if found := _row_dates(table, roles, options, readback):
        dated = _dated_rows(table, *found, columns, readback)
        table, dates = table.keep(dated), found[0][dated]

    if wide:
        names = labels = [table.headers[column] for column in columns]
        series = np.broadcast_to(np.arange(len(columns)), (len(table.rows), len(columns)))
    else:
        names, index = (
            (["Manager"], np.zeros(len(table.rows), dtype=int))
            if name_column is None
            else table.distinct(name_column)
        )
        check_managers(len(names), exact=False)
        names, index = _merged_by_case(names, index, dates, readback)
        if "" in names:
            raise InputError(f"Row {table.rows[0]} has no manager's name. Fill it in.")
        labels = [table.headers[columns[0]]] * len(names)
        series = np.repeat(index[:, None], len(columns), axis=1)
        for cash in roles.columns("cash"):  # beside each return, so it is one more series
            columns, series = [*columns, cash], np.column_stack([series, np.full(len(series), len(names))])
            names, labels = [*names, table.headers[cash]], [*labels, table.headers[cash]]

    row, place = np.nonzero(table.kinds[:, columns] > Kind.MISSING)
    if dates is not None and roles.layout == "grid":
        months = np.array([month_of(table.headers[column]) for column in columns])
        if not months.all():
            raise InputError(
                f"“{table.headers[columns[months.argmin()]]}” is not a month. Ignore that column."
            )
        fiscal = (months > months[-1]) & (np.diff(months) % 12 == 1).all()
        if fiscal.any():
            readback.notes.append("Each row was taken as a fiscal year, named for the year in which it ends.")
        years = dates[row].astype("datetime64[Y]").astype(int) + 1970
        dates = _month_ends(years - fiscal[place], months[place])
    elif dates is not None:
        dates = dates[row]
    return Observations(
        names, labels, series[row, place], dates, table.codes[:, columns][row, place], table.rows[row]
    )
