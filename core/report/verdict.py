"""The review in plain words."""

from dataclasses import dataclass

import numpy as np

from core.phrases import a_chance, chance, counted, decimal, listed, ordinal, span
from core.review.review import Review

NO_CASH = "No cash was subtracted: if these are total returns, every figure is too high."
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

    @property
    def caveats(self) -> str:
        return " ".join([*self.cautions, self.what_if]).strip()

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
    loss = "losing to cash" if review.cash_is_known else "a negative return"
    loss = loss if records.is_sharpe else "a result below zero"
    when = f"over the next {span(review.assumptions.horizon)}" if review.recorded_years else "on a repeat"
    classes = records.twin_of == records.twin_of[focus] if not review.model.plain else [focus]
    rivals = np.delete(review.contenders, classes).any()
    best = f"{a_chance(post.p_best[classes].sum())} that this is truly the best manager, and " * bool(rivals)
    chances = f"There is {best}{a_chance(review.chance_of_loss)} of {loss} {when}."
    sentences = [chances] if review.contenders[focus] else []
    if number(post.mean[review.leader]) != number(post.mean[focus]):
        sentences.append(
            f"{records.names[review.leader]} has the best shrunk estimate,"
            f" {number(post.mean[review.leader])}."
        )
    if records.looks_smoothed[focus]:
        sentences.append(
            f"{review.focus_name}'s returns look smoothed; corrected for that, the record is"
            f" {number(records.raw[focus] + post.bridge['smoothing'][focus])}."
        )
    if standing := STANDINGS.get(records.roster.standing[focus]):
        sentences.append(f"{review.focus_name} {standing}.")
    return " ".join(sentences)


def _due_diligence(review: Review) -> str | None:
    names = review.records.names
    if review.exceptional[review.focus]:
        return (
            f"{review.focus_name}'s record is too good to be ordinary, and calls for due diligence: selling"
            " insurance, stale prices and fraud all look like this until they fail, which the figures"
            " leave out."
        )
    others = [names[each] for each in np.flatnonzero(review.exceptional & review.contenders)]
    return (
        f"Too good to be ordinary, and so in need of due diligence: {listed(others, 2)}." if others else None
    )


def _cautions(review: Review) -> list[str]:
    cautions, post = [NO_CASH] * (not review.cash_is_known), review.posterior
    if not review.can_learn:
        funds = len(review.records) if review.model.plain else review.records.pooled.size
        few = counted(funds, "manager" if funds == len(review.records) else "separate fund")
        cautions.append(
            f"With {few}, the spread of true skill (τ) cannot be learnt. "
            f"It is set at {review.number(post.tau.mean)}; try other values."
        )
    if review.indistinguishable and (learnt := review.learnt):
        unlike = np.ptp(learnt.anchor) > learnt.tau.mean and not review.model.plain
        cautions.append(
            "Among managers who trade alike, luck alone could explain the differences in their records."
            if unlike
            else "The records cannot tell these managers apart: luck alone could explain their differences."
        )
    if diligence := _due_diligence(review):
        cautions.append(diligence)
    if review.prior.family == "normal" and review.prior.tau is None and review.outlying.any():
        outlier = review.focus if review.outlying[review.focus] else int(np.abs(post.surprise).argmax())
        cautions.append(
            f"{review.records.names[outlier]} is too far from the rest for the normal prior, which may shrink"
            " it far too much."
        )
    if not review.prior.integrated:
        cautions.append(
            "This prior is fitted and then taken as known, so the ranges and chances are too confident."
        )
    return cautions


def _premium(review: Review) -> str:
    return f"{decimal(review.model.premium)} ± {decimal(review.model.premium_spread)}"


def departures(review: Review) -> list[str]:
    assumptions, found = review.assumptions, []
    if review.stretch != 1:
        found.append(f"records earned over {assumptions.years:g} years, not {review.recorded_years:.3g}")
    if assumptions.tau is not None:
        found.append(f"spread of true skill (τ) fixed at {review.number(assumptions.tau)}")
    if review.prior.family != review.usual.prior.family:
        found.append(f"{review.prior.name} prior")
    if review.model.plain != review.dataset.simulated:
        found.append(
            "the plain model, with no market, strategies or share classes"
            if review.model.plain
            else "the full model"
        )
    if review.posterior.market is not None and {"premium", "premium_spread"} & set(assumptions.changed()):
        found.append(f"a shared market expected to earn {_premium(review)}")
    return found


def priors_in_use(review: Review) -> str:
    prior = review.prior
    if not prior.integrated:
        return "Priors: a population of any shape, fitted to the records."
    if (heavy := review.posterior.heavy_tails) is not None:
        return f"Priors: tails learnt from the records (chance of heavy tails {chance(heavy)})."
    shape = (
        f"{prior.family.capitalize()} skill with {prior.nu:g} degrees of freedom"
        if prior.takes_nu
        else f"{prior.name} skill"
    )
    if not review.model.plain and review.records.returns is not None:
        return f"Priors: {shape.replace('Normal', 'normal')}."
    flat = "its centre and spread (τ)" if prior.tau is None else "its centre"
    return f"Priors: {shape.replace('Normal', 'normal')}, flat on {flat}."


def _basis(review: Review) -> str:
    parts = []
    if review.model.plain and review.plug_in is not None:
        parts.append(f"Empirical-Bayes estimate: {review.number(review.plug_in.post_mean[review.focus])}.")
    parts.append(priors_in_use(review))
    if review.records.corr is not None:
        average = round(review.records.average_correlation, 2)  # never below 0, though the returns' may be
        parts.append(f"Allows for shared luck{f' (average correlation {average:.2f})' * (average > 0)}.")
    if (market := review.posterior.market) is not None:
        parts.append(f"Their shared market is expected to earn {decimal(market)} (prior {_premium(review)}).")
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
