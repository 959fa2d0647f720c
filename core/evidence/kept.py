"""The backtests, worked out once for each model and shared by the page and the pack."""

from core.evidence.backtest import Backtest, backtest
from core.evidence.weights import WeightsBacktest, backtest_weights
from core.review.review import Review


def backtest_of(review: Review) -> Backtest:
    return review.dataset.results.get((backtest, review.under(years=None).model), lambda: backtest(review))


def weights_backtest_of(review: Review) -> WeightsBacktest:
    key = backtest_weights, review.under(years=None).model, review.policy.cap, review.policy.turnover
    return review.dataset.results.get(key, lambda: backtest_weights(review))
