"""A table of real numbers that the page, the pack, the workbook and the terminal each render."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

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
        values = self.values.tolist() if isinstance(self.values, np.ndarray) else list(self.values)
        return (
            values
            if self.kind == "text"
            else [float(value) if math.isfinite(value) else None for value in values]
        )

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

    def without(self, *keys: str) -> "Table":
        return Table(self.title, [each for each in self.columns if each.key not in keys])

    def rows_at(self, positions: Sequence[int] | np.ndarray) -> "Table":
        return Table(
            self.title,
            [replace(each, values=[each.values[row] for row in positions]) for each in self.columns],
        )


def as_csv(table: Table) -> str:
    def inert(cell: Any) -> Any:  # a spreadsheet would run text that starts like a formula
        return (
            f"'{cell}"
            if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
            else cell
        )

    out = io.StringIO()
    rows = zip(*([column.label, *column.cells] for column in table.columns), strict=True)
    csv.writer(out).writerows(map(inert, row) for row in rows)
    return out.getvalue()


def as_text(table: Table) -> str:
    padded = []
    for column in table.columns:
        cells = [column.label, *column.texts]
        width = min(max(map(len, cells)), 100)
        padded.append([cell.ljust(width) if column.kind == "text" else cell.rjust(width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
