"""The focus manager's estimate under other reasonable choices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.posterior.normal import net_of_shared_noise
from core.posterior.prior import FEWEST_TO_LEARN, Family
from core.records.measure import measure, records_from
from core.records.records import Records
from core.records.screen import MIN_MONTHS
from core.review.phrases import ordinal
from core.review.review import Review
from core.toolkit.diagnostics import Diagnostics

TRIAL_CORRELATION = 0.3
REFIT_ALL_UP_TO = 60
MOST_SAMPLED = 2000
PRIORS: tuple[Family, ...] = ("normal", "student-t", "laplace", "nonparametric")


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
    conclusion: str


def _variant(label: str, review: Review) -> Variant:
    mean = review.posterior.mean
    rank = int((mean > mean[review.focus] + 1e-9 * review.se.min()).sum()) + 1
    # The nonparametric prior's intervals are not calibrated, so they have no place beside the others.
    low, high = (np.nan, np.nan) if review.prior.family == "nonparametric" else review.focus_interval
    return Variant(
        label,
        float(mean[review.focus]),
        low,
        high,
        rank,
        mean.size,
        review.posterior.diagnostics,
    )


def _on(records: Records, review: Review) -> Review:
    """The same assumptions and the same manager, on other records."""
    years = review.assumptions.years and review.stretch * float(np.median(records.years))
    assumptions = replace(
        review.assumptions, focus=records.names.index(review.focus_name), years=years, rival=None, capital=""
    )
    return Review(replace(review.dataset, records=records), assumptions)


def _priors(review: Review) -> Iterator[tuple[str, Review]]:
    base, note = review, ""
    if len(review.records) > MOST_SAMPLED and not review.noise.independent:
        x, se = net_of_shared_noise(review.records.estimate, review.dataset.noise)
        base, note = _on(replace(review.records, estimate=x, se=se, corr=None), review), " (approximate)"
    for family in PRIORS if review.can_learn else PRIORS[:-1]:
        tau = None if family == "nonparametric" else review.assumptions.tau
        other = (review if family == "normal" else base).under(prior=family, nu=4, tau=tau)
        if other.prior != review.prior:
            yield f"{other.prior.name} prior{'' if family == 'normal' else note}", other


def _corrections(review: Review) -> Iterator[tuple[str, Review]]:
    records = review.records
    if records.returns is None or records.periods_per_year is None:
        for corr in {0.0, TRIAL_CORRELATION} - {records.average_correlation}:
            yield f"Average correlation {corr:g}", _on(replace(records, corr=corr or None), review)
        return
    for label, smoothing, correlation in (
        ("No correction for smoothing", False, True),
        ("No allowance for shared luck", True, False),
        ("Neither correction", False, False),
    ):
        other = records_from(
            list(records.names), records.returns.to_numpy(), records.periods_per_year, smoothing, correlation
        )
        yield label, _on(other, review)


def _common_window(review: Review) -> Iterator[tuple[str, Review]]:
    """The dates that all share or, if those are under a year, the focus manager's own."""
    records = review.records
    if records.returns is None or records.periods_per_year is None:
        return
    present = records.returns.notna().to_numpy()
    first, last = present.argmax(axis=0), len(present) - present[::-1].argmax(axis=0)
    label, start, end = "Common window", first.max(), last.min()
    if (end - start) / records.periods_per_year < MIN_MONTHS / 12:
        label, start, end = "This manager's own dates", first[review.focus], last[review.focus]
    if (start, end) != (first.min(), last.max()) and present[start:end, review.focus].sum() > 2:
        other = measure(
            records.returns.iloc[start:end], records.periods_per_year, confirmed=[review.focus_name]
        )
        if review.focus_name in other.names and (len(other) >= FEWEST_TO_LEARN or not review.can_learn):
            yield (
                f"{label}, {records.period_names[start]} to {records.period_names[end - 1]}",
                _on(other, review),
            )


def _without_most_influential(review: Review) -> Iterator[tuple[str, Review]]:
    records, focus = review.records, review.focus
    if len(records) <= FEWEST_TO_LEARN:
        return
    candidates = np.arange(len(records))
    if len(records) > REFIT_ALL_UP_TO:
        # A manager matters by being surprising, by being precise, or by sharing the focus manager's luck.
        tau, centre = review.posterior.tau.mean, review.posterior.centre
        x, se = net_of_shared_noise(records.estimate, review.noise)
        surprise = np.abs(x - centre) / np.hypot(se, tau)
        surprise[focus] = 0
        shared = np.abs(records.correlations_with(focus))
        count = 3 if len(records) <= 300 else 1
        scores = (surprise, surprise / np.hypot(se, tau), surprise * shared)
        candidates = np.unique([np.argsort(-score)[:count] for score in scores])

    def without(manager: int) -> Review:
        return _on(records.without(manager), review)

    base = review.under(prior="normal").posterior.mean[focus]

    def influence(manager: int) -> float:
        other = without(manager).under(prior="normal")
        return abs(other.posterior.mean[other.focus] - base)

    chosen = max((int(manager) for manager in candidates if manager != focus), key=influence)
    yield f"Without {records.names[chosen]}, the most influential", without(chosen)


def sensitivity(review: Review) -> Sensitivity:
    variants = [_variant("As reviewed", review)]
    for family in (_priors, _corrections, _common_window, _without_most_influential):
        variants += [_variant(label, other) for label, other in family(review)]
    base, number = variants[0], review.number
    means, ranks = [each.mean for each in variants], [each.rank for each in variants]
    moved = max(variants, key=lambda each: abs(each.mean - base.mean))
    fell = max(variants, key=lambda each: abs(each.rank - base.rank))
    # The range's half-width is the uncertainty that the verdict already admits.
    if abs(moved.mean - base.mean) > np.ptp(review.focus_interval) / 2:
        conclusion = (
            f"The conclusion does not survive: “{moved.label}” moves {review.focus_name} from"
            f" {number(base.mean)} to {number(moved.mean)}."
        )
    elif abs(fell.rank - base.rank) > max(1, 0.05 * base.among):
        conclusion = (
            f"The estimate survives, from {number(min(means))} to {number(max(means))}, but the rank does"
            f" not: “{fell.label}” moves {review.focus_name} from {ordinal(base.rank)} to"
            f" {ordinal(fell.rank)}."
        )
    else:
        places = " to ".join(dict.fromkeys((ordinal(min(ranks)), ordinal(max(ranks)))))
        conclusion = (
            f"The conclusion survives: {review.focus_name} stays between {number(min(means))} and"
            f" {number(max(means))}, and ranks {places}."
        )
    return Sensitivity(variants, conclusion)
