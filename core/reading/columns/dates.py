"""Which columns give the dates, and each row's date."""

import re
from typing import Any

import numpy as np

from core.arrays import Bools, Ints
from core.errors import InputError
from core.platform.calendar import Days, last_day
from core.reading.cells.dates import NO_DATE, parse_dates
from core.reading.cells.values import CellKind
from core.reading.columns.survey import Survey
from core.reading.readback import ReadBack
from core.reading.words import means, month_of, plain

SUBTOTAL = re.compile(r"total|ytd|average|mean|annual|year|sum|cumul|since|source|std|sharpe", re.IGNORECASE)
BASE = re.compile(r"|(base|basis|start|inception|initial|opening|launch)( \w+)?")
LIKE_A_DATE = re.compile(r"\d[^%]*|[^\W\d]+\W*\d\d+")


def find_dates(survey: Survey) -> None:
    if "date" in survey.roles:
        return
    years, months = survey.free(survey.whole, "year"), survey.free(~survey.dated, "month")
    dated = survey.free(survey.dated, "end") if survey.free(survey.dated, "start") else []
    facts = survey.free(survey.dated, "invested-since") + survey.free(survey.dated, "lock-up")
    dated += sorted(set(survey.free(survey.dated)) - set(facts), key=lambda c: (-survey.variety(c), c))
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


def parsed_dates(survey: Survey) -> dict[int, Days]:
    """Each row's date, NaT where it has none, by the column that gives it. A grid's rows are in January."""
    table = survey.table
    if survey.dates:
        return survey.dates
    if columns := survey.columns("date"):
        texts, index = table.distinct(columns)
        dates, survey.date_order = parse_dates(texts, survey.options.date_order)
        survey.dates = dict(zip(columns, dates[index].T, strict=True))
    elif (column := survey.column("year")) is not None:
        years: Ints = table.codes[:, column]
        months: Ints = np.ones(len(table.rows), dtype=int)
        if (month_column := survey.column("month")) is not None:
            texts, index = table.distinct(month_column)
            years, months = table.filled_down(column), np.array([month_of(text) for text in texts])[index]
        survey.dates = {column: month_ends(table.values.numbers.with_point[years], months)}
    return survey.dates


def oldest_first(dates: Days) -> Ints:
    """The rows that have a date."""
    return np.argsort(dates, kind="stable")[: np.sum(~np.isnat(dates))]


def _longer_spans(survey: Survey, column: int, dates: Days) -> Bools:
    """Where periods have a start and an end, the rows that sum up several."""
    starts = [c for c in np.flatnonzero(survey.dated).tolist() if means(survey.headers[c], "start")]
    if not starts or not means(survey.headers[column], "end"):
        return np.zeros(dates.size, dtype=bool)
    texts, index = survey.table.distinct(starts[0])
    spans = (dates - parse_dates(texts, survey.date_order)[0][index]) / np.timedelta64(1, "D")
    return spans > 1.5 * np.median(np.nan_to_num(spans)) + 5


def _one_before(first: Any, second: Any) -> Any:
    if not (months := int((second - first).astype(int) + 3) // 30):
        return first - (second - first)
    month = first.astype("datetime64[M]")
    earlier = month - np.timedelta64(months, "M")
    return min(last_day(earlier), earlier + (first - month))


def _base_date(survey: Survey, rows: Ints, dates: Days, columns: list[int]) -> Any:
    """For an undated row of NAVs at one end of its manager's `rows`: a period before the next."""
    if rows.size < 3 or not dates[rows[1]] < dates[rows[2]]:
        return NO_DATE
    base, following = survey.numbers(survey.table.codes[rows[:2]][:, columns])
    carries_on = (base > 0.5) & (np.abs(following - base) < 0.3 * base)
    if carries_on.sum() <= 0.6 * np.sum(~np.isnan(base + following)):
        return NO_DATE
    return _one_before(dates[rows[1]], dates[rows[2]])


def _with_bases(survey: Survey, column: int, beside: list[int], managers: Ints, readback: ReadBack) -> Days:
    table, dates = survey.table, parsed_dates(survey)[column].copy()
    undated = np.flatnonzero(np.isnat(dates))
    undated = undated[(table.kinds[undated][:, beside] >= CellKind.WHOLE).any(axis=1)]
    bases = [row for row in undated if BASE.fullmatch(plain(table.values.text[table.codes[row, column]]))]
    if not bases:
        return dates
    rows = np.union1d(bases, np.flatnonzero(~np.isnat(dates)))
    rows = rows[np.argsort(managers[rows], kind="stable")]
    for own in np.split(rows, np.flatnonzero(np.diff(managers[rows])) + 1):
        for ends in (own[:3], own[::-1][:3]):
            if np.isnat(dates[ends[0]]):
                dates[ends[0]] = _base_date(survey, ends, dates, beside)
    if not np.isnat(dates[bases]).all():
        readback.note("An undated first row of NAVs was taken as the base, a period before the next.")
    return dates


def checked_dates(
    survey: Survey, column: int, beside: list[int], readback: ReadBack, managers: Ints | None = None
) -> Days:
    """The dates of the numbers `beside`. A row without one is a total or a note, unless it seems a slip."""
    table = survey.table
    managers = np.zeros(len(table.rows), dtype=int) if managers is None else managers
    dates = _with_bases(survey, column, beside, managers, readback)
    dated = ~np.isnat(dates)
    if not dated.any():
        raise InputError(
            f"“{table.headers[column]}” holds no dates that can be read. Write them as 2024-01-31."
        )
    first, last = np.flatnonzero(dated)[[0, -1]]
    undated = np.flatnonzero(~dated)
    if len(survey.dates) > 1:  # the other columns of dates may be longer
        undated = undated[(table.kinds[:, [column, *beside]][undated] > CellKind.MISSING).any(axis=1)]
    for row in undated.tolist():
        text = table.values.text[table.codes[row, column]]
        line = " ".join(table.values.text[table.codes[row, :8]].tolist()).strip()
        numbers = table.codes[row, beside][table.kinds[row, beside] >= CellKind.WHOLE]
        is_base = row < first and set(table.values.numbers.with_point[numbers]) in ({0}, {100}, {1000})
        expected = first < row < last or (row < first and not text) or LIKE_A_DATE.fullmatch(text)
        if numbers.size and expected and not is_base and not SUBTOTAL.search(line):
            problem = f"“{text[:40]}” is not a date, or not in the same order as the others"
            raise InputError(
                f"Row {table.rows[row]}: {problem if text else 'the date is blank'}. Write it as 2024-01-31."
                " Delete the row only if it is a total or a note."
            )
        readback.skip(table.rows[row], "", line, "The row has no date.")
    for row in np.flatnonzero(_longer_spans(survey, column, dates)).tolist():
        readback.skip(table.rows[row], "", f"To {dates[row]}", "It covers several periods.")
        dates[row] = NO_DATE
    return dates
