"""Public fund files, against a few lines of pandas."""

import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.evidence.backtest import backtest
from core.reading.options import Question
from tests.support.reading import question, reasons, records_of
from tests.support.reviews import review_from


def dated(path):
    return pd.read_csv(path, index_col=0)


# How pandas gets each file's returns, the periods a year, the answers needed, and how many are ranked.
RETURNS = {
    "cta_altegris_wide_clean.csv": (dated, 12, {}, 237),
    "pa_futures_trend.csv": (dated, 12, {}, 22),
    "pa_managers.csv": (lambda path: dated(path).sub(dated(path)["US 3m TR"], axis=0), 12, {}, 6),
    "edhec_percent_ddmmyyyy.csv": (dated, 12, {}, 13),
    "chile_afp_daily_nav.csv": (lambda path: pd.read_csv(path, index_col="Fecha").pct_change(), 365, {}, 11),
    "islp_fund_simulated.csv": (pd.read_csv, 12, {"frequency": "monthly"}, 2000),
    "french_ff3_factors.CSV": (
        lambda path: pd.read_csv(path, skiprows=3, nrows=1080),
        12,
        {"cash": "excess"},
        3,
    ),
}


@pytest.mark.parametrize("name", RETURNS)
def test_raw_sharpe_ratios(real_data, name):
    load, per_year, answers, ranked = RETURNS[name]
    content = (real_data / name).read_bytes()
    if answers:
        with pytest.raises(Question):
            records_of(content)
    records = records_of(content, **answers)
    returns = load(real_data / name)[list(records.names)]
    assert len(records) == ranked
    assert records.sharpe == pytest.approx(returns.mean() / returns.std() * np.sqrt(per_year), abs=1e-9)


def test_a_summary_with_several_sharpe_columns(real_data):
    column = "fund_sharpe_ratio_5years"
    records = records_of(
        (real_data / "yahoo_etf_summary.csv").read_bytes(), roles={column: "sharpe"}, zeros="missing"
    )
    expected = pd.read_csv(real_data / "yahoo_etf_summary.csv")[column]
    assert list(records.sharpe) == list(expected[(expected != 0) & (expected.abs() <= 10)])
    assert set(records.years) == {5}


def test_trailing_returns_are_refused(real_data):
    with pytest.raises(InputError, match="No Sharpe ratio can be had"):
        records_of((real_data / "tefas_trailing_returns.csv").read_bytes())


# The overrides, how many are ranked, and some raw Sharpe ratios.
ALDER = {"Alder": 0.131}
CASES = {
    "account_value_with_flows.csv": ({}, 6, ALDER),
    "cash_named_treasury.csv": ({}, 6, {"HAM1": 1.068}),
    "currency_changes.csv": ({}, 6, {"Alder": 0.037}),
    "daily_months_missing.csv": ({}, 6, {"Birch": 1.163}),
    "date_value_pairs.csv": ({}, 6, ALDER | {"Fir": 0.484}),
    "facts_then_months.xlsx": ({}, 6, ALDER),
    "gbk_names.csv": ({}, 6, {"青松一号": 0.131}),
    "long_nav_and_tri.csv": ({}, 6, ALDER),
    "long_share_class_column.csv": ({}, 12, {"Alder A": 0.131}),
    "low_annual_cash_rate.csv": ({"cash_units": "annual-percent"}, 6, {"HAM1": 0.767}),
    "manager_named_like_index.csv": ({}, 6, {"Alder Stock Index Option Writing": 0.131}),
    "nav_and_adjusted_nav.csv": ({}, 6, ALDER),
    "nav_with_distribution_long.csv": ({}, 6, ALDER),
    "one_fund_three_figures.csv": ({}, 1, {}),
    "one_fund_trades_weekends.csv": ({}, 7, {"Coin": -0.268}),
    "sheet_per_fund.xlsx": ({}, 6, ALDER),
    "three_header_rows.csv": ({}, 6, ALDER),
    "utc_shift_monthly.csv": ({}, 6, ALDER),
}


@pytest.fixture
def case(real_data):
    return lambda name: (real_data.parent / "cases" / name).read_bytes()


@pytest.mark.parametrize("name", CASES)
def test_reported_cases(case, name):
    answers, ranked, sharpes = CASES[name]
    assert not answers or answers in question(case(name))
    records = records_of(case(name), **answers)
    assert len(records) == ranked
    assert {name: records.sharpe[records.names.index(name)] for name in sharpes} == pytest.approx(
        sharpes, abs=6e-4
    )


def test_reported_cases_that_are_not_about_a_ratio(case):
    assert records_of(case("capital_with_suffixes.csv")).roster.capital[1] == 1.2e9
    assert "Example G" in reasons(case("marked_column.csv"))
    assert set(records_of(case("facts_then_months.xlsx")).roster.strategy) == {"Macro"}
    assert backtest(review_from(case("two_holiday_calendars.csv"))).trials
    returns = pd.DataFrame(records_of(case("nav_first_of_next_month.csv")).returns.total)
    assert returns.corr().to_numpy()[np.triu_indices(6, 1)].mean() == pytest.approx(0.49, abs=0.01)
