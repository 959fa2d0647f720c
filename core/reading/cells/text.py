"""A text file to cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from core.errors import InputError
from core.reading.cells.encoding import encoding_of
from core.reading.cells.rectangle import Cells, cells_of
from core.reading.limits import check_cells
from core.reading.readback import ReadBack

DELIMITERS = "\t;|,"  # the comma comes last, as it may be a decimal mark


def _rows(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _evenness(sample: str, delimiter: str) -> int:
    """How many of the first rows this delimiter splits into the same number of cells."""
    rows = _rows(io.StringIO(sample, newline=None), delimiter)
    try:
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)


def _delimiter(text: str) -> str:
    if "\x00" in text:
        raise InputError(
            "This is not a CSV, TSV or Excel file, or it is damaged. Save it as CSV UTF-8 or .xlsx."
        )
    scores = {delimiter: _evenness(text[:1_500_000], delimiter) for delimiter in DELIMITERS}
    delimiter = next(each for each in DELIMITERS if scores[each] >= 0.7 * max(scores.values()))
    if '"' not in text:
        check_cells(text.count(delimiter) + text.count("\n"))
    return delimiter


def decode_text(content: bytes, chosen: str | None, readback: ReadBack) -> Cells:
    encoding = encoding_of(content, chosen)
    readback.facts["encoding"] = encoding.removesuffix("-sig")
    delimiter = _delimiter(content.decode(encoding, "replace"))
    reader = _rows(io.TextIOWrapper(io.BytesIO(content), encoding, "replace"), delimiter)
    try:
        cells = cells_of(reader, delimiter)
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num} cannot be split into cells. Look for an unclosed quote above it."
        ) from error
    if reader.line_num > len(cells.codes):
        _refuse_swallowed_rows(cells)
    return cells


def _refuse_swallowed_rows(cells: Cells) -> None:
    for code, value in enumerate(cells.values):
        if "\n" in value and value.count(cells.delimiter) >= max(cells.codes.shape[1] - 1, 2):
            row = np.argwhere(cells.codes == code)[0, 0] + 1
            raise InputError(f"Row {row} opens a quote that is not closed. Remove it or close it.")
