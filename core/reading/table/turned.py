"""Tables with a row a manager and dates across the top, turned to have a column a manager."""

import numpy as np

from core.arrays import Bools, Ints
from core.reading.cells.dates import from_numbers
from core.reading.cells.values import CellKind, Values
from core.reading.options import SERIES_ROLES, ReadOptions
from core.reading.readback import ReadBack
from core.reading.table.headers import is_fact, paired
from core.reading.table.raw import Margin, RawTable, unique_names

MANY_DATES = 12  # enough to head a record, however many facts stand before them


def row_of_few_dates(kinds: Ints, options: ReadOptions) -> int | None:
    """The number of a row that heads a month or two beside the names, in a table that is no summary."""
    is_summary = options.record_years or options.layout == "summary"
    if kinds.shape[1] not in (2, 3) or is_summary or set(options.roles.values()) - {*SERIES_ROLES, "ignore"}:
        return None
    numbers = (kinds >= CellKind.WHOLE).any(axis=1)
    first = int(numbers.argmax())
    heads = first and (kinds[first - 1, 1:] == CellKind.DATE).all() and kinds[first, 0] == CellKind.TEXT
    return first if heads and options.header_row in (None, first) else None


def dates_across(top: Ints, labels: Ints, body: Ints, values: Values, few: bool) -> tuple[Ints, Bools]:
    """The row of dates at the top, or those of starts and ends, and the columns that they head."""
    dated = values.kind[top] == CellKind.DATE
    if not ((values.kind[body[:200]] == CellKind.TEXT).mean(axis=0) > 0.8).any():
        dated &= (top == labels).all(axis=1)[:, None]
    if not dated.any() and np.mean(values.kind[body[:, 0]] == CellKind.TEXT) > 0.5:
        top, dated = labels[None], ~np.isnat(from_numbers(values.text[labels].tolist()))[None]
    dated &= (values.kind[body[:200]] == CellKind.DATE).mean(axis=0) < 0.5
    least = labels.size - 1 if few else max(3, min(0.6 * labels.size, MANY_DATES))
    rows = np.flatnonzero(dated.sum(axis=1) >= least)[-1 if few else -2 :]
    return top[rows], dated[rows].all(axis=0) & bool(rows.size)


def turned(dates: Ints, dated: Bools, table: RawTable, roles: dict[str, str], readback: ReadBack) -> RawTable:
    values, beside = table.values, np.flatnonzero(~dated).tolist()
    is_title = (table.kinds > CellKind.EMPTY).sum(axis=1) == 1
    if len(beside) > 1:  # with names alone, it may as well be a manager with no returns yet
        for row in np.flatnonzero(is_title):
            readback.skip(table.rows[row], "", values.text[table.codes[row].max()], "A heading or a note.")
        table = table.keep(~is_title)
    filled = table.kinds.max(axis=0) > CellKind.EMPTY
    naming = [column for column in beside if filled[column] and not is_fact(table.headers[column], roles)]
    ranks = [str(rank + 1) for rank in range(len(table.rows))]
    naming = [column for column in naming if table.texts(column) != ranks] or naming or beside[:1]
    places = [f"row {row}" for row in table.rows]
    typed = table.texts(naming[0]) if naming else places
    pairs = None
    if len(set(typed) - {""}) < len(typed):
        pairs = paired([["", *table.texts(column)] for column in naming[:4]])
    typed = [" ".join(pair).strip() for pair in pairs[1:]] if pairs else typed
    heads = ["Date"] if len(dates) == 1 else ["Start date", "End date"]
    names = [*heads, *(name or place for name, place in zip(typed, places, strict=True))]
    blanks = np.zeros(len(heads), dtype=np.int32)
    readback.note("Dates run across the top, so the row numbers given here count columns.")
    return RawTable(
        unique_names(names, ["header"] * len(heads) + places),
        np.vstack([dates, table.codes]).T[dated],
        np.flatnonzero(dated) + 1,
        values,
        pairs=pairs and [("", head) for head in heads] + pairs[1:],
        margins={
            table.headers[column]: Margin(column + 1, np.append(blanks, table.codes[:, column]))
            for column in beside
            if column not in naming[:1]
        },
    )
