"""A posterior that knows the records it came from, and can say how it got from them to each estimate."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.model.pooling import Pool
from core.posterior.mixture import Mixture
from core.posterior.result import Posterior, Rows
from core.records.records import Records

SHORTEST_SKEWED = 12  # periods; below it the expansion for a skewed ratio fails


@dataclass(frozen=True, eq=False)
class Links:
    """How each manager's true value follows from the pool's. Arrays have shape (k,)."""

    source: Ints  # its fund's place in the pool
    pooled: Bools  # if not, it has no such place, and keeps its own record
    gap: Floats  # over its fund, as a share class
    smoothing: Floats  # the corrections to its record
    early_years: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Assessment(Posterior):
    records: Records
    pool: Pool
    links: Links
    market: float | None = None  # the expected Sharpe ratio of the platform's common return
    # As in Drift; None unless the full model has returns.
    wander: Floats | None = None
    lasting_doubt: Floats | None = None

    @classmethod
    def of(cls, posterior: Posterior, links: Links, **rest: Any) -> Assessment:
        own_weight = np.where(links.pooled, np.clip(posterior.own_weight, 0, 1), 1)
        posterior = replace(posterior, own_weight=own_weight)
        return cls(
            **{spec.name: getattr(posterior, spec.name) for spec in fields(Posterior)}, links=links, **rest
        )

    @property
    def _contenders(self) -> Bools:
        return self.records.contenders

    def weighted_sum(self, shares: Floats) -> Mixture:
        total = super().weighted_sum(shares)
        if self.lasting_doubt is None:
            return total
        return total.with_noise((shares @ (self.lasting_doubt * (self.mean - self.anchor))) ** 2)

    def _to_come(self, true: Mixture, years: Floats, managers: Rows) -> Mixture:
        records = self.records
        if not records.is_sharpe:  # with no lengths, the forecast is of a repeat
            share = np.nan_to_num(records.years[managers] / years, nan=1)
            return true.with_noise(records.se[managers] ** 2 * share)
        if records.returns is None:
            return true.with_noise(1 / years)
        # A manager who smoothed will go on smoothing, and the raw ratio is what will be seen.
        gain = 1.0 if records.smoothing is None else 1 / records.smoothing[managers]
        per_year = records.returns.per_year
        ratio = true.mean / np.sqrt(per_year)
        if self.wander is None:  # the volatility will be an estimate too
            return true.with_noise((1 + ratio**2 / 2) / years, gain)
        # A few years seldom hold a rare loss, so skewed returns show a higher and less certain ratio.
        skewness, kurtosis = records.higher_moments[:, managers]
        luck = np.maximum(1 - skewness * ratio + (kurtosis - 1) * ratio**2 / 4, 1) / years
        periods = np.maximum(years * per_year, SHORTEST_SKEWED)
        more = 1 / (periods + kurtosis) - 1 / (
            records.returns.raw.count[managers] + kurtosis
        )  # than its record
        bias = -skewness * np.sqrt(per_year) / (2 * periods) + 3 / 8 * (kurtosis - 1) * true.mean * more
        return true.with_noise(luck + self.wander[managers], gain).shifted(bias)

    @cached_property
    def net_records(self) -> tuple[Floats, Floats]:
        """Each record after every correction and before it is shrunk, and the error that is left."""
        links, (x, se) = self.links, self.pool.net
        return (
            np.where(links.pooled, x[links.source] + links.gap, self.mean),
            np.where(links.pooled, se[links.source], self.sd),
        )

    @cached_property
    def surprise(self) -> Floats:
        """How far each record lies from what the population expects, in standard deviations."""
        return self.links.pooled * self.pool.surprise[self.links.source]

    @cached_property
    def bridge(self) -> dict[str, Floats]:
        """The steps from the raw record to the estimate."""
        links, net = self.links, self.net_records[0]
        return {
            "smoothing": links.smoothing,
            "early_years": links.early_years,
            "shared_luck": net - (self.records.raw + links.smoothing + links.early_years),
            "peers": self.mean - net,
        }

    @cached_property
    def anchor(self) -> Floats:
        """Such that estimate = own weight × net record + (1 − own weight) × anchor."""
        pull = 1 - self.own_weight
        return self.net_records[0] + self.bridge["peers"] / np.where(pull > 1e-12, pull, 1)
