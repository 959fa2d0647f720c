"""What every layout of returns or NAVs comes to: cells, each with its series and its date."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.arrays import Ints
from core.platform.calendar import Days
from core.reading.cells.values import CellKind, Values
from core.reading.table.raw import RawTable


@dataclass(frozen=True, eq=False)
class Entries:
    """The arrays have an entry for each cell that is not blank."""

    series: Ints
    days: Ints  # from 1970 or, in a table with no dates, the row
    codes: Ints
    rows: Ints


@dataclass(frozen=True, eq=False)
class Adjustment:
    """A column that changes what a NAV's move means."""

    role: str  # one of ADJUSTMENTS
    header: str
    entries: Entries


@dataclass(frozen=True, eq=False)
class Observations:
    names: list[str]
    labels: list[str]  # the header above each series, which may state its unit
    entries: Entries
    values: Values
    dated: bool = True
    figures: list[str] | None = None  # what each series gives, where its layout knows
    adjustments: list[Adjustment] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # for the roster, from the first series on
    repeated: tuple[str, ...] = ()  # cash, where it is written again beside each manager
    title: str = ""  # the line above the table
    unread_payments: str = ""  # a sheet of distributions or flows, in the same workbook


def entries_in(table: RawTable, columns: list[int], series: Ints, dates: Days | None) -> Entries:
    """`series` and `dates` broadcast to (rows, columns). A cell is left out if either is negative or NaT."""
    codes = table.codes[:, columns]
    filled = (table.values.kind[codes] > CellKind.MISSING) & (series >= 0)
    if dates is not None:
        filled &= ~np.isnat(dates)

    def each(values: np.ndarray) -> Ints:
        return np.broadcast_to(values.astype(np.int32, copy=False), codes.shape).T[filled.T]

    rows = each(table.rows[:, None])
    return Entries(each(series), rows if dates is None else each(dates.astype(int)), each(codes), rows)
