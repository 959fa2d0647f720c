"""The records of one platform, whatever file they came from."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.records.correlation import Correlation, FactorCorrelation

if TYPE_CHECKING:
    import pandas as pd

SHARPE_RATIO = "Sharpe ratio"
MOST_MANAGERS = 50_000


@dataclass(frozen=True)
class Exclusion:
    """A manager who is in the file but not in the review."""

    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class Records:
    """Every array has shape (k,), in the order of `names`, which are unique."""

    names: tuple[str, ...]
    sharpe: Floats  # the raw record, as a spreadsheet gives it
    estimate: Floats  # the record corrected for smoothing; `sharpe` itself in a summary
    se: Floats  # standard error of `estimate`
    years: Floats  # length of the record; from an error alone, 1/se² (NaN if not a Sharpe ratio)
    corr: Correlation = None  # of the errors
    average_correlation: float = 0.0  # of the returns
    metric: str = SHARPE_RATIO  # what the records estimate

    returns: pd.DataFrame | None = None  # decimal excess returns, oldest first, a column a name
    periods_per_year: float | None = None
    autocorrelation: Floats | None = None  # lag one, shrunk across managers
    smoothing: Floats | None = None  # true risk is the reported risk over this, which is at most 1

    capital: Floats | None = None
    volatility: Floats | None = None  # annual, decimal, corrected for smoothing; NaN where not given
    closed: Bools | None = None
    next_period: Floats | None = None  # NaN where not given
    truth: Floats | None = None  # known only in simulation

    excluded: tuple[Exclusion, ...] = ()
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.names)

    @property
    def is_sharpe(self) -> bool:
        return self.metric == SHARPE_RATIO

    @property
    def looks_smoothed(self) -> Bools:
        """Where the correction is large enough to be worth a remark."""
        return np.zeros(len(self), dtype=bool) if self.smoothing is None else self.smoothing < 0.95

    @property
    def period_names(self) -> list[str]:
        """The date, or the number, of each row of `returns`."""
        assert self.returns is not None and self.periods_per_year is not None
        if not hasattr(self.returns.index, "strftime"):
            return [f"period {row + 1}" for row in self.returns.index]
        return list(self.returns.index.strftime("%Y-%m" if self.periods_per_year <= 12 else "%Y-%m-%d"))

    def correlations_with(self, manager: int) -> Floats:
        if isinstance(self.corr, FactorCorrelation):
            return self.corr.loadings @ self.corr.loadings[manager]
        return (
            self.corr[manager] if isinstance(self.corr, np.ndarray) else np.full(len(self), self.corr or 0.0)
        )

    def only(self, managers: Ints) -> Records:
        """The records at these positions, without their returns."""
        values = {spec.name: getattr(self, spec.name) for spec in fields(self)}
        changes: dict[str, Any] = {
            name: value[managers] for name, value in values.items() if isinstance(value, np.ndarray)
        }
        if isinstance(self.corr, np.ndarray):
            changes["corr"] = changes["corr"][:, managers]
        elif isinstance(self.corr, FactorCorrelation):
            changes["corr"] = FactorCorrelation(self.corr.loadings[managers])
        return replace(
            self, names=tuple(self.names[manager] for manager in managers), returns=None, **changes
        )

    def without(self, manager: int) -> Records:
        return self.only(np.delete(np.arange(len(self)), manager))
