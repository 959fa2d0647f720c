import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.performance.pro_forma import Holdings
from tests.support.performance import performance_of
from tests.support.reviews import id_of
from tests.support.worlds import returns_in

RETURNS = returns_in("correlated", np.random.default_rng(0), 3, 36)[0]  # 2010 to 2012
A, B, C = (RETURNS[name].to_numpy() for name in RETURNS)


def history(performance):
    return performance.pro_forma.returns.total[:, 0]


def test_with_no_capital_everyone_counts_equally_while_they_ran():
    returns = returns_in("ragged", np.random.default_rng(0), 30)[0].dropna(how="all")
    performance = performance_of(returns)
    assert performance.pro_forma.equal and performance.roster.closed.any()
    assert history(performance) == pytest.approx(returns.mean(axis=1).to_numpy())


def test_a_candidate_holds_nothing():
    assert history(performance_of(RETURNS, capital=[30, 10, np.nan])) == pytest.approx(0.75 * A + 0.25 * B)


@pytest.mark.parametrize("since", ["2011-12-15", "2011-12-31", "2012-01-01", "2012-01-03"])
def test_a_manager_counts_from_the_first_whole_month_invested(since):
    dates = np.array(["NaT", since, "NaT"], dtype="datetime64[D]")
    found = history(performance_of(RETURNS, capital=[30, 10, 0], invested_since=dates))
    assert found == pytest.approx(np.r_[A[:24], (0.75 * A + 0.25 * B)[24:]])


def test_saved_capital_is_held_from_its_meeting_and_keeps_a_manager_since_sold():
    meeting = Holdings("2012-09-30", {id_of("Fund 0"): 10, id_of("Fund 1"): 30})
    hired = np.array(["NaT", "NaT", "2012-12-01"], dtype="datetime64[D]")
    performance = performance_of(RETURNS, meetings=[meeting], capital=[50, 0, 20], invested_since=hired)
    gains = [10 * ((1 + A[33:]).prod() - 1), 30 * ((1 + B[33:]).prod() - 1), 20 * C[35]]
    assert performance.pro_forma.saved_from == 33
    assert performance.pro_forma.contributions(33).money == pytest.approx(gains)
    assert history(performance)[:34] == pytest.approx((0.25 * A + 0.75 * B)[:34])


def test_a_late_manager_is_left_out_and_not_taken_as_flat():
    late = RETURNS.copy()
    late.iloc[-1, 0] = np.nan
    performance = performance_of(late, capital=[20, 20, 10])
    assert history(performance)[-1] == pytest.approx((2 * B[-1] + C[-1]) / 3)
    assert performance.pro_forma.unreported == pytest.approx(0.4)


def test_a_holiday_does_not_lend_a_manager_the_others_return():
    returns = pd.DataFrame(
        np.random.default_rng(0).normal(0, 0.01, (300, 2)), pd.bdate_range("2020", periods=300)
    )
    returns.iloc[100, 0] = np.nan
    assert history(performance_of(returns))[100] == pytest.approx(returns.iloc[100, 1] / 2)


@given(st.integers(0, 1000))
def test_contributions_add_up_to_the_platforms_return(seed):
    rng = np.random.default_rng(seed)
    returns = returns_in("ragged", rng, 12)[0]
    performance = performance_of(returns, capital=rng.uniform(1, 50, 12))
    assert performance.contributions.points.sum() == pytest.approx(
        np.nanprod(1 + history(performance)[-12:]) - 1
    )


def test_shares_of_risk_are_eulers():
    weights = np.array([0.5, 0.3, 0.2])
    parts = weights * (RETURNS.cov().to_numpy() @ weights)
    assert performance_of(RETURNS, capital=weights).pro_forma.risk_shares == pytest.approx(
        parts / parts.sum()
    )


def test_a_holding_too_new_to_be_listed_at_a_meeting_still_counts():
    meeting = Holdings("2012-11-30", {id_of("Fund 0"): 10, id_of("Fund 1"): 0})
    since = np.array(["2010-01-01", "2010-01-01", "2012-06-01"], dtype="datetime64[D]")
    performance = performance_of(RETURNS, meetings=[meeting], capital=[5, 5, 30], invested_since=since)
    assert history(performance)[-1] == pytest.approx(0.25 * A[-1] + 0.75 * C[-1])


def test_typed_capital_is_used_once_every_manager_has_some():
    typed = {id_of("Fund 0"): 30, id_of("Fund 1"): 10}
    assert performance_of(RETURNS, settings={"capital": typed}).pro_forma.equal
    whole = performance_of(RETURNS, settings={"capital": typed | {id_of("Fund 2"): 0}})
    assert history(whole) == pytest.approx(0.75 * A + 0.25 * B)
