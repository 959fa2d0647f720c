"""The review in plain words."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from core.phrases import a_chance, counted, ordinal, span
from core.review.review import Review

RARE = 0.002  # the chance, over the whole platform, below which luck does not explain a record

STANDINGS = {
    "closed": "has closed",
    "terminated": "has been terminated",
    "candidate": "is a candidate, not held",
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    detail: str
    cautions: list[str]
    departures: list[str]  # from the default assumptions
    basis: str

    @property
    def what_if(self) -> str:
        return f"What if: {'; '.join(self.departures)}." if self.departures else ""

    def sentences(self) -> list[str]:
        return list(filter(None, [self.headline, self.detail, *self.cautions, self.what_if, self.basis]))


def verdict(review: Review) -> Verdict:
    return Verdict(_headline(review), _detail(review), _cautions(review), departures(review), _basis(review))


def _headline(review: Review) -> str:
    records, focus, number = review.records, review.focus, review.number
    better, contenders = records.raw > records.raw[focus], review.contenders
    place = int((better & (contenders | ~contenders[focus])).sum()) + 1
    standing = "best" if place == 1 else f"{ordinal(place)} best"
    noun = "record" if records.is_sharpe else f"record ({records.metric})"
    if contenders[focus] and (better & ~contenders).any():
        noun += " of those still running"
    low, high = review.focus_interval
    return (
        f"{review.focus_name} has the {standing} {noun}, {number(records.raw[focus])}. "
        f"Expect about {number(review.posterior.mean[focus])} (95% range {number(low)} to {number(high)})."
    )


def _detail(review: Review) -> str:
    records, focus, post, number = review.records, review.focus, review.posterior, review.number
    loss = "losing to cash" if records.is_sharpe else "a result below zero"
    when = f"over the next {span(review.assumptions.horizon)}" if review.recorded_years else "on a repeat"
    sentences = [
        f"There is {a_chance(post.p_best[focus])} that this is truly the best manager, "
        f"and {a_chance(review.chance_of_loss)} of {loss} {when}."
    ]
    if review.leader != focus:
        sentences.append(
            f"{records.names[review.leader]} has the best shrunk estimate,"
            f" {number(post.mean[review.leader])}."
        )
    if records.looks_smoothed[focus]:
        sentences.append(
            f"{review.focus_name}'s returns look smoothed; corrected for that, the record is"
            f" {number(records.estimate[focus])}."
        )
    if standing := STANDINGS.get(records.roster.standing[focus]):
        sentences.append(f"{review.focus_name} {standing}.")
    return " ".join(sentences)


def _outlier(review: Review) -> int | None:
    """A manager whose record a normal population cannot explain."""
    if review.prior.family != "normal" or review.prior.tau is not None:
        return None
    surprise = np.abs(review.posterior.surprise)
    beyond = surprise > -ndtri(RARE / 2 / surprise.size)
    return review.focus if beyond[review.focus] else int(surprise.argmax()) if beyond.any() else None


def _cautions(review: Review) -> list[str]:
    cautions, diagnostics = [], review.posterior.diagnostics
    if not review.can_learn:
        cautions.append(
            f"With {counted(len(review.records), 'manager')}, the spread of true skill (τ) cannot be learnt. "
            f"It is set at {review.number(review.posterior.tau.mean)}; try other values."
        )
    if review.indistinguishable:
        cautions.append(
            "The records cannot tell these managers apart: luck alone could explain their differences."
        )
    if (outlier := _outlier(review)) is not None:
        cautions.append(
            f"{review.records.names[outlier]} is too far from the rest for the normal prior, which may shrink"
            " it far too much. Check its data, then try a Student-t prior."
        )
    if not review.prior.integrated:
        cautions.append(
            "This prior is fitted and then taken as known, so the ranges and chances are too confident."
        )
    if diagnostics and not diagnostics.passed:
        cautions.append("The sampler has not settled, so treat these figures as rough.")
    return cautions


def departures(review: Review) -> list[str]:
    assumptions, found = review.assumptions, []
    if review.stretch != 1:
        found.append(f"records earned over {assumptions.years:g} years, not {review.recorded_years:.3g}")
    if assumptions.tau is not None:
        found.append(f"spread of true skill (τ) fixed at {review.number(assumptions.tau)}")
    if assumptions.prior != "normal":
        found.append(f"{review.prior.name} prior")
    return found


def priors_in_use(review: Review) -> str:
    prior = review.prior
    if not prior.integrated:
        return "Priors: a population of any shape, fitted to the records."
    shape = (
        f"{prior.family.capitalize()} skill with {prior.nu:g} degrees of freedom"
        if prior.takes_nu
        else f"{prior.name} skill"
    )
    flat = "its centre and spread (τ)" if prior.tau is None else "its centre"
    return f"Priors: {shape.replace('Normal', 'normal')}, flat on {flat}."


def _basis(review: Review) -> str:
    parts = []
    if review.plug_in is not None:
        parts.append(f"Empirical-Bayes estimate: {review.number(review.plug_in.post_mean[review.focus])}.")
    parts.append(priors_in_use(review))
    if review.records.corr is not None:
        parts.append(
            f"Allows for shared luck (average correlation {review.records.average_correlation:.2f})."
        )
    if review.posterior.diagnostics:
        parts.append(f"Sampled: {review.posterior.diagnostics}.")
    return " ".join(parts)


def tau_plausibility(review: Review) -> str | None:
    """How a fixed τ sits with the records."""
    if review.learnt is None or review.prior.tau is None:
        return None
    spread, tau = review.learnt.tau, review.prior.tau
    _, density, _ = spread.curve
    support = float(spread.density(np.array([tau]))[0] / density.max())
    judgement = "plausible" if support > 0.25 else "unlikely" if support > 0.02 else "implausible"
    below = spread.prob_below(tau)
    side = f"{a_chance(below)} of less" if below < 0.5 else f"{a_chance(1 - below)} of more"
    return f"A spread (τ) of {review.number(tau)} is {judgement}" + (f": {side}" if tau else "")
