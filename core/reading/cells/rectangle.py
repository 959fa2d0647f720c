"""Cells, whatever kind of file they came from."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from core.arrays import Ints
from core.platform.roster import MOST_MANAGERS
from core.reading.limits import check_cells, check_managers


@dataclass(frozen=True, eq=False)
class Cells:
    """A rectangle of cells. Each distinct value is held, and later parsed, once."""

    codes: Ints  # (rows, columns), indexing `values`; 0 is the empty cell
    values: list[Any]  # text, or a workbook's numbers and dates
    lengths: Ints  # of each row as it was written
    delimiter: str = ""


def cells_of(rows: Iterable[Sequence[Any]], delimiter: str = "") -> Cells:
    known: dict[Any, int] = defaultdict(count(1).__next__, {"": 0})
    found, counts, code_of = array("i"), [], known.__getitem__
    for row in rows:
        counts.append(length := len(row))
        if length > MOST_MANAGERS:
            check_managers(length, exact=False)
        found.extend(map(code_of, row))
    lengths = np.array(counts, dtype=int)
    width = int(lengths.max(initial=0))
    check_cells(lengths.size * width)
    # NumPy is quick along the axis that is contiguous, so that is made the long one.
    codes = np.zeros((lengths.size, width), dtype=np.int32, order="F" if lengths.size > width else "C")
    codes[np.arange(width) < lengths[:, None]] = found
    return Cells(codes, list(known), lengths, delimiter)
