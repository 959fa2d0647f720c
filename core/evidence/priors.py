"""The priors side by side: how each would shrink a record, and how well each predicts one left out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from core.arrays import Floats, stratified_counts
from core.errors import InputError
from core.posterior.fit import fit
from core.posterior.normal import given_tau, net_of_shared_noise, true_values
from core.posterior.prior import FEWEST_TO_LEARN, Family
from core.posterior.result import SEED, Population
from core.review.review import Review
from core.toolkit.cross_section import tweedie
from core.toolkit.james_stein import stein_rule

FULL_BAYES: tuple[Family, ...] = ("normal", "student-t", "laplace")
FEWEST_FOR_TWEEDIE = 200
REFITTED = 4  # the most surprising records, for which reweighting cannot stand in for leaving them out
MOST_REFITTED = 5000
SMALLEST_GAP = 4  # below it, the standard error of a gap in scores is itself unreliable
SCORING_CELLS = 200_000


@dataclass(frozen=True)
class Score:
    """The sum of log predictive densities. Higher is better."""

    prior: str
    total: float
    se: float
    behind: float  # the best prior
    behind_se: float


@dataclass(frozen=True, eq=False)
class Comparison:
    at: Floats
    curves: dict[str, Floats]  # the estimate for a record of typical error at each of `at`
    scores: list[Score]
    conclusion: str
    notes: list[str]


def shrinkage_curve(population: Population, at: Floats, se: float) -> Floats:
    return np.array([population.weights @ population.skill.updated(x, se)[0].mean for x in at])


def histogram_curve(x: Floats, se: Floats, at: Floats) -> Floats:
    """Tweedie's curve, and NaN in the far tails, where a histogram says nothing."""
    if x.size < FEWEST_FOR_TWEEDIE:
        raise InputError(
            f"Tweedie's histogram curve needs {FEWEST_FOR_TWEEDIE} or more managers; with {x.size} it is"
            " mostly noise."
        )
    low, high = np.quantile(x, [0.002, 0.998])
    return np.where((low <= at) & (at <= high), tweedie(x, se).curve(at), np.nan)


def _thinned(population: Population, most: int) -> Population:
    if population.weights.size <= most:
        return population
    counts = stratified_counts(population.weights, most, np.random.default_rng(SEED))
    return Population(counts[counts > 0] / most, population.skill[np.flatnonzero(counts)])


def leave_one_out(x: Floats, se: Floats, family: Family, population: Population) -> Floats:
    """ln p(xᵢ | the other records): the harmonic mean of each record's density over the posterior."""
    population = _thinned(population, max(SCORING_CELLS // x.size, 20))
    densities = [population.skill[[node]].updated(x, se)[1] for node in range(population.weights.size)]
    scores = -logsumexp(np.log(population.weights)[:, None] - np.array(densities), axis=0)
    if FEWEST_TO_LEARN < x.size <= MOST_REFITTED:
        for left in np.argsort(scores + np.log(se))[:REFITTED]:
            others = fit(np.delete(x, left), np.delete(se, left), family).population
            scores[left] = others.newcomer.updated(x[left], se[left])[1][0]
    return scores


def _conclusion(best: str, scores: list[Score]) -> str:
    behind = [score for score in scores if score.behind > SMALLEST_GAP]
    if beaten := [score.prior for score in behind if score.behind > 2 * score.behind_se]:
        return f"The data favour the {best} prior over the {' and '.join(beaten)}."
    if behind:
        return f"The data lean toward the {best} prior, but too few records decide that for it to be sure."
    return "The data cannot tell these priors apart, so where their curves differ, judgement must decide."


def compare_priors(review: Review) -> Comparison:
    if not review.can_learn:
        raise InputError(f"Priors can be compared only with {FEWEST_TO_LEARN} or more managers.")
    x, se = net_of_shared_noise(review.records.estimate, review.noise)
    notes = (
        []
        if review.noise.independent
        else ["Records here are net of the luck that managers share, which is an approximation."]
    )
    at, typical = np.linspace(x.min(), x.max(), 60), float(np.median(se))
    centre, factor = stein_rule(x, se)
    curves, pointwise = {"James-Stein": centre + factor * (at - centre)}, {}
    for family in (*FULL_BAYES, "nonparametric"):
        post = fit(x, se, family)
        curves[post.prior.name] = shrinkage_curve(_thinned(post.population, 400), at, typical)
        if family in FULL_BAYES:
            pointwise[post.prior.name] = leave_one_out(x, se, family, post.population)
    try:
        curves["Tweedie"] = histogram_curve(x, se, at)
    except InputError as reason:
        notes.append(str(reason))

    best = max(pointwise, key=lambda name: pointwise[name].sum())
    root = np.sqrt(x.size)
    scores = [
        Score(
            name,
            each.sum(),
            root * each.std(),
            (pointwise[best] - each).sum(),
            root * (pointwise[best] - each).std(),
        )
        for name, each in pointwise.items()
    ]
    conclusion = _conclusion(best, scores)
    return Comparison(at, curves, scores, conclusion, notes)


def estimates_by_tau(review: Review, taus: Floats) -> Floats:
    """Each manager's estimate under a normal population with each spread, (taus, k)."""
    x = review.records.estimate
    return true_values(x, review.noise, given_tau(x, review.noise, taus))[0]
