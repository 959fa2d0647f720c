"""What each distinct cell is: a number, a date, text or nothing."""

import re
from dataclasses import dataclass
from datetime import date
from enum import IntEnum

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.reading.cells.dates import are_dates
from core.reading.cells.numbers import PLACEHOLDERS, Numbers, parse_numbers
from core.reading.cells.rectangle import Cells
from core.reading.options import Question
from core.reading.words import MISSING

NAME_LIKE = re.compile(r"\d+ ?[A-Z]\w*")
BLANKS = " \t\n\u00a0\u200b\ufeff"


class CellKind(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    DATE = 3
    WHOLE = 4
    FRACTION = 5


@dataclass(frozen=True, eq=False)
class Values:
    """Arrays indexed by a cell's code."""

    text: np.ndarray
    kind: Ints
    numbers: Numbers
    delimiter: str

    def decimal_mark(self, used: Ints) -> str:
        """The convention that the cells with these codes follow."""
        seen = np.zeros(self.kind.size, dtype=bool)
        seen[used] = True
        point, comma = self.numbers.with_point, self.numbers.with_comma
        by_point, by_comma = seen & ~np.isnan(point), seen & ~np.isnan(comma)
        points, commas = (by_point & ~by_comma).any(), (by_comma & ~by_point).any()
        unclear = self.text[by_point & by_comma & (point != comma)]
        if points != commas or not unclear.size:
            return "comma" if commas and not points else "point"
        with_commas = np.strings.find(unclear, ",") >= 0
        if not points and with_commas.all() and self.delimiter == ";":
            return "comma"
        if not points and not with_commas.any() and self.delimiter != ";":
            return "point"
        labels = {"point": "The point is the decimal mark", "comma": "The comma is the decimal mark"}
        raise Question.about(
            "decimal", f"{unclear[0]} can be read in two ways. Which is the decimal mark?", labels
        )

    def as_numbers(self, codes: Ints, mark: str, money: bool = False) -> tuple[Floats, Bools]:
        """The numbers in these cells, NaN where there is none, and which have a percent sign."""
        first, second = self.numbers.with_point[codes], self.numbers.with_comma[codes]
        if mark == "comma":
            first, second = second, first
        usable = np.where(self.numbers.scaled[codes], money, self.kind[codes] >= CellKind.WHOLE)
        return np.where(usable, np.where(np.isnan(first), second, first), np.nan), self.numbers.percent[codes]


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat()[:16].removesuffix("T00:00") if isinstance(value, date) else str(value)


def classify(cells: Cells) -> Values:
    written = cells.values if cells.delimiter else [_text(value) for value in cells.values]
    text = np.strings.strip(np.array(written, dtype=np.dtypes.StringDType()), BLANKS)
    numbers = parse_numbers(text)
    if not cells.delimiter:  # a workbook's own numbers have no decimal mark to doubt
        stored = np.array([isinstance(value, float) for value in cells.values], dtype=bool)
        numbers.with_comma[stored] = numbers.with_point[stored]
    value = np.where(np.isnan(numbers.with_point), numbers.with_comma, numbers.with_point)
    kind = np.where(value == np.round(value), CellKind.WHOLE, CellKind.FRACTION).astype(np.int8)
    # 1.00 is a measurement, whereas 2018.0 is a year that has been through a column of floats.
    kind[numbers.percent | ((np.strings.find(text, ".") >= 0) & (value < 1800))] = CellKind.FRACTION
    sized = np.flatnonzero(numbers.scaled)  # 3M and 1B are names too, unless they are known to be amounts
    kind[sized[[bool(NAME_LIKE.fullmatch(each)) for each in text[sized].tolist()]]] = CellKind.TEXT
    others = np.flatnonzero(~np.isfinite(value))
    words = text[others].tolist()
    kind[others] = np.where(are_dates(words), CellKind.DATE, CellKind.TEXT)
    kind[others[[word.lower() in MISSING for word in words]]] = CellKind.MISSING
    kind[np.isin(value, PLACEHOLDERS)] = CellKind.MISSING
    kind[text == ""] = CellKind.EMPTY
    return Values(text, kind, numbers, cells.delimiter)
