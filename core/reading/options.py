"""The analyst's overrides. The Data page's form and the command line's flags are both built from them."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from enum import IntEnum
from typing import Any

from core.errors import InputError
from core.platform.calendar import FREQUENCIES
from core.platform.roster import Roster
from core.reading.readback import ReadBack
from core.reading.words import TERM_ROLES
from core.records.measurement import MIN_MONTHS, Measurement

COLUMN_ROLES = {
    "manager": "A manager's returns or NAVs",
    "benchmark": "Benchmark or total",
    "factor": "Factor, already in excess of cash",
    "cash": "Cash return",
    "date": "Date",
    "name": "Manager's name",
    "value": "Return or NAV",
    "class": "Rest of the name, such as a class",
    "distribution": "Distribution paid out",
    "accumulated": "NAV plus distributions to date",
    "flow": "Money paid in, net",
    "outflow": "Money taken out",
    "units": "Number of units",
    "currency": "Currency",
    "year": "Calendar year",
    "month": "Calendar month",
    "sharpe": "Annual Sharpe ratio",
    "monthly-sharpe": "Monthly Sharpe ratio",
    "estimate": "Other estimate",
    "years": "Length in years",
    "months": "Length in months",
    "se": "Standard error",
    "variance": "Variance of the estimate",
    "capital": "Capital",
    "volatility": "Volatility",
    "next": "Next-period result",
    "closed": "Status, or closed",
    "strategy": "Strategy",
    "fund": "Fund that it is a class of",
    "invested-since": "Invested since",
    "unpooled": "Do not pool",
    "open-to-new": "Open to new money",
    "lock-up": "Lock-up ends",
    "dealing": "Dealing frequency",
    "notice": "Notice period",
    "minimum": "Minimum holding",
    "maximum": "Maximum holding",
    "other": "Other fact, kept and shown",
    "ignore": "Ignored",
}
RECORD_ROLES = ("sharpe", "monthly-sharpe", "estimate")
SERIES_ROLES = ("manager", "benchmark", "factor", "cash")
FACT_ROLES = ("capital", "closed", "strategy", "fund", "invested-since", "unpooled", "currency", *TERM_ROLES)
ADJUSTMENTS = ("distribution", "accumulated", "flow", "outflow", "units", "currency")  # to a NAV
# Roles that many columns can have at once. Any other is one column's, as is any one of a group of rivals.
SHARED_ROLES = ("manager", "benchmark", "factor", "other", "ignore", "class", *ADJUSTMENTS)
RIVAL_ROLES = (RECORD_ROLES, ("se", "variance"))
EXCESS = "excess"
ENCODINGS = (
    "utf-8", "utf-16-le", "windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254",
    "windows-1255", "windows-1256", "gb18030", "big5", "cp932", "cp949", "mac-roman",
)  # fmt: skip
RATE = re.compile(r"(-?\d*[.,]?\d+) ?(%?)")


# Each layout's module, named rather than imported because pandas is slow to load. The last that recognises
# a table reads it, so the more particular come later.
LAYOUTS = {
    "wide": "core.reading.layouts.wide",
    "summary": "core.reading.layouts.summary",
    "managers": "core.reading.layouts.managers",
    "long": "core.reading.layouts.long",
    "grid": "core.reading.layouts.grid",
}


class Asking(IntEnum):
    """Which suspicions stop a file from being read."""

    NONE = 0  # a stored review, which must open as it was
    GRAVE = 1  # a script, which nobody is there to answer
    ALL = 2  # an upload


def option(label: str, about: str, kind: type = str, choices: Collection[str] = ()) -> Any:
    return field(default=None, metadata={"label": label, "about": about, "kind": kind, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a matter to the reader. Saved reviews store these fields by name."""

    sheet: str | None = option("Sheet", "the workbook's sheet")
    header_row: int | None = option("Header row", "the row of column names, or 0 if there is none", int)
    layout: str | None = option("Layout", "the table's shape", choices=LAYOUTS)
    units: str | None = option("Units", "what the numbers are", choices=("decimal", "percent", "nav"))
    frequency: str | None = option("Frequency", "how often returns are given", choices=tuple(FREQUENCIES))
    date_order: str | None = option(
        "Date order", "how to read 01/02/2024", choices=("day-first", "month-first", "year-first")
    )
    decimal: str | None = option("Decimal mark", "how to read 1,250", choices=("point", "comma"))
    cash: str | None = option("Cash", "an annual rate such as 4.8%, a column's name, or 'excess' for none")
    cash_units: str | None = option(
        "Cash column holds",
        "what the cash column holds",
        choices=("same", "annual-percent", "annual-decimal"),
    )
    zeros: str | None = option("Suspect zeros", "what unlikely exact zeros mean", choices=("missing", "real"))
    min_months: float | None = option(
        "Minimum months", f"the shortest record kept (default {MIN_MONTHS})", float
    )
    start: str | None = option("From", "the first date used, such as 2015-01")
    end: str | None = option("To", "the last date used, such as 2024-12")
    record_years: float | None = option("Record length, years", "every record's length, for a summary", float)
    correlation: float | None = option(
        "Average correlation", "between a summary's managers (default 0)", float
    )
    roles: dict[str, str] = field(default_factory=dict)  # column name → a key of COLUMN_ROLES
    include: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    encoding: str | None = option("Encoding", "how a text file writes its letters", choices=ENCODINGS)
    holds: str | None = option(
        "Holds", "what a file of returns is, among several", choices=("returns", "references")
    )
    same: dict[str, str] = field(default_factory=dict)  # a name in one file → that manager's name in another
    other_sheets: list[str] = field(default_factory=list)  # which are read as parts of their own
    asking: Asking = Asking.GRAVE  # the caller's to say, and never stored

    def __post_init__(self) -> None:
        for spec in SINGLE_OPTIONS:
            value, about = getattr(self, spec.name), spec.metadata
            if value is None:
                continue
            if about["choices"] and value not in about["choices"]:
                raise InputError(f"{about['label']} must be one of: {', '.join(about['choices'])}.")
            if about["kind"] is not str and not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise InputError(f"{about['label']} must be a number, 0 or more.")
        if self.correlation is not None and self.correlation > 0.99:
            raise InputError("Average correlation must be from 0 to 0.99.")
        for column, role in self.roles.items():
            if role not in COLUMN_ROLES:
                raise InputError(
                    f"“{role}” is not a role for {column}. Choose from: {', '.join(COLUMN_ROLES)}."
                )

    def refuse_idle(self, what: str, *names: str) -> None:
        """An override that could do nothing must not seem to have been applied."""
        for name in names:
            if getattr(self, name) not in (None, EXCESS):
                raise InputError(
                    f"The setting “{name.replace('_', ' ')}” does not apply to {what}. Clear it."
                )

    def suspect(self, question: Question, readback: ReadBack, grave: bool = True) -> None:
        """About something that can be read as it stands. A question that is not asked is noted."""
        if self.asking >= (Asking.GRAVE if grave else Asking.ALL):
            raise question
        readback.note(f"Read as it stands, but in doubt: {question}")

    def measurement(self, roster: Roster) -> Measurement:
        """The overrides that are about measuring, not reading."""
        return Measurement(
            correlation=self.correlation or 0.0,
            min_months=MIN_MONTHS if self.min_months is None else self.min_months,
            confirmed=roster.ids_named(self.include),
            excluded=roster.ids_named(self.exclude),
        )


SINGLE_OPTIONS = [spec for spec in fields(ReadOptions) if spec.metadata]
SERIES_ONLY = ("units", "frequency", "cash", "cash_units", "start", "end")
SUMMARY_ONLY = ("correlation", "record_years")


class Question(InputError):
    """The file does not settle something that changes the result."""

    def __init__(self, text: str, answers: dict[str, dict[str, Any]]) -> None:
        super().__init__(text)
        self.answers = answers  # each answer's label → the overrides that give it

    @classmethod
    def about(cls, name: str, text: str, labels: dict[Any, str]) -> Question:
        return cls(text, {label: {name: value} for value, label in labels.items()})


def _off_the_sheet(options: dict[str, Any], changes: dict[str, Any]) -> set[str]:
    """The single options that spoke of the old sheet."""
    cash = options.get("cash", EXCESS)
    column = () if cash == EXCESS or RATE.fullmatch(cash) else ("cash", "cash_units")
    return {name for name in ("header_row", "layout", *column) if name not in changes}


def _displaced(options: dict[str, Any], roles: dict[str, str], included: set[str]) -> set[str]:
    """The single options that these new roles and ticks contradict."""
    cash, given = options.get("cash"), set(roles.values())
    displaced = {"record_years"} if given & {"years", "months"} else set()
    if roles.get(cash or "") != "cash" and ("cash" in given or cash in roles or cash in included):
        displaced |= {"cash", "cash_units"}
    return displaced


def merged(options: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Overrides, as they are stored, after `changes`. An edit clears any earlier one that it contradicts.

    `changes` may repeat what has not changed. A role of None hands its column back to the reader.
    """
    old_roles, roles = options.get("roles", {}), changes.get("roles", {})
    edits = {name: value for name, value in changes.items() if value != options.get(name)}
    ticks = {name: (options | changes).get(name) or [] for name in ("include", "exclude")}
    included, excluded = (set(ticks[name]) - set(options.get(name, [])) for name in ticks)
    unranked = {name for name, role in roles.items() if role not in (None, "manager")}
    if both := included & (excluded | unranked):
        raise InputError(f"“{min(both)}” cannot be both included and left out. Choose one.")

    cleared = _displaced(options, roles, included) - set(edits)
    if "cash" in edits and options.get("cash") and "cash_units" not in edits:
        cleared.add("cash_units")
    if "sheet" in edits and (edits["sheet"] or options.get("sheet")):
        cleared |= _off_the_sheet(options, edits)
        old_roles, ticks = {}, {"include": sorted(included), "exclude": sorted(excluded)}
    taken = set(roles.values()) - set(SHARED_ROLES)
    taken |= {role for rivals in RIVAL_ROLES if taken & set(rivals) for role in rivals}
    kept = {
        name: role
        for name, role in old_roles.items()
        if role not in taken and (role == "manager" or name not in included)
    }
    result = (
        options
        | changes
        | {
            "roles": {name: role for name, role in (kept | roles).items() if role},
            "include": [name for name in ticks["include"] if name not in unranked and name not in excluded],
            "exclude": [name for name in ticks["exclude"] if name not in included],
        }
    )
    return {
        name: value
        for name, value in result.items()
        if name not in cleared and value not in (None, "", [], {})
    }
