"""Step 2: finding the table among titles, notes and other tables."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Ints
from core.errors import InputError
from core.reading.decode import Cells
from core.reading.readback import ReadBack
from core.reading.values import Kind, Values
from core.reading.words import HEADERS, means

NO_TABLE = "No table of numbers was found. The file needs a row of column names, then rows of numbers."


@dataclass(frozen=True, eq=False)
class Table:
    headers: list[str]  # unique; made up where the file has none
    codes: Ints  # (rows, columns)
    rows: Ints  # each row's number in the file, from 1
    values: Values
    has_header: bool = True

    @cached_property
    def kinds(self) -> Ints:
        return self.values.kind[self.codes]

    def share(self, *kinds: Kind) -> np.ndarray:
        """Of each column's filled cells, the share that is of these kinds."""
        return np.isin(self.kinds, kinds).sum(axis=0) / np.maximum((self.kinds > Kind.MISSING).sum(axis=0), 1)

    def texts(self, column: int) -> list[str]:
        return self.values.text[self.codes[:, column]].tolist()

    def distinct(self, column: int) -> tuple[list[str], Ints]:
        """A column's distinct texts, in order of appearance, and each row's index into them."""
        codes, first, inverse = np.unique(self.codes[:, column], return_index=True, return_inverse=True)
        order = first.argsort()
        texts: dict[str, int] = {}  # codes differ where only the padding did
        places = [texts.setdefault(text, len(texts)) for text in self.values.text[codes[order]].tolist()]
        return list(texts), np.array(places)[order.argsort()][inverse]

    def keep(self, rows: Bools) -> "Table":
        return Table(self.headers, self.codes[rows], self.rows[rows], self.values, self.has_header)


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def unique_names(names: list[str], places: list[str]) -> list[str]:
    """Names that repeat are told apart by their place in the file."""
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} ({place})" for name, place in zip(names, places, strict=True)
    ]


def _heads_next_row(kinds: Ints, codes: Ints) -> Bools:
    """For each row, whether it reads as the header of the row after it."""
    row, below = kinds[:-1], kinds[1:]
    over_values, over_dates = below >= Kind.DATE, below == Kind.DATE
    labels = ((row == Kind.TEXT) & over_values).sum(axis=1)
    heads = (labels > 0) & (2 * labels >= (over_values & (row != Kind.EMPTY)).sum(axis=1))
    heads |= (over_dates & (row == Kind.TEXT)).any(axis=1)
    heads &= ~(over_dates & (row == Kind.DATE)).any(axis=1)
    heads &= 4 * (row == Kind.FRACTION).sum(axis=1) < np.maximum((row > Kind.EMPTY).sum(axis=1), 5)
    heads &= ~((row == Kind.FRACTION).any(axis=1) & ((row == Kind.TEXT).sum(axis=1) < 2))
    heads |= ((row == Kind.DATE) & (below >= Kind.WHOLE)).sum(axis=1) >= 3  # dates across the top
    if len(row) and not heads[0]:
        # Managers known by number: a first row of distinct whole numbers above fractions.
        numbered = (row[0] == Kind.WHOLE) & (below[:20] == Kind.FRACTION).any(axis=0)
        distinct = np.unique(codes[0, numbered]).size == numbered.sum() > 2
        labelled = ((row[0] == Kind.DATE) | (row[0] == Kind.FRACTION)).any()
        heads[0] = distinct and not labelled and numbered.sum() >= (row[0] == Kind.WHOLE).sum()
    return np.append(heads, False)


def _blocks(kinds: Ints, codes: Ints) -> list[tuple[int | None, int, int]]:
    """Each table's header row, if any, its first row and the row after its last."""
    filled = (kinds > Kind.EMPTY).sum(axis=1)
    rows = np.flatnonzero(filled >= min(2, filled.max()))
    after_gap = np.diff(rows, prepend=-2) > 1
    widest_yet = filled[rows] > np.maximum.accumulate(np.append(0, filled[rows][:-1]))
    no_numbers_yet = np.cumsum(np.append(0, (kinds[rows[:-1]] >= Kind.WHOLE).any(axis=1))) == 0
    headers = rows[
        _heads_next_row(kinds[rows], codes[rows]) & (after_gap | widest_yet | no_numbers_yet)
    ].tolist()
    edges = [*headers, len(kinds)]
    return [
        (None, int(rows[0]), edges[0]),
        *((row, row + 1, end) for row, end in zip(headers, edges[1:], strict=True)),
    ]


def _best_header(header: int, cells: Cells, values: Values) -> int:
    """Of several rows of labels, such as names above currencies, the one that tells the columns apart."""

    def merit(row: int) -> tuple[int, int, int]:
        labels = set(values.text[cells.codes[row]].tolist()) - {""}
        known = sum(any(means(label, meaning) for meaning in HEADERS) for label in sorted(labels)[:30])
        return len(labels), known, -row

    top = header
    while (
        top > max(header - 4, 0) and np.isin(values.kind[cells.codes[top - 1]], (Kind.EMPTY, Kind.TEXT)).all()
    ):
        top -= 1
    return max(range(top, header + 1), key=merit) if top < header else header


def _choose_block(cells: Cells, values: Values, header_row: int | None) -> tuple[int | None, int, int]:
    kinds = values.kind[cells.codes]
    blocks = _blocks(kinds, cells.codes)
    if header_row == 0:
        return None, blocks[0][1], len(kinds)
    if header_row is not None:
        if header_row >= len(kinds):
            raise InputError(f"There are no rows below row {header_row}.")
        row = int(header_row)
        return (
            row - 1,
            row,
            next((start - 1 for _, start, _ in blocks[1:] if start - 1 > row + 4), len(kinds)),
        )
    sizes = [int((kinds[start:end] >= Kind.WHOLE).sum()) for _, start, end in blocks]
    if not max(sizes):
        raise InputError(NO_TABLE)
    # The first table counts, unless it is a few facts above the real one.
    header, start, end = next(
        block
        for block, size in zip(blocks, sizes, strict=True)
        if size == max(sizes) or size > max(0.2 * max(sizes), 5)
    )
    return (None if header is None else _best_header(header, cells, values)), start, end


def find_table(cells: Cells, values: Values, header_row: int | None, readback: ReadBack) -> Table:
    codes = cells.codes
    filled = values.kind[codes] > Kind.EMPTY
    if not filled.any():
        raise InputError("The file is empty.")
    header, start, end = _choose_block(cells, values, header_row)
    with_values = np.flatnonzero(
        (np.isin(values.kind[codes[start:end]], (Kind.EMPTY, Kind.TEXT), invert=True)).any(axis=1)
    )
    if not with_values.size:
        raise InputError(NO_TABLE)
    body = np.arange(start, start + with_values[-1] + 1)
    body = body[filled[body].any(axis=1)]
    labels = np.zeros(codes.shape[1], dtype=int) if header is None else codes[header]
    if header is not None:
        body = body[(codes[body] != labels).any(axis=1)]  # a header repeated at each page break
        labels = _aligned(labels, cells, values, header, body)
    _list_unused(
        np.setdiff1d(np.flatnonzero(filled.any(axis=1)), [*body, header or 0]), end, cells, values, readback
    )
    readback.facts["header_row"] = "none" if header is None else str(header + 1)

    used = np.flatnonzero(filled[body].any(axis=0) | (values.kind[labels] > Kind.EMPTY))
    if not body.size:
        raise InputError(NO_TABLE)
    if (values.kind[labels] == Kind.DATE).sum() >= max(3, 0.6 * used.size):
        return _turned(labels[used], codes[np.ix_(body, used)], body, values, readback)
    places = [f"column {column_letters(column)}" for column in used]
    names = [
        " ".join(label.split("\n")) or place.replace("c", "C", 1)
        for label, place in zip(values.text[labels[used]].tolist(), places, strict=True)
    ]
    return Table(unique_names(names, places), codes[np.ix_(body, used)], body + 1, values, header is not None)


def _aligned(labels: Ints, cells: Cells, values: Values, header: int, body: Ints) -> Ints:
    """Checks that no row has numbers beyond the header, which would mean that its cells have shifted."""
    width, kinds = cells.lengths[header], values.kind[cells.codes[body]]
    spilled = (kinds[:, width:] >= Kind.WHOLE).any(axis=1)
    if not spilled.any():
        return labels
    if (
        (cells.lengths[body] == width + 1).all()
        and (kinds[:, 1] >= Kind.WHOLE).any()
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


def _turned(dates: Ints, codes: Ints, body: Ints, values: Values, readback: ReadBack) -> Table:
    """A row a manager, with dates across the top, turned into a column a manager."""
    dated = values.kind[dates] == Kind.DATE
    places = [f"row {row + 1}" for row in body]
    labels = values.text[codes[:, dated.argmin()]].tolist() if not dated.all() else places
    names = unique_names(
        ["Date", *(label or place for label, place in zip(labels, places, strict=True))], ["header", *places]
    )
    readback.notes.append("Dates run across the top, so the row numbers given here count columns.")
    return Table(names, np.vstack([dates, codes]).T[dated], np.flatnonzero(dated) + 1, values)
