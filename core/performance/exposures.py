"""Are we paying for the market? Each manager's beta, and the alpha that is left."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.model.model import Model
from core.performance.benchmarks import NONE
from core.performance.regression import Regression, regress
from core.performance.series import Cast
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.records.measure import records_of
from core.records.measurement import Measurement

MOSTLY = 0.5  # both as a beta and as a share of risk


@dataclass(frozen=True, eq=False)
class Alphas:
    """Shrunk alphas a year, of shape (k,). NaN for a manager who is not ranked."""

    mean: Floats
    low: Floats  # of the 95% range
    high: Floats
    p_positive: Floats


@dataclass(frozen=True, eq=False)
class Exposures:
    """Against the factors together, or against each manager's benchmark."""

    cast: Cast
    benchmarks: Ints  # each manager's, as a position in `cast.benchmarks`
    ranked: Ints  # the managers whose alphas are shrunk together
    measurement: Measurement
    model: Model
    prefer_factors: bool = True

    @property
    def measurable(self) -> bool:
        return self.by_factors or bool((self.benchmarks != NONE).any())

    @property
    def by_factors(self) -> bool:
        return len(self.cast.factors) > 0 and (self.prefer_factors or bool((self.benchmarks == NONE).all()))

    def market_name(self, manager: int) -> str:
        """What this manager's beta is on."""
        if self.by_factors:
            return self.cast.factors.roster.names[0]
        row = self.benchmarks[manager]
        return "" if row == NONE else self.cast.benchmarks.roster.names[row]

    @cached_property
    def regression(self) -> Regression:
        returns = self.cast.managers.returns
        if self.by_factors:
            return regress(returns.excess, self.cast.factors.returns.excess, returns.per_year)
        found = Regression.unknown(*returns.total.shape)
        for row in set(self.benchmarks.tolist()) - {NONE}:
            members, market = self.benchmarks == row, self.cast.benchmarks.returns.excess[:, [row]]
            found = found.replaced(members, regress(returns.excess[:, members], market, returns.per_year))
        return found

    @property
    def beta(self) -> Floats:
        return self.regression.betas[:, 0]

    @property
    def mostly_market(self) -> Bools:
        return (self.beta >= MOSTLY) & (self.regression.explained >= MOSTLY)

    @cached_property
    def shrunk(self) -> Alphas:
        """The hedged returns are a platform like any other. Alpha is their Sharpe ratio times their risk."""
        managers, regression = self.cast.managers, self.regression
        found = np.full((4, len(managers)), np.nan)
        returns = managers.returns
        # Doubt about the betas is doubt about alpha, and reaches the model as that much more risk.
        each = regression.alpha / returns.per_year
        widened = each + (regression.hedged.T - each) * np.sqrt(regression.inflation)
        hedged = Returns(widened, np.zeros_like(returns.cash), returns.periods, returns.per_year)
        platform = Platform(managers.roster, hedged).select(self.ranked)
        try:
            records = records_of(platform, replace(self.measurement, periods=(None, None)))
        except InputError:  # nobody overlaps the market for long enough
            return Alphas(*found)
        rows = managers.roster.positions(records.roster.ids)
        posterior = replace(self.model, premium=0).fit(records)  # the market that pays has been taken out
        found[:3, rows] = np.array([posterior.mean, *posterior.interval()]) * records.volatility
        found[3, rows] = posterior.prob_above(0)
        return Alphas(*found)


def betas_of(cast: Cast, returns: Returns) -> list[tuple[tuple[str, ...], Regression]]:
    """One series against all the factors together, then against each benchmark alone."""
    factors, benchmarks = cast.factors, cast.benchmarks
    markets = [(factors.roster.names, factors.returns.excess)] * (len(factors) > 0)
    markets += [
        ((name,), benchmarks.returns.excess[:, [row]]) for row, name in enumerate(benchmarks.roster.names)
    ]
    return [(names, regress(returns.excess, market, returns.per_year)) for names, market in markets]
