"""Observations laid out on a calendar: a row a period, a column a series."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.platform.calendar import FREQUENCIES, Days, Frequency, frequency_of, last_day
from core.reading.limits import check_cells
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations

LARGEST_NUMBER = 1e15


@dataclass(frozen=True, eq=False)
class Panel:
    """The matrices are (periods, series)."""

    names: list[str]
    labels: list[str]
    frequency: Frequency
    dates: Days | None
    numbers: Floats  # as written; NaN where there is none
    percent: Bools  # written with a percent sign
    rows: Ints  # where in the file each came from
    garbled: Ints  # (series,): how many cells have digits but are not numbers

    def period_names(self) -> list[str]:
        if self.dates is None:
            return [str(period + 1) for period in range(len(self.numbers))]
        return np.datetime_as_string(self.dates, unit="M" if self.frequency.months else "D").tolist()


def _frequency(found: Observations, options: ReadOptions) -> Frequency:
    if options.frequency:
        return FREQUENCIES[options.frequency]
    if found.dates is not None and (frequency := frequency_of(found.series, found.dates)):
        return frequency
    cause = (
        "The file has no dates"
        if found.dates is None
        else "The dates are too few or too uneven to show a frequency"
    )
    labels = {name: name.capitalize() for name in ("daily", "weekly", "monthly", "quarterly", "annual")}
    raise Question.about("frequency", f"{cause}. How long is each period?", labels)


def _periods(found: Observations, frequency: Frequency) -> tuple[Ints, Days | None]:
    """Each observation's row in the panel, and each row's date."""
    if found.dates is None:
        return np.unique(found.rows, return_inverse=True)[1], None
    days, index = np.unique(found.dates, return_inverse=True)
    periods = frequency.periods(days)
    periods -= periods.min()
    if periods.size > 2 and np.median(np.diff(periods)) > 1:  # the analyst says that the dates mislead
        periods = np.arange(periods.size)
    unit = "datetime64[M]" if frequency.months else "datetime64[D]"
    stamps = np.interp(np.arange(periods[-1] + 1), periods, days.astype(unit).astype(int))  # fills any gap
    return periods[index], last_day(stamps.round().astype(int).astype(unit))


def _refuse_conflicts(
    found: Observations, cell: Ints, numbers: Floats, panel: Panel, readback: ReadBack
) -> None:
    """A period given twice must have the same number both times."""
    kept_rows, kept = panel.rows.ravel()[cell], panel.numbers.ravel()[cell]
    repeated = (kept_rows != found.rows) & ~np.isnan(numbers)
    if (differs := repeated & (kept != numbers)).any():
        at = differs.argmax()
        period = panel.period_names()[cell[at] // len(panel.names)]
        first, second = sorted((found.rows[at], kept_rows[at]))
        raise InputError(
            f"Rows {first} and {second} give {found.names[found.series[at]]} different values for {period}. "
            f"With {panel.frequency.name} data each period needs one: delete a row, or correct its date."
        )
    cash = [column for column, name in enumerate(found.names) if name in found.cash]
    for row in np.unique(found.rows[repeated & ~np.isin(found.series, cash)]):
        readback.skip(int(row), "", "", "It repeats another row, so it counts once.")


def lay_out(found: Observations, options: ReadOptions, readback: ReadBack) -> Panel:
    values = found.values
    if not found.codes.size:
        raise InputError("The table holds no returns.")
    mark = readback.facts["decimal"] = options.decimal or values.decimal_mark(found.codes)
    numbers, percent = values.as_numbers(found.codes, mark)
    usable = np.abs(numbers) < LARGEST_NUMBER
    numbers[~usable] = np.nan
    garbled = np.zeros(len(found.names), dtype=int)
    for at in np.flatnonzero(~usable):
        garbled[found.series[at]] += any(map(str.isdigit, values.text[found.codes[at]]))
        readback.skip(
            found.rows[at],
            found.names[found.series[at]],
            values.text[found.codes[at]],
            "Not a number; left blank.",
        )

    frequency = _frequency(found, options)
    readback.facts["frequency"] = f"{frequency.name} ({frequency.per_year} a year)"
    period, dates = _periods(found, frequency)
    shape = (int(period.max()) + 1, len(found.names))
    check_cells(shape[0] * shape[1])
    panel = Panel(
        found.names,
        found.labels,
        frequency,
        dates,
        np.full(shape, np.nan),
        np.zeros(shape, dtype=bool),
        np.zeros(shape, dtype=np.int32),
        garbled,
    )
    cell = period * shape[1] + found.series
    for matrix, entries in ((panel.numbers, numbers), (panel.percent, percent), (panel.rows, found.rows)):
        matrix.ravel()[cell[usable]] = entries[usable]
    _refuse_conflicts(found, cell, numbers, panel, readback)
    return panel
