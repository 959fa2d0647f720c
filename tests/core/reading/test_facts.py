"""Facts about managers, wherever they stand."""

import numpy as np
import pandas as pd
import pytest

from core.reading.readback import ReadBack
from tests.support.reading import platform_of, question

FACTS = {
    "Strategy": ["Macro", "macro ", "Credit"],
    "Capital": ["$25M", "$1.2B", "40 million"],
    "Invested since": ["2011-03-31", "", "2010-06-30"],
    "Do not pool": ["", "no", "Yes"],
    "Class of": ["Oak", "Oak", ""],
}


def assert_facts(roster):
    assert list(roster.strategy) == ["Macro", "Macro", "Credit"]
    assert list(roster.capital) == [25e6, 1.2e9, 40e6]
    assert list(roster.invested_since.astype(str)) == ["2011-03-31", "NaT", "2010-06-30"]
    assert (list(roster.unpooled), list(roster.fund)) == ([False, False, True], ["Oak", "Oak", ""])


def summary(**columns):
    return pd.DataFrame({"Manager": [*"ABC"], "Sharpe": [1.2, 0.4, -0.3], "Years": 4, **columns}).to_csv(
        index=False
    )


def test_facts_in_a_summary():
    assert_facts(platform_of(summary(**FACTS)).roster)
    assert list(platform_of(summary(Desk=[*"xyx"]), roles={"Desk": "strategy"}).roster.strategy) == [*"xyx"]
    assert not platform_of(summary(**FACTS), roles={"Strategy": "ignore"}).roster.strategy.any()


@pytest.mark.parametrize("header", ["AUM", "Market value", "Position (USD)", "Amount invested", "Fund size"])
@pytest.mark.parametrize(
    "amounts", [["25M", "1.2B", "400K"], ["EUR 25 Mio.", "1.2 Mrd", "400,000"], ["2500万", "12亿", "40万"]]
)
def test_amounts_of_capital(header, amounts):
    assert platform_of(summary(**{header: amounts})).roster.capital == pytest.approx([25e6, 1.2e9, 4e5])


def test_an_amount_is_put_in_the_units_of_its_header():
    assert list(platform_of(summary(**{"Capital ($m)": ["25", "1.2bn", "4"]})).roster.capital) == [
        25,
        1200,
        4,
    ]


def test_an_amount_that_cannot_be_read_is_never_nothing():
    assert question(summary(Capital=["25", "about 30", "4"])) == [{"roles": {"Capital": "ignore"}}]
    readback = ReadBack()
    assert np.isnan(platform_of(summary(Capital=["25", "tbc", "4"]), readback).roster.capital[1])
    assert [(each.row, each.text) for each in readback.skipped] == [(3, "tbc")]
