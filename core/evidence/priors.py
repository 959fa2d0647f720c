"""The priors side by side: how each would shrink a record, and how well each predicts one left out."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from core.arrays import Floats, rows_of, stratified_counts
from core.errors import InputError
from core.model.model import Model
from core.model.pooling import SharedEffects
from core.platform.roster import Roster
from core.posterior.families import FAMILIES, prior_named
from core.posterior.prior import FEWEST_TO_LEARN
from core.posterior.result import SEED, Population
from core.records.records import Records
from core.review.review import Review
from core.toolkit.cross_section import tweedie
from core.toolkit.james_stein import stein_rule

FEWEST_FOR_TWEEDIE = 200
REFITTED = 4  # the most surprising records, for which reweighting cannot stand in for leaving them out
MOST_REFITTED = 5000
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
    approximate: bool  # the records were taken net of what the managers share
    why_no_tweedie: str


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


def _without(records: Records, manager: int) -> Records:
    others = np.delete(np.arange(len(records)), manager)
    return replace(rows_of(records, others), roster=records.roster.select(others))


def _net_records(review: Review) -> Records:
    """One a fund, without the luck and the skill that the review finds them to share, so independent."""
    post, records = review.under(tau=None).posterior, review.records
    funds = np.arange(len(records)) if review.model.plain else records.pooled
    se = post.net_records[1][funds]
    x = post.centre + post.surprise[funds] * np.hypot(se, post.tau.mean)
    return Records(
        Roster.of(records.roster.select(funds).names), x, x, se, review.years[funds], metric=records.metric
    )


def leave_one_out(records: Records, model: Model, population: Population) -> Floats:
    """ln p(xᵢ | the other records): the harmonic mean of each record's density over the posterior."""
    x, se = records.estimate, records.se
    population = _thinned(population, max(SCORING_CELLS // x.size, 20))
    densities = [population.skill[[node]].updated(x, se)[1] for node in range(population.weights.size)]
    scores = -logsumexp(np.log(population.weights)[:, None] - np.array(densities), axis=0)
    if FEWEST_TO_LEARN < x.size <= MOST_REFITTED:
        for left in np.argsort(scores + np.log(se))[:REFITTED]:
            others = model.fit(_without(records, left)).population
            scores[left] = others.newcomer.updated(x[left], se[left])[1][0]
    return scores


def compare_priors(review: Review) -> Comparison:
    if not review.can_learn:
        raise InputError(f"Priors can be compared only with {FEWEST_TO_LEARN} or more managers.")
    records, why_no_tweedie = _net_records(review), ""
    x, se = records.estimate, records.se
    at, typical = np.linspace(x.min(), x.max(), 60), float(np.median(se))
    centre, factor = stein_rule(x, se)
    curves, pointwise = {"James-Stein": centre + factor * (at - centre)}, {}
    for prior in map(prior_named, FAMILIES):
        if len(prior.members) > 1:  # an average of the others
            continue
        model = replace(review.model, prior=prior, stretch=1)  # the net records are already stretched
        population = model.fit(records).population
        curves[prior.name] = shrinkage_curve(_thinned(population, 400), at, typical)
        if prior.integrated:
            pointwise[prior.name] = leave_one_out(records, model, population)
    try:
        curves["Tweedie"] = histogram_curve(x, se, at)
    except InputError as reason:
        why_no_tweedie = str(reason)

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
    pool = review.posterior.pool
    shared = isinstance(pool, SharedEffects) or not pool.noise.independent
    return Comparison(at, curves, scores, shared, why_no_tweedie)


def estimates_by_tau(review: Review, taus: Floats) -> Floats:
    """Each manager's estimate with the spread fixed at each value, (taus, k)."""
    assert review.learnt is not None
    model = review.model.with_family(review.learnt.prior)
    return np.array([model.with_tau(float(tau)).fit(review.records).mean for tau in taus])
