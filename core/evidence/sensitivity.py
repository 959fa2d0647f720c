"""The focus manager's estimate under other reasonable choices."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.posterior.diagnostics import Diagnostics
from core.posterior.families import FAMILIES
from core.posterior.prior import FEWEST_TO_LEARN, USUAL_NU
from core.records.measurement import MIN_MONTHS
from core.review.review import Review

TRIAL_CORRELATION = 0.3
MANY = 300
Choices = Iterator[tuple[str, Review]]


@dataclass(frozen=True)
class Variant:
    label: str
    mean: float
    low: float
    high: float
    rank: int
    among: int
    diagnostics: Diagnostics | None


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


def _variant(label: str, review: Review) -> Variant:
    mean = review.posterior.mean
    rank = int((mean > mean[review.focus] + 1e-9 * review.se.min()).sum()) + 1
    # Intervals that are not calibrated have no place beside the others.
    low, high = review.focus_interval if review.prior.integrated else (np.nan, np.nan)
    return Variant(
        label,
        float(mean[review.focus]),
        low,
        high,
        rank,
        mean.size,
        review.posterior.diagnostics,
    )


def _priors(review: Review) -> Choices:
    for name, family in FAMILIES.items():
        if family.integrated or review.can_learn:
            other = review.under(
                prior=name, nu=USUAL_NU, tau=review.assumptions.tau if family.integrated else None
            )
            if other.prior != review.prior:
                yield f"{other.prior.name} prior", other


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
    scores = [surprise, surprise / np.hypot(se, post.tau.mean)]
    scores += [surprise * np.abs(records.correlations_with(focus))] * (records.corr is not None)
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


def sensitivity(review: Review) -> Sensitivity:
    variants = [_variant("As reviewed", review)]
    for choices in (_priors, _corrections, _common_window, _without_most_influential):
        variants += [_variant(label, other) for label, other in choices(review)]
    return Sensitivity(variants, float(np.ptp(review.focus_interval)) / 2)
