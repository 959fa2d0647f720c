"""Facts as a table of managers gives them. What is typed becomes such a table, the book's last part."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from core.book.facts import AMOUNTS
from core.book.names import aliased
from core.book.sources import EDITS, bundled, shared_options
from core.errors import InputError
from core.platform.roster import STATUSES, Roster
from core.reading.options import Asking, ReadOptions
from core.reading.readback import ReadBack
from core.source import Bundle, Source

# By the role that reads each: its header, and where a roster holds it.
FACTS = {
    "strategy": ("Strategy", "strategy"),
    "capital": ("Capital", "capital"),
    "closed": ("Status", "status"),
    "fund": ("Class of", "fund"),
    "invested-since": ("Invested since", "invested_since"),
    "open-to-new": ("Open to new money", "open_to_new"),
    "lock-up": ("Lock-up ends", "lock_up_end"),
    "dealing": ("Dealing", "dealing"),
    "notice": ("Notice (days)", "notice_days"),
    "minimum": ("Minimum holding", "minimum"),
    "maximum": ("Maximum holding", "maximum"),
    "unpooled": ("Do not pool", "unpooled"),
}
STANDINGS = (*STATUSES, "closed")
TYPED = "Typed here"  # the column that lists, in each row, the roles that were typed
Typed = Mapping[str, Mapping[str, Any]]  # by role, or "name", and then by id


def managers_of(roster: Roster) -> Roster:
    return roster.select(np.flatnonzero(roster.kind == "manager"))


def header_of(role: str, roster: Roster) -> str:
    return FACTS[role][0] + f" ({roster.money})" * bool(roster.money and role in AMOUNTS)


def cells_of(role: str, roster: Roster) -> list[str]:
    values = getattr(roster, FACTS[role][1])
    if role == "closed":
        values = np.where(roster.standing == "closed", "closed", values)
    if values.dtype == bool:
        return ["yes" if value else "no" for value in values]
    if values.dtype == float:
        return ["" if np.isnan(value) else np.format_float_positional(value, trim="-") for value in values]
    return [
        "" if value in ("NaT", "") and values.dtype != object else value
        for value in values.astype(str).tolist()
    ]


def _renamed(shared: dict[str, Any], roster: Roster, names: Mapping[str, str]) -> dict[str, Any]:
    new = {roster.names[roster.position(id)]: " ".join(str(name).split()) for id, name in names.items()}
    if not all(new.values()):
        raise InputError("A manager needs a name.")
    same = {spelling: new.get(name, name) for spelling, name in shared.get("same", {}).items()} | new
    changes = {
        key: [new.get(name, name) for name in shared[key]] for key in ("include", "exclude") if key in shared
    }
    return shared | changes | {"same": {old: name for old, name in same.items() if old != name}}


def _check(source: Source, roster: Roster, typed: Typed) -> None:
    """A file's cell that is not understood is left blank. A typed one is refused."""
    from core.reading.read import tables_in  # pandas is slow to import

    for id, status in typed.get("closed", {}).items():
        if str(status).strip().lower() not in ("", *STANDINGS):
            raise InputError(
                f"{roster.names[roster.position(id)]}: the status must be one of {', '.join(STANDINGS)}."
            )
    if any("%" in str(amount) for amount in typed.get("capital", {}).values()):
        raise InputError("Give capital as an amount, not as a percentage.")
    readback = ReadBack()
    tables_in(source.content, ReadOptions(**source.options, asking=Asking.NONE), readback, in_book=True)
    for cell in readback.skipped[:1]:
        raise InputError(f"{roster.names[cell.row - 2]}: “{cell.text}” cannot be read as {cell.column}.")
    if readback.notes:
        raise InputError("Write dates as year, month and day, such as 2027-03-31.")


def _marks(roster: Roster, typed: Typed, earlier: Source | None, same: Mapping[str, str]) -> list[str]:
    """For each manager, the roles typed now or in the `earlier` edits."""
    rows = list(csv.DictReader(io.StringIO(earlier.content.decode()))) if earlier else []
    names = aliased([row["Manager"] for row in rows], same)
    before = {name: row[TYPED].split() for name, row in zip(names, rows, strict=True)}
    return [
        " ".join(role for role in FACTS if id in typed.get(role, {}) or role in before.get(name, ()))
        for id, name in zip(roster.ids, roster.names, strict=True)
    ]


def typed_cells(table: Roster) -> Iterator[Roster]:
    """A table for each fact, of the managers for whom it was typed. The files still decide the rest."""
    for role, (_, fact) in FACTS.items():
        if (rows := np.flatnonzero([role in marks.split() for marks in table.other[TYPED]])).size:
            stated = {fact, "closed"} if role == "closed" else {fact}
            yield replace(table.select(rows), other={}, stated=frozenset(stated))
            if role == "closed" and (shut := rows[~table.open_to_new[rows]]).size:  # but still held
                yield replace(table.select(shut), other={}, stated=frozenset({"open_to_new"}))


def with_edited_facts(bundle: Bundle, roster: Roster, typed: Typed) -> Bundle:
    """Whole columns are written, as they show how to read a cell, but only the typed cells count."""
    roster, sources, shared = managers_of(roster), list(bundle.sources), shared_options(bundle)
    if roles := {role for role in FACTS if typed.get(role)}:
        earlier = sources.pop() if sources[-1].name == EDITS else None
        roles |= set(earlier.options["roles"].values()) if earlier else set()
        roles |= {"capital"} if roles & set(AMOUNTS) else set()  # a limit may be a share of it
        columns = {"Manager": list(roster.names)}
        for role in (role for role in FACTS if role in roles):
            cells = columns[header_of(role, roster)] = cells_of(role, roster)
            for id, cell in typed.get(role, {}).items():
                cells[roster.position(id)] = str(cell or "").strip()
        columns[TYPED] = _marks(roster, typed, earlier, shared.get("same", {}))
        out = io.StringIO()
        csv.writer(out, quoting=csv.QUOTE_ALL).writerows([columns, *zip(*columns.values(), strict=True)])
        given = {"Manager": "name", TYPED: "other"} | {
            header_of(role, roster): role for role in FACTS if role in roles
        }
        options = {
            "layout": "managers",
            "header_row": 1,
            "decimal": "point",
            "encoding": "utf-8",
            "roles": given,
        }
        sources.append(Source("file", EDITS, out.getvalue().encode(), options))
        _check(sources[-1], roster, typed)
    return bundled(sources, _renamed(shared, roster, typed["name"]) if typed.get("name") else shared)


def matched(bundle: Bundle, spellings: Mapping[str, str | None]) -> Bundle:
    """With each name taken as a spelling of the other. None undoes that."""
    shared = shared_options(bundle)
    same = {key: value for key, value in (shared.pop("same", {}) | dict(spellings)).items() if value}
    return bundled(bundle.sources, shared | ({"same": same} if same else {}))
