"""Finding the table among titles, notes and other tables."""

from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.reading.cells.dates import from_numbers
from core.reading.cells.rectangle import Cells
from core.reading.cells.values import CellKind, Values
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.table.blocks import NO_TABLE, choose_block, is_grid_header
from core.reading.table.headers import fact_rows, paired
from core.reading.table.raw import Margin, RawTable, column_letters, unique_names
from core.reading.table.spread import spread
from core.reading.table.turned import dates_across, row_of_few_dates, turned
from core.reading.words import MONTH_NAMES, means

HEADER_ROWS = 4  # that may stand above the last


def find_table(cells: Cells, values: Values, options: ReadOptions, readback: ReadBack) -> RawTable:
    if not values.kind.any():
        raise InputError("The file is empty.")
    written, facts = cells.codes, fact_rows(cells.codes, values, options.roles)
    facts.pop((options.header_row or 0) - 1, None)
    if facts:
        cells = replace(
            cells, codes=np.where(np.isin(np.arange(len(written)), list(facts))[:, None], 0, written)
        )
    codes, kinds = cells.codes, values.kind[cells.codes]
    few = row_of_few_dates(kinds, options)
    header, start, end = choose_block(cells, values, few or options.header_row, HEADER_ROWS + len(facts))
    labels = np.zeros(codes.shape[1], dtype=int) if header is None else codes[header]
    body = _body(codes, kinds, labels, start, end)
    if header is not None:
        labels = _aligned(labels, cells, values, header, body)
    readback.facts["header_row"] = "none" if header is None else str(header + 1)

    used = np.flatnonzero(kinds[body].any(axis=0) | (values.kind[labels] > CellKind.EMPTY))
    labels, inside = labels[used], codes[np.ix_(body, used)]
    first = body[(values.kind[inside[:50]] >= CellKind.DATE).any(axis=1).argmax()]
    top = [] if header is None else list(range(max(header - HEADER_ROWS - len(facts), 0), first))
    top_codes = codes[np.ix_(np.array(top, dtype=int), used)]
    dates, dated = dates_across(top_codes, labels, inside, values, bool(few))
    typed = [" ".join(label.split("\n")) for label in values.text[labels].tolist()]
    pairs = None if dated.any() else _pairs(typed, top_codes, inside, values)
    typed = _with_months_spelt([" ".join(pair).strip() for pair in pairs] if pairs else typed)
    places = [f"column {column_letters(column)}" for column in used.tolist()]
    names = unique_names([name or f"C{place[1:]}" for name, place in zip(typed, places, strict=True)], places)
    lines = [row for row in top_codes if np.count_nonzero(row) == 1]
    title = values.text[lines[-1].max()] if lines else ""
    margins = {label: Margin(row + 1, written[row, used]) for row, label in facts.items()}
    table = RawTable(names, inside, body + 1, values, header is not None, pairs, title, margins)

    unused = kinds.max(axis=1) > CellKind.EMPTY
    unused[body] = unused[header or 0] = False
    if pairs or dated.any():
        unused[top] &= np.count_nonzero(top_codes, axis=1) < 2
    _list_unused(np.flatnonzero(unused), end, cells, values, readback)
    if dated.any():
        return turned(dates, dated, table, options.roles, readback)
    return _named_by_titles(table, codes, kinds) if is_grid_header(typed) else spread(table)


def _body(codes: Ints, kinds: Ints, labels: Ints, start: int, end: int) -> Ints:
    """Text after the last value is a footer. A rule of dashes, or a header at a page break, is no row."""
    with_values = ((kinds[start:end] >= CellKind.DATE) | (kinds[start:end] == CellKind.MISSING)).any(axis=1)
    rows = slice(start, start + np.flatnonzero(with_values).max(initial=-1) + 1)
    kept = (kinds[rows] > CellKind.MISSING).any(axis=1) & (codes[rows] != labels).any(axis=1)
    if not kept.any():
        raise InputError(NO_TABLE)
    return start + np.flatnonzero(kept)


def _pairs(typed: list[str], top: Ints, body: Ints, values: Values) -> list[tuple[str, str]] | None:
    """Only where one row does not tell the columns apart, and dates run down the table."""
    if len(set(typed[1:]) - {""}) == len(typed) - 1:
        return None
    first = values.text[body[-1, 0]]
    if not (values.kind[body[:50]] == CellKind.DATE).any() and np.isnat(from_numbers([first])[0]):
        return None
    worded = top[(values.kind[top] <= CellKind.TEXT).all(axis=1) & (np.count_nonzero(top, axis=1) > 1)]
    return paired([[" ".join(label.split()) for label in row] for row in values.text[worded].tolist()])


def _with_months_spelt(labels: list[str]) -> list[str]:
    """A factsheet may head its months J F M A M J J A S O N D."""
    start = "".join(label if len(label) == 1 else " " for label in labels[:40]).find("JFMAMJJASOND")
    return (
        labels
        if start < 0
        else [*labels[:start], *(names[:3].title() for names in MONTH_NAMES), *labels[start + 12 :]]
    )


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
        readback.note(
            f"{span} hold a second table, which was not read. Set the header row to read it instead."
        )
