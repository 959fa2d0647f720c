"""What a review means for the capital."""

import math
from dataclasses import dataclass

import numpy as np

from core.allocation.risk import Risk, risk_of
from core.allocation.weights import NoPositiveReturn, best_weights
from core.arrays import Bools, Floats
from core.caching import cached_property
from core.errors import InputError
from core.review.phrases import a_chance, counted, decimal, percent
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

    @property
    def action(self) -> str:
        verbs = {0: "Withdrawing", 0.5: "Halving", 2: "Doubling", 3: "Tripling"}
        verb, capital = verbs.get(self.multiple), f"{self.name}'s capital"
        return f"{verb} {capital}" if verb else f"Multiplying {capital} by {self.multiple:g}"

    def _sized(self, change: float, base: float) -> str:
        # A share of a Sharpe ratio near or below zero means nothing.
        if min(self.sharpe, self.face_sharpe) <= 0.1:
            return decimal(change, 3, signed=True)
        widest = max(abs(self.low), abs(self.high), 1e-8) / self.sharpe
        return percent(change / base, min(max(1, -1 - math.floor(math.log10(widest))), 5), signed=True)

    @property
    def line(self) -> str:
        if self.decision == "No change":
            return f"{self.action} changes nothing: its share stays at {percent(self.weight_before)}."
        effect = (
            "This is judged on return: the platform is expected to lose to cash, and more risk alone lifts"
            " a negative Sharpe ratio."
            if self.judged_on_return
            else f"Expect {self._sized(self.change, self.sharpe)} on the platform's Sharpe ratio, where face"
            f" value promises {self._sized(self.face_change, self.face_sharpe)}."
        )
        return (
            f"{self.decision}: {self.action[0].lower()}{self.action[1:]} has {a_chance(self.chance_it_helps)}"
            f" of helping ({self.confidence * 100:g}% required). {effect}"
        )

    @property
    def detail(self) -> str:
        low, high = (self._sized(end, self.sharpe) for end in (self.low, self.high))
        places = 2 if abs(self.change) >= 0.01 else 4
        return (
            f"Its share goes from {percent(self.weight_before)} to {percent(self.weight_after)}, with the"
            f" others changed pro rata. The platform's expected Sharpe ratio goes from"
            f" {decimal(self.sharpe, places)} to {decimal(self.sharpe + self.change, places)}; the 95% range"
            f" of the change is {low} to {high}."
        )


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
        closed = self.review.records.closed
        return np.ones(len(self.review.records), dtype=bool) if closed is None else ~closed

    @cached_property
    def capital(self) -> Floats:
        given = self.review.records.capital
        capital = (
            np.ones(self.is_open.size) if given is None or np.isnan(given).all() else np.nan_to_num(given)
        )
        for position, amount in self.review.assumptions.capital_edits().items():
            capital[position] = amount
        if not (capital := capital * self.is_open).any():
            raise InputError("No open manager has any capital. Give at least one some.")
        return capital

    @property
    def current(self) -> Floats:
        return self.capital / self.capital.sum()

    @cached_property
    def _risk(self) -> tuple[Risk, list[str]]:
        return self.review.dataset.remembered("risk", lambda: risk_of(self.review.records))

    @property
    def risk(self) -> Risk:
        return self._risk[0]

    @property
    def notes(self) -> list[str]:
        given, notes = self.review.records.capital, []
        if given is None or np.isnan(given).all():
            notes.append("The data give no capital, so each open manager starts with 1 unit.")
        elif blank := int((np.isnan(given) & self.is_open).sum()):
            notes.append(f"Capital is blank for {counted(blank, 'open manager')}, and taken as none.")
        if edits := self.review.assumptions.capital_edits():
            notes.append(f"Capital was edited for {counted(len(edits), 'manager')}.")
        if closed := int((~self.is_open).sum()):
            notes.append(f"Closed managers ({closed:,}) inform the fit and get no capital.")
        return [*notes, *self._risk[1], "Capacity, fees on moving and liquidity are not modelled."]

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
        review, manager, assumptions = self.review, self.manager, self.review.assumptions
        name, capital = review.records.names[manager], self.capital.copy()
        if not self.is_open[manager]:
            raise InputError(f"{name} has closed, and can be given no capital.")
        capital[manager] *= assumptions.multiple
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
            assumptions.multiple,
            assumptions.confidence / 100,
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
        return self.review.assumptions.cap or min(math.ceil(usual), 100)

    def _best(self, sharpe: Floats, risk: Risk) -> Floats:
        """Where nothing beats cash, the present platform's return takes the place of cash's."""
        limits = self.current, self.is_open, self.cap / 100, self.review.assumptions.turnover / 100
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

    @property
    def weights_summary(self) -> str:
        moving = f"Moving {percent(np.maximum(self.suggested - self.current, 0).sum(), 0)} of the capital"
        capped = f"with no manager above {self.cap:g}%"
        returns = self.review.posterior.mean * self.risk.volatility
        before, after = self.current @ returns, self.suggested @ returns
        if before < after <= 0:
            return (
                f"No allocation within these limits is expected to beat cash. {moving} cuts the expected loss"
                f" by {percent(1 - after / before, 0)}, {capped}."
            )
        now, suggested, face = (
            decimal(self.expected_sharpe(w)) for w in (self.current, self.suggested, self.at_face_value)
        )
        return (
            f"{moving} takes the platform's expected Sharpe ratio from {now} to {suggested}, {capped}."
            f" Weights that trust the records would be expected to give {face}."
        )
