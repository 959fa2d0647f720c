"""A row a manager, with a record that is already worked out."""

import re

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.platform.platform import Flaw, Platform
from core.platform.roster import Roster
from core.platform.summary import SHARPE_RATIO, Summary
from core.reading.cells.values import CellKind
from core.reading.columns.estimates import ERROR_ROLES, candidates_by_role, summary_roles
from core.reading.columns.facts import facts_in_columns, read_facts
from core.reading.columns.names import whole_name
from core.reading.columns.not_managers import not_managers
from core.reading.columns.survey import Survey
from core.reading.limits import check_managers
from core.reading.options import RECORD_ROLES, SERIES_ONLY, Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.table.raw import unique_names
from core.reading.words import means, years_in

NUMBER_ROLES = (*RECORD_ROLES, *ERROR_ROLES, "volatility", "next")
LONGEST_YEARS = 200
LOST_SIGN = re.compile(r"([^ -~]{1,6}|\?{1,3}) ?\d*[.,]?\d+%?")


class _Columns:
    """The summary's numbers by role, and the first reason found against each row."""

    def __init__(self, survey: Survey, readback: ReadBack) -> None:
        self.table, self.survey = survey.table, survey
        self.reasons: dict[int, str] = {}
        codes = self.table.codes[:, survey.columns(*NUMBER_ROLES)]
        self.mark = survey.options.decimal or self.table.values.decimal_mark(codes)
        readback.facts["decimal"] = self.mark

    def numbers(self, role: str) -> Floats | None:
        if (column := self.survey.column(role)) is None:
            return None
        values, percent = self.table.values.as_numbers(self.table.codes[:, column], self.mark)
        if role in ("years", "months"):
            for row in np.flatnonzero(np.isnan(values)):  # such as "5 years"
                years = years_in(self.table.values.text[self.table.codes[row, column]])
                values[row] = (years or np.nan) * (12 if role == "months" else 1)
        return np.where(percent, values / 100, values)

    def refuse_mixed_percents(self) -> None:
        """An alpha of 2.4% with an error of 1.1 could be read in two ways, a hundredfold apart."""
        codes = self.table.codes[:, self.survey.columns("estimate", "se")]
        signed = self.table.values.numbers.percent[codes[self.table.values.kind[codes] >= CellKind.WHOLE]]
        if signed.any() and not signed.all():
            raise InputError(
                "Some estimates or errors have a % sign and others do not. Write them all alike."
            )

    def refuse_lost_signs(self, role: str, records: Floats) -> None:
        """Leaving out every record with a garbled minus sign would leave only the winners."""
        texts = self.table.values.text[self.table.codes[:, self.survey.roles.index(role)]]
        garbled = [row for row in np.flatnonzero(np.isnan(records)) if LOST_SIGN.fullmatch(texts[row])]
        if garbled and not (records < 0).any():
            raise InputError(
                f"Row {self.table.rows[garbled[0]]}: “{texts[garbled[0]]}” may have a garbled minus sign, and"
                " no record is negative. Retype the signs as -, or save the file again as CSV UTF-8."
            )

    def reject(self, rows: Bools, role: str, need: str) -> None:
        column = self.survey.roles.index(role)
        for row in np.flatnonzero(rows).tolist():
            text = self.table.values.text[self.table.codes[row, column]][:40]
            shown = f"“{text}”" if text else "blank"
            self.reasons.setdefault(
                row, f"Row {self.table.rows[row]}: {self.table.headers[column]} is {shown}; {need}."
            )


def _lengths(columns: _Columns, header: str, readback: ReadBack) -> Floats | None:
    """In years. A Sharpe ratio over three years rests on three, however old the fund."""
    if stated := columns.survey.options.record_years:
        return np.full(len(columns.table.rows), float(stated))
    years, months = columns.numbers("years"), columns.numbers("months")
    if years is None:
        years = None if months is None else months / 12
    elif months is not None and not ((months >= 12) | (years % 1 > 0)).any():
        years = years + np.nan_to_num(months) / 12
    if years is not None and (window := years_in(header) or 0) >= 1 and (years > window).any():
        readback.note(f"Longer records count as the {window:.3g} years that “{header}” covers.")
        return np.minimum(years, window)
    return years


def _errors(
    columns: _Columns, header: str, years: Floats | None, is_sharpe: bool, options: ReadOptions
) -> tuple[Floats, Floats, bool]:
    """Standard errors, lengths in years, and whether those lengths were given rather than implied."""
    se = None
    for role, power in (("variance", 0.5), ("se", 1)):
        if (given := columns.numbers(role)) is not None:
            se, error_role = np.where((given > 1e-100) & (given < 1e100), given, np.nan) ** power, role
    if se is not None:
        columns.reject(np.isnan(se), error_role, "it must be a finite number above zero")
        implied = 1 / se**2 if is_sharpe else np.full(se.size, np.nan)
        return se, implied if years is None else np.where(years > 0, years, implied), years is not None
    if not is_sharpe:
        raise InputError(f"“{header}” is not a Sharpe ratio, so it needs a column of standard errors.")
    if options.record_years:
        assert years is not None
    elif years is not None:
        length_role = "years" if "years" in columns.survey.roles else "months"
        years = np.where((years > 0) & (years <= LONGEST_YEARS), years, np.nan)
        columns.reject(
            np.isnan(years), length_role, f"it must be a length above zero and up to {LONGEST_YEARS} years"
        )
    elif stated := years_in(header):
        years = np.full(len(columns.table.rows), float(stated))
    else:
        text = (
            "The file gives no length or standard error. How long are the records? Or add a column named"
            " years."
        )
        raise Question.about("record_years", text, {length: f"{length} years each" for length in (3, 5, 10)})
    return 1 / np.sqrt(years), years, True


def _stand_in_zeros(x: Floats, options: ReadOptions) -> Bools:
    """Exact zeros, where they far outnumber the values around them."""
    zeros = x == 0
    counts = np.unique(x[~zeros & ~np.isnan(x)], return_counts=True)[1]
    if options.zeros is None and zeros.sum() >= max(5, 0.03 * x.size, 4 * int(counts.max(initial=0))):
        text = f"{zeros.sum():,} of {x.size:,} records are exactly 0. Does 0 stand for a missing value?"
        raise Question.about("zeros", text, {"missing": "Yes, leave them out", "real": "No, they are real"})
    return zeros & (options.zeros == "missing")


def _with_classes(survey: Survey, names: list[str], places: list[str]) -> tuple[list[str], list[str] | None]:
    """The names, and each one's fund, where a second column tells a fund's rows apart."""
    if not (columns := survey.columns("class")):
        return names, None
    funds = names if means(survey.headers[columns[0]], "class") else None
    ticked = {*survey.options.include, *survey.options.exclude}
    if ticked & (set(unique_names(names, places)) - set(names)):  # a saved review knows them by their rows
        return names, funds
    parts = [survey.table.texts(column) for column in columns]
    return [whole_name(*each) for each in zip(names, *parts, strict=True)], funds


def recognises(survey: Survey) -> bool:
    dates, found = survey.has("date", "year"), candidates_by_role(survey)
    measured = found["sharpe"] or found["se"] or found["variance"]
    if survey.has("name") or survey.best_names():
        comments_only = dates and not survey.free(survey.could_name, "name") and survey.numeric.sum() > 6
        return bool(not dates or (measured and not comments_only))
    # Among managers' names, "Sharpe Capital" is one more manager.
    mostly_known = 2 * sum(map(len, found.values())) > survey.numeric.sum()
    return bool(measured and mostly_known and not dates)


def assign_roles(survey: Survey) -> None:
    summary_roles(survey)
    if (name := survey.column("name")) is not None and survey.variety(name) < len(survey.table.rows):
        survey.give("class", survey.free(survey.text, "class") + survey.free(survey.text, "firm"))


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Platform:
    options.refuse_idle("a summary", *SERIES_ONLY)
    table = survey.table
    check_managers(len(table.rows))
    columns = _Columns(survey, readback)
    role = next(role for role in RECORD_ROLES if role in survey.roles)
    header, is_sharpe, x = table.headers[survey.roles.index(role)], role != "estimate", columns.numbers(role)
    assert x is not None
    places = [f"row {row}" for row in table.rows]
    name_column = survey.column("name")
    typed = [""] * x.size if name_column is None else table.texts(name_column)
    typed, funds = _with_classes(survey, typed, places)
    typed = [name or place.capitalize() for name, place in zip(typed, places, strict=True)]

    columns.refuse_lost_signs(role, x)
    columns.reject(~(np.abs(x) < 1e100), role, "it must be a number")
    columns.reject(_stand_in_zeros(x, options), role, "zeros here stand for missing values")
    columns.refuse_mixed_percents()
    se, years, timed = _errors(columns, header, _lengths(columns, header, readback), is_sharpe, options)
    if role == "monthly-sharpe":
        x = x * np.sqrt(12)
        if survey.column("se", "variance") is not None:
            se, years = se * np.sqrt(12), years if timed else years / 12

    reasons = columns.reasons
    first_row: dict[tuple[str, float, float], int] = {}
    for row, name in enumerate(typed):
        if (twin := first_row.setdefault((name, x[row], se[row]), row)) != row:
            reasons.setdefault(row, f"It repeats {places[twin]}, so it counts once.")
            typed[row] = f"{name} ({places[row]})"
    names = unique_names(typed, places)
    if names != typed:
        readback.note("Some names appear more than once with different records. Each is kept, with its row.")
    others = not_managers(names) | dict.fromkeys(options.include, "manager")
    readback.facts["correlation"] = f"{options.correlation or 0:g}"
    volatility, later = columns.numbers("volatility"), columns.numbers("next")
    if volatility is not None:
        volatility = np.where(volatility > 0, volatility, np.nan)
        volatility = volatility / (100 if np.median(np.nan_to_num(volatility, nan=1)) > 1 else 1)
    everyone = np.arange(len(names))
    facts = read_facts(facts_in_columns(survey, everyone, everyone, len(names)), survey, readback)
    readback.show_currencies(names, facts.pop("currency", []))
    roster = Roster.of(
        names, kind=[others.get(name, "manager") for name in names], **({"fund": funds} | facts)
    )
    summary = Summary(x, se, years, timed, SHARPE_RATIO if is_sharpe else header, volatility, later)
    return Platform(
        roster, summary, {names[row]: Flaw(reason, fatal=True) for row, reason in reasons.items()}
    )
