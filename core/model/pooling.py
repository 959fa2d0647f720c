"""One fit of the records that learn from each other."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.caching import cached_property
from core.posterior.effects import EffectSystem
from core.posterior.families.normal import NormalPrior
from core.posterior.linked import linked
from core.posterior.noise import Noise, noise_of
from core.posterior.normal import net_of_shared_noise
from core.posterior.prior import Prior
from core.posterior.propagated import Propagated, propagated
from core.posterior.result import Posterior


@dataclass(frozen=True, eq=False)
class OnePopulation:
    """The plain model."""

    x: Floats
    noise: Noise
    prior: Prior

    @cached_property
    def posterior(self) -> Posterior:
        return self.prior.posterior(self.x, self.noise)

    @cached_property
    def net(self) -> tuple[Floats, Floats]:
        """Each record less the luck that the records reveal, and the error that is left."""
        least = 0.01 * np.sqrt(self.noise.variance.min())
        return net_of_shared_noise(self.x, self.noise, max(self.posterior.tau.mean, least))

    @property
    def surprise(self) -> Floats:
        x, se = self.net
        return (x - self.posterior.centre) / np.hypot(se, self.posterior.tau.mean)


@dataclass(frozen=True, eq=False)
class SharedEffects:
    """A model in which each record has its own expected value."""

    system: EffectSystem
    prior: Prior

    @cached_property
    def fit(self) -> Propagated:
        return propagated(self.system, self.prior if self.prior.integrated else NormalPrior())

    @cached_property
    def _expected(self) -> Floats:
        skill = self.system.skill
        return self.system.expected + skill @ self.fit.effects[: skill.shape[1]]

    @cached_property
    def net(self) -> tuple[Floats, Floats]:
        luck = self.system.noise.loadings @ self.fit.effects[self.system.skill.shape[1] :]
        return self.system.x - luck, np.sqrt(self.system.own)

    @property
    def surprise(self) -> Floats:
        x, se = self.net
        return (x - self._expected) / np.hypot(se, self.fit.spread.mean * self.system.scale)

    @cached_property
    def posterior(self) -> Posterior:
        if self.prior.integrated:
            return self.fit.posterior
        # The shape is fitted to own skill alone. What is shared, and the doubt in it, come from a normal fit.
        (x, se), scale, normal = self.net, self.system.scale, self.fit.posterior
        own = (x - self._expected) / scale
        shaped = self.prior.posterior(own, noise_of(own, se / scale, None))
        doubt = np.maximum(normal.sd**2 - normal.own_weight * se**2, 0)
        whole = linked(shaped, np.arange(x.size), scale, self._expected, doubt, self.system.rank)
        return replace(whole, population=normal.population)


Pool = OnePopulation | SharedEffects
