"""A row for each manager, with facts and no record. It is of use beside a file that has the records."""

import re
from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.platform.roster import Roster
from core.reading.cells.values import CellKind
from core.reading.columns.estimates import candidates_by_role
from core.reading.columns.facts import facts_in_columns, give_facts, is_ranking, read_facts
from core.reading.columns.survey import HEADERS_READ, Survey
from core.reading.figures import READABLE, split_header
from core.reading.limits import check_managers
from core.reading.options import FACT_ROLES, ReadOptions
from core.reading.readback import ReadBack
from core.reading.words import fact_named, means, plain

SUM = re.compile(r"(grand |sub ?)?totals?(?! ret)( .*)?|.* (sub ?)?total|summe|gesamt")
FUND_SIZE = re.compile(r"\b(aum|assets)\b")
BARE_LIMITS = {"minimum": ("min", "minimum"), "maximum": ("max", "maximum")}


def recognises(survey: Survey) -> bool:
    found, headers = candidates_by_role(survey), survey.headers
    names = survey.columns("name") or [c for c in survey.best_names() if c == 0 or means(headers[c], "name")]
    if not names or any(found[role] for role in ("sharpe", "se", "variance", "estimate")):
        return False
    dated = [c for c in survey.columns("date", "year") if not fact_named(headers[c])]
    has_returns = any(
        split_header(headers[c])[1] in READABLE and "fee" not in plain(headers[c])
        for c in survey.free(survey.numeric)[:HEADERS_READ]
    )
    dated = [c for c in dated if survey.variety(c) > 1]  # the date of the table is no history
    if dated and (has_returns or survey.variety(dated[0]) > 0.9 * len(survey.table.rows) > 2):
        return False
    return survey.has(*FACT_ROLES) or any(fact_named(header) or means(header, "closed") for header in headers)


def _is_share(survey: Survey, column: int) -> bool:
    codes, header = survey.table.codes[:, column], survey.headers[column]
    says_so = "%" in header or "weight" in plain(header) or survey.table.values.numbers.percent[codes].any()
    return bool(says_so or not (survey.numbers(codes) > 1).any())


def _could_be_capital(survey: Survey) -> list[int]:
    """What is held comes before a fund's assets, and money before shares of the whole."""
    named = [
        c
        for c in survey.free(survey.amounts & survey.filled)
        if means(survey.headers[c], "capital")
        or (fact_named(survey.headers[c]) == "capital" and not is_ranking(survey, c))
    ]
    held = [c for c in named if not FUND_SIZE.search(plain(survey.headers[c]))] or named
    return [c for c in held if not _is_share(survey, c)] or held


def assign_roles(survey: Survey) -> None:
    survey.forget_dates()
    survey.give("closed", survey.free(None, "closed"))
    survey.give("name", survey.best_names())
    survey.give_one("capital", _could_be_capital(survey), "the capital")
    give_facts(survey)
    survey.give("dealing", [c for c in survey.free(survey.text) if plain(survey.headers[c]) == "redemptions"])
    survey.give("open-to-new", survey.free(None, "open"))
    for role, words in BARE_LIMITS.items():
        survey.give(
            role,
            [
                c
                for c in survey.free()
                if plain(survey.headers[c]).partition(" ")[0] in words
                and "invest" not in plain(survey.headers[c])
            ],
        )
    for column in survey.free(survey.filled):
        survey.roles[column] = "other"
    if not survey.has("name"):
        raise InputError("A table of managers needs a column of names. Give one that role.")


def _headings(survey: Survey, rows: Ints) -> Ints:
    """The rows that hold a name alone, if they divide the whole of a table that has no strategies."""
    bare = (survey.table.kinds[rows] > CellKind.EMPTY).sum(axis=1) == 1
    bare &= np.append(~bare[1:], False)
    return rows[bare] if bare.sum() > 1 and bare[0] and not survey.has("strategy") else rows[:0]


def _filled_down(labels: np.ndarray) -> np.ndarray:
    """As a pivot table writes them: each once, beside the first of its group."""
    given = np.flatnonzero(labels != "")
    if given.size < 2 or given[0] or len(set(labels[given])) < given.size or 2 * given.size > labels.size:
        return labels
    return labels[given[np.searchsorted(given, np.arange(labels.size), "right") - 1]]


def read(survey: Survey, options: ReadOptions, readback: ReadBack) -> Roster:
    table, name_column = survey.table, survey.roles.index("name")
    check_managers(len(table.rows))
    typed = [" ".join(name.split()) for name in table.texts(name_column)]
    rows = np.flatnonzero([bool(name) and not SUM.fullmatch(plain(name)) for name in typed])
    headings = _headings(survey, rows)
    rows = np.setdiff1d(rows, headings)
    names = [typed[row] for row in rows]
    first: dict[str, int] = {}
    for row, name in zip(table.rows[rows], names, strict=True):
        if first.setdefault(name, row) != row:
            raise InputError(f"Rows {first[name]} and {row} are both for {name}. Give each manager one row.")
    for row in np.delete(np.arange(len(typed)), np.append(rows, headings)):
        readback.skip(table.rows[row], "", typed[row], "The row names no manager.")
    facts = read_facts(facts_in_columns(survey, rows, np.arange(rows.size), rows.size), survey, readback)
    facts.pop("currency", None)
    if headings.size:
        facts["strategy"] = np.array(typed, dtype=object)[headings[np.searchsorted(headings, rows) - 1]]
        readback.note("Each heading among the managers was read as the strategy of those below it.")
    elif survey.has("strategy") and survey.roles.index("strategy") < name_column:
        facts["strategy"] = _filled_down(facts["strategy"])
    other = {
        table.headers[column]: np.where(
            table.kinds[:, column] > CellKind.MISSING, table.texts(column), ""
        ).astype(object)[rows]
        for column in survey.columns("other", "currency")
    }
    return _still_held(Roster.of(names, other=other, **facts))


def _still_held(roster: Roster) -> Roster:
    """A fund in which capital is held is "closed" only to new money."""
    shut = roster.closed & (roster.capital > 0) & (roster.status != "terminated")
    if not shut.any():
        return roster
    return replace(
        roster,
        closed=roster.closed & ~shut,
        open_to_new=roster.open_to_new & ~shut,
        stated=roster.stated | {"open_to_new"},
    )
