"""Facts as a table of managers gives them. What is typed becomes such a table, the book's last part."""

import csv
import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from core.book.sources import EDITS, bundled, shared_options
from core.errors import InputError
from core.platform.roster import STATUSES, Roster
from core.reading.options import ReadOptions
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
AMOUNTS = ("capital", "minimum", "maximum")
STANDINGS = (*STATUSES, "closed")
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
    tables_in(source.content, ReadOptions(**source.options), readback, in_book=True)
    for cell in readback.skipped[:1]:
        raise InputError(f"{roster.names[cell.row - 2]}: “{cell.text}” cannot be read as {cell.column}.")
    if readback.notes:
        raise InputError("Write dates as year, month and day, such as 2027-03-31.")


def with_edited_facts(bundle: Bundle, roster: Roster, typed: Typed) -> Bundle:
    """Only the columns that have been typed in are written, so later files still decide the others."""
    roster, sources, shared = managers_of(roster), list(bundle.sources), shared_options(bundle)
    if roles := {role for role in FACTS if typed.get(role)}:
        roles |= set(sources.pop().options["roles"].values()) if sources[-1].name == EDITS else set()
        roles |= {"capital"} if roles & set(AMOUNTS) else set()  # a limit may be a share of it
        columns = {"Manager": list(roster.names)}
        for role in (role for role in FACTS if role in roles):
            cells = columns[header_of(role, roster)] = cells_of(role, roster)
            for id, cell in typed.get(role, {}).items():
                cells[roster.position(id)] = str(cell or "").strip()
        out = io.StringIO()
        csv.writer(out, quoting=csv.QUOTE_ALL).writerows([columns, *zip(*columns.values(), strict=True)])
        given = {"Manager": "name"} | {header_of(role, roster): role for role in FACTS if role in roles}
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
