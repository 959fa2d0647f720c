from dataclasses import replace

import numpy as np
import pytest

from core.performance import evolution
from core.performance.evolution import evolution_of, evolutions_of
from core.report.manager import evolution_basis
from tests.support.books import review_with
from tests.support.performance import review_of
from tests.support.reviews import id_of
from tests.support.worlds import returns_in

FOCUS = {"focus": id_of("Fund 0")}


def history(managers=12):
    returns = returns_in("clusters", np.random.default_rng(0), managers, 60)[0]
    returns.iloc[:10, 0] = returns.iloc[:40, 1] = np.nan
    return returns


@pytest.mark.parametrize("settings", [{}, {"tau": 0.2}, {"years": 10}])
def test_the_last_point_is_the_reviews_own(settings):
    review = review_of(history(), settings=FOCUS | settings)
    found = evolution_of(review)
    assert [found.mean[-1], found.low[-1], found.high[-1]] == [
        review.posterior.mean[0],
        *review.focus_interval,
    ]
    assert (found.low < found.mean).all() and (found.mean < found.high).all()


def test_each_point_is_what_a_review_would_have_said_that_day():
    returns = history()
    found = evolution_of(review_of(returns, settings=FOCUS))
    assert str(found.periods[0]) == "2011-10-31"  # its twelfth month
    for point in (0, 5, -2):
        then = review_of(returns[: str(found.periods[point])], settings=FOCUS)
        assert [found.record[point], found.mean[point]] == pytest.approx(
            [then.records.raw[0], then.posterior.mean[0]]
        )


def test_later_returns_move_no_earlier_point_even_on_a_sample(monkeypatch):
    monkeypatch.setattr(evolution, "MOST_PEERS", 8)
    returns = history(20)
    changed = returns.copy()
    changed.iloc[-2:, :10], changed.iloc[-2:, 10:] = -0.1, np.nan
    first, second = (evolution_of(review_of(each, settings=FOCUS)) for each in (returns, changed))
    assert first.sampled and (first.mean[:-1] == second.mean[:-1]).all() and first.mean[-1] != second.mean[-1]


def test_a_dazzling_start_leaves_no_gap_and_missed_ranges_are_owned_up_to():
    returns = history()
    returns.iloc[10:30, 0] = 0.015 + 0.004 * np.random.default_rng(0).standard_normal(20)
    review = review_of(returns, settings=FOCUS)
    found = evolution_of(review)
    assert str(found.periods[0]) == "2011-10-31" and found.record[0] > 10
    assert found.centre[-1] == review.posterior.centre
    assert "outside" not in evolution_basis(replace(found, low=found.low - 9, high=found.high + 9))
    high = np.where(np.arange(len(found.high)) < 2, found.mean[-1] - 0.1, 9)
    assert "outside the range at 2 of" in evolution_basis(replace(found, low=high - 20, high=high))


def test_histories_fitted_together_are_those_fitted_alone_and_start_with_each_record():
    returns = returns_in("clusters", np.random.default_rng(5), 10, 72)[0]
    returns.iloc[:40, 1] = np.nan
    review = review_with(returns)
    old, young = ids = review.records.roster.ids[:2]
    together, alone = evolutions_of(review, ids), evolutions_of(review, [old])[old]
    assert together[old].mean == pytest.approx(alone.mean)
    assert together[young].periods[0] >= review.records.returns.periods[51]
    assert together[young].mean[-1] == review.posterior.mean[1] and len(together[young].periods) > 2
