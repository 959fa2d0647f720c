import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import core

SEEDED = core.seeded_platform()
# Colditz et al. (1994): cases and non-cases among the vaccinated, then among controls.
BCG = np.array(
    [
        [4, 6, 3, 62, 33, 180, 8, 505, 29, 17, 186, 5, 27],
        [119, 300, 228, 13536, 5036, 1361, 2537, 87886, 7470, 1699, 50448, 2493, 16886],
        [11, 29, 11, 248, 47, 372, 10, 499, 45, 65, 141, 3, 29],
        [128, 274, 209, 12619, 5761, 1079, 619, 87892, 7232, 1600, 27197, 2338, 17825],
    ]
)


def bcg():
    a, b, c, d = BCG
    return np.log(a / (a + b) * (c + d) / c), np.sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))


def test_beta_binomial():
    post = core.beta_binomial(110, 200, 50, 50)
    assert (post.mean, *post.interval(), post.prob_above(0.5)) == pytest.approx(
        (0.533, 0.477, 0.589, 0.876), abs=1e-3
    )
    other = core.beta_binomial(30, 50, 50, 50)
    assert (other.a, other.b, other.prior.a) == (80, 70, 50)
    with pytest.raises(core.InputError, match="Wins"):
        core.beta_binomial(3, 2)


def test_normal_normal():
    post = core.normal_normal(1.5, 5**-0.5, 0.5, 0.4)
    assert (post.mean, post.sd, post.prior.sd) == pytest.approx((0.94, 0.30, 0.4), abs=0.005)
    assert post.interval(0.9) == pytest.approx(stats.norm.interval(0.9, post.mean, post.sd))
    assert post.prob_above(1) == pytest.approx(stats.norm.sf(1, post.mean, post.sd))


def parameters(belief):
    return belief.mu, belief.kappa, belief.alpha, belief.beta


@given(*[st.lists(st.floats(-50, 50), min_size=1, max_size=9)] * 2)
def test_nig_two_batches_equal_one(first, second):
    stepwise = core.nig_update(second, *parameters(core.nig_update(first, 0.5, 2, 3, 1)))
    assert parameters(stepwise) == pytest.approx(parameters(core.nig_update(first + second, 0.5, 2, 3, 1)))


def test_nig_against_numerical_integration():
    data = np.array([0.3, 1.9, -0.4, 1.1, 0.8, 1.5])
    mean, variance = np.linspace(-4, 5, 901)[:, None], np.linspace(0.01, 14, 1400)
    density = stats.invgamma.pdf(variance, 3, scale=1) * stats.norm.pdf(mean, 0.5, np.sqrt(variance / 2))
    for value in data:
        density *= stats.norm.pdf(value, mean, np.sqrt(variance))
    density /= density.sum()
    post = core.nig_update(data, 0.5, 2, 3, 1)
    assert (post.mu, post.beta / (post.alpha - 1)) == pytest.approx(
        ((density * mean).sum(), (density * variance).sum()), abs=1e-4
    )
    ends = np.interp([0.025, 0.975], density.sum(axis=1).cumsum(), mean[:, 0] + 0.005)
    assert post.interval() == pytest.approx(ends, abs=1e-3)


def test_empirical_bayes_on_the_seeded_platform():
    fit = core.eb_normal_means(SEEDED.sharpe, SEEDED.se)
    assert (fit.tau2**0.5, fit.shrink[18], fit.post_mean[18], fit.post_sd[18]) == pytest.approx(
        (0.410, 0.665, 1.145, 0.334), abs=1e-3
    )
    assert fit.tau2 == pytest.approx(SEEDED.sharpe.var(ddof=1) - 1 / 3, abs=1e-7)
    assert np.sort(fit.post_mean)[-3:-1] == pytest.approx([0.83, 0.95], abs=0.006)
    later = stats.norm(fit.post_mean[18], np.sqrt(fit.post_sd[18] ** 2 + 1 / 3))
    assert (later.std(), later.cdf(0), later.sf(SEEDED.sharpe[18])) == pytest.approx(
        (0.667, 0.043, 0.029), abs=1e-3
    )
    errors = [
        [np.mean((guess - target) ** 2) for guess in (SEEDED.sharpe, fit.post_mean)]
        for target in (SEEDED.truth, SEEDED.next_period)
    ]
    assert errors[0] == pytest.approx([0.335, 0.149], abs=1e-3)
    assert 1 - errors[1][1] / errors[1][0] == pytest.approx(0.31, abs=0.005)
    assert core.eb_normal_means(SEEDED.sharpe, SEEDED.se, method="ml").tau2 == pytest.approx(
        SEEDED.sharpe.var() - 1 / 3, abs=1e-7
    )


def test_empirical_bayes_with_unequal_errors():
    """Against metafor's REML and ML fits of the BCG trials."""
    reml, ml = core.eb_normal_means(*bcg()), core.eb_normal_means(*bcg(), method="ml")
    assert (reml.m, reml.tau2, ml.m, ml.tau2) == pytest.approx((-0.7145, 0.3132, -0.7112, 0.2800), abs=1e-4)


def test_empirical_bayes_can_find_no_spread():
    fit = core.eb_normal_means([0.3, 0.4, 0.5, 0.6, 0.7], 0.5)
    assert (fit.tau2, *fit.post_mean) == pytest.approx((0, *[0.5] * 5), abs=1e-12)


@pytest.mark.parametrize("method", ["reml", "ml"])
def test_leaving_one_out_equals_refitting(method):
    x, se = bcg()
    fit = core.eb_normal_means(x, se, method, leave_one_out=True)
    refits = [core.eb_normal_means(np.delete(x, i), np.delete(se, i), method) for i in range(x.size)]
    assert fit.tau2 == pytest.approx([each.tau2 for each in refits], abs=1e-4)
    assert fit.m == pytest.approx([each.m for each in refits], abs=1e-4)
    assert core.eb_normal_means(SEEDED.sharpe, SEEDED.se, leave_one_out=True).post_mean[18] == pytest.approx(
        0.923, abs=1e-3
    )


def test_james_stein_on_batting_averages():
    """Efron and Morris (1975)."""
    early = [
        0.4,
        0.378,
        0.356,
        0.333,
        0.311,
        0.311,
        0.289,
        0.267,
        0.244,
        0.244,
        *[0.222] * 5,
        0.2,
        0.178,
        0.156,
    ]
    later = [
        0.346,
        0.298,
        0.276,
        0.222,
        0.273,
        0.27,
        0.263,
        0.21,
        0.269,
        0.23,
        0.264,
        0.256,
        0.303,
        0.264,
        0.226,
        0.285,
        0.316,
        0.2,
    ]
    x, truth = (np.sqrt(45) * np.arcsin(2 * np.array(each) - 1) for each in (early, later))
    shrunk = core.james_stein(x, 1)
    assert np.ptp(shrunk) / np.ptp(x) == pytest.approx(0.209, abs=1e-3)
    assert (np.sum((x - truth) ** 2), np.sum((shrunk - truth) ** 2)) == pytest.approx((17.57, 5.00), abs=0.01)


def test_james_stein_targets_and_positive_part():
    assert core.james_stein(SEEDED.sharpe, SEEDED.se)[18] == pytest.approx(1.196, abs=1e-3)
    assert core.james_stein([3, 0, 4], 1, toward="zero") == pytest.approx(np.array([3, 0, 4]) * (1 - 1 / 25))
    assert core.james_stein([0.1, 0.2, 0.3, 0.4, 0.5], 1) == pytest.approx(0.3)


def test_robbins():
    """Efron and Hastie, Computer Age Statistical Inference, table 6.1."""
    assert core.robbins([7840, 1317, 239, 42, 14, 4, 4, 1]) == pytest.approx(
        [0.168, 0.363, 0.527, 1.33, 1.43, 6.00, 1.75], rel=3e-3
    )
    assert np.isnan(core.robbins([5, 0, 2])[1])


def test_tweedie_recovers_normal_shrinkage():
    x = np.random.default_rng(1).normal(2, np.sqrt(2), 20_000)
    at = np.linspace(*np.quantile(x, [0.01, 0.99]))
    fit = core.tweedie(x, 1)
    assert fit.curve(at) == pytest.approx(2 + (at - 2) / 2, abs=0.1)
    assert fit.monotone
    with pytest.raises(core.InputError, match="equal errors"):
        core.tweedie(x, np.linspace(1, 2, x.size))
