"""The model of a review. The page, the backtest and the sensitivity table all fit through it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.model.assessment import Assessment, Links
from core.model.pooling import OnePopulation, Pool, SharedEffects
from core.model.structure import PREMIUM, memberships, system_of_returns, system_of_summary
from core.posterior.families.learnt import Learnt
from core.posterior.linked import linked
from core.posterior.noise import Noise, noise_of
from core.posterior.prior import FEWEST_TO_LEARN, STATED_TAU, Prior, stand_in_tau
from core.records.records import Records

SLIGHTEST_MARKET = 0.02  # the share of variance below which there is no market to speak of


@dataclass(frozen=True)
class Model:
    prior: Prior = field(default_factory=Learnt)
    plain: bool = False  # one population, every record apart, and nothing shared but luck
    premium: float = 0.4  # the Sharpe ratio expected of what the managers share, before their records
    premium_spread: float = 0.25
    stretch: float = 1.0  # what if every record had been earned over this many times its length?

    def __post_init__(self) -> None:
        if not (math.isfinite(self.premium) and 0 <= self.premium_spread < math.inf):
            raise InputError("The market's premium must be a finite number, and its spread 0 or more.")

    def with_tau(self, tau: float | None) -> Model:
        return replace(self, prior=replace(self.prior, tau=tau))

    def with_family(self, prior: Prior) -> Model:
        """Keeps a fixed τ, if that family has one."""
        return replace(self, prior=prior).with_tau(self.prior.tau if prior.integrated else None)

    def noise(self, records: Records) -> Noise:
        return records.noise if self.stretch == 1 else records.noise.scaled(1 / self.stretch)

    def can_learn(self, records: Records) -> bool:
        """Whether there are enough separate funds to learn τ from."""
        return (len(records) if self.plain else records.pooled.size) >= FEWEST_TO_LEARN

    def prior_for(self, records: Records) -> Prior:
        """With τ stated, if the records are too few to learn it."""
        if self.prior.tau is None and self.prior.integrated and not self.can_learn(records):
            return replace(self.prior, tau=stand_in_tau(records.estimate, records.se, records.is_sharpe))
        return self.prior

    def fit(self, records: Records) -> Assessment:
        return self._plain(records) if self.plain else self._full(records)

    def _plain(self, records: Records) -> Assessment:
        pool, k = OnePopulation(self.prior_for(records), records.estimate, self.noise(records)), len(records)
        links = Links(
            np.arange(k), np.full(k, True), np.zeros(k), records.estimate - records.raw, np.zeros(k)
        )
        return Assessment.of(pool.posterior, links, records=records, pool=pool)

    def _pool(self, records: Records) -> Pool:
        funds, prior = records.pooled, self.prior_for(records)
        groups = memberships(records.roster.strategy[funds])
        if traits := records.traits:
            system = system_of_returns(traits, groups, self.premium, self.premium_spread, self.stretch)
            return SharedEffects(prior, system)
        x, se = records.estimate[funds], records.se[funds] / math.sqrt(self.stretch)
        noise = noise_of(x, se, records.average_correlation)
        if not groups.size:
            return OnePopulation(prior, x, noise)
        unit = stand_in_tau(x, records.se[funds], records.is_sharpe) / STATED_TAU
        return SharedEffects(prior, system_of_summary(x, noise.as_factors, groups, unit))

    def _full(self, records: Records) -> Assessment:
        pool, links, traits = self._pool(records), _links(records), records.traits
        offset = np.where(links.pooled, links.gap, records.estimate)
        variance = np.where(links.pooled, records.funds.gap_variance, records.se**2) / self.stretch
        posterior = linked(pool.posterior, links.source, 1.0 * links.pooled, offset, variance, records.rank)
        assessment = Assessment.of(posterior, links, records=records, pool=pool)
        if not (traits and isinstance(pool, SharedEffects)):
            return assessment
        has_market = np.mean(traits.market**2) > SLIGHTEST_MARKET
        return replace(
            assessment,
            market=self.premium + float(pool.fit.effects[PREMIUM]) if has_market else None,
            wander=traits.drift.wander * (1 - traits.market[links.source] ** 2),
            lasting_doubt=links.pooled * traits.drift.stretched(self.stretch).lasting_doubt[links.source],
        )


def _links(records: Records) -> Links:
    funds, traits, gap = records.pooled, records.traits, records.funds.gap
    place = np.zeros(len(records), dtype=int)
    place[funds] = np.arange(funds.size)
    source, pooled = place[records.funds.twin_of], ~records.unpooled
    smoothing: Floats = records.estimate - records.raw
    if traits is None:
        return Links(source, pooled, gap, smoothing, np.zeros(len(records)))
    factor = traits.unsmoothed.factor[source]
    of_fund = (traits.unsmoothed.estimate - records.raw[funds])[source] + (factor - 1) * gap
    early_years = pooled * traits.fading.correction[source]
    return Links(source, pooled, factor * gap, np.where(pooled, of_fund, smoothing), early_years)


def assess(records: Records) -> Assessment:
    """The posterior that the dashboard shows by default for uploaded records."""
    return Model().fit(records)
