"""Facts about managers, wherever they stand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.reading.readback import ReadBack
from tests.support.funds import NAMES, as_long, assert_reads, true_returns
from tests.support.reading import platform_of, question
from tests.support.spellings import as_rows, as_text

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


def test_a_ranking_or_a_unit_price_is_not_capital():
    assert np.isnan(platform_of(summary(Position=[2, 1, 3], NAV=[101.2, 99.1, 120.4])).roster.capital).all()
    assert list(platform_of(summary(**{"NAV ($m)": [12, 9, 30]})).roster.capital) == [12, 9, 30]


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


TRUTH = true_returns()
BY_NAME = pd.DataFrame(FACTS, NAMES)


@settings(max_examples=60)
@given(st.permutations(list(FACTS)), st.integers(0, 5), st.booleans())
def test_facts_in_rows_above_or_below_the_names(order, above, at_foot):
    header, *body = as_rows(TRUTH[1:], "wide", str, lambda day: f"{day:%Y-%m-%d}")
    facts = [[label, *FACTS[label]] for label in order]
    rest = [*body, *facts[above:]] if at_foot else [*facts[above:], *body]
    text = as_text([["Monthly returns"], [], *facts[:above], header, *rest])
    assert_reads(text, TRUTH)
    assert_facts(platform_of(text).roster)


@pytest.mark.parametrize("layout", ["long", "grid", "turned"])
def test_facts_in_columns_beside_the_returns(layout):
    header, *body = as_rows(TRUTH[1:], layout, str, lambda day: f"{day:%Y-%m-%d}")
    text = as_text(
        [[header[0], *FACTS, *header[1:]], *([row[0], *BY_NAME.loc[row[0]], *row[1:]] for row in body)]
    )
    assert_reads(text, TRUTH)
    assert_facts(platform_of(text).roster)


def test_the_latest_fact_counts_and_a_funds_assets_are_not_our_capital():
    held = 0 * TRUTH + np.arange(49)[:, None]
    assert (
        list(platform_of(as_long(Return=TRUTH, Allocation=held)[::-1].to_csv(index=False)).roster.capital)
        == [48] * 3
    )
    assets = as_long(Return=TRUTH, AUM=held).to_csv(index=False)
    assert np.isnan(platform_of(assets).roster.capital).all()
    assert list(platform_of(assets, roles={"AUM": "capital"}).roster.capital) == [48] * 3


def test_a_row_of_facts_can_be_given_a_role():
    text = TRUTH[1:].to_csv().replace("\n", "\nDesk,x,y,x\nLaunched,2001-01-31,2002-05-31,2003-06-30\n", 1)
    assert_reads(text, TRUTH)
    assert list(platform_of(text, roles={"Desk": "strategy"}).roster.strategy) == [*"xyx"]
