"""Which rows of a file are headers, and which block of rows is the table."""

import numpy as np

from core.arrays import Bools, Ints
from core.errors import InputError
from core.reading.cells.rectangle import Cells
from core.reading.cells.values import CellKind, Values
from core.reading.figures import is_figure
from core.reading.words import HEADERS, means, month_number

NO_TABLE = "No table of numbers was found. The file needs a row of column names, then rows of numbers."


Block = tuple[int | None, int, int]  # the header row, if any; the first row; the row after the last


def _heads_next_row(kinds: Ints, codes: Ints) -> Bools:
    """For each row, whether it reads as the header of the next row that has values."""
    with_values = np.flatnonzero((kinds >= CellKind.DATE).any(axis=1))
    following = np.append(with_values, len(kinds) - 1)[np.searchsorted(with_values, np.arange(1, len(kinds)))]
    row, below = kinds[:-1], kinds[following]
    over_values, over_dates = below >= CellKind.DATE, below == CellKind.DATE
    labels = ((row == CellKind.TEXT) & over_values).sum(axis=1)
    heads = (labels > 0) & (2 * labels >= (over_values & (row != CellKind.EMPTY)).sum(axis=1))
    heads |= (over_dates & (row == CellKind.TEXT)).any(axis=1)
    heads &= ~(over_dates & (row == CellKind.DATE)).any(axis=1)
    heads &= 4 * (row == CellKind.FRACTION).sum(axis=1) < np.maximum((row > CellKind.EMPTY).sum(axis=1), 5)
    heads &= ~((row == CellKind.FRACTION).any(axis=1) & ((row == CellKind.TEXT).sum(axis=1) < 2))
    heads |= ((row == CellKind.DATE) & (below >= CellKind.WHOLE)).sum(axis=1) >= 3  # dates across the top
    if len(row) and not heads[0]:
        # Managers known by number: a first row of distinct whole numbers above fractions.
        numbered = (row[0] == CellKind.WHOLE) & (below[:20] == CellKind.FRACTION).any(axis=0)
        distinct = np.unique(codes[0, numbered]).size == numbered.sum() > 2
        labelled = ((row[0] == CellKind.DATE) | (row[0] == CellKind.FRACTION)).any()
        heads[0] = distinct and not labelled and numbered.sum() >= (row[0] == CellKind.WHOLE).sum()
    return np.append(heads, False)


def _blocks(kinds: Ints, codes: Ints) -> list[Block]:
    filled = (kinds > CellKind.EMPTY).sum(axis=1)
    # One label is a title, unless it stands beside the blank corner of a table with one manager.
    cornered = (filled == 1) & (kinds[:, 0] == CellKind.EMPTY) & (filled.max() == 2)
    rows = np.flatnonzero((filled >= min(2, filled.max())) | cornered)
    after_gap = np.diff(rows, prepend=-2) > 1
    widest_yet = filled[rows] > np.maximum.accumulate(np.append(0, filled[rows][:-1]))
    no_numbers_yet = np.cumsum(np.append(0, (kinds[rows[:-1]] >= CellKind.WHOLE).any(axis=1))) == 0
    headers = rows[
        _heads_next_row(kinds[rows], codes[rows]) & (after_gap | widest_yet | no_numbers_yet)
    ].tolist()
    edges = [*headers, len(kinds)]
    return [
        (None, int(rows[0]), edges[0]),
        *((row, row + 1, end) for row, end in zip(headers, edges[1:], strict=True)),
    ]


def _best_header(header: int, reach: int, cells: Cells, values: Values) -> int:
    """Of several rows of labels, such as names above currencies, the one that tells the columns apart."""

    def merit(row: int) -> tuple[int, int, int]:
        labels = set(values.text[cells.codes[row]].tolist()) - {""}
        known = sum(means(label, *HEADERS) or is_figure(label) for label in sorted(labels)[:30])
        return len(labels), known, -row

    top = header
    while (
        top > max(header - reach, 0)
        and np.isin(values.kind[cells.codes[top - 1]], (CellKind.EMPTY, CellKind.TEXT)).all()
    ):
        top -= 1
    return max(range(top, header + 1), key=merit) if top < header else header


def is_grid_header(labels: list[str]) -> bool:
    return len({month_number(label) for label in labels[:40]} - {None}) >= 6


def _joined(block: Block, later: list[Block], cells: Cells, values: Values) -> Block:
    """The block with those that carry on from it: the same header, over other dates or names."""
    header, start, end = block
    if header is None:
        return block

    def keys(first: int, after: int) -> set[tuple[int, ...]]:
        codes = cells.codes[first:after]
        codes = codes[(values.kind[codes] >= CellKind.WHOLE).any(axis=1)]
        labels = np.isin(values.kind[codes], (CellKind.TEXT, CellKind.DATE)) | (
            np.arange(codes.shape[1]) == 0
        )
        return set(map(tuple, (codes * labels)[:, :5].tolist()))

    def shape(row: int) -> int:  # 192607 and 1927 are not the same kind of date
        code = cells.codes[row, 0]
        return len(values.text[code]) if values.kind[code] == CellKind.WHOLE else 0

    by_manager = is_grid_header(values.text[cells.codes[header]].tolist())  # a grid repeats for each manager
    seen = keys(start, end) if later else set()
    for next_header, first, after in later:
        if (cells.codes[next_header] != cells.codes[header]).any():
            break
        if not by_manager and (shape(first) != shape(start) or not seen.isdisjoint(keys(first, after))):
            break
        end = after
    return header, start, end


def choose_block(cells: Cells, values: Values, header_row: int | None, reach: int) -> Block:
    kinds = values.kind[cells.codes]
    blocks = _blocks(kinds, cells.codes)
    if header_row == 0:
        return None, blocks[0][1], len(kinds)
    if header_row is not None:
        if header_row >= len(kinds):
            raise InputError(f"There are no rows below row {header_row}.")
        later = [block for block in blocks[1:] if block[1] > header_row + 3]
        return _joined(
            (header_row - 1, header_row, later[0][1] - 1 if later else len(kinds)), later, cells, values
        )
    sizes = [int((kinds[start:end] >= CellKind.WHOLE).sum()) for _, start, end in blocks]
    if not (largest := max(sizes)):
        raise InputError(NO_TABLE)
    # The first table counts, unless it is a few facts above the real one.
    first = next(place for place, size in enumerate(sizes) if size == largest or size > max(0.2 * largest, 5))
    while (
        first > 1
        and sizes[first - 1]
        and (cells.codes[blocks[first - 1][0]] == cells.codes[blocks[first][0]]).all()
    ):
        first -= 1
    header, start, end = _joined(blocks[first], blocks[first + 1 :], cells, values)
    return (None if header is None else _best_header(header, reach, cells, values)), start, end
