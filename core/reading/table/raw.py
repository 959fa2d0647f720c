"""A table, once it has been found: named columns of cells."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.arrays import Bools, Ints
from core.reading.cells.values import CellKind, Values


@dataclass(frozen=True, eq=False)
class Margin:
    """A labelled row beside the headers, such as each column's strategy."""

    row: int
    codes: Ints  # (columns,)


@dataclass(frozen=True, eq=False)
class RawTable:
    headers: list[str]  # unique; made up where the file has none
    codes: Ints  # (rows, columns)
    rows: Ints  # each row's number in the file, from 1
    values: Values
    has_header: bool = True
    pairs: list[tuple[str, str]] | None = None  # each header's two parts, where it stands on two rows
    title: str = ""  # the nearest line of text above
    margins: dict[str, Margin] = field(default_factory=dict)  # by label

    @cached_property
    def kinds(self) -> Ints:
        return self.values.kind[self.codes]

    @cached_property
    def _counts(self) -> Ints:
        by_column = np.ascontiguousarray(self.kinds.T)
        return np.array([np.count_nonzero(by_column == kind.value, axis=1) for kind in CellKind])

    def share(self, *kinds: CellKind) -> np.ndarray:
        """Of each column's filled cells, the share that is of these kinds."""
        return self._counts[list(kinds)].sum(axis=0) / np.maximum(
            self._counts[CellKind.TEXT :].sum(axis=0), 1
        )

    def texts(self, column: int) -> list[str]:
        return self.values.text[self.codes[:, column]].tolist()

    def distinct(self, column: int | list[int]) -> tuple[list[str], Ints]:
        return self.distinct_in(self.codes[:, column])

    def distinct_in(self, cells: Ints) -> tuple[list[str], Ints]:
        """The distinct texts, in order of appearance, and each cell's index into them."""
        index, codes = pd.factorize(cells.ravel())
        texts: dict[str, int] = {}  # codes differ where only the spaces did
        places = [
            texts.setdefault(" ".join(text.split()), len(texts)) for text in self.values.text[codes].tolist()
        ]
        return list(texts), np.array(places, dtype=np.int32)[index].reshape(cells.shape)

    def filled_down(self, column: int) -> Ints:
        """A column's cells. Merged ones leave a name or a year on the first of its rows only."""
        filled = np.where(self.kinds[:, column] > CellKind.EMPTY, np.arange(len(self.rows)), 0)
        return self.codes[np.maximum.accumulate(filled), column]

    def keep(self, rows: Bools) -> RawTable:
        return self if rows.all() else replace(self, codes=self.codes[rows], rows=self.rows[rows])


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def unique_names(names: list[str], places: list[str]) -> list[str]:
    """Names that repeat are told apart by their place in the file."""
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} ({place})" for name, place in zip(names, places, strict=True)
    ]


def without_place(name: str) -> str:
    return re.sub(r" \((column [A-Z]+|row \d+)\)$", "", name) if name.endswith(")") else name
