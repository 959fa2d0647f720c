import numpy as np
import pandas as pd
import pytest

from core.performance.likeness import correlation_matrix
from tests.support.performance import FAULTS, clean_platform, flag_rates, performance_of, share_caught
from tests.support.worlds import returns_in


def kinds(performance, manager=0):
    return [flag.kind for flag in performance.flags.get(manager, [])]


@pytest.fixture
def returns():
    return returns_in("clusters", np.random.default_rng(3), 12, 72)[0]


@pytest.mark.parametrize("world", ["clean", "ragged", "fat tails", "mixed risk", "one market"])
def test_at_most_one_ordinary_manager_in_ten_is_flagged(world):
    assert flag_rates(clean_platform(world, 120), 20, 1)["any"] <= 0.1


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_caught(fault):
    assert share_caught(fault, 12, np.random.default_rng(1)) >= (0.25 if fault.startswith("Los") else 0.75)


def test_a_loss_is_judged_by_the_managers_own_risk(returns):
    returns["Fund 0"] *= 0.3
    returns["Fund 1"] *= 2
    returns.iloc[-12:, :2] = np.tile([[-0.015], [0.0]], (6, 2))
    performance = performance_of(returns)
    assert performance.flags[0][0].figures["loss"] == pytest.approx(0.985**6 - 1)
    assert "loss" not in kinds(performance, 1)


def test_a_heavy_loss_is_remarked_on_however_risky_the_manager(returns):
    returns["Fund 0"] *= 5
    returns.iloc[-12:, 0] = np.tile([-0.07, 0.01], 6)
    assert kinds(performance_of(returns)) == ["laggard"]


def test_a_late_manager_is_still_checked_and_a_closed_one_is_not(returns):
    returns.iloc[-7, 0], returns.iloc[-6:, 0] = -0.4, np.nan
    assert {"loss", "late"} <= set(kinds(performance_of(returns, capital=np.ones(12))))
    assert kinds(performance_of(returns)) == []


def test_a_holiday_is_not_lateness():
    days = pd.DataFrame(
        np.random.default_rng(0).normal(0, 0.01, (400, 3)), pd.bdate_range("2020", periods=400)
    )
    days.iloc[-2:, 0] = days.iloc[-15:, 1] = np.nan
    performance = performance_of(days)
    assert "late" not in kinds(performance, 0) and "late" in kinds(performance, 1)


def test_a_declared_share_class_is_not_a_twin(returns):
    returns["Fund 0"] = returns["Fund 1"] - 0.001
    assert "twin" in kinds(performance_of(returns))
    assert "twin" not in kinds(performance_of(returns, fund=["Fund 1", *[""] * 11]))


def test_correlations_are_pairwise():
    returns = returns_in("ragged", np.random.default_rng(0), 10)[0]
    expected = returns.corr(min_periods=12).to_numpy()
    assert correlation_matrix(returns.to_numpy()) == pytest.approx(expected, nan_ok=True)
