"""Cash is known by its behaviour as well as its name, and the read-back shows what was subtracted."""

import numpy as np
import pandas as pd
import pytest

from components.tables.of_readback import records_table
from core.reading.options import Asking
from core.reading.readback import ReadBack
from tests.support.funds import grown, true_returns
from tests.support.reading import platform_of, question, reasons, record

FUNDS = true_returns()[1:]
RATES = pd.Series(0.03 + 0.015 * np.sin(np.arange(48) / 9), FUNDS.index)  # a year


def sharpe(excess, per_year=12):
    return pytest.approx(excess.mean() / excess.std() * np.sqrt(per_year), abs=1e-3)


@pytest.mark.parametrize(
    ("header", "start", "level"),
    [
        ("Risk-free rate", "2002", 1.4),
        ("Risk-free rate", "2010", 0.3),
        ("RF", "2011", 0.08),
        ("T-bill", "2016", 1.2),
    ],
)
def test_a_low_annual_rate_is_asked_about(header, start, level):
    quoted = level * RATES / RATES.mean()
    file = (100 * FUNDS).assign(**{header: quoted}).set_axis(pd.date_range(start, periods=48, freq="ME"))
    assert {"cash_units": "annual-percent"} in question(file)
    assert record(file, "Alder", cash_units="annual-percent")[0] == sharpe(FUNDS.Alder - quoted / 1200)
    assert record(file.assign(**{header: quoted.to_numpy() / 12}), "Alder")[0] == sharpe(
        FUNDS.Alder - quoted / 1200
    )


@pytest.mark.parametrize("name", ["3M Treasury", "Geldmarkt", "Overnight deposit"])
@pytest.mark.parametrize(
    "written", [lambda r: r, lambda r: 100 * r, lambda r: grown(r.reindex(true_returns().index))]
)
def test_cash_under_a_loose_name(name, written):
    assert record(written(FUNDS.assign(**{name: RATES / 12})), "Alder")[0] == sharpe(FUNDS.Alder - RATES / 12)


def test_cash_under_any_other_name_is_asked_about():
    file = FUNDS.assign(Korko=RATES / 12)
    cash, manager, _ = question(file)
    assert record(file, "Alder", **cash)[0] == sharpe(FUNDS.Alder - RATES / 12)
    assert record(file, "Alder", **manager)[0] == sharpe(FUNDS.Alder)
    assert {"roles": {"Korko": "cash"}} in question((100 * FUNDS).assign(Korko=100 * RATES))


def test_a_fund_that_only_sounds_like_cash_is_ranked():
    assert not reasons(FUNDS.rename(columns={"Alder": "10Y Treasury", "Birch": "Rate Arbitrage"}))


def test_cash_on_other_dates_accrues_evenly():
    days = pd.bdate_range("2020-01-01", "2023-12-29")
    daily = true_returns(1, days, volatility=0.006)[1:]
    expected = sharpe(daily.Alder - RATES.reindex(daily.index, method="bfill") / 261, 252)
    monthly = pd.concat([daily, (RATES / 12).rename("Cash")], axis=1, sort=True)
    assert record(monthly, "Alder")[0] == pytest.approx(expected.expected, abs=0.01)
    holidays = daily.assign(Cash=np.where(np.arange(len(daily)) % 40 == 9, np.nan, 0.0001))
    assert record(holidays, "Alder")[0] == pytest.approx(sharpe(daily.Alder - 0.0001, 252).expected, abs=0.01)
    yields = pd.concat([FUNDS, pd.Series(3.0, days, name="T-bill yield")], axis=1, sort=True)
    assert record(yields, "Alder", cash_units="annual-percent")[0] == pytest.approx(
        sharpe(FUNDS.Alder - 0.0025).expected, abs=0.02
    )


def test_the_read_back_shows_the_cash_that_each_manager_paid():
    readback, file = ReadBack(), FUNDS.assign(Birch=FUNDS.Birch[24:], Cash=RATES / 12)
    assert f"{RATES.mean():.2%} a year" in platform_of(file, readback).cash
    columns = {column.label: column.cells for column in records_table(readback, None).columns}
    assert columns["Cash a year"][:2] == pytest.approx([RATES.mean(), RATES[24:].mean()])


@pytest.mark.parametrize(
    ("header", "level", "asking"),
    [("Cash", 0.25, Asking.GRAVE), ("Risk-free rate", 0.3, Asking.GRAVE), ("Cash", 0.3, Asking.ALL)],
)
def test_a_low_annual_rate_that_never_changes_is_asked_about(header, level, asking):
    file = (100 * FUNDS).assign(**{header: level}).set_axis(pd.date_range("2011", periods=48, freq="ME"))
    assert {"cash_units": "annual-percent"} in question(file, asking=asking)
    assert record(file, "Alder", cash_units="annual-percent")[0] == sharpe(FUNDS.Alder - level / 1200)
    assert "What does the cash column" in platform_of(file, asking=Asking(asking - 1)).notes[-1]
    monthly = file.assign(**{header: level / 12})
    assert record(monthly, "Alder", asking=Asking.ALL)[0] == sharpe(FUNDS.Alder - level / 1200)
