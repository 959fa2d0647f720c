import numpy as np
import pytest

import core
from tests.support.slow_posterior import SlowPosterior, population_density


def platform(k, tau=0.4, se=3**-0.5, seed=1):
    rng = np.random.default_rng(seed)
    se = np.broadcast_to(se, k).astype(float)
    return 0.5 + tau * rng.standard_normal(k) + se * rng.standard_normal(k), se


def with_outlier(k, value):
    x, se = platform(k)
    x[0] = value
    return x, se


def many():
    x, se = platform(5000)
    return np.round(x, 1), se  # repeats keep the slow method affordable


# Records, errors, and the edges of the slow method's panels in τ.
WIDE = np.r_[0, np.geomspace(0.02, 3000, 14)]
CASES = {
    "five managers": (*platform(5), WIDE),
    "five, one far away": (*with_outlier(5, 9.0), WIDE),
    "five thousand": (*many(), np.linspace(0.3, 0.6, 9)),
    "piled at zero": (
        np.round(0.5 + 0.3 * np.random.default_rng(2).normal(size=50), 1),
        np.full(50, 0.6),
        WIDE[:8],
    ),
    "far outlier": (*with_outlier(30, 24.1), np.geomspace(0.1, 20, 14)),
    "errors differ 100-fold": (
        *platform(12, se=np.geomspace(0.02, 2, 12)),
        np.r_[0, np.geomspace(0.02, 9, 11)],
    ),
}
PRIORS = [("normal", 4), ("student-t", 4), ("laplace", 4)]


def slow(x, se, family, nu, tau_edges):
    def centre_edges(tau):
        precision = 1 / (se**2 + tau**2)
        sd, middles = precision.sum() ** -0.5, [precision @ x / precision.sum(), np.median(x)]
        return np.linspace(min(middles) - 6.5 * sd, max(middles) + 6.5 * sd, 11)

    return SlowPosterior(x, se, family, nu, tau_edges, centre_edges)


def assert_agrees(post, reference, x, se):
    low, high = post.interval()
    for i in {x.argmax(), se.argmax(), np.argsort(x)[len(x) // 2]}:
        assert (post.mean[i], low[i], high[i]) == pytest.approx(reference.summary(i), abs=1e-3)


@pytest.mark.parametrize(("family", "nu"), PRIORS)
@pytest.mark.parametrize("case", CASES)
def test_learnt_tau(case, family, nu):
    x, se, tau_edges = CASES[case]
    post, reference = core.fit(x, se, prior=family, nu=nu), slow(x, se, family, nu, tau_edges)
    assert post.tau.mean == pytest.approx(reference.tau_mean, abs=1e-3)
    assert_agrees(post, reference, x, se)


@pytest.mark.parametrize(("family", "nu"), [("student-t", 3), ("student-t", 30), ("laplace", 4)])
@pytest.mark.parametrize("tau", [0.05, 0.4, 3.0])
def test_fixed_tau(tau, family, nu):
    x, se = with_outlier(40, 3.5)
    assert_agrees(core.fit(x, se, prior=family, nu=nu, tau=tau), slow(x, se, family, nu, tau), x, se)


@pytest.mark.parametrize(
    ("records", "family", "nu", "tau"),
    [
        (platform(60, tau=2.2, se=0.2, seed=3), "student-t", 3, 0.1),
        (platform(50, tau=1.5, seed=4), "student-t", 4, 0.02),
        ((np.r_[platform(20, tau=0.1, se=0.22)[0], 3.7], np.full(21, 0.22)), "laplace", 4, 0.02),
    ],
    ids=["lopsided centre", "centre wider than tau", "record on the brink of being followed"],
)
def test_fixed_tau_far_below_the_records_spread(records, family, nu, tau):
    x, se = records
    reference = SlowPosterior(x, se, family, nu, tau, lambda _: np.linspace(-1.5, 2.5, 200))
    assert_agrees(core.fit(x, se, prior=family, nu=nu, tau=tau), reference, x, se)


@pytest.mark.parametrize(("family", "nu"), PRIORS)
def test_joint_draws_give_the_integrated_chances(family, nu):
    x, se = platform(12, tau=0.8, se=np.geomspace(0.3, 1, 12))
    theta, centres = np.linspace(-6, 7, 1301), np.linspace(-2, 3, 101)[:, None, None]
    mass = population_density(family, nu)((theta - centres) / 0.4) * np.exp(
        -0.5 * ((x[:, None] - theta) / se[:, None]) ** 2
    )
    weights = mass.sum(axis=2).prod(axis=1)
    weights /= weights.sum()
    mass /= mass.sum(axis=2, keepdims=True)
    below = mass.cumsum(axis=2) - mass / 2
    best = weights @ (mass / below * below.prod(axis=1, keepdims=True)).sum(axis=2)
    second_beats_first = weights @ (mass[:, 1] * below[:, 0]).sum(axis=1)

    post = core.fit(x, se, prior=family, nu=nu, tau=0.4)
    assert post.p_best == pytest.approx(best, abs=0.012)
    gap = post.weighted_sum(np.r_[1, -1, np.zeros(10)])
    assert gap.cdf(0)[0] == pytest.approx(second_beats_first, abs=0.012)
