"""Returns, period by period."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.platform.calendar import Days
from core.platform.raw import RawStatistics, raw_statistics


@dataclass(frozen=True, eq=False)
class Returns:
    total: Floats  # (periods, k), decimal, oldest first, before cash is subtracted; NaN where there is none
    cash: Floats  # (periods,)
    periods: Days | Ints  # each row's last day or, where there are no dates, its number from 1
    per_year: float  # rows a year
    calendars: Floats | None = None  # (k,): each one's own days a year, where they trade on different days

    @property
    def own_per_year(self) -> Floats:
        """Each manager's returns a year, which annualises its figures."""
        return np.full(self.total.shape[1], self.per_year) if self.calendars is None else self.calendars

    @cached_property
    def excess(self) -> Floats:
        if not self.cash.any():
            return self.total
        # Cash earns on the days that a manager does not trade, too.
        rows_each = 1 if self.calendars is None else self.per_year / self.calendars
        return self.total - self.cash[:, None] * rows_each

    @cached_property
    def present(self) -> Bools:
        return ~np.isnan(self.total)

    @cached_property
    def raw(self) -> RawStatistics:
        """In excess of cash."""
        return raw_statistics(self.excess, self.own_per_year)

    @property
    def dated(self) -> bool:
        return self.periods.dtype.kind == "M"

    @property
    def spans(self) -> tuple[Ints, Ints]:
        """The rows of each manager's first and last return."""
        return self.present.argmax(axis=0), len(self.present) - 1 - self.present[::-1].argmax(axis=0)

    @property
    def period_names(self) -> list[str]:
        if not self.dated:
            return [f"period {number}" for number in self.periods]
        return self.periods.astype(f"datetime64[{'M' if self.per_year <= 12 else 'D'}]").astype(str).tolist()

    def select(self, managers: Ints) -> Returns:
        calendars = None if self.calendars is None else self.calendars[managers]
        return replace(self, total=self.total[:, managers], calendars=calendars)

    def with_blanks(self, managers: int) -> Returns:
        """Followed by that many who have no returns."""
        if not managers:
            return self
        more = (0, managers)
        calendars = (
            None if self.calendars is None else np.pad(self.calendars, more, constant_values=self.per_year)
        )
        return replace(
            self, total=np.pad(self.total, ((0, 0), more), constant_values=np.nan), calendars=calendars
        )

    def window(self, rows: slice | Bools) -> Returns:
        return replace(self, total=self.total[rows], cash=self.cash[rows], periods=self.periods[rows])
