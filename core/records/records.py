"""The records of the managers who are ranked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.platform.calendar import LAST_DAY
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.platform.summary import SHARPE_RATIO
from core.posterior.correlation import Correlation, FactorCorrelation
from core.posterior.noise import Noise, noise_of
from core.records.funds import Funds, funds_of_returns, funds_of_summary
from core.records.screen import Exclusion
from core.records.smoothing import unit_deviations
from core.records.traits import Traits, traits_of

MATERIAL_FACTOR, MATERIAL_CHANGE = 0.9, 0.25  # of a correction for smoothing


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
    known_funds: Funds | None = None  # as found in other records of the same data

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

    @cached_property
    def funds(self) -> Funds:
        if self.known_funds:
            return self.known_funds
        if self.returns is None:
            return funds_of_summary(self.roster, self.raw, self.se, self.is_sharpe)
        return funds_of_returns(self.roster, self.returns, self.average_correlation)

    @property
    def twin_of(self) -> Ints:
        """The position of the record that stands for each one's fund: its own, unless it is a share class."""
        return self.funds.twin_of

    @cached_property
    def unpooled(self) -> Bools:
        """Marked so, or a share class of one that is."""
        return np.isin(self.twin_of, self.twin_of[self.roster.unpooled])

    @cached_property
    def rank(self) -> Ints:
        """Each manager's place in an order that does not depend on the file's."""
        return np.argsort(self.names).argsort()

    @cached_property
    def one_a_fund(self) -> Ints:
        """The records that stand for their funds, in order of `rank`."""
        order = self.rank.argsort()
        return order[self.twin_of[order] == order]

    @cached_property
    def pooled(self) -> Ints:
        """Those of them that the population is learnt from. Never none."""
        funds = self.one_a_fund
        return funds if self.unpooled.all() else funds[~self.unpooled[funds]]

    @cached_property
    def traits(self) -> Traits | None:
        """Of the `pooled` records; None for a summary."""
        if self.returns is None:
            return None
        since = self.roster.invested_since
        # All of a candidate's record comes before it is hired, unless it says when it went live.
        unhired = np.isnat(since) & (self.roster.standing == "candidate")
        since = np.where(unhired, LAST_DAY, since)[self.pooled]
        return traits_of(
            self.returns.select(self.pooled), since, self.smoothing is not None, self.corr is not None
        )

    @cached_property
    def higher_moments(self) -> Floats:
        """The skewness and the kurtosis of the returns, (2, k)."""
        assert self.returns is not None
        deviations, count = unit_deviations(self.returns), self.returns.raw.count
        squares = deviations**2
        return np.array(
            [np.sqrt(count) * (squares * deviations).sum(axis=0), count * (squares**2).sum(axis=0)]
        )

    @cached_property
    def contenders(self) -> Bools:
        """Terminated and closed managers inform the fit and lead nothing, unless there is no one else."""
        active = self.roster.active
        return active | (not active.any())

    @property
    def looks_smoothed(self) -> Bools:
        """Where the correction is large enough to be worth a remark."""
        if self.smoothing is None:
            return np.zeros(len(self), dtype=bool)
        return (self.smoothing < MATERIAL_FACTOR) & (np.abs(self.estimate - self.raw) >= MATERIAL_CHANGE)

    def correlations_with(self, manager: int) -> Floats:
        if isinstance(self.corr, FactorCorrelation):
            return self.corr.loadings @ self.corr.loadings[manager]
        return (
            self.corr[manager] if isinstance(self.corr, np.ndarray) else np.full(len(self), self.corr or 0.0)
        )
