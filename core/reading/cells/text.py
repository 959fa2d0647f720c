"""Bytes to cells."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from core.arrays import Ints
from core.errors import InputError
from core.platform.roster import MOST_MANAGERS
from core.reading.limits import check_cells, check_managers

DELIMITERS = "\t;|,"  # the comma comes last, as it may be a decimal mark
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # what it warns of is refused below, in plainer words


@dataclass(frozen=True, eq=False)
class Cells:
    """A rectangle of cells. Each distinct value is held, and later parsed, once."""

    codes: Ints  # (rows, columns), indexing `values`; 0 is the empty cell
    values: np.ndarray  # text, or a workbook's numbers and dates
    lengths: Ints  # of each row as it was written
    delimiter: str = ""


def cells_of(rows: Iterable[Sequence[Any]], delimiter: str = "") -> Cells:
    flat: list[Any] = [""]
    counts = []
    for row in rows:
        flat += row
        counts.append(length := len(row))
        if length > MOST_MANAGERS:
            check_managers(length, exact=False)
    lengths = np.array(counts, dtype=int)
    width = int(lengths.max(initial=0))
    check_cells(lengths.size * width)
    found, values = pd.factorize(np.array(flat, dtype=object), use_na_sentinel=False)
    # NumPy is quick along the axis that is contiguous, so that is made the long one.
    codes = np.zeros((lengths.size, width), dtype=np.int32, order="F" if lengths.size > width else "C")
    codes[np.arange(width) < lengths[:, None]] = found[1:]
    return Cells(codes, values, lengths, delimiter)


def _rows(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _evenness(sample: str, delimiter: str) -> int:
    """How many of the first rows this delimiter splits into the same number of cells."""
    try:
        widths = Counter(len(row) for row in islice(_rows(sample, delimiter), 200) if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)


def decode_text(content: bytes) -> Cells:
    # A byte-order mark, else these two in turn. Statistical detectors take a table's UTF-8 minus signs for
    # Windows-1252, which would drop every negative return.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    if (text := decoded.unicode_markup) is None or decoded.contains_replacement_characters or "\x00" in text:
        raise InputError(
            "This is not a CSV, TSV or Excel file, or it is damaged. Save it as CSV UTF-8 or .xlsx."
        )
    sample = text[:1_500_000]
    scores = {delimiter: _evenness(sample, delimiter) for delimiter in DELIMITERS}
    delimiter = next(each for each in DELIMITERS if scores[each] >= 0.7 * max(scores.values()))
    if '"' not in text:
        check_cells(text.count(delimiter) + text.count("\n"))
    reader = _rows(text, delimiter)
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
