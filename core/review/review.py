"""A review: records, assumptions and results together. Page, command line and pack all render this."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.caching import cached_property
from core.errors import InputError
from core.posterior.fit import posterior_of, stand_in_tau
from core.posterior.mixture import Mixture
from core.posterior.noise import Noise
from core.posterior.normal import integrate_tau
from core.posterior.prior import FEWEST_TO_LEARN, Prior
from core.posterior.result import Posterior
from core.posterior.spread import Spread
from core.records.records import Records
from core.review.assumptions import Assumptions
from core.review.dataset import Dataset
from core.review.phrases import decimal
from core.toolkit.empirical_bayes import EmpiricalBayes, plug_in

STATED_TAU = 0.4
HURDLE = 0.5
SMALL_TAU = 0.2
# The likelihood of no spread at all, against the best spread, that a one-sided 5% test would accept.
NO_SPREAD_PLAUSIBLE = 0.26


@dataclass(frozen=True, eq=False)
class Review:
    dataset: Dataset
    assumptions: Assumptions = Assumptions()  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        chosen = [self.assumptions.focus, self.assumptions.rival, *self.assumptions.capital_edits()]
        if any(position is not None and position >= len(self.records) for position in chosen):
            raise InputError("The chosen manager is not in this data set.")
        if self.assumptions.years is not None and self.recorded_years is None:
            raise InputError("These records have no lengths, so their length cannot be changed.")

    def under(self, **changes: object) -> "Review":
        return Review(self.dataset, replace(self.assumptions, **changes))  # type: ignore[arg-type]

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

    @cached_property
    def noise(self) -> Noise:
        return self.dataset.noise if self.stretch == 1 else self.dataset.noise.scaled(1 / self.stretch)

    @property
    def can_learn(self) -> bool:
        return len(self.records) >= FEWEST_TO_LEARN

    @cached_property
    def prior(self) -> Prior:
        tau = self.assumptions.tau
        if tau is None and not self.can_learn and self.assumptions.prior != "nonparametric":
            tau = (
                STATED_TAU if self.records.is_sharpe else stand_in_tau(self.records.estimate, self.records.se)
            )
        return Prior(
            self.assumptions.prior, self.assumptions.nu if self.assumptions.prior == "student-t" else 4, tau
        )

    def _fit(self, prior: Prior) -> Posterior:
        return self.dataset.remembered(
            (self.stretch, prior), lambda: posterior_of(self.records.estimate, self.noise, prior)
        )

    @cached_property
    def posterior(self) -> Posterior:
        return self._fit(self.prior)

    @cached_property
    def learnt(self) -> Posterior | None:
        """The posterior with τ left to the records, whatever the slider says."""
        if not self.can_learn:
            return None
        return self._fit(Prior() if self.prior.family == "nonparametric" else replace(self.prior, tau=None))

    @cached_property
    def plug_in(self) -> EmpiricalBayes | None:
        if not self.can_learn:
            return None
        return self.dataset.remembered(
            (self.stretch, "plug-in"), lambda: plug_in(self.records.estimate, self.noise)
        )

    @cached_property
    def recorded_spread(self) -> Spread | None:
        """τ under the default assumptions, by which axes and sliders are sized so that they hold still."""
        if not self.can_learn:
            return None
        return self.dataset.remembered(
            "spread", lambda: integrate_tau(self.records.estimate, self.dataset.noise, None)[0]
        )

    @cached_property
    def indistinguishable(self) -> bool:
        if self.learnt is None:
            return False
        values, density, _ = self.learnt.tau.curve
        return bool(values[0] == 0 and density[0] > NO_SPREAD_PLAUSIBLE * density.max())

    @cached_property
    def best(self) -> int:
        """The manager with the best raw record."""
        return int(self.records.sharpe.argmax())

    @cached_property
    def leader(self) -> int:
        """The manager with the best shrunk estimate; the best record wins a tie."""
        mean = self.posterior.mean
        return self.best if mean.max() - mean[self.best] < 1e-9 * self.se.min() else int(mean.argmax())

    @property
    def focus(self) -> int:
        return self.best if self.assumptions.focus is None else self.assumptions.focus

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

    @property
    def later_variance(self) -> float:
        """The luck in the focus manager's result over the horizon or, with no lengths, on a repeat."""
        records, horizon = self.records, self.assumptions.horizon
        if records.is_sharpe:
            return 1 / horizon
        return records.se[self.focus] ** 2 * (
            records.years[self.focus] / horizon if self.recorded_years else 1
        )

    @cached_property
    def next_period(self) -> Mixture:
        return self.posterior.marginals[[self.focus]].with_noise(self.later_variance)

    @property
    def chance_of_loss(self) -> float:
        return float(self.next_period.cdf(0)[0])

    @property
    def chance_of_matching(self) -> float:
        return 1 - float(self.next_period.cdf(self.records.estimate[self.focus])[0])

    @cached_property
    def decimals(self) -> int:
        return (
            2
            if self.records.is_sharpe
            else min(max(2, 1 - math.floor(math.log10(np.median(self.records.se)))), 12)
        )

    def number(self, value: float) -> str:
        return decimal(value, self.decimals)
