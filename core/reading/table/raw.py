"""A table, once it has been found: named columns of cells."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Ints
from core.caching import cached_property
from core.reading.cells.values import CellKind, Values


@dataclass(frozen=True, eq=False)
class RawTable:
    headers: list[str]  # unique; made up where the file has none
    codes: Ints  # (rows, columns)
    rows: Ints  # each row's number in the file, from 1
    values: Values
    has_header: bool = True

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

    def distinct(self, column: int) -> tuple[list[str], Ints]:
        """A column's distinct texts, in order of appearance, and each row's index into them."""
        codes, first, inverse = np.unique(self.codes[:, column], return_index=True, return_inverse=True)
        order = first.argsort()
        texts: dict[str, int] = {}  # codes differ where only the spaces did
        places = [
            texts.setdefault(" ".join(text.split()), len(texts))
            for text in self.values.text[codes[order]].tolist()
        ]
        return list(texts), np.array(places)[order.argsort()][inverse]

    def keep(self, rows: Bools) -> "RawTable":
        return RawTable(self.headers, self.codes[rows], self.rows[rows], self.values, self.has_header)


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def unique_names(names: list[str], places: list[str]) -> list[str]:
    """Names that repeat are told apart by their place in the file."""
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} ({place})" for name, place in zip(names, places, strict=True)
    ]
