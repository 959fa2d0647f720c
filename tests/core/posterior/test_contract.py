"""What holds under every prior."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.posterior.families import FAMILIES


@st.composite
def platforms(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    k, spread, inequality = (
        draw(st.integers(5, 70)),
        draw(st.sampled_from([0, 0.4, 3])),
        draw(st.sampled_from([0, 2.3])),
    )
    se = 0.5 * np.exp(inequality * rng.uniform(-1, 1, k))
    return 0.5 + spread * rng.standard_t(3, k) + se * rng.standard_normal(k), se


def figures(post):
    return np.array([post.mean, *post.interval()])


@given(platforms(), st.sampled_from(list(FAMILIES)), st.sampled_from([1e-5, 1e4]))
def test_the_unit_and_the_order_of_rows_do_not_matter(platform, prior, unit):
    x, se = platform
    order = np.random.default_rng(0).permutation(x.size)
    post, other = core.fit(x, se, prior), core.fit(unit * x[order], unit * se[order], prior)
    assert figures(other) / unit == pytest.approx(figures(post)[:, order], abs=1e-4)
    assert other.tau.mean / unit == pytest.approx(post.tau.mean, abs=1e-4)
    assert other.p_best == pytest.approx(post.p_best[order], abs=2e-3)


@given(platforms(), st.sampled_from(list(FAMILIES)))
def test_summaries_agree_with_each_other_and_with_the_joint_draws(platform, prior):
    x, se = platform
    post = core.fit(x, se, prior)
    low, high = post.interval(0.9)
    assert post.prob_above(low) == pytest.approx(0.95, abs=1e-4)
    assert post.prob_above(high) == pytest.approx(0.05, abs=1e-4)
    assert (x.min() - 1e-6 <= post.mean).all() and (post.mean <= x.max() + se.max() / 5).all()
    assert ((post.own_weight >= 0) & (post.own_weight <= 1)).all()
    assert post.p_best.sum() == pytest.approx(1)
    draws = post.draws(20_000)
    assert (np.abs(draws.mean(axis=0, dtype=float) - post.mean) < 0.1 * post.sd).all()
    if prior != "nonparametric":  # whose atoms make its sd hang on rare events
        assert np.median(draws.std(axis=0) / post.sd) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("prior", ["normal", "student-t", "laplace"])
def test_no_spread_pools_everyone(prior):
    x, se = np.array([0.1, 0.9, 0.4]), np.array([0.5, 1, 0.25])
    post = core.fit(x, se, prior, tau=0)
    assert post.mean == pytest.approx(np.average(x, weights=se**-2))
    assert post.sd == pytest.approx(np.sum(se**-2) ** -0.5)
    assert post.p_best == pytest.approx(1 / 3)


@pytest.mark.parametrize("prior", FAMILIES)
def test_identical_records(prior):
    post = core.fit(np.full(8, 0.7), 0.5, prior)
    assert post.mean == pytest.approx(0.7)
    assert post.p_best == pytest.approx(1 / 8, abs=0.02)


def test_too_few_records_get_a_stated_tau():
    with pytest.warns(UserWarning, match="too few to learn tau"):
        post = core.fit([0.2, 0.5, 0.9], 0.5)
    assert post.prior.tau == post.tau.mean == 0.5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": [1, 2, np.nan, 4, 5]}, r"x\[2\]"),
        ({"se": [1, 1, 1, 0, 1]}, r"se\[3\]"),
        ({"se": [1, 1]}, "one error a record"),
        ({"prior": "cauchy"}, "Unknown prior"),
        ({"prior": "student-t", "nu": 2}, "above 2"),
        ({"tau": -1}, "0 or more"),
        ({"corr": 1.0}, "below 1"),
        ({"corr": np.eye(4)}, "5 by 5"),
        ({"corr": np.ones((5, 5))}, "positive definite"),
        ({"corr": np.tri(5)}, "symmetric"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(core.InputError, match=message):
        core.fit(**{"x": [1, 2, 3, 4, 5], "se": 1} | change)
