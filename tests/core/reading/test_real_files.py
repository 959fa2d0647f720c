"""Public fund files, against a few lines of pandas."""

import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.reading.options import Question
from tests.support.reading import records_of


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
