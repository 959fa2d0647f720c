"""The focus manager's estimate, and the decisions on capital, under other reasonable choices."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.allocation.allocation import Allocation, Plan, judged
from core.allocation.outlook import Effect, Outlook
from core.arrays import Floats
from core.errors import InputError
from core.platform.roster import Roster
from core.posterior.families import FAMILIES
from core.posterior.prior import FEWEST_TO_LEARN, USUAL_NU
from core.records.measurement import MIN_MONTHS
from core.review.policy import Policy
from core.review.review import Review

TRIAL_CORRELATION = 0.3
# Above the first, fewer managers are tried as the most influential. Above the second, one is.
MANY, VERY_MANY = 100, 3000
MOST_UNSEEN = 0.1  # of the money traded, in managers whom a choice leaves unranked
UNDECIDED = ("Not proven", "Immaterial")  # the verdicts that make no case either way
Choices = Iterator[tuple[str, Review]]


@dataclass(frozen=True)
class Variant:
    label: str
    mean: float
    low: float
    high: float
    rank: int
    among: int
    proposal: Effect | None  # of the plan on the table, if there is one and this choice can judge it
    suggestion: Effect | None  # of the trades that the review itself suggests


@dataclass(frozen=True)
class Sensitivity:
    variants: list[Variant]  # the review itself comes first
    doubt: float  # half the width of its 95% range

    @property
    def base(self) -> Variant:
        return self.variants[0]

    @property
    def moved(self) -> Variant | None:
        """The variant that moves the estimate most, if by more than the doubt that the verdict admits."""
        found = max(self.variants, key=lambda each: abs(each.mean - self.base.mean))
        return found if abs(found.mean - self.base.mean) > self.doubt else None

    @property
    def reranked(self) -> Variant | None:
        """The variant that moves the rank most, if by more than one place and 5% of the platform."""
        found = max(self.variants, key=lambda each: abs(each.rank - self.base.rank))
        return found if abs(found.rank - self.base.rank) > max(1, 0.05 * self.base.among) else None

    def differing(self, decision: str) -> list[Variant]:
        """The variants that give "proposal" or "suggestion" another verdict, the most telling first."""
        if (base := getattr(self.base, decision)) is None:
            return []
        effects = [(each, effect) for each in self.variants if (effect := getattr(each, decision))]
        effects.sort(key=lambda pair: -abs(pair[1].chance_it_helps - base.chance_it_helps))
        effects.sort(key=lambda pair: base.verdict in UNDECIDED and pair[1].verdict in UNDECIDED)
        return [each for each, effect in effects if effect.verdict != base.verdict]

    def overturns(self, decision: str) -> bool:
        """A case that one reasonable choice leaves unproven stays so, whatever the others say."""
        if not (others := self.differing(decision)):
            return False
        was, now = (getattr(each, decision).verdict for each in (self.base, others[0]))
        return was != "Not proven" and not (was in UNDECIDED and now in UNDECIDED)


def _plans(review: Review, allocation: Allocation | None, shortcut: bool) -> list[Plan | None]:
    """The plan on the table and the suggestion, where they trade. The Allocation page says why not."""
    try:
        known = allocation or Allocation(review)
    except InputError:
        return [None, None]
    chosen = (
        judged(lambda: known.on_the_table if shortcut else known.proposed),
        judged(lambda: known.suggested),
    )
    return [plan if plan and plan.effect.trades else None for plan in chosen]


def _change(plan: Plan, roster: Roster) -> tuple[Floats, Floats, float] | None:
    """As `Outlook` takes it, among these managers. None if they leave out too much of it."""
    portfolio = plan.limits.portfolio
    rows = portfolio.roster.positions(roster.ids)
    before, after = (np.append(amounts, 0)[rows] for amounts in (portfolio.current, plan.amounts))
    seen = np.abs(after - before).sum() / np.abs(plan.amounts - portfolio.current).sum()
    return (before, after, plan.cash) if seen >= 1 - MOST_UNSEEN and before.any() and after.any() else None


def _effects(plans: list[Plan | None], review: Review, other: Review) -> list[Effect | None]:
    """Of the very same trades, by another review's estimates."""
    roster = other.records.roster
    changes = {plan: change for plan in plans if plan and (change := _change(plan, roster))}
    if not changes:
        return [None] * len(plans)
    same_dates = other.dataset.measurement.periods == review.dataset.measurement.periods
    known = Outlook(review).risk if same_dates and roster.ids == review.records.roster.ids else None
    outlook = Outlook(replace(other, policy=Policy(confidence=review.policy.confidence)), known)
    found = dict[Plan | None, Effect](zip(changes, outlook.effects(list(changes.values())), strict=True))
    return [found.get(plan) for plan in plans]


def _variant(label: str, review: Review, proposal: Effect | None, suggestion: Effect | None) -> Variant:
    mean = review.posterior.mean
    rank = int((mean > mean[review.focus] + 1e-9 * review.se.min()).sum()) + 1
    # Intervals that are not calibrated have no place beside the others.
    low, high = review.focus_interval if review.prior.integrated else (np.nan, np.nan)
    return Variant(label, float(mean[review.focus]), low, high, rank, mean.size, proposal, suggestion)


def _priors(review: Review) -> Choices:
    for name, family in FAMILIES.items():
        if family.integrated or review.can_learn:
            other = review.under(
                prior=name, nu=USUAL_NU, tau=review.assumptions.tau if family.integrated else None
            )
            if other.prior != review.prior:
                yield f"{other.prior.name} prior", other


def _models(review: Review) -> Choices:
    if review.posterior.market is not None and review.model.premium != 0:
        yield "No market premium", review.under(premium=0)
    if not review.model.plain:
        yield "The plain model", review.under(model="plain")


def _corrections(review: Review) -> Choices:
    if review.records.returns is None:
        for correlation in sorted({0.0, TRIAL_CORRELATION} - {review.records.average_correlation}):
            yield f"Average correlation {correlation:g}", review.remeasured(correlation=correlation)
        return
    yield "No correction for smoothing", review.remeasured(smoothing=False)
    yield "No allowance for shared luck", review.remeasured(shared_luck=False)
    yield "Neither correction", review.remeasured(smoothing=False, shared_luck=False)


def _common_window(review: Review) -> Choices:
    """The dates that all share or, if those are under a year, the focus manager's own."""
    if (returns := review.records.returns) is None:
        return
    (first, last), focus = returns.spans, review.focus
    label, start, end = "Common window", int(first.max()), int(last.min())
    if (end + 1 - start) / returns.per_year < MIN_MONTHS / 12:
        label, start, end = "This manager's own dates", int(first[focus]), int(last[focus])
    if (start, end) == (first.min(), last.max()):
        return
    roster, measurement = review.records.roster, review.dataset.measurement
    with contextlib.suppress(InputError):  # the manager in focus has no record within those dates
        other = review.remeasured(
            periods=(start, end + 1),
            confirmed=measurement.confirmed | {roster.ids[focus]},
            excluded=frozenset(review.dataset.platform.roster.ids) - frozenset(roster.ids),
        )
        if other.can_learn or not review.can_learn:
            yield f"{label}, {returns.period_names[start]} to {returns.period_names[end]}", other


def _without_most_influential(review: Review) -> Choices:
    """A manager matters by being surprising, by being precise, or by sharing the focus manager's luck."""
    records, focus, post = review.records, review.focus, review.posterior
    if len(records) <= FEWEST_TO_LEARN:
        return
    surprise, (_, se) = np.abs(post.surprise), post.net_records
    alike = np.abs(records.correlations_with(focus))
    scores = [
        surprise,
        surprise / np.hypot(se, post.tau.mean),
        *[surprise * alike] * (records.corr is not None),
    ]
    if len(records) > VERY_MANY:  # only an outlier or a near twin can matter
        scores = [surprise * (1 + alike)]
    ranked = np.argsort(np.where(np.arange(len(records)) == focus, 1, -np.array(scores)), axis=1)
    excluded = review.dataset.measurement.excluded
    trials = {
        records.names[manager]: review.remeasured(excluded=excluded | {records.roster.ids[manager]})
        for manager in np.unique(ranked[:, : 2 if len(records) <= MANY else 1])
    }
    name = max(
        trials, key=lambda name: abs(trials[name].posterior.mean[trials[name].focus] - post.mean[focus])
    )
    yield f"Without {name}, the most influential", trials[name]


def sensitivity(review: Review, allocation: Allocation | None = None, shortcut: bool = True) -> Sensitivity:
    """Giving the review's `allocation` spares working it out again.

    With no proposal, the `shortcut` of multiplying one manager's capital is judged in its place.
    """
    plans = _plans(review, allocation, shortcut)
    variants = [_variant("As reviewed", review, *(plan.effect if plan else None for plan in plans))]
    for choices in (_priors, _models, _corrections, _common_window, _without_most_influential):
        for label, other in choices(review):
            variants.append(_variant(label, other, *_effects(plans, review, other)))
            other.dataset.fits.discard(other.model)  # or it would push out the review's own
    return Sensitivity(variants, float(np.ptp(review.focus_interval)) / 2)
