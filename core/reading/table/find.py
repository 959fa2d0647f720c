"""Finding the table among titles, notes and other tables."""

import numpy as np

from core.arrays import Bools, Ints
from core.errors import InputError
from core.reading.cells.dates import from_numbers
from core.reading.cells.text import Cells
from core.reading.cells.values import CellKind, Values
from core.reading.readback import ReadBack
from core.reading.table.blocks import NO_TABLE, choose_block, is_grid_header
from core.reading.table.fields import with_fields
from core.reading.table.raw import RawTable, column_letters, unique_names
from core.reading.words import MONTH_NAMES, means


def find_table(cells: Cells, values: Values, header_row: int | None, readback: ReadBack) -> RawTable:
    codes, kinds = cells.codes, values.kind[cells.codes]
    if not kinds.any():
        raise InputError("The file is empty.")
    header, start, end = choose_block(cells, values, header_row)
    labels = np.zeros(codes.shape[1], dtype=int) if header is None else codes[header]
    # Text after the last value is a footer. A rule of dashes, or a header at a page break, is no row.
    with_values = np.flatnonzero(
        ((kinds[start:end] >= CellKind.DATE) | (kinds[start:end] == CellKind.MISSING)).any(axis=1)
    )
    body = np.arange(start, start + with_values.max(initial=-1) + 1)
    body = body[(kinds[body] > CellKind.MISSING).any(axis=1) & (codes[body] != labels).any(axis=1)]
    if not body.size:
        raise InputError(NO_TABLE)
    if header is not None:
        labels = _aligned(labels, cells, values, header, body)
    unused = kinds.max(axis=1) > CellKind.EMPTY
    unused[body] = unused[header or 0] = False
    _list_unused(np.flatnonzero(unused), end, cells, values, readback)
    readback.facts["header_row"] = "none" if header is None else str(header + 1)

    used = np.flatnonzero(kinds[body].any(axis=0) | (values.kind[labels] > CellKind.EMPTY))
    labels, inside = labels[used], codes[np.ix_(body, used)]
    if (dated := _dates_across(labels, inside, values)).any():
        return _turned(labels, dated, inside, body, values, readback)
    places = [f"column {column_letters(column)}" for column in used.tolist()]
    typed = values.text[labels].tolist()
    if header is not None and len(set(typed) - {""}) < len(typed):
        typed = _with_second_row(codes[:, used], values, header, int(body[-1])) or typed
    typed = _with_months_spelt([" ".join(label.split("\n")) for label in typed])
    names = unique_names([name or f"C{place[1:]}" for name, place in zip(typed, places, strict=True)], places)
    table = RawTable(names, inside, body + 1, values, header is not None)
    return _named_by_titles(table, codes, kinds) if is_grid_header(typed) else table


def _with_second_row(codes: Ints, values: Values, header: int, last: int) -> list[str] | None:
    """The header joined with the row above or below, where one has the managers and the other fields."""
    for top in range(max(header - 1, 0), min(header + 1, last)):
        rows = codes[top : top + 2]
        if (values.kind[rows] <= CellKind.TEXT).all() and (
            joined := with_fields(*values.text[rows].tolist())
        ):
            return joined
    return None


def _with_months_spelt(labels: list[str]) -> list[str]:
    """A factsheet may head its months J F M A M J J A S O N D."""
    start = "".join(label if len(label) == 1 else " " for label in labels[:40]).find("JFMAMJJASOND")
    return (
        labels
        if start < 0
        else [*labels[:start], *(names[:3].title() for names in MONTH_NAMES), *labels[start + 12 :]]
    )


def _dates_across(labels: Ints, body: Ints, values: Values) -> Bools:
    """The columns headed by a date, if most are."""
    dated = values.kind[labels] == CellKind.DATE
    if not dated.any() and np.mean(values.kind[body[:, 0]] == CellKind.TEXT) > 0.5:
        dated = ~np.isnat(from_numbers(values.text[labels].tolist()))
    return dated & (dated.sum() >= max(3, 0.6 * labels.size))


def _named_by_titles(table: RawTable, codes: Ints, kinds: Ints) -> RawTable:
    """A grid with no column of names has each manager's name on a row of its own, above the years."""
    has_numbers = table.kinds.max(axis=1) >= CellKind.WHOLE
    titles = np.flatnonzero(
        ((kinds == CellKind.TEXT).sum(axis=1) == 1) & ((kinds > CellKind.EMPTY).sum(axis=1) == 1)
    )
    grid = table.keep(has_numbers)
    if (
        not titles.size
        or (grid.share(CellKind.TEXT) > 0.5).any()
        or any(means(header, "name") for header in grid.headers)
    ):
        return table
    above = titles[np.maximum(np.searchsorted(titles, grid.rows - 1) - 1, 0)]
    names = codes[above, kinds[above].argmax(axis=1)]
    return RawTable(["Manager", *grid.headers], np.column_stack([names, grid.codes]), grid.rows, grid.values)


def _aligned(labels: Ints, cells: Cells, values: Values, header: int, body: Ints) -> Ints:
    """Checks that no row has numbers beyond the header, which would mean that its cells have shifted."""
    width, kinds = cells.lengths[header], values.kind[cells.codes[body]]
    spilled = (kinds[:, width:] >= CellKind.WHOLE).any(axis=1)
    if not spilled.any():
        return labels
    if (
        (cells.lengths[body] == width + 1).all()
        and (kinds[:, 1] >= CellKind.WHOLE).any()
        and not means(values.text[labels[0]], "name")
        and not means(values.text[labels[0]], "date")
    ):
        return np.roll(labels, 1)  # R writes no header above its row names
    row = body[spilled.argmax()]
    raise InputError(
        f"Row {row + 1} has {cells.lengths[row]} cells but the header has {width}. If a name or a number "
        f"there contains “{cells.delimiter}”, put it in double quotes."
    )


def _list_unused(rows: Ints, end: int, cells: Cells, values: Values, readback: ReadBack) -> None:
    for row in rows[rows < end]:
        text = " ".join(values.text[cells.codes[row, :8]].tolist()).strip()
        readback.skip(row + 1, "", text, "A title, note or header outside the table.")
    if (later := rows[rows >= end]).size:
        span = f"Rows {later[0] + 1} to {later[-1] + 1}"
        readback.notes.append(
            f"{span} hold a second table, which was not read. Set the header row to read it instead."
        )


def _turned(
    dates: Ints, dated: Bools, codes: Ints, body: Ints, values: Values, readback: ReadBack
) -> RawTable:
    """A row a manager, with dates across the top, turned into a column a manager."""
    places = [f"row {row + 1}" for row in body]
    labels = values.text[codes[:, dated.argmin()]].tolist() if not dated.all() else places
    names = unique_names(
        ["Date", *(label or place for label, place in zip(labels, places, strict=True))], ["header", *places]
    )
    readback.notes.append("Dates run across the top, so the row numbers given here count columns.")
    return RawTable(names, np.vstack([dates, codes]).T[dated], np.flatnonzero(dated) + 1, values)
