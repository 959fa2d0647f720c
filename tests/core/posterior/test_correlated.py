import numpy as np
import pytest
from scipy import stats

import core
from core.posterior.correlation import FactorCorrelation
from core.posterior.families.normal import NormalPrior
from core.posterior.families.student_t import StudentT
from core.posterior.noise import noise_of
from core.posterior.propagated import plain_system, propagated

RNG = np.random.default_rng(5)
FACTORS = FactorCorrelation(RNG.uniform(-0.2, 0.55, (12, 3)))
SE = RNG.uniform(0.3, 0.8, 12)
COVARIANCE = np.asarray(FACTORS) * np.outer(SE, SE)
X = RNG.multivariate_normal(RNG.normal(0.5, 0.6, 12), COVARIANCE)


def textbook(taus):
    """Mean and covariance of θ by matrix algebra, with a vast normal prior in place of m's flat one."""
    weights, means, squares = [], [], []
    for tau in taus:
        prior = tau**2 * np.eye(12) + 1e5
        gain = prior @ np.linalg.inv(prior + COVARIANCE)
        weights.append(stats.multivariate_normal(np.zeros(12), prior + COVARIANCE).pdf(X))
        means.append(gain @ X)
        squares.append(gain @ COVARIANCE + np.outer(means[-1], means[-1]))
    mean = np.average(means, axis=0, weights=weights)
    return (
        mean,
        np.average(squares, axis=0, weights=weights) - np.outer(mean, mean),
        np.average(taus, weights=weights),
    )


@pytest.mark.parametrize("corr", [FACTORS, np.asarray(FACTORS)], ids=["factors", "matrix"])
def test_normal_prior_against_matrix_algebra(corr):
    mean, covariance, tau = textbook(np.arange(0.005, 6, 0.01))
    post = core.fit(X, SE, corr=corr)
    assert post.mean == pytest.approx(mean, abs=1e-4)
    assert post.sd == pytest.approx(np.sqrt(covariance.diagonal()), abs=1e-4)
    assert post.tau.mean == pytest.approx(tau, abs=1e-4)
    assert np.cov(post.draws(100_000).T) == pytest.approx(covariance, abs=0.006)
    shares = np.linspace(-1, 2, 12)
    total = post.weighted_sum(shares)
    assert (total.mean[0], total.sd[0] ** 2) == pytest.approx(
        (shares @ mean, shares @ covariance @ shares), abs=1e-3
    )


def test_factors_equal_the_matrix_when_errors_differ_100_fold():
    se = np.geomspace(0.02, 2, 12)
    scaled = noise_of(X, 2 * se, FACTORS).scaled(0.25)
    first, second = NormalPrior().posterior(X, scaled), core.fit(X, se, corr=np.asarray(FACTORS))
    assert np.array(first.interval()) == pytest.approx(np.array(second.interval()), abs=1e-5)


@pytest.mark.parametrize("prior", ["normal", "student-t", "laplace"])
def test_common_correlation_is_independence_with_smaller_errors(prior):
    """With equal errors the shared luck joins m, whose prior is flat, and only adds variance."""
    x = core.seeded_platform().sharpe
    exact = core.fit(x, np.sqrt(0.6 / 3), prior)
    for corr in (0.4, 0.4 + 0.6 * np.eye(50)):
        post = core.fit(x, 3**-0.5, prior, corr=corr)
        close = 1e-4 if prior == "normal" else 0.006
        assert post.mean == pytest.approx(exact.mean, abs=close)
        assert post.sd == pytest.approx(np.sqrt(exact.sd**2 + 0.4 / 3), abs=close)
        assert post.tau.mean == pytest.approx(exact.tau.mean, abs=close / 3)
        assert post.own_weight == pytest.approx(exact.own_weight, abs=0.02)
        assert post.p_best == pytest.approx(exact.p_best, abs=0.04)


@pytest.mark.parametrize("tau", [None, 0.3])
def test_propagation_agrees_with_quadrature_on_a_general_matrix(tau):
    corr = np.asarray(FACTORS)
    found, exact = (
        propagated(plain_system(X, noise_of(X, SE, corr)), NormalPrior(tau=tau)).posterior,
        core.fit(X, SE, tau=tau, corr=corr),
    )
    assert found.mean == pytest.approx(exact.mean, abs=0.001)
    assert np.array(found.interval()) == pytest.approx(np.array(exact.interval()), abs=0.005)
    assert found.tau.interval() == pytest.approx(exact.tau.interval(), abs=0.004)


@pytest.mark.parametrize("prior", ["normal", "student-t"])
def test_draws_repeat_and_ignore_the_order_of_rows(prior):
    corr, order = np.asarray(FACTORS), RNG.permutation(12)
    post, other = (
        core.fit(X, SE, prior, corr=corr),
        core.fit(X[order], SE[order], prior, corr=corr[np.ix_(order, order)]),
    )
    assert other.p_best == pytest.approx(post.p_best[order], abs=1e-3)
    assert other.mean == pytest.approx(post.mean[order], abs=1e-4)


@pytest.mark.parametrize("distance", [10, 100, 1000])
@pytest.mark.parametrize("managers", [8, 50])
def test_a_far_record_does_not_drag_the_rest(managers, distance):
    x = np.append(distance, core.seeded_platform().sharpe[1:managers])
    exact, post = core.fit(x, np.sqrt(0.6 / 3), "student-t"), core.fit(x, 3**-0.5, "student-t", corr=0.4)
    assert post.mean == pytest.approx(exact.mean, abs=0.01)
    assert post.tau.quantile(0.5) == pytest.approx(
        exact.tau.quantile(0.5), rel=0.02 if managers > 8 else 0.06
    )


@pytest.mark.parametrize("seed", range(12))
def test_propagation_against_quadrature_when_errors_differ_vastly(seed):
    rng = np.random.default_rng(seed)
    se = 10 ** rng.uniform(-4, 1, 150)
    x = 0.4 * rng.standard_t(1 + seed % 3, 150) + se * rng.standard_normal(150)
    noise, prior = noise_of(x, se, None), StudentT(2.2)
    found, exact = propagated(plain_system(x, noise), prior).posterior, prior.posterior(x, noise)
    assert (np.abs(found.mean - exact.mean) < 0.02 * exact.sd).all()
    assert found.tau.mean == pytest.approx(exact.tau.mean, rel=0.01)
