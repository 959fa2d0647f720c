import empyrical
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.performance.performance import Performance
from core.performance.periods import by_month
from core.performance.results import results_of
from core.records.frames import platform_of
from tests.support.performance import monthly, performance_of
from tests.support.reviews import review_from, seeded_review
from tests.support.worlds import returns_in


def daily_returns(end):
    dates = pd.bdate_range("2017-03-01", end)
    returns = pd.DataFrame(np.random.default_rng(1).normal(3e-4, 0.01, (len(dates), 3)), dates, list("ABC"))
    returns.iloc[:300, 1] = returns.iloc[10::37, 2] = np.nan  # a late start, and holidays of its own
    return returns


@pytest.mark.parametrize(
    ("returns", "per_year"),
    [
        (returns_in("fat tails", np.random.default_rng(0), 8, 70)[0], 12),
        (returns_in("ragged", np.random.default_rng(0), 20)[0], 12),
        (daily_returns("2020-06-17"), 252),
    ],
    ids=["monthly", "ragged", "daily"],
)
def test_whole_records_tie_to_empyrical(returns, per_year):
    results = performance_of(returns, cash=np.full(len(returns), 0.02 / per_year)).results
    for row, name in enumerate(returns):
        own = returns[name].dropna()
        value = empyrical.cum_returns(own, starting_value=1)
        assert [
            results.annual_return[row],
            results.volatility[row],
            results.max_drawdown[row],
            results.total_return[row],
            results.drawdown[row],
        ] == pytest.approx(
            [
                empyrical.annual_return(own, annualization=per_year),
                empyrical.annual_volatility(own, annualization=per_year),
                empyrical.max_drawdown(own),
                empyrical.cum_returns_final(own),
                value.iloc[-1] / max(value.max(), 1) - 1,
            ],
            abs=1e-12,
        )


@pytest.mark.parametrize(
    ("returns", "starts"),
    [
        (daily_returns("2020-06-17"), ("2020-03-18", "2020", "2019-06-18", "2017-06-18")),
        (daily_returns("2020-05-29"), ("2020-03", "2020", "2019-06", "2017-06")),  # May's last working day
        (returns_in("clean", np.random.default_rng(0), 3, 68)[0], ("2015-06", "2015", "2014-09", "2012-09")),
    ],
)
def test_periods_follow_the_calendar(returns, starts):
    results = performance_of(returns).results
    quarter, year_to_date, year, three = (empyrical.cum_returns_final(returns[start:]) for start in starts)
    assert results.return_3m == pytest.approx(quarter.to_numpy())
    assert results.return_ytd == pytest.approx(year_to_date.to_numpy())
    assert results.return_12m == pytest.approx(year.to_numpy())
    assert results.return_3y[[0, 2]] == pytest.approx((1 + three.iloc[[0, 2]].to_numpy()) ** (1 / 3) - 1)


def test_a_period_that_is_not_covered_has_no_return():
    returns = returns_in("clean", np.random.default_rng(0), 4, 30)[0]
    returns.iloc[-1, 1] = returns.iloc[-8, 2] = returns.iloc[:-4, 3] = np.nan  # late, a gap, and new
    performance = performance_of(returns)
    assert len(performance.review.records) == 3
    assert np.isnan(performance.results.return_3m).tolist() == [False, True, False, False]
    assert np.isnan(performance.results.return_12m).tolist() == [False, True, True, True]
    assert np.isnan(performance.results.return_3y).all()
    assert np.isnan(performance_of(daily_returns("2020-06-17")).results.return_3y[1])


def test_annual_returns_have_no_quarter_and_undated_ones_no_year_to_date():
    values = {"A": [0.1, -0.2, 0.3, 0.05]}
    annual = results_of(
        platform_of(pd.DataFrame(values, pd.date_range("2010", periods=4, freq="YE"))).returns
    )
    undated = results_of(platform_of(pd.DataFrame(values), 4).returns)
    assert np.isnan([annual.return_3m, undated.return_ytd]).all()
    assert [annual.return_12m[0], undated.return_3m[0]] == pytest.approx([0.05, 0.05])


@given(st.lists(st.floats(-1, 1), min_size=2, max_size=30))
def test_drawdowns_count_from_the_first_unit(values):
    results = results_of(platform_of(monthly({"A": values}), 12).returns)
    assert -1 <= results.max_drawdown[0] <= min(results.drawdown[0], min(values) + 1e-12, 0)
    assert results.drawdown[0] <= min(results.total_return[0], 0) + 1e-12


def test_days_compound_into_months():
    returns = daily_returns("2020-06-17")
    expected = (1 + returns).resample("ME").prod(min_count=1) - 1
    assert by_month(platform_of(returns).returns).total == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_a_summary_says_what_to_add():
    with pytest.raises(InputError, match="Add a file with a date"):
        _ = Performance(seeded_review()).results


def test_an_excluded_manager_is_named_and_not_counted():
    returns = returns_in("clean", np.random.default_rng(0), 4)[0]
    performance = Performance(review_from(returns.to_csv(), {"exclude": ["Fund 1"]}))
    assert performance.cast.unusable == ("Fund 1",)
    assert performance.platform.returns.total[:, 0] == pytest.approx(
        returns.drop(columns="Fund 1").mean(axis=1)
    )


def test_one_early_reporter_does_not_make_everyone_else_late():
    returns = returns_in("clean", np.random.default_rng(0), 6)[0]
    returns.iloc[-1, 1:] = np.nan
    performance = performance_of(returns)
    assert performance.results.return_3m == pytest.approx(((1 + returns[-4:-1]).prod() - 1).to_numpy())
    assert performance.results.total_return == pytest.approx(((1 + returns).prod() - 1).to_numpy())
    assert performance.platform.returns.total[:, 0] == pytest.approx(returns[:-1].mean(axis=1).to_numpy())
    assert "late" not in [flag.kind for flag in performance.all_flags]
