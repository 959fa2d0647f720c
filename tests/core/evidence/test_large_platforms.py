from dataclasses import replace

import numpy as np
import pytest

from core.allocation.outlook import Outlook
from core.evidence import backtest, sensitivity, weights
from core.records.measure import records_of
from core.report.backtest import backtest_design
from core.report.weights import weights_backtest_design
from tests.support.books import allocation_with, review_with, varied_returns
from tests.support.reviews import id_of


@pytest.fixture
def returns():
    return varied_returns(np.random.default_rng(4), 20, 72)


def test_a_large_platform_is_backtested_as_its_sample_would_be_and_says_so(monkeypatch, returns):
    chosen = sorted(returns, key=id_of)[:12]
    alone, whole = review_with(returns[[name for name in returns if name in chosen]]), review_with(returns)
    for module in (backtest, weights):
        monkeypatch.setattr(module, "MOST_MANAGERS", 12)
    assert backtest.backtest(whole).error == pytest.approx(backtest.backtest(alone).error)
    assert weights.backtest_weights(whole).returns == pytest.approx(weights.backtest_weights(alone).returns)
    assert "12 managers, taken at random" in backtest_design(backtest.backtest(whole))
    assert "12 managers, taken at random" in weights_backtest_design(weights.backtest_weights(whole))
    assert "random" not in backtest_design(backtest.backtest(alone))


@pytest.mark.parametrize("left_out", ["Fund 0", "Fund 3", "Fund 3 B"])
def test_a_refit_has_the_share_classes_that_a_fresh_search_finds(returns, left_out):
    returns["Fund 3 B"], returns["Fund 7 B"] = returns["Fund 3"] - 0.0005, returns["Fund 7"] - 0.0003
    dataset = review_with(returns).dataset
    measurement = replace(dataset.measurement, excluded=frozenset([id_of(left_out)]))
    kept, fresh = (
        dataset.remeasured(measurement).records.funds,
        records_of(dataset.platform, measurement).funds,
    )
    assert np.array_equal(kept.twin_of, fresh.twin_of) and (kept.twin_of != np.arange(21)).any()
    assert kept.gap == pytest.approx(fresh.gap)


def test_the_one_manager_tried_on_a_large_platform_is_the_outlier(monkeypatch, returns):
    returns["Fund 5"] -= 1.5 * returns["Fund 5"].std()
    monkeypatch.setattr(sensitivity, "VERY_MANY", 10)
    assert sensitivity.sensitivity(review_with(returns)).variants[-1].label.startswith("Without Fund 5,")


@pytest.mark.parametrize(
    ("label", "changes"),
    [
        ("No correction for smoothing", {"smoothing": False}),
        ("No allowance for shared luck", {"shared_luck": False}),
    ],
)
def test_a_row_judges_both_plans_as_a_review_of_its_own_would(returns, label, changes):
    returns["Fund 2"] = returns["Fund 2"].ewm(alpha=0.4).mean()
    allocation = allocation_with(returns=returns, confidence=75)
    row = next(each for each in sensitivity.sensitivity(allocation.review).variants if each.label == label)
    alone = Outlook(allocation.review.remeasured(**changes))
    for found, plan in ((row.proposal, allocation.on_the_table), (row.suggestion, allocation.suggested)):
        expected = alone.effect(plan.limits.current, plan.amounts)
        assert (found.change, found.low, found.high) == pytest.approx(
            (expected.change, expected.low, expected.high)
        )
        assert found.confidence == 0.75
