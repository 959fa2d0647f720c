"""The model of a review. The page, the backtest and the sensitivity table all fit through it."""

from dataclasses import dataclass, field, replace

from core.model.assessment import Assessment
from core.posterior.families.normal import NormalPrior
from core.posterior.noise import Noise
from core.posterior.prior import FEWEST_TO_LEARN, Prior, stand_in_tau
from core.records.records import Records


@dataclass(frozen=True)
class Model:
    prior: Prior = field(default_factory=NormalPrior)
    stretch: float = 1.0  # what if every record had been earned over this many times its length?

    def with_tau(self, tau: float | None) -> "Model":
        return replace(self, prior=replace(self.prior, tau=tau))

    def with_family(self, prior: Prior) -> "Model":
        """Keeps a fixed τ, if that family has one."""
        return replace(self, prior=prior).with_tau(self.prior.tau if prior.integrated else None)

    def noise(self, records: Records) -> Noise:
        return records.noise if self.stretch == 1 else records.noise.scaled(1 / self.stretch)

    def prior_for(self, records: Records) -> Prior:
        """With τ stated, if the records are too few to learn it."""
        if self.prior.tau is None and self.prior.integrated and len(records) < FEWEST_TO_LEARN:
            return replace(self.prior, tau=stand_in_tau(records.estimate, records.se, records.is_sharpe))
        return self.prior

    def fit(self, records: Records) -> Assessment:
        noise = self.noise(records)
        return Assessment.of(self.prior_for(records).posterior(records.estimate, noise), records, noise)


def assess(records: Records) -> Assessment:
    """The posterior that the dashboard shows by default."""
    return Model().fit(records)
