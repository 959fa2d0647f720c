"""One fit of the records that learn from each other."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.posterior.effects import EffectSystem
from core.posterior.families.normal import NormalPrior
from core.posterior.linked import linked
from core.posterior.noise import Noise, noise_of
from core.posterior.normal import net_of_shared_noise
from core.posterior.prior import Prior
from core.posterior.propagated import Propagated, propagated
from core.posterior.result import Posterior

MOST_SHAPED_WEIGHT = 0.9


@dataclass(frozen=True, eq=False)
class Pool(ABC):
    """Arrays have a value for each record in the pool."""

    prior: Prior

    @property
    @abstractmethod
    def noise(self) -> Noise: ...

    @property
    @abstractmethod
    def _fitted(self) -> Posterior: ...

    @property
    @abstractmethod
    def _less_luck(self) -> tuple[Floats, Floats]:
        """Each record less the luck that the records reveal, and the error that is left."""

    @property
    @abstractmethod
    def _population(self) -> tuple[Floats | float, Floats | float]:
        """The mean and the standard deviation of the true values of managers like each one."""

    @cached_property
    def posterior(self) -> Posterior:
        if self.prior.integrated:
            return self._fitted
        # A population of any shape can push a record away from its mean, and so has no natural weight.
        followed, apart = (each - self._population[0] for each in (self._fitted.mean, self._less_luck[0]))
        share = np.divide(followed, apart, out=np.zeros_like(apart), where=apart != 0)
        return replace(self._fitted, own_weight=np.clip(share, 0, MOST_SHAPED_WEIGHT))

    @cached_property
    def net(self) -> tuple[Floats, Floats]:
        """The records as they are weighed against their peers, and their errors."""
        (x, se), weight = self._less_luck, self.posterior.own_weight
        if self.noise.independent or not self.prior.integrated:
            return x, se
        # Luck, peers and weight vary together over the posterior. Their means leave a little unexplained,
        # which the record and its anchor share, since either alone might have to move far to cover it.
        return x + self.posterior.mean - weight * x - (1 - weight) * self._population[0], se

    @property
    def surprise(self) -> Floats:
        (x, se), (mean, sd) = self._less_luck, self._population
        return (x - mean) / np.hypot(se, sd)


@dataclass(frozen=True, eq=False)
class OnePopulation(Pool):
    """The plain model."""

    x: Floats
    errors: Noise

    @property
    def noise(self) -> Noise:
        return self.errors

    @cached_property
    def _fitted(self) -> Posterior:
        return self.prior.posterior(self.x, self.noise)

    @cached_property
    def _less_luck(self) -> tuple[Floats, Floats]:
        least = 0.01 * np.sqrt(self.noise.variance.min())
        return net_of_shared_noise(self.x, self.noise, max(self._fitted.tau.mean, least))

    @property
    def _population(self) -> tuple[float, float]:
        return self._fitted.centre, self._fitted.tau.mean


@dataclass(frozen=True, eq=False)
class SharedEffects(Pool):
    """A model in which each record has its own expected value."""

    system: EffectSystem

    @property
    def noise(self) -> Noise:
        return self.system.noise

    @cached_property
    def fit(self) -> Propagated:
        return propagated(self.system, self.prior if self.prior.integrated else NormalPrior())

    @cached_property
    def _less_luck(self) -> tuple[Floats, Floats]:
        luck = self.system.noise.loadings @ self.fit.effects[self.system.skill.shape[1] :]
        return self.system.x - luck, np.sqrt(self.system.own)

    @cached_property
    def _population(self) -> tuple[Floats, Floats]:
        system = self.system
        shared = system.skill @ self.fit.effects[: system.skill.shape[1]]
        return system.expected + shared, self.fit.spread.mean * system.scale

    @cached_property
    def _fitted(self) -> Posterior:
        if self.prior.integrated:
            return self.fit.posterior
        # The shape is fitted to own skill alone. What is shared, and the doubt in it, come from a normal fit.
        (x, se), expected, scale = self._less_luck, self._population[0], self.system.scale
        own, normal = (x - expected) / scale, self.fit.posterior
        shaped = self.prior.posterior(own, noise_of(own, se / scale, None))
        lasting = self.system.lasting
        doubt = np.maximum(normal.sd**2 - lasting * normal.own_weight * se**2, 0)
        whole = linked(shaped, np.arange(x.size), lasting * scale, expected, doubt, self.system.rank)
        return replace(whole, population=normal.population)
