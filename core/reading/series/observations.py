"""What every layout of returns or NAVs comes to: a list of (series, date, cell)."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.platform.calendar import Days
from core.reading.cells.values import CellKind, Values
from core.reading.table.raw import RawTable


@dataclass(frozen=True, eq=False)
class Observations:
    """The arrays have an entry for each cell that is not blank."""

    names: list[str]
    labels: list[str]  # the header above each series, which may state its unit
    series: Ints  # indexes `names`
    dates: Days | None
    codes: Ints
    rows: Ints
    values: Values
    cash: tuple[str, ...] = ()  # series that are written again beside each manager


def observed(
    table: RawTable, columns: list[int], names: list[str], labels: list[str], series: Ints, dates: Days | None
) -> Observations:
    """The cells of these columns. `series` and `dates` broadcast to (rows, columns)."""
    codes = table.codes[:, columns]
    filled = table.values.kind[codes] > CellKind.MISSING

    def each(values: np.ndarray) -> np.ndarray:
        return np.broadcast_to(values, codes.shape)[filled]

    days = None if dates is None else each(dates)
    return Observations(
        names, labels, each(series), days, codes[filled], each(table.rows[:, None]), table.values
    )
