"""Facts about managers, from several files."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.arrays import Ints
from core.book.names import NOT_FOUND, positions_in
from core.errors import InputError
from core.platform.roster import NOT_GIVEN, Roster, ids_of

AMOUNTS = ("capital", "minimum", "maximum")


def extended(roster: Roster, names: Sequence[str]) -> Roster:
    """With more managers, of whom nothing is known yet."""
    if not names:
        return roster
    whole = Roster.of([*roster.names, *names])
    return replace(with_facts(whole, roster, np.arange(len(roster)), tuple(NOT_GIVEN)), stated=roster.stated)


def named_as_in(roster: Roster, table: Roster) -> Roster:
    """A table may name both a firm and its fund. The column that names the records is the one to join by."""

    def found(names: Sequence[str]) -> int:
        return int((positions_in(roster.names, names) != NOT_FOUND).sum())

    if found(table.names):
        return table
    columns = [each.tolist() for each in table.other.values() if all(each) and len(set(each)) == len(each)]
    names: list[str] = max(columns, key=found, default=[])
    return replace(table, names=tuple(names), ids=ids_of(names)) if found(names) else table


def with_facts(roster: Roster, later: Roster, positions: Ints, facts: Collection[str]) -> Roster:
    """`later`'s managers stand at `positions`. Each column that it gives replaces theirs, blanks included."""
    changes: dict[str, Any] = {}
    for fact in facts:
        changes[fact] = getattr(roster, fact).copy()
        changes[fact][positions] = getattr(later, fact)
    other = dict(roster.other)
    for label, values in later.other.items():
        other[label] = other.get(label, np.full(len(roster), "", dtype=object)).copy()
        other[label][positions] = values
    money = _unit_of_money(roster, later, positions)
    return replace(roster, **changes, other=other, money=money, stated=roster.stated | later.stated)


def _unit_of_money(roster: Roster, later: Roster, positions: Ints) -> str:
    """Amounts in two units must not be added up."""
    if later.stated.isdisjoint(AMOUNTS) or not later.money:
        return roster.money
    if roster.money not in ("", later.money) and (np.delete(roster.capital, positions) > 0).any():
        raise InputError(
            f"Capital is in {roster.money} in one file and in {later.money} in a later one. Use one unit."
        )
    return later.money


def without_omitted(roster: Roster, holdings: Ints) -> Roster:
    """A list of capital that names most holders is the whole book, so whoever it omits was redeemed."""
    held = roster.capital > 0
    omitted = held.copy()
    omitted[holdings] = False
    if 2 * omitted.sum() >= held.sum():
        return roster
    return replace(
        roster,
        capital=np.where(omitted, 0, roster.capital),
        status=np.where(omitted, "terminated", roster.status),
    )
