"""The records of the managers who are ranked."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.caching import cached_property
from core.errors import InputError
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.platform.summary import SHARPE_RATIO
from core.posterior.correlation import Correlation, FactorCorrelation
from core.posterior.noise import Noise, noise_of
from core.records.screen import Exclusion


@dataclass(frozen=True, eq=False)
class Records:
    """Every array has shape (k,), in the roster's order."""

    roster: Roster
    raw: Floats  # the record as a spreadsheet gives it
    estimate: Floats  # the record corrected for smoothing; `raw` itself in a summary
    se: Floats  # standard error of `estimate`
    years: Floats  # length of the record; from an error alone, 1/se² (NaN if not a Sharpe ratio)
    corr: Correlation = None  # of the errors
    average_correlation: float = 0.0  # of the returns
    metric: str = SHARPE_RATIO  # what the records estimate

    returns: Returns | None = None
    autocorrelation: Floats | None = None  # lag one, shrunk across managers
    smoothing: Floats | None = None  # true risk is the reported risk over this, which is at most 1

    volatility: Floats | None = None  # annual, decimal, corrected for smoothing; NaN where not given
    next_period: Floats | None = None  # NaN where not given
    truth: Floats | None = None  # known only in simulation

    excluded: tuple[Exclusion, ...] = ()

    def __len__(self) -> int:
        return len(self.roster)

    @property
    def names(self) -> tuple[str, ...]:
        return self.roster.names

    @property
    def is_sharpe(self) -> bool:
        return self.metric == SHARPE_RATIO

    @property
    def sharpe(self) -> Floats:
        """`raw`, for a caller that would be wrong to take anything but Sharpe ratios."""
        if not self.is_sharpe:
            raise InputError(f"This needs Sharpe ratios, and these records are “{self.metric}”.")
        return self.raw

    @cached_property
    def noise(self) -> Noise:
        return noise_of(self.estimate, self.se, self.corr)

    @property
    def looks_smoothed(self) -> Bools:
        """Where the correction is large enough to be worth a remark."""
        return np.zeros(len(self), dtype=bool) if self.smoothing is None else self.smoothing < 0.95

    def correlations_with(self, manager: int) -> Floats:
        if isinstance(self.corr, FactorCorrelation):
            return self.corr.loadings @ self.corr.loadings[manager]
        return (
            self.corr[manager] if isinstance(self.corr, np.ndarray) else np.full(len(self), self.corr or 0.0)
        )
