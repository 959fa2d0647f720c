"""The full model's arithmetic, against dense matrix algebra and against a sampler."""

import numpy as np
import pytest
from scipy import stats

import core
from core.model.model import Model
from core.model.structure import PREMIUM
from core.posterior.families import prior_named
from core.posterior.result import Posterior
from core.toolkit.collapsed import gibbs_effects
from tests.support.worlds import records_in


def by_matrix_algebra(system, taus):
    """The mean and covariance of θ, and the premium's mean, over every τ, hypothesis and scale of premium."""
    rivals, tails, residuals, rows = system.hypotheses, system.tails, system.x - system.expected, []
    luck = np.diag(system.own) + system.noise.loadings @ system.noise.loadings.T
    for tau in taus:
        for chance, fixed, tied in zip(rivals.chances, rivals.fixed, rivals.tied, strict=True):
            for tail_chance, premium_variance in zip(tails.chances, tails.variances, strict=True):
                variances = fixed + tau**2 * tied
                variances[PREMIUM] = premium_variance
                shared, own = system.skill * variances @ system.skill.T, np.diag((tau * system.scale) ** 2)
                inverse, with_records = np.linalg.inv(shared + own + luck), shared + system.lasting * own
                skill = shared + (system.lasting**2 + system.unseen) * own
                density = np.sqrt(np.linalg.det(inverse)) * np.exp(-residuals @ inverse @ residuals / 2)
                mean = system.expected + with_records @ inverse @ residuals
                premium = premium_variance * system.skill[:, PREMIUM] @ inverse @ residuals
                square = skill - with_records @ inverse @ with_records.T + np.outer(mean, mean)
                rows.append((chance * tail_chance * density, tau, mean, square, premium))
    weights, taus, means, squares, premiums = map(np.array, zip(*rows, strict=True))
    weights *= stats.t.pdf(taus, 4)
    mean, square, premium = (np.average(each, axis=0, weights=weights) for each in (means, squares, premiums))
    return mean, square - np.outer(mean, mean), premium


@pytest.mark.parametrize("world", ["strategies, labelled", "close market, ragged"])
def test_normal_skill_against_matrix_algebra(world):
    records = records_in(world, np.random.default_rng(4), managers=15)[0]
    post = Model(prior_named("normal")).fit(records)
    mean, covariance, premium = by_matrix_algebra(post.pool.system, np.arange(0.025, 2, 0.05))
    mean, covariance = mean[records.rank], covariance[np.ix_(records.rank, records.rank)]
    assert post.mean == pytest.approx(mean, abs=2e-3)
    assert post.sd == pytest.approx(np.sqrt(covariance.diagonal()), abs=2e-3)
    assert post.market == pytest.approx(0.4 + premium, abs=2e-3)
    assert np.cov(post.draws(100_000).T) == pytest.approx(covariance, abs=3e-3)
    shares = np.linspace(-1, 2, 15)
    total = Posterior.weighted_sum(post, shares)  # given the share of skill that passes, as the algebra is
    assert (total.mean[0], total.sd[0]) == pytest.approx(
        (shares @ mean, np.sqrt(shares @ covariance @ shares)), rel=0.01
    )


@pytest.mark.parametrize(
    ("world", "family"),
    [("one star", "learnt"), ("strategies, labelled", "laplace"), ("ragged", "student-t")],
)
def test_heavy_tails_against_a_sampler(world, family):
    records = records_in(world, np.random.default_rng(5), managers=25)[0]
    post = Model(prior_named(family)).fit(records)
    draws = gibbs_effects(post.pool.system, post.prior, 1500, np.random.default_rng(0), chains=16)
    theta = draws.theta.reshape(-1, 25)[:, records.rank]
    assert post.mean == pytest.approx(theta.mean(axis=0), abs=0.015)
    assert post.sd == pytest.approx(theta.std(axis=0), rel=0.04)
    assert post.tau.mean == pytest.approx(draws.tau.mean(), abs=0.01)
    assert post.p_best == pytest.approx(
        np.bincount(np.where(records.contenders, theta, -np.inf).argmax(axis=1), minlength=25) / len(theta),
        abs=0.025,
    )
    shares = np.eye(25)[records.sharpe.argmax()] - 1 / 25
    ends = np.quantile(theta @ shares, [0.05, 0.95])
    total = Posterior.weighted_sum(post, shares)
    assert total.cdf(ends[:, None])[:, 0] == pytest.approx([0.05, 0.95], abs=0.01)


@pytest.mark.parametrize("world", ["clusters", "one star"])
def test_student_t_with_a_full_matrix_against_a_long_run(world):
    records = records_in(world, np.random.default_rng(6), managers=30)[0]
    post = core.fit(records.estimate, records.se, "student-t", corr=records.corr)
    draws = core.gibbs_student_t(
        records.estimate, records.se, 3000, np.random.default_rng(0), 32, records.corr
    )
    assert post.mean == pytest.approx(draws.theta.mean(axis=(0, 1)), abs=0.01)
    assert np.array(post.interval()) == pytest.approx(
        np.quantile(draws.theta, [0.025, 0.975], axis=(0, 1)), abs=0.03
    )
