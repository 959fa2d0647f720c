"""Step 3: the table's layout, and what each column is for."""

from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.reading.blocks import is_grid_header
from core.reading.fields import side_figures
from core.reading.not_managers import not_managers
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.summary_roles import RECORD_ROLES, candidates_by_role, summary_roles
from core.reading.survey import Survey
from core.reading.table import RawTable
from core.reading.values import Kind
from core.reading.words import means, month_of


@dataclass(frozen=True, eq=False)
class Roles:
    layout: str
    of: list[str]  # a key of COLUMN_ROLES for each column

    def columns(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.of) if role in roles]

    def column(self, *roles: str) -> int | None:
        """The column with the first of these roles that any has."""
        return next((self.of.index(role) for role in roles if role in self.of), None)


def _find_dates(survey: Survey) -> None:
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


def _is_long(survey: Survey, dates: int) -> bool:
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


def _guess_layout(survey: Survey) -> str:
    if survey.has(*RECORD_ROLES):
        return "summary"
    numbered_months = {str(month) for month in range(1, 13)} <= set(survey.headers) and len(
        survey.headers
    ) < 17
    if is_grid_header(survey.headers) or (
        numbered_months and survey.free(survey.text) and not survey.dated.any()
    ):
        return "grid"
    dates = [survey.roles.index(role) for role in ("date", "year") if survey.has(role)]
    if dates and _is_long(survey, dates[0]):
        return "long"
    found, labelled = candidates_by_role(survey), survey.has("name") or survey.best_names()
    measured = found["sharpe"] or found["se"] or found["variance"]
    if labelled:
        comments_only = dates and not survey.free(survey.could_name, "name") and survey.numeric.sum() > 6
        return "summary" if not dates or (measured and not comments_only) else "wide"
    # Among managers' names, "Sharpe Capital" is one more manager.
    mostly_known = 2 * sum(map(len, found.values())) > survey.numeric.sum()
    return "summary" if measured and mostly_known and not dates else "wide"


def _long_roles(survey: Survey) -> None:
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


def _grid_roles(survey: Survey) -> None:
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


def _wide_roles(survey: Survey) -> None:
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
    if beside:
        survey.notes.append(
            f"Ignored as an amount, or as another figure for a manager who is already read:"
            f" “{survey.headers[beside[0]]}”{f' and {len(beside) - 1:,} more' * (len(beside) > 1)}."
        )
    # A column of mostly text with a few returns is a manager with a short record, not a comment.
    has_numbers = (survey.table.kinds >= Kind.WHOLE).any(axis=0) | ~(survey.text | survey.dated)
    for column in survey.free(has_numbers):
        survey.roles[column] = "manager"


def assign_roles(table: RawTable, options: ReadOptions, readback: ReadBack) -> Roles:
    survey = Survey(table, options.roles)
    first_filled = table.codes[(table.kinds > Kind.MISSING).argmax(axis=0), np.arange(len(table.headers))]
    readback.examples = dict(zip(table.headers, table.values.text[first_filled].tolist(), strict=True))
    try:
        _find_dates(survey)
        layout = readback.facts["layout"] = options.layout or _guess_layout(survey)
        {"summary": summary_roles, "long": _long_roles, "grid": _grid_roles, "wide": _wide_roles}[layout](
            survey
        )
    finally:
        readback.notes += survey.notes
        readback.roles = {
            header: role or "ignore" for header, role in zip(table.headers, survey.roles, strict=True)
        }
    return Roles(layout, list(readback.roles.values()))
