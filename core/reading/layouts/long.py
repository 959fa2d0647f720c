"""A row for each manager and date."""

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.reading.cells.values import CellKind
from core.reading.columns.arithmetic import Ledger
from core.reading.columns.choice import best_of, by_arithmetic, preference, set_beside
from core.reading.columns.dates import parsed_dates
from core.reading.columns.estimates import candidates_by_role
from core.reading.columns.facts import facts_of_rows, give_facts
from core.reading.columns.names import find_rest_of_name, managers_of, named_rows
from core.reading.columns.not_managers import beside_a_manager
from core.reading.columns.survey import HEADERS_READ, Survey
from core.reading.figures import READABLE, RETURNS, figure_of, is_figure
from core.reading.options import ADJUSTMENTS, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.history import keys_of
from core.reading.series.observations import Adjustment, Observations, entries_in
from core.reading.words import fact_named, means

NEEDS = "A long table needs a column each for the manager, the date, and the return or NAV."
RECORDS = ("sharpe", "se", "variance")
SEVERAL_RATIOS = (
    "The file has several Sharpe ratios for each manager. Keep one row a manager, or give returns."
)


def _gives_latest_figures(survey: Survey, name: int, numeric: list[int]) -> bool:
    """A month or two from an administrator, unlike a summary or a table of managers with its date."""
    headers = survey.headers
    if (
        not survey.text[name]
        or survey.variety(name) == 1
        or any(candidates_by_role(survey)[role] for role in RECORDS)
    ):
        return False
    figures = {figure_of(headers[c]) for c in numeric[:HEADERS_READ] if is_figure(headers[c])}
    return bool(figures & set(RETURNS if any(map(fact_named, headers)) else READABLE))


def recognises(survey: Survey) -> bool:
    if (dates := survey.column("date", "year")) is None:
        return False
    rows, numeric = len(survey.table.rows), survey.free(survey.numeric)
    if len(numeric) > 1 and all(means(survey.headers[column], "field") for column in numeric):
        return True  # one manager's return beside its NAV, or its open, high, low and close
    names = survey.columns("name") or survey.best_names() or survey.free(survey.whole)
    if not names:
        return False
    if survey.variety(dates) == 1 or 2 * survey.variety(names[0]) > rows:
        return survey.variety(dates) <= 2 and _gives_latest_figures(survey, names[0], numeric)
    dates_repeat = 1.5 * survey.variety(dates) * (12 if survey.has("month") else 1) < rows
    is_named = survey.has("name") or means(survey.headers[names[0]], "name")
    has_values = any(figure_of(survey.headers[column]) in READABLE for column in numeric[:HEADERS_READ])
    return bool(dates_repeat or (is_named and (has_values or len(numeric) == 1)))


def _ledger(survey: Survey, columns: list[int]) -> Ledger:
    dates, managers = next(iter(parsed_dates(survey).values())), managers_of(survey)
    rows = np.flatnonzero(~np.isnat(dates))
    rows = rows[np.argsort(keys_of(managers[rows], dates[rows].astype(int)), kind="stable")]
    return Ledger(survey, columns, rows, np.diff(managers[rows], prepend=-1) == 0)


def _column_of_each(survey: Survey, columns: list[int], managers: Ints) -> Ints:
    """For each manager, the first of these columns to have most of its rows filled."""
    counts = np.array([np.bincount(managers, survey.table.kinds[:, c] >= CellKind.WHOLE) for c in columns])
    return np.array(columns)[(2 * counts >= counts.max(axis=0)).argmax(axis=0)]


def _choose_values(survey: Survey, ledger: Ledger) -> None:
    ranks, chosen = preference(ledger, survey.figures), survey.has("value")
    usable = [
        column
        for column in survey.free(survey.numeric & survey.filled)
        if survey.figures.get(column) not in ("amount", None, *ADJUSTMENTS)
        and not means(survey.headers[column], "capital")
    ]
    survey.give_one("value", best_of(ranks) or usable, "the returns")
    if not survey.has("value"):
        raise InputError(NEEDS)
    if not chosen and len(ranks) > 1:  # a total-return index may be given only for the funds that pay out
        needed = set(_column_of_each(survey, list(ranks), managers_of(survey)).tolist())
        for column in ranks:
            survey.roles[column] = "value" if column in needed else None


def _values(survey: Survey) -> list[int]:
    """Best first."""
    ranks = {figure: rank for rank, figure in enumerate(READABLE)}
    return sorted(survey.columns("value"), key=lambda column: ranks.get(survey.figures[column], len(ranks)))


def _find_figures(survey: Survey) -> None:
    headers = survey.headers
    for column in survey.free(survey.numeric):
        if not is_figure(headers[column]):
            survey.roles[column] = beside_a_manager(headers[column]).get(headers[column])
    for column in survey.columns("benchmark", "factor"):
        survey.reasons[column] = "A benchmark beside each row is not read. Give it rows of its own."
    columns = [c for c in survey.free(survey.numeric) if not means(headers[c], "name", "class", "calendar")]
    columns += [
        c
        for c in survey.free(~survey.numeric & ~survey.dated)
        if figure_of(headers[c]) in ADJUSTMENTS and is_figure(headers[c])
    ]
    survey.figures = {
        column: figure_of(headers[column]) for column in sorted(columns + survey.columns("value"))
    }
    survey.figures |= dict.fromkeys(filter(survey.holds_currencies, survey.free(survey.text)), "currency")
    survey.figures |= {column: str(survey.roles[column]) for column in survey.columns(*ADJUSTMENTS)}


def assign_roles(survey: Survey) -> None:
    if not survey.has("date", "year"):
        raise InputError(NEEDS)
    headers, rows = survey.headers, len(survey.table.rows)
    numbered = [
        c for c in survey.free(survey.whole) if 2 * survey.variety(c) <= rows and not is_figure(headers[c])
    ]
    survey.give(
        "name",
        [c for c in survey.best_names() if not is_figure(headers[c]) or means(headers[c], "name")]
        or numbered,
    )
    _find_figures(survey)
    numeric = [column for column in survey.figures if survey.numeric[column]]
    find_rest_of_name(survey, [column for column in numeric if column not in numbered])
    ledger = _ledger(survey, numeric)
    by_arithmetic(ledger, survey.figures)
    _choose_values(survey, ledger)
    read = _values(survey)[-1]
    if means(headers[read], "sharpe"):
        raise InputError(SEVERAL_RATIOS)
    for column in survey.free(survey.text, "class")[:1] if read in ledger.levels else ():
        managers = managers_of(survey)  # one class's NAV does not carry on from another's
        if np.unique(managers << 32 | survey.table.filled_down(column)).size > managers.max() + 1:
            survey.roles[column] = "class"
    give_facts(survey)
    set_beside(ledger, survey.figures, read)


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Observations:
    table, columns, cash = survey.table, _values(survey), survey.columns("cash")
    rows = named_rows(survey, columns, readback)
    managers, dates = rows.managers[:, None], rows.dates[:, None]
    own = _column_of_each(survey, columns, rows.managers)
    beside = np.broadcast_to(own.size + np.arange(len(cash)), (managers.size, len(cash)))
    series = np.column_stack([np.where(own[managers] == columns, managers, -1), beside])
    repeated = [table.headers[column] for column in cash]
    return Observations(
        rows.names + repeated,
        [table.headers[column] for column in own] + repeated,
        entries_in(table, columns + cash, series, dates),
        table.values,
        figures=[survey.figures[column] for column in own] + [""] * len(cash),
        adjustments=[
            Adjustment(str(survey.roles[c]), table.headers[c], entries_in(table, [c], managers, dates))
            for c in survey.columns(*ADJUSTMENTS)
        ],
        facts=facts_of_rows(survey, rows, readback),
        repeated=tuple(repeated),
    )
