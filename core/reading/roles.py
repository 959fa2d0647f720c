"""Step 3: the table's layout, and what each column is for."""

from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.reading.dates import from_numbers
from core.reading.limits import check_managers
from core.reading.options import ROLES, Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.table import Table
from core.reading.values import Kind
from core.reading.words import means, month_number, not_managers, plain

SUMMARY_ROLES = ("next", "se", "variance", "sharpe", "years", "months", "capital", "volatility", "estimate")
HEADERS_READ = 200  # a table with more columns than this is a column a manager
NO_RECORDS = (
    "No Sharpe ratio can be had from this file. It needs a Sharpe ratio column with each record's length, "
    "or each manager's returns period by period. Trailing returns alone say nothing of risk. "
    "If a column does hold Sharpe ratios, give it that role."
)


@dataclass(frozen=True, eq=False)
class Roles:
    layout: str
    of: list[str]  # a key of ROLES for each column

    def columns(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.of) if role in roles]

    def column(self, *roles: str) -> int | None:
        """The column with the first of these roles that any has."""
        return next((self.of.index(role) for role in roles if role in self.of), None)


class _Survey:
    """The columns sorted by what they hold, and the roles settled so far."""

    def __init__(self, table: Table, chosen: dict[str, str]) -> None:
        unknown = set(chosen) - set(table.headers)
        if unknown and not (set(chosen.values()) <= {"manager", "benchmark", "cash"}):
            raise InputError(
                f"There is no column “{min(unknown)}”. The first are: {', '.join(table.headers[:8])}."
            )
        self.table, self.headers = table, table.headers
        self.roles: list[str | None] = [chosen.get(header) for header in table.headers]
        self.numeric = table.share(Kind.WHOLE, Kind.FRACTION) >= 0.5
        self.dated = table.share(Kind.DATE) > 0.5
        self.text = table.share(Kind.TEXT) > 0.5
        self.whole = table.share(Kind.WHOLE) > 0.9

    def free(self, among: np.ndarray | None = None, meaning: str | None = None) -> list[int]:
        columns = range(len(self.roles)) if among is None else np.flatnonzero(among).tolist()
        found = [column for column in columns if self.roles[column] is None]
        return (
            [column for column in found[:HEADERS_READ] if means(self.headers[column], meaning)]
            if meaning
            else found
        )

    def give(self, role: str, candidates: list[int]) -> None:
        if role not in self.roles and candidates:
            self.roles[candidates[0]] = role

    def give_one(self, role: str, candidates: list[int], what: str) -> None:
        """As `give`, but asks if there is a choice."""
        if role not in self.roles and len(candidates) > 1:
            answers = {
                self.headers[column]: {"roles": {self.headers[column]: role}} for column in candidates[:12]
            }
            raise Question(f"Several columns could hold {what}. Which one should be used?", answers)
        self.give(role, candidates)

    def ask_role(self, column: int, roles: tuple[str, ...]) -> Question:
        header = self.headers[column]
        return Question(
            f"What does “{header}” hold?", {ROLES[role]: {"roles": {header: role}} for role in roles}
        )

    def variety(self, column: int) -> int:
        return np.unique(self.table.codes[:, column]).size

    def numeric_dates(self, column: int) -> bool:
        """Whether the column holds the likes of 202401 at steady steps, which no return or NAV does."""
        dates = from_numbers(self.table.distinct(column)[0][:400])
        gaps = np.diff(np.sort(dates[~np.isnat(dates)])).astype(int)
        return (
            gaps.size >= max(0.8 * dates.size - 1, 2) and np.mean(np.abs(gaps - np.median(gaps)) <= 4) > 0.8
        )

    def is_counter(self, column: int) -> bool:
        steps = np.diff(self.table.values.numbers.with_point[self.table.codes[:, column]])
        return steps.size > 1 and bool(np.mean(steps == 1) > 0.9)


def _find_dates(survey: _Survey) -> None:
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


def _guess_layout(survey: _Survey) -> str:
    roles, rows = survey.roles, len(survey.table.rows)
    if {"sharpe", "monthly-sharpe", "estimate"} & set(roles):
        return "summary"
    if len({month_number(header) for header in survey.headers[:HEADERS_READ]} - {None}) >= 6:
        return "grid"
    dates = [roles.index(role) for role in ("date", "year") if role in roles]
    named = "name" in roles or survey.free(~survey.numeric | survey.whole, "name")
    labels = [roles.index("name")] if "name" in roles else named or survey.free(survey.text)
    repeated_names = bool(labels) and 2 * survey.variety(labels[0]) <= rows
    if dates and survey.variety(dates[0]) > 1 and repeated_names:
        periods = survey.variety(dates[0]) * (12 if "month" in roles else 1)
        has_values = survey.free(survey.numeric, "value") or survey.free(survey.numeric, "nav")
        if (named and has_values) or periods < rows or len(survey.free(survey.numeric)) == 1:
            return "long"
    measured = any(survey.free(survey.numeric, meaning) for meaning in ("sharpe", "se", "variance"))
    if (labels and not dates) or (measured and (labels or not dates)):
        return "summary"
    return "wide"


def _summary_roles(survey: _Survey) -> None:
    survey.roles[:] = [None if role in ("date", "year", "month") else role for role in survey.roles]
    names = survey.free(None, "name")
    survey.give("name", [c for c in names if survey.text[c] and survey.variety(c) > 1] or names)
    survey.give("closed", survey.free(None, "closed") + survey.free(None, "open"))
    survey.give("name", survey.free(survey.text))
    found = {role: survey.free(~survey.text & ~survey.dated, role) for role in SUMMARY_ROLES}
    taken: set[int] = set()
    for role, candidates in found.items():
        found[role] = [column for column in candidates if column not in taken]
        taken.update(candidates)
    if not survey.table.has_header and len(unnamed := survey.free(survey.numeric)) <= 2:
        found["sharpe"] = unnamed[:1]

    if not {"sharpe", "monthly-sharpe", "estimate"} & set(survey.roles):
        if len(found["sharpe"]) == 1 and {"monthly", "daily", "weekly"} & set(
            plain(survey.headers[found["sharpe"][0]]).split()
        ):
            raise survey.ask_role(found["sharpe"][0], ("sharpe", "monthly-sharpe"))
        survey.give_one("sharpe", found["sharpe"], "the Sharpe ratio")
        has_error = found["se"] or found["variance"] or survey.free(survey.numeric, "deviation")
        if not found["sharpe"] and (has_error or {"se", "variance"} & set(survey.roles)):
            others = [
                column
                for column in survey.free(survey.numeric)
                if column not in taken and not means(survey.headers[column], "deviation")
            ]
            survey.give_one("estimate", found["estimate"] or (others if found["se"] else []), "the estimate")
    if not {"sharpe", "monthly-sharpe", "estimate"} & set(survey.roles):
        raise InputError(NO_RECORDS)
    for role in SUMMARY_ROLES:
        if role not in ("sharpe", "estimate"):
            survey.give_one(
                role, [c for c in found[role] if survey.roles[c] is None], f"“{ROLES[role].lower()}”"
            )

    deviations = survey.free(survey.numeric, "deviation")
    if {"se", "variance", "years", "months"} & set(survey.roles):
        survey.give("volatility", deviations)
    elif "estimate" in survey.roles:
        survey.give("se", deviations)
    elif unclear := deviations + survey.free(survey.numeric, "length") + survey.free(survey.numeric, "year"):
        raise survey.ask_role(
            unclear[0], ("se", "volatility") if deviations else ("years", "months", "se", "ignore")
        )
    elif not survey.table.has_header and (unclear := survey.free(survey.numeric)):
        raise survey.ask_role(unclear[0], ("years", "months", "se", "variance"))


def _long_roles(survey: _Survey) -> None:
    names = survey.free(~survey.numeric | survey.whole, "name") or survey.free(survey.text)
    # A strategy column has fewer distinct values than the managers that it groups.
    survey.give("name", sorted(names, key=lambda column: (-survey.variety(column), not survey.text[column])))
    for column in survey.free(survey.numeric):
        survey.roles[column] = not_managers([survey.headers[column], ""]).get(survey.headers[column])
    partial = survey.free(survey.numeric, "year-to-date")
    returns = [column for column in survey.free(survey.numeric, "value") if column not in partial]
    survey.give_one(
        "value", returns or survey.free(survey.numeric, "nav") or survey.free(survey.numeric), "the returns"
    )
    if not {"name", "value"} <= set(survey.roles) or not {"date", "year"} & set(survey.roles):
        raise InputError("A long table needs a column each for the manager, the date, and the return or NAV.")


def _grid_roles(survey: _Survey) -> None:
    for column in survey.free():
        survey.roles[column] = "value" if month_number(survey.headers[column]) else None
    survey.roles[:] = ["year" if role == "date" else role for role in survey.roles]
    survey.give(
        "year",
        survey.free(survey.whole, "year") + [c for c in survey.free(survey.whole) if survey.numeric_dates(c)],
    )
    survey.give("name", survey.free(None, "name") + survey.free(survey.text))
    if not {"year", "value"} <= set(survey.roles):
        raise InputError("A factsheet grid needs a column for the year, and columns named Jan to Dec.")


def _wide_roles(survey: _Survey) -> None:
    for column in survey.free(survey.whole)[:2]:
        if (
            survey.is_counter(column)
            or means(survey.headers[column], "year")
            or means(survey.headers[column], "month")
        ):
            survey.roles[column] = "ignore"
    # A column of mostly text with a few returns is a manager with a short record, not a comment.
    has_numbers = (survey.table.kinds >= Kind.WHOLE).any(axis=0) | ~(survey.text | survey.dated)
    for column in survey.free(has_numbers):
        survey.roles[column] = "manager"
    check_managers(survey.roles.count("manager") - 10)  # a few may prove to be benchmarks


def assign_roles(table: Table, options: ReadOptions, readback: ReadBack) -> Roles:
    survey = _Survey(table, options.roles)
    first_filled = table.codes[(table.kinds > Kind.MISSING).argmax(axis=0), np.arange(len(table.headers))]
    readback.examples = dict(zip(table.headers, table.values.text[first_filled].tolist(), strict=True))
    try:
        _find_dates(survey)
        layout = readback.facts["layout"] = options.layout or _guess_layout(survey)
        {"summary": _summary_roles, "long": _long_roles, "grid": _grid_roles, "wide": _wide_roles}[layout](
            survey
        )
    finally:
        readback.roles = {
            header: role or "ignore" for header, role in zip(table.headers, survey.roles, strict=True)
        }
    return Roles(layout, list(readback.roles.values()))
