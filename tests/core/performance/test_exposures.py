import numpy as np
import pytest
import statsmodels.api as sm

from core.performance.benchmarks import WHOLE_PLATFORM, strategy_key
from core.performance.performance import betas
from core.performance.regression import regress
from tests.support.performance import alpha_coverage, market_world, performance_of, review_of
from tests.support.reviews import id_of, seeded_review


def ols(y, x):
    return sm.OLS(y, sm.add_constant(x), missing="drop").fit()


def test_ragged_regressions_tie_to_statsmodels():
    returns, factors, _ = market_world(np.random.default_rng(0), 12, 120, 3, world="ragged")
    cash = np.linspace(0, 0.004, 120)
    performance = performance_of(returns, None, factors, cash=cash)
    found = performance.exposures.regression
    plain = np.flatnonzero((found.periods >= 24) & ~found.lagged)
    assert plain.size >= 8
    for row in plain:
        fit = ols(returns.iloc[:, row] - cash, factors)  # no cash comes off a factor
        assert [found.alpha[row] / 12, *found.betas[row]] == pytest.approx(fit.params.tolist(), abs=1e-8)
        assert [found.alpha_se[row] / 12, *found.beta_se[row]] == pytest.approx(fit.bse.tolist(), abs=1e-8)
        assert found.explained[row] == pytest.approx(max(fit.rsquared_adj, 0))


def test_a_smoothed_manager_gets_the_sum_of_lagged_betas():
    rng = np.random.default_rng(0)
    market = rng.normal(0.005, 0.04, 122)
    lags = np.column_stack([market[2:], market[1:-1], market[:-2]])
    smoothed = lags @ [0.5, 0.3, 0.2] + rng.normal(0, 0.005, 120)
    found = regress(np.r_[np.nan, np.nan, smoothed][:, None], market[:, None], 12)
    assert found.betas[0, 0] == pytest.approx(ols(smoothed, lags).params[1:].sum())
    assert found.betas[0, 0] == pytest.approx(1, abs=0.05)
    assert found.unlagged_beta[0] == pytest.approx(ols(smoothed, lags[:, 0]).params[1])


def test_many_factors_on_a_short_record_beat_least_squares():
    returns, factors, truth = market_world(np.random.default_rng(0), 200, 14, 10, world="clean")
    found = regress(returns.to_numpy(), factors.to_numpy(), 12)
    plain = 12 * np.linalg.lstsq(sm.add_constant(factors), returns)[0][0]
    assert np.mean((found.alpha - truth) ** 2) < 0.8 * np.mean((plain - truth) ** 2)


def test_each_strategy_can_have_its_own_benchmark():
    returns, indices, _ = market_world(np.random.default_rng(0), 4, 60, 2)
    cash, facts = np.full(60, 0.003), {"strategy": ["Macro", "Macro", "Credit", ""]}
    indices.insert(0, "Average", returns.mean(axis=1))

    def check(choices, used):
        review = review_of(returns, indices, cash=cash, settings={"benchmarks": choices}, **facts)
        fits = [
            ols(returns[fund] - cash, indices[f"Factor {n}"] - cash)
            for fund, n in zip(returns, used, strict=True)
        ]
        assert betas(review) == pytest.approx([fit.params.iloc[1] for fit in fits])

    check({}, [0, 0, 0, 0])
    check({strategy_key("Macro"): id_of("Factor 1")}, [1, 1, 0, 0])
    check({WHOLE_PLATFORM: id_of("Factor 1"), strategy_key("Credit"): id_of("Factor 0")}, [1, 1, 0, 1])
    facts["other"] = {"Benchmark": ["factor 1", "", "Factor 1", "Not in the file"]}
    check({strategy_key("Credit"): id_of("Factor 0")}, [1, 0, 0, 0])


def test_factors_come_first_unless_benchmarks_are_asked_for():
    returns, markets, _ = market_world(np.random.default_rng(0), 3, 60, 3)
    markets.columns = ["Mkt-RF", "SMB", "Index"]
    parts = returns, markets[["Index"]], markets[["SMB", "Mkt-RF"]]
    by_factors, by_index = (
        betas(review_of(*parts, settings={"alpha_against": each}))[0] for each in (None, "benchmarks")
    )
    assert by_factors == pytest.approx(ols(returns["Fund 0"], parts[2]).params["Mkt-RF"])
    assert by_index == pytest.approx(ols(returns["Fund 0"], parts[1]).params["Index"])


def test_with_no_market_there_is_no_beta():
    returns = market_world(np.random.default_rng(0), 6)[0]
    assert np.isnan(betas(review_of(returns))).all() and np.isnan(betas(seeded_review())).all()


def test_a_tracker_has_a_beta_of_one_and_no_alpha():
    returns, index, _ = market_world(np.random.default_rng(0), 6)
    returns["Fund 0"] = index["Factor 0"]
    exposures = performance_of(returns, index).exposures
    assert [exposures.beta[0], exposures.regression.alpha[0]] == pytest.approx([1, 0], abs=1e-8)
    assert not abs(exposures.shrunk.mean[0]) > 1e-6 and np.isfinite(exposures.shrunk.mean[1:]).all()


@pytest.mark.parametrize("world", [{}, {"factors": 8, "months": 24}, {"smoothed": 10}])
def test_shrunk_alphas_hold_the_truth_and_beat_the_raw_ones(world):
    held, _, _, error = alpha_coverage(40, 1, **world)
    assert 0.91 < held < 0.99 and error < 0.75
