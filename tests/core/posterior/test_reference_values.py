"""Published values, and dense-grid integrations made outside this project."""

import numpy as np
import pytest

import core

SEEDED = core.seeded_platform()
BEST = 18


def test_the_seeded_platform():
    top = np.argsort(-SEEDED.sharpe)[:3]
    assert (SEEDED.sharpe.mean(), SEEDED.sharpe.std(ddof=1)) == pytest.approx((0.509, 0.708), abs=5e-4)
    assert ((SEEDED.sharpe < 0).sum(), SEEDED.names[top[0]]) == (12, "Manager 19")
    found = np.concatenate([SEEDED.sharpe[top], SEEDED.truth[top], SEEDED.next_period[top]])
    assert found == pytest.approx([2.407, 1.817, 1.453, 1.067, 0.958, 1.682, 1.694, 0.575, 0.988], abs=5e-4)


@pytest.mark.parametrize(
    ("prior", "nu", "expected"),
    [
        ("normal", 4, (0.3934, 0.0807, 0.6608, 0.094, 1.1055, 0.4018, 2.0164, 0.059)),
        ("student-t", 10, (0.3977, 0.0811, 0.6780, 0.094, 1.1680, 0.4035, 2.2600, 0.057)),
        ("student-t", 4, (0.4189, 0.0816, 0.7452, 0.093, 1.2794, 0.4053, 2.6066, 0.054)),
        ("laplace", 4, (0.4051, 0.0805, 0.7174, 0.095, 1.2733, 0.4061, 2.5035, 0.053)),
    ],
)
def test_full_bayes(prior, nu, expected):
    post = core.fit(SEEDED.sharpe, SEEDED.se, prior, nu)
    low, high = post.interval(0.95)
    tau = post.tau.mean, *post.tau.interval(), post.tau.prob_below(0.2)
    best = post.mean[BEST], low[BEST], high[BEST], post.predictive(BEST, 3).cdf(0)[0]
    assert (*tau, *best) == pytest.approx(expected, abs=1e-3)


def test_chance_of_being_best():
    assert core.fit(SEEDED.sharpe, SEEDED.se).p_best[BEST] == pytest.approx(0.25, abs=0.005)


@pytest.mark.parametrize(
    ("years", "tau", "mean"), [(6, None, 1.782), (10, None, 2.034), (3, 0.2, 0.712), (3, 0.8, 1.757)]
)
def test_what_ifs(years, tau, mean):
    assert core.fit(SEEDED.sharpe, years**-0.5, tau=tau).mean[BEST] == pytest.approx(mean, abs=1e-3)


def test_eight_schools():
    """Rubin (1981), against bayesmeta."""
    post = core.fit([28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18])
    assert (post.tau.mean, post.mean[0]) == pytest.approx((6.5755, 11.3995), abs=1e-3)


@pytest.mark.parametrize("managers", [10, 50])
def test_the_top_records_interval_holds_the_truth(managers):
    rng, held = np.random.default_rng(managers), []
    for _ in range(2000):
        truth = rng.normal(0.5, 0.4, managers)
        x = truth + rng.standard_normal(managers) / np.sqrt(3)
        low, high = core.fit(x, 3**-0.5).marginals[[x.argmax()]].interval()
        held.append(low[0] < truth[x.argmax()] < high[0])
    assert 0.93 <= np.mean(held) <= 0.97


def test_nonparametric_means_come_near_the_bayes_rule():
    rng = np.random.default_rng(0)
    truth = np.where(rng.random(3000) < 0.2, 3.0, 0.0)
    x = truth + rng.standard_normal(3000)
    oracle = 3 / (1 + 4 * np.exp(4.5 - 3 * x))
    assert np.mean((core.fit(x, 1, "nonparametric").mean - truth) ** 2) < 1.1 * np.mean((oracle - truth) ** 2)
