import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

import core
from core.toolkit.diagnostics import diagnose
from core.toolkit.marginal import Marginal

SEEDED = core.seeded_platform()
PILED = 0.5 + 0.5 * (SEEDED.sharpe - 0.5)
SAMPLERS = [
    (core.gibbs_hierarchical, 4000),
    (core.metropolis_hierarchical, 15_000),
    (core.hmc, 1500),
    (core.gibbs_student_t, 5000),
]


def rng():
    return np.random.default_rng(11)


def autoregression(phi, shape):
    return lfilter([1], [1, -phi], rng().standard_normal(shape))


def test_metropolis_samples_a_normal():
    chain = core.metropolis(lambda x: -0.5 * ((x - 3) / 2) ** 2, 0.0, 40_000, 4.8, rng())
    assert (chain.draws.mean(), chain.draws.std()) == pytest.approx((3, 2), abs=0.07)
    assert chain.acceptance_rate == pytest.approx(2 / np.pi * np.arctan(2 / 2.4), abs=0.01)


@pytest.mark.parametrize(("sampler", "length"), SAMPLERS)
@pytest.mark.parametrize(
    ("x", "corr"),
    [(SEEDED.sharpe, None), (PILED, None), (SEEDED.sharpe, 0.3)],
    ids=["seeded", "piled", "correlated"],
)
def test_samplers_agree_with_quadrature(sampler, length, x, corr):
    draws = sampler(x, SEEDED.se, length, rng(), chains=4, corr=corr)
    exact = core.fit(x, SEEDED.se * np.sqrt(1 - (corr or 0)), draws.prior.family)
    assert diagnose(draws.tau, draws.m).passed and not draws.divergences
    assert draws.tau.mean() == pytest.approx(exact.tau.mean, abs=0.01)
    assert np.quantile(draws.tau, [0.025, 0.975]) == pytest.approx(exact.tau.interval(), abs=0.03)
    assert draws.theta.mean(axis=(0, 1)) == pytest.approx(exact.mean, abs=0.04)
    assert draws.theta.std(axis=(0, 1)) == pytest.approx(np.sqrt(exact.sd**2 + (corr or 0) / 3), abs=0.03)


def test_gibbs_mixes_near_zero_and_meets_empirical_bayes_when_units_are_many():
    assert core.ess(core.gibbs_hierarchical(PILED, SEEDED.se, 4000, rng()).tau) > 1000
    x = rng().normal(0.5, 0.7, 2000)
    draws, plug_in = core.gibbs_hierarchical(x, 0.5, 1000, rng()), core.eb_normal_means(x, 0.5)
    assert draws.theta.shape == (1000, 2000)
    assert draws.tau.mean() == pytest.approx(plug_in.tau2**0.5, abs=0.005)
    assert draws.theta.mean(axis=0) == pytest.approx(plug_in.post_mean, abs=0.06)


def test_the_gradient_is_the_densitys():
    model, at = Marginal.of(SEEDED.sharpe, SEEDED.se, 0.2), np.array([[0.3, -1.2]])
    slopes = [
        (model.log_density(at + step) - model.log_density(at - step))[0] / 2e-6 for step in 1e-6 * np.eye(2)
    ]
    assert model.gradient(at)[0] == pytest.approx(slopes, abs=1e-5)


def test_hmc_reports_divergences():
    assert core.hmc(SEEDED.sharpe, SEEDED.se, 100, rng(), step=5).divergences > 0


@pytest.mark.parametrize("phi", [0, 0.5, 0.9])
def test_ess_of_an_autoregression(phi):
    assert core.ess(autoregression(phi, 100_000)) == pytest.approx(100_000 * (1 - phi) / (1 + phi), rel=0.08)


@pytest.mark.parametrize("phi", [-0.3, 0, 0.6, 0.95])
@pytest.mark.parametrize("shift", [0, 0.5])
def test_diagnostics_against_arviz(phi, shift):
    """Checked with arviz-stats 0.8."""
    chains = np.exp(autoregression(phi, (4, 1001)) + shift * np.arange(4)[:, None]).round(1)
    assert core.rhat(chains) == pytest.approx(array_stats.rhat(chains), abs=1e-4)
    assert core.ess(chains) == pytest.approx(array_stats.ess(chains), rel=0.02)


def test_frozen_or_undefined_chains_fail():
    good = autoregression(0, (4, 1000))
    assert diagnose(good).passed
    for bad in (
        np.ones((4, 1000)),
        np.vstack([good[:3], np.zeros(1000)]),
        good * np.nan,
        good + np.arange(4)[:, None],
    ):
        assert not diagnose(good, bad).passed
