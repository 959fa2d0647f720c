"""What is said of the managers together, against a long run of draws."""

import numpy as np
import pytest

import core
from core.posterior.families import FAMILIES
from core.posterior.result import P_BEST_ERROR
from tests.support.worlds import records_in


@pytest.mark.parametrize("managers", [12, 50, 250])
def test_the_chance_of_being_best_is_as_accurate_as_stated(managers):
    errors = []
    for seed, world in enumerate(["clusters", "one star", "strategies, labelled", "close market, ragged"]):
        post = core.assess(records_in(world, np.random.default_rng(seed), managers=managers)[0])
        later = np.where(post.records.contenders, post.draws(44_000)[4000:], -np.inf)
        chances = np.bincount(later.argmax(axis=1), minlength=managers) / len(later)
        errors.append((post.p_best - chances)[np.argsort(-chances)[:2]])
    assert np.sqrt(np.mean(np.square(errors))) < P_BEST_ERROR


@pytest.mark.parametrize("corr", [None, 0.3, 0.3 + 0.7 * np.eye(20)], ids=["apart", "factor", "matrix"])
@pytest.mark.parametrize("prior", FAMILIES)
def test_several_weighted_sums_at_once(prior, corr):
    rng = np.random.default_rng(1)
    post = core.fit(rng.normal(0.5, 1, 20), rng.uniform(0.3, 0.8, 20), prior, corr=corr)
    shares = np.array([np.full(20, 0.05), np.eye(20)[3] - 0.05, rng.dirichlet(np.ones(20))])
    ends = np.quantile(post.draws(40_000) @ shares.T, [0.1, 0.9], axis=0)
    assert post.weighted_sum(shares).cdf(ends) == pytest.approx(np.outer([0.1, 0.9], np.ones(3)), abs=0.012)
