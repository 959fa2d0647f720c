"""A review: records, assumptions and results together. Page, command line and pack all render this."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from core.arrays import Bools, Floats
from core.errors import InputError
from core.model.assessment import Assessment
from core.model.model import Model
from core.phrases import decimal
from core.posterior.families import prior_named
from core.posterior.families.normal import NormalPrior
from core.posterior.mixture import Mixture
from core.posterior.prior import Prior
from core.posterior.spread import Spread
from core.records.records import Records
from core.review.assumptions import Assumptions
from core.review.dataset import Dataset
from core.review.policy import Policy
from core.toolkit.empirical_bayes import EmpiricalBayes, plug_in

HURDLE = 0.5
SMALL_TAU = 0.2
EXCEPTIONAL_SHARPE = 1.5  # about where the chance of a losing three years falls to 1%
RARE = 0.002  # the chance, over the whole platform, below which luck does not explain a record
EXTREME = 1e5  # times the records' errors
# The likelihood of no spread at all, against the best spread, that a one-sided 5% test would accept.
NO_SPREAD_PLAUSIBLE = 0.26


@dataclass(frozen=True, eq=False)
class Review:
    dataset: Dataset
    assumptions: Assumptions = field(default_factory=Assumptions)
    policy: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        for id in filter(None, [self.assumptions.focus, self.policy.rival, *dict(self.policy.capital)]):
            self.records.roster.position(id)
        if self.assumptions.years is not None and self.recorded_years is None:
            raise InputError("These records have no lengths, so their length cannot be changed.")
        if (self.assumptions.tau or 0) > EXTREME * (self.records.se.max() + np.ptp(self.records.raw)):
            low, high = map(self.number, (self.records.raw.min(), self.records.raw.max()))
            raise InputError(f"Spread of true skill is far too large for records of {low} to {high}.")

    @classmethod
    def of(cls, dataset: Dataset, settings: Mapping[str, Any]) -> Review:
        """From a link, a form, flags or a saved review."""
        return cls(dataset, Assumptions.parse(settings), Policy.parse(settings))

    @property
    def settings(self) -> dict[str, Any]:
        """Those that are off their defaults."""
        return self.assumptions.changed() | self.policy.changed()

    def under(self, **changes: Any) -> Review:
        return replace(self, assumptions=replace(self.assumptions, **changes))

    def remeasured(self, **changes: Any) -> Review:
        """The same model and the same manager in focus, with the measurement changed."""
        dataset = self.dataset.remeasured(replace(self.dataset.measurement, **changes))
        years = self.assumptions.years and self.stretch * float(np.median(dataset.records.years))
        return Review(
            dataset, replace(self.assumptions, focus=self.records.roster.ids[self.focus], years=years)
        )

    @property
    def records(self) -> Records:
        return self.dataset.records

    @cached_property
    def recorded_years(self) -> float | None:
        """The median length."""
        median = float(np.median(self.records.years))
        return None if math.isnan(median) else median

    @cached_property
    def stretch(self) -> float:
        years = self.assumptions.years
        return years / self.recorded_years if years and self.recorded_years else 1.0

    @property
    def years(self) -> Floats:
        return self.records.years * self.stretch

    @property
    def se(self) -> Floats:
        return self.records.se / math.sqrt(self.stretch)

    @property
    def can_learn(self) -> bool:
        return self.model.can_learn(self.records)

    @cached_property
    def model(self) -> Model:
        assumptions, tau = self.assumptions, self.assumptions.tau
        if tau is not None and tau < self.se.min() / EXTREME:
            tau = 0.0  # the same figures, where its square would underflow
        plain = assumptions.model == "plain" if assumptions.model else self.dataset.simulated
        prior = prior_named(assumptions.prior or ("normal" if plain else "learnt"), assumptions.nu, tau)
        return Model(prior, plain, assumptions.premium, assumptions.premium_spread, self.stretch)

    @cached_property
    def usual(self) -> Review:
        """With every slider and field at rest. Axes are sized by it, so that they hold still."""
        return Review(self.dataset, Assumptions(model=self.assumptions.model))

    @cached_property
    def prior(self) -> Prior:
        return self.model.prior_for(self.records)

    @cached_property
    def posterior(self) -> Assessment:
        return self.dataset.fit(self.model)

    @cached_property
    def learnt(self) -> Assessment | None:
        """The posterior with τ left to the records, whatever the slider says."""
        if not self.can_learn:
            return None
        model = self.model if self.prior.integrated else self.model.with_family(NormalPrior())
        return self.dataset.fit(model.with_tau(None))

    @cached_property
    def plug_in(self) -> EmpiricalBayes | None:
        """Of the plain model, whichever is in use."""
        if not self.can_learn:
            return None
        return self.dataset.results.get(
            (plug_in, self.stretch), lambda: plug_in(self.records.estimate, self.model.noise(self.records))
        )

    @property
    def plug_in_tau(self) -> float | None:
        """Only the plain model's τ means the same thing."""
        return float(np.sqrt(self.plug_in.tau2)) if self.model.plain and self.plug_in else None

    @cached_property
    def recorded_spread(self) -> Spread | None:
        return self.usual.posterior.tau if self.can_learn else None

    @cached_property
    def indistinguishable(self) -> bool:
        """A finding about the records, so a fixed τ does not change it."""
        if self.learnt is None or self._outlying(self.learnt).any():
            return False
        values, density, _ = self.learnt.tau.curve
        return bool(values[0] == 0 and density[0] > NO_SPREAD_PLAUSIBLE * density.max())

    @property
    def contenders(self) -> Bools:
        return self.records.contenders

    def _outlying(self, posterior: Assessment) -> Bools:
        return np.abs(posterior.surprise) > -ndtri(RARE / 2 / len(self.records))

    @cached_property
    def outlying(self) -> Bools:
        """Further from the others than a normal population would put anyone."""
        return self._outlying(self.posterior)

    @cached_property
    def exceptional(self) -> Bools:
        """Records too good to be ordinary: in themselves, or beside the others."""
        post, records = self.posterior, self.records
        high = np.maximum(post.mean, records.estimate - 2 * records.se) > EXCEPTIONAL_SHARPE
        apart = self.outlying & (post.surprise > 0)
        return (apart | (records.is_sharpe & high)) & (not self.dataset.simulated)

    @property
    def cash_is_known(self) -> bool:
        """If not, nothing was subtracted, and nobody has said that the returns are already excess."""
        return self.records.returns is None or self.dataset.platform.cash is not None

    @cached_property
    def best(self) -> int:
        """The contender with the best raw record."""
        return int(np.where(self.contenders, self.records.raw, -np.inf).argmax())

    @cached_property
    def leader(self) -> int:
        """The contender with the best shrunk estimate; the best record wins a tie."""
        mean = np.where(self.contenders, self.posterior.mean, -np.inf)
        return self.best if mean.max() - mean[self.best] < 1e-9 * self.se.min() else int(mean.argmax())

    @property
    def focus(self) -> int:
        chosen = self.assumptions.focus
        return self.best if chosen is None else self.records.roster.position(chosen)

    @property
    def focus_name(self) -> str:
        return self.records.names[self.focus]

    @cached_property
    def focus_interval(self) -> tuple[float, float]:
        low, high = self.posterior.marginals[[self.focus]].interval()
        return float(low[0]), float(high[0])

    @cached_property
    def intervals(self) -> tuple[Floats, Floats]:
        return self.posterior.interval()

    @property
    def hurdle(self) -> float:
        hurdle = self.assumptions.hurdle
        return hurdle if hurdle is not None else HURDLE if self.records.is_sharpe else 0.0

    @cached_property
    def above_hurdle(self) -> Floats:
        return self.posterior.prob_above(self.hurdle)

    @cached_property
    def next_period(self) -> Mixture:
        """The raw record to come, over the horizon or, with no lengths, on a repeat."""
        return self.posterior.predictive(self.focus, self.assumptions.horizon)

    @property
    def chance_of_loss(self) -> float:
        return float(self.next_period.cdf(0)[0])

    @property
    def chance_of_matching(self) -> float:
        return 1 - float(self.next_period.cdf(self.records.raw[self.focus])[0])

    @cached_property
    def decimals(self) -> int:
        return (
            2
            if self.records.is_sharpe
            else min(max(2, 1 - math.floor(math.log10(np.median(self.records.se)))), 12)
        )

    def number(self, value: float) -> str:
        return decimal(value, self.decimals)
