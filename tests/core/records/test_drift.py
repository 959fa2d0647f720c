"""How much of a record lasts, against simulated skill."""

import numpy as np
import pytest

import core
from core.model.model import Model
from core.records.drift import MEMORY_YEARS, Drift
from tests.support.worlds import drifting, flattered, records_in


def share_in(returns):
    return core.measure(returns).traits.drift.share


@pytest.mark.parametrize(("years", "silence"), [(1, 0), (5, 0), (20, 0), (5, 2)])
def test_the_closed_forms_match_sums_over_days(years, silence):
    past = -silence - np.linspace(0, years, 2001)[1::2]
    ahead = np.exp(-np.linspace(0, 3, 2001)[1::2] / MEMORY_YEARS).mean()
    shown = 0.4 + 0.6 * np.exp(-np.abs(past[:, None] - past) / MEMORY_YEARS).mean()
    slope = (0.4 + 0.6 * ahead * np.exp(past / MEMORY_YEARS).mean()) / shown
    drift = Drift(0.6, 0, np.array([years]), np.array([silence]))
    assert (drift.shown[0], drift.lasting[0]) == pytest.approx((shown, slope), rel=1e-3)


@pytest.mark.parametrize("passing", [0, 0.3, 0.6, 0.9])
def test_the_passing_share_is_learnt(passing):
    returns = drifting(np.random.default_rng(0), 2000, 120, passing)[0]
    assert share_in(returns) == pytest.approx(passing, abs=0.1)


def test_a_longer_record_of_a_star_is_trusted_more():
    returns = drifting(np.random.default_rng(4), 40, 120, 0.9)[0]
    returns["Fund 0"] += 0.02
    records = core.measure(returns, confirmed=returns.columns)
    lows, highs = np.transpose([np.array(Model(stretch=n).fit(records).interval())[:, 0] for n in (2, 4, 10)])
    assert (np.diff(lows) > 0).all() and (np.diff(highs - lows) < 0).all()


def test_flattering_early_years_are_not_taken_for_drift():
    assert share_in(flattered(np.random.default_rng(1), 2000, ragged=False)[0]) < 0.1


def test_funds_that_trade_alike_count_for_less():
    rng = np.random.default_rng(2)
    shares = [records_in("strategies", rng, 500)[0].traits.drift.share for _ in range(10)]
    assert max(shares) < 0.6  # five styles' luck would otherwise pass for 500 funds' drift


def test_drifting_skill_delivers_what_is_expected_of_it():
    returns, truth, _ = drifting(np.random.default_rng(3), 3000, 48, 0.9)
    post = core.assess(core.measure(returns))
    assert np.polyfit(post.mean, truth, 1)[0] == pytest.approx(1, abs=0.2)
    constant = core.fit(post.records.sharpe, post.records.se)
    assert np.polyfit(constant.mean, truth, 1)[0] < 0.6
