"""What a review means for the capital."""

import math
from dataclasses import dataclass

import numpy as np

from core.allocation.risk import Risk, risk_of
from core.allocation.weights import NoPositiveReturn, best_weights
from core.arrays import Bools, Floats
from core.caching import cached_property
from core.errors import InputError
from core.review.review import Review

DRAW_CELLS = 1_000_000
FEWEST_DRAWS = 500
USUAL_CAP = 10  # percent
ROUNDING = 1e-14  # a smaller gain is no gain


@dataclass(frozen=True)
class Proposal:
    """Multiplying one manager's capital, then scaling everyone back to the same total."""

    name: str
    multiple: float
    confidence: float
    weight_before: float
    weight_after: float
    sharpe: float  # the platform's, expected, as it stands
    change: float
    low: float
    high: float
    chance_it_helps: float
    face_sharpe: float
    face_change: float
    judged_on_return: bool

    @property
    def decision(self) -> str:
        if self.weight_before == self.weight_after:
            return "No change"
        if self.chance_it_helps >= self.confidence:
            return "Supported"
        return "Likely to hurt" if 1 - self.chance_it_helps >= self.confidence else "Not proven"


@dataclass(frozen=True, eq=False)
class Allocation:
    review: Review

    def __post_init__(self) -> None:
        if not self.review.records.is_sharpe:
            raise InputError(
                f"Allocation needs Sharpe ratios, and these records are “{self.review.records.metric}”."
            )
        if not self.is_open.any():
            raise InputError("Every manager has closed, so there is no capital to allocate.")

    @cached_property
    def is_open(self) -> Bools:
        return self.review.records.roster.active

    @cached_property
    def capital(self) -> Floats:
        roster = self.review.records.roster
        capital = np.ones(len(roster)) if np.isnan(roster.capital).all() else np.nan_to_num(roster.capital)
        for id, amount in self.review.policy.capital:
            capital[roster.position(id)] = amount
        if not (capital := capital * self.is_open).any():
            raise InputError("No open manager has any capital. Give at least one some.")
        return capital

    @property
    def current(self) -> Floats:
        return self.capital / self.capital.sum()

    @cached_property
    def risk(self) -> Risk:
        return self.review.dataset.results.get(risk_of, lambda: risk_of(self.review.records))

    @cached_property
    def draws(self) -> Floats:
        return self.review.posterior.draws(
            int(np.clip(DRAW_CELLS // self.is_open.size, FEWEST_DRAWS, 10_000))
        )

    @property
    def manager(self) -> int:
        """The manager in focus or, if none was chosen, the best record that is still open."""
        if self.review.assumptions.focus is not None:
            return self.review.focus
        return int(np.where(self.is_open, self.review.records.sharpe, -np.inf).argmax())

    @cached_property
    def proposal(self) -> Proposal:
        review, manager, policy = self.review, self.manager, self.review.policy
        name, capital = review.records.names[manager], self.capital.copy()
        if not self.is_open[manager]:
            raise InputError(f"{name} has closed, and can be given no capital.")
        capital[manager] *= policy.multiple
        if not capital.any():
            raise InputError(f"{name} holds all the capital, so there is nowhere to move it.")
        proposed, before = capital / capital.sum(), self.risk.exposures(self.current)
        shift = self.risk.exposures(proposed) - before
        change = review.posterior.weighted_sum(shift)
        (low,), (high,) = change.interval()
        mean, face = review.posterior.mean, review.records.sharpe
        losing = bool(before @ mean <= 0)
        moved_risk = (proposed - self.current) * self.risk.volatility
        gain = review.posterior.weighted_sum(moved_risk) if losing else change
        return Proposal(
            name,
            policy.multiple,
            policy.confidence / 100,
            float(self.current[manager]),
            float(proposed[manager]),
            float(before @ mean),
            float(shift @ mean),
            float(low),
            float(high),
            1 - float(gain.cdf(ROUNDING)[0]),
            float(before @ face),
            float(shift @ face),
            losing,
        )

    @property
    def cap(self) -> float:
        """In percent. The default never conflicts with what is already held."""
        usual = max(USUAL_CAP, 200 / self.is_open.sum(), 100 * self.current.max() - 1e-9)
        return self.review.policy.cap or min(math.ceil(usual), 100)

    def _best(self, sharpe: Floats, risk: Risk) -> Floats:
        """Where nothing beats cash, the present platform's return takes the place of cash's."""
        limits = self.current, self.is_open, self.cap / 100, self.review.policy.turnover / 100
        try:
            return best_weights(sharpe, risk, *limits)
        except NoPositiveReturn:
            gain = sharpe - self.current @ (sharpe * risk.volatility) / risk.volatility
            return best_weights(gain.round(9), risk, *limits)  # rounding error is no gain

    @cached_property
    def suggested(self) -> Floats:
        post = self.review.posterior
        return self._best(post.mean, self.risk.with_uncertainty(self.draws, post.sd))

    @cached_property
    def at_face_value(self) -> Floats:
        """What the same limits would give if the records were believed. NaN if that is nothing."""
        try:
            return self._best(self.review.records.sharpe, self.risk)
        except InputError:
            return np.full(self.is_open.size, np.nan)

    def expected_sharpe(self, weights: Floats) -> float:
        return float(self.risk.exposures(weights) @ self.review.posterior.mean)
