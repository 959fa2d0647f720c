"""The one result that every prior gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bools, Floats
from core.errors import InputError
from core.posterior.mixture import Mixture
from core.posterior.prior import Prior, ScaleMixture
from core.posterior.spread import Spread

SEED = 203
CELLS_PER_BATCH = 300_000
# The largest standard error that simulation may leave in a chance of being best. It is doubled beyond
# MANY managers, where draws are dear.
P_BEST_ERROR = 0.01
MANY = 1000
FEWEST_DRAWS = 500
Rows = slice | list[int]


@dataclass(frozen=True, eq=False)
class Population:
    """The distribution of skill under each plausible centre and spread, and each one's probability."""

    weights: Floats  # (nodes,)
    skill: Mixture  # a row a node

    @classmethod
    def on_nodes(
        cls, weights: Floats, centres: Floats, taus: Floats, tails: ScaleMixture | None = None
    ) -> Population:
        """Normal, unless `tails` gives another shape."""
        scales, scale_weights = tails.scale_nodes() if tails else (np.ones(1), np.ones(1))
        return cls(weights, Mixture.of(scale_weights, centres[:, None], taus[:, None] * scales))

    @property
    def newcomer(self) -> Mixture:
        """What to believe of a manager whose record has not been seen."""
        skill = self.skill
        return Mixture.of(
            (self.weights[:, None] * skill.weights).ravel(), skill.means.ravel(), skill.sds.ravel()
        )


@dataclass(frozen=True, eq=False)
class Posterior:
    """Beliefs about each manager's true value. Arrays have shape (k,), in the order of the records."""

    prior: Prior
    marginals: Mixture
    own_weight: Floats  # how far the estimate follows the manager's own record, from 0 to 1
    tau: Spread
    population: Population
    batches: Callable[[], Iterator[Floats]]  # joint draws, (draws, k) at a time, the same on each call
    diagnostics: None = None  # a documented name; no family is sampled
    exact_sum: Callable[[Floats], Mixture] | None = None  # takes (sums, k)
    heavy_tails: float | None = None  # their chance, if the prior left them to the records

    @property
    def mean(self) -> Floats:
        return self.marginals.mean

    @property
    def sd(self) -> Floats:
        return self.marginals.sd

    @property
    def centre(self) -> float:
        """The expected platform mean, m."""
        return float(self.population.weights @ self.population.skill.mean)

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """The central interval of each true value."""
        if not 0 < level < 1:
            raise InputError("level must lie between 0 and 1, such as 0.95.")
        return self.marginals.interval(level)

    def prob_above(self, hurdle: float) -> Floats:
        return 1 - self.marginals.cdf(hurdle)

    def _to_come(self, true: Mixture, years: Floats, managers: Rows) -> Mixture:
        return true.with_noise(1 / years)

    def forecast(self, years: ArrayLike, managers: Rows = slice(None)) -> Mixture:
        """The Sharpe ratios that will be shown over the next `years`: a number, or one a manager."""
        horizon, marginals = np.asarray(years, dtype=float), self.marginals[managers]
        if horizon.shape not in ((), marginals.mean.shape) or not (horizon > 0).all():
            raise InputError("The horizon must be more than 0 years: one number, or one a manager.")
        return self._to_come(marginals, horizon, managers)

    def predictive(self, manager: int, years: float) -> Mixture:
        """The forecast for the manager at this position."""
        return self.forecast(years, [manager])

    def _enough_batches(self, draws: int) -> Iterator[Floats]:
        for count, batch in enumerate(self.batches(), 1):
            yield batch
            if count * len(batch) >= draws:
                return

    def draws(self, at_least: int = 4000) -> Floats:
        """Joint draws, (draws, k)."""
        return np.concatenate(list(self._enough_batches(at_least)))

    def weighted_sum(self, shares: Floats) -> Mixture:
        """The distribution of Σ sharesᵢ·θᵢ, for each row of them: worked out if it can be, else drawn."""
        shares = np.atleast_2d(np.asarray(shares, dtype=float))
        if self.exact_sum:
            return self.exact_sum(shares)
        single = shares.astype(np.float32)
        sums = np.hstack([single @ batch.T for batch in self._enough_batches(FEWEST_DRAWS)], dtype=float)
        centred = sums + (shares @ self.mean - sums.mean(axis=1))[:, None]
        return Mixture.of(1 / sums.shape[1], centred, np.maximum(sums.std(axis=1) / 20, 1e-100)[:, None])

    @property
    def _contenders(self) -> Bools:
        return np.ones(self.mean.size, dtype=bool)

    @cached_property
    def p_best(self) -> Floats:
        """Each manager's chance of having the highest true value."""
        k, among = self.mean.size, self._contenders
        if self.prior.tau == 0 and np.ptp(self.mean) < 1e-9 * self.sd.min():
            return among / among.sum()
        wins, error = np.zeros(k), P_BEST_ERROR * (2 if k > MANY else 1)
        for batch in self.batches():
            wins += np.bincount(
                (batch if among.all() else np.where(among, batch, -np.inf)).argmax(axis=1), minlength=k
            )
            count = wins.sum()
            leader = min(wins.max() / count, 0.5)
            if count >= max(FEWEST_DRAWS, leader * (1 - leader) / error**2):
                break
        return wins / wins.sum()


def batch_size(managers: int) -> int:
    """A small platform can afford more draws than the error above asks for."""
    return 10_000 if managers <= 50 else max(20, CELLS_PER_BATCH // managers)
