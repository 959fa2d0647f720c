"""A table of real numbers that the page, the pack, the workbook and the terminal each render."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from core.arrays import Ints
from core.phrases import chance, decimal, percent

Format = Literal["text", "number", "chance", "percent"]


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    label: str
    values: Sequence[Any] | np.ndarray
    kind: Format = "number"
    places: int = 2
    folded: bool = False  # on a page, shown only on request

    @property
    def names_managers(self) -> bool:
        return self.key in ("name", "other_name")

    @property
    def cells(self) -> list[Any]:
        """Plain Python values; None where there is no number."""
        if self.kind == "text":
            return self.values.tolist() if isinstance(self.values, np.ndarray) else list(self.values)
        numbers = np.asarray(self.values, dtype=float)
        return np.where(np.isfinite(numbers), numbers.astype(object), None).tolist()  # type: ignore[call-overload]

    def at(self, rows: Ints) -> Column:
        values = self.values
        taken = values[rows] if isinstance(values, np.ndarray) else [values[row] for row in rows.tolist()]
        return replace(self, values=taken)

    @property
    def texts(self) -> list[str]:
        if self.kind == "text":
            return self.cells
        shown = {"chance": lambda value, _: chance(value), "percent": percent, "number": decimal}[self.kind]
        return ["–" if value is None else shown(value, self.places) for value in self.cells]


def text(key: str, label: str, values: Sequence[str]) -> Column:
    return Column(key, label, values, "text")


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    columns: list[Column]

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def text_rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts for column in self.columns), strict=True))

    def without(self, *keys: str) -> Table:
        return Table(self.title, [each for each in self.columns if each.key not in keys])

    def rows_at(self, positions: Sequence[int] | np.ndarray) -> Table:
        rows = np.asarray(positions, dtype=int)
        return Table(self.title, [each.at(rows) for each in self.columns])


def as_csv(table: Table) -> str:
    def inert(cell: str) -> str:  # a spreadsheet would run text that starts like a formula
        return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell

    columns = [
        [inert(each.label), *(map(inert, each.cells) if each.kind == "text" else each.cells)]
        for each in table.columns
    ]
    out = io.StringIO()
    csv.writer(out).writerows(zip(*columns, strict=True))
    return out.getvalue()


def as_text(table: Table) -> str:
    padded = []
    for column in table.columns:
        cells = [column.label, *column.texts]
        width = min(max(map(len, cells)), 100)
        padded.append([cell.ljust(width) if column.kind == "text" else cell.rjust(width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
