"""What a file says of each manager, besides its record."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.platform.calendar import Days
from core.reading.cells.dates import NO_DATE, parse_dates
from core.reading.cells.numbers import stated_size
from core.reading.cells.values import CellKind
from core.reading.columns.dates import oldest_first
from core.reading.columns.names import NamedRows
from core.reading.columns.survey import Survey
from core.reading.columns.terms import (
    DEALING,
    STATUS,
    TAKES_MONEY,
    YES,
    meaning_of,
    money_in,
    notice_days,
    undated,
)
from core.reading.options import FACT_ROLES, Question
from core.reading.readback import ReadBack
from core.reading.words import fact_named, however_typed, means, plain

DATED = {"invested-since": "invested_since", "lock-up": "lock_up_end"}
CLOSED = {"closed", "dead", "defunct", "liquidated", "terminated", "inactive", "redeemed"}


@dataclass(frozen=True, eq=False)
class Fact:
    """A cell for each manager."""

    label: str
    codes: Ints
    rows: Ints


def is_ranking(survey: Survey, column: int) -> bool:
    """As a "Position" of 1, 2, 3 is."""
    numbers = np.sort(survey.numbers(survey.table.codes[:, column]))
    return np.array_equal(numbers, np.arange(1, numbers.size + 1))


def give_facts(survey: Survey) -> None:
    for column in survey.free(survey.filled)[:200]:
        role = fact_named(survey.headers[column])
        if role and (role != "capital" or (survey.amounts[column] and not is_ranking(survey, column))):
            survey.give(role, [column])


def facts_in_columns(survey: Survey, rows: Ints, managers: Ints, count: int) -> dict[str, Fact]:
    """Of these rows of the table, oldest first, each manager's last that gives the fact."""
    facts, table = {}, survey.table
    for role in FACT_ROLES:
        if (column := survey.column(role)) is not None:
            last, given = np.full(count, -1), np.flatnonzero(table.kinds[rows, column] > CellKind.MISSING)
            np.maximum.at(last, managers[given], given)
            codes = np.where(last >= 0, table.codes[rows[last], column], 0)
            facts[role] = Fact(table.headers[column], codes, table.rows[rows[last]])
    return facts


def margin_roles(survey: Survey) -> dict[str, str]:
    """By label, for the rows beside a wide table's headers."""
    chosen, roles = survey.options.roles, dict.fromkeys(survey.table.margins, "ignore")
    for label in sorted(roles, key=lambda label: label not in chosen):
        if (role := chosen.get(label) or fact_named(label)) in FACT_ROLES and role not in roles.values():
            roles[label] = str(role)
    return roles


def _capital(fact: Fact, survey: Survey, readback: ReadBack) -> Floats:
    """In the file's own units, which its header may state."""
    values = survey.table.values
    mark = survey.options.decimal or values.decimal_mark(np.append(fact.codes, survey.fractions))
    amounts, percent = values.as_numbers(fact.codes, mark, money=True)
    scaled = values.numbers.scaled[fact.codes]
    if stated_size(fact.label) > 1:
        amounts = np.where(scaled, amounts / stated_size(fact.label), amounts)
    for at in np.flatnonzero(~(amounts >= 0) & (values.kind[fact.codes] > CellKind.MISSING)):
        text = values.text[fact.codes[at]]
        if np.isnan(amounts[at]) and any(map(str.isdigit, text)):
            raise Question(
                f"Row {fact.rows[at]}: {fact.label} is “{text[:40]}”, which cannot be read as an amount."
                " Write it as 1200000 or 1.2m.",
                {"Review with no capital": {"roles": {fact.label: "ignore"}}},
            )
        readback.skip(fact.rows[at], fact.label, text, "Not an amount held; its capital is unknown.")
    return np.where(amounts >= 0, np.where(percent, amounts / 100, amounts), np.nan)


def _limit(fact: Fact, capital: Fact | None, survey: Survey, readback: ReadBack) -> Floats:
    """In the unit of the capital, or a percentage of it all."""
    amounts, shares = _capital(fact, survey, readback), survey.table.values.numbers.percent[fact.codes]
    if capital is None:
        if shares.any():
            text = f"“{fact.label}” has percentages, which need a column of capital in the same table."
            answers = {"Do without these limits": {"roles": {fact.label: "ignore"}}}
            survey.options.suspect(Question(text, answers), readback)
        return np.where(shares, np.nan, amounts)
    own = stated_size(fact.label) if money_in(fact.label) else stated_size(capital.label)
    amounts = np.where(
        survey.table.values.numbers.scaled[fact.codes],
        _in_full(fact, survey),
        amounts * np.where(shares, 1, own),
    )
    total = np.nansum(_capital(capital, survey, ReadBack()))
    return np.where(shares, amounts * total, amounts / stated_size(capital.label))


def _in_full(fact: Fact, survey: Survey) -> Floats:
    return survey.table.values.as_numbers(fact.codes, survey.mark, money=True)[0]


def _understood(fact: Fact, texts: list[str], read: list[Any], readback: ReadBack) -> list[Any]:
    for row, text, value in zip(fact.rows, texts, read, strict=True):
        if text and (value == "" or value != value):
            readback.skip(row, fact.label, text, "Not understood; left blank.")
    return read


def _dates(role: str, fact: Fact, texts: list[str], survey: Survey, readback: ReadBack) -> Days:
    try:
        dates = parse_dates(texts, survey.options.date_order or survey.date_order)[0]
    except Question as question:
        if role == "lock-up":  # without it, locked money would be offered for sale
            survey.options.suspect(question, readback)
        readback.note(
            f"“{fact.label}” was not used, as its dates can be read in two ways. Set the date order."
        )
        return np.full(len(texts), NO_DATE)
    for at in np.flatnonzero(np.isnat(dates) & np.array([bool(text) for text in texts])):
        readback.skip(fact.rows[at], fact.label, texts[at], "Not a date; left blank.")
    return dates


def _closed(label: str, texts: list[str]) -> Bools:
    words = [undated(text) for text in texts]
    if means(label, "open"):
        return np.array([word not in YES | {"", "open", "active", "live"} for word in words])
    return np.array([word in CLOSED or (word in YES and plain(label) != "status") for word in words])


def read_facts(facts: dict[str, Fact], survey: Survey, readback: ReadBack) -> dict[str, Any]:
    """Arrays, under the names that a roster gives them."""
    values = survey.table.values
    found: dict[str, Any] = {}
    for role, fact in facts.items():
        texts = np.where(values.kind[fact.codes] > CellKind.MISSING, values.text[fact.codes], "").tolist()
        if role == "capital":
            found[role], found["money"] = _capital(fact, survey, readback), money_in(fact.label)
        elif role in ("minimum", "maximum"):
            found[role] = _limit(fact, facts.get("capital"), survey, readback)
        elif role in DATED:
            found[DATED[role]] = _dates(role, fact, texts, survey, readback)
        elif role == "closed":
            found[role] = _closed(fact.label, texts)
            found["status"] = [meaning_of(undated(text), STATUS) for text in texts]
        elif role == "dealing":
            found[role] = _understood(fact, texts, [meaning_of(text, DEALING) for text in texts], readback)
        elif role == "open-to-new":
            said = _understood(fact, texts, [meaning_of(text, TAKES_MONEY) for text in texts], readback)
            asks_if_closed = np.array([not means(text, "open", "closed") for text in texts]) & (
                "closed" in plain(fact.label)
            )
            found["open_to_new"] = np.array(said) != np.where(asks_if_closed, "yes", "no")
        elif role == "notice":
            found["notice_days"] = _understood(
                fact, texts, [notice_days(text, fact.label) for text in texts], readback
            )
        elif role == "unpooled":
            found[role] = np.array([plain(text) in YES or means(text, "unpooled") for text in texts])
        else:  # one label, however it was typed
            spelt: dict[str, str] = {}
            tidy = (" ".join(text.split()) for text in texts)
            found[role] = np.array(
                [spelt.setdefault(however_typed(text), text) for text in tidy], dtype=object
            )
    return found


def facts_of_rows(survey: Survey, named: NamedRows, readback: ReadBack) -> dict[str, Any]:
    """Where a manager has many rows, the latest counts."""
    facts = {}
    if survey.has(*FACT_ROLES):
        rows = oldest_first(named.dates)
        facts = facts_in_columns(survey, rows, named.managers[rows], len(named.names))
    return {"fund": named.funds} | read_facts(facts, survey, readback)


def facts_of_columns(survey: Survey, read: list[int], readback: ReadBack) -> dict[str, Any]:
    """For the managers in these columns of a wide table: from its margins, and from columns beside them."""
    table, facts = survey.table, {}
    own = {column: at for at, column in enumerate(read)}
    places = {column: own[owner] for column, owner in survey.owners.items() if owner in own}
    for label, role in margin_roles(survey).items():
        if role != "ignore":
            margin, codes = table.margins[label], np.zeros(len(read), dtype=int)
            for column, at in (*places.items(), *own.items()):
                codes[at] = margin.codes[column] or codes[at]
            facts[role] = Fact(label, codes, np.full(len(read), margin.row))
    for column in set(survey.columns(*FACT_ROLES)) & set(places):
        blank = Fact(table.headers[column], *np.zeros((2, len(read)), dtype=int))
        fact = facts.setdefault(str(survey.roles[column]), blank)
        rows = np.argsort(next(iter(survey.dates.values()), table.rows), kind="stable")
        for row in rows[table.kinds[rows, column] > CellKind.MISSING][-1:]:
            fact.codes[places[column]], fact.rows[places[column]] = table.codes[row, column], table.rows[row]
    return read_facts(facts, survey, readback)
