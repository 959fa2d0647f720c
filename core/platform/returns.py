"""Returns, period by period."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.caching import cached_property
from core.platform.calendar import Days
from core.platform.raw import RawStatistics, raw_statistics


@dataclass(frozen=True, eq=False)
class Returns:
    total: Floats  # (periods, k), decimal, oldest first, before cash is subtracted; NaN where there is none
    cash: Floats  # (periods,)
    periods: Days | Ints  # each row's last day or, where there are no dates, its number from 1
    per_year: float

    @cached_property
    def excess(self) -> Floats:
        return self.total - self.cash[:, None] if self.cash.any() else self.total

    @cached_property
    def present(self) -> Bools:
        return ~np.isnan(self.total)

    @cached_property
    def raw(self) -> RawStatistics:
        """In excess of cash."""
        return raw_statistics(self.excess, self.per_year)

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

    def select(self, managers: Ints) -> "Returns":
        return replace(self, total=self.total[:, managers])

    def window(self, rows: slice | Bools) -> "Returns":
        return Returns(self.total[rows], self.cash[rows], self.periods[rows], self.per_year)
