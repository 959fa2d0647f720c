"""Columns and rows that would pass for something else, and give a wrong answer with no sign of it."""

import numpy as np
import pandas as pd
import pytest

from core import InputError
from tests.support.reading import A, as_long, near, platform_of, question, reasons, record, records_of
from tests.support.worlds import returns_in


def summary(**columns):
    return pd.DataFrame({"Fund": ["A", "B", "C"], **columns}).to_csv(index=False)


SHARPES = [1.2, 0.4, -0.3]


@pytest.mark.parametrize(
    "header",
    ["VaR", "Alpha SE", "Lock-up (months)", "Sharpe rank", "Forward P/E", "Next review", "Realised vol"],
)
def test_other_figures_change_nothing_in_a_summary(header):
    records = records_of(summary(Sharpe=SHARPES, Years=4, **{header: [0.1, 0.2, 0.3]}))
    assert (list(records.sharpe), list(records.se), records.next_period) == (SHARPES, [0.5] * 3, None)


@pytest.mark.parametrize("header", ["Years of track record", "n_years", "TrackRecordYears", "Length (yrs)"])
def test_headers_that_give_the_length(header):
    assert record(summary(Sharpe=SHARPES, **{header: 4})) == near(1.2, 4)


def test_a_doubtful_length_or_variance_is_asked_about():
    assert {"roles": {"Positive months": "ignore"}} in question(
        summary(Sharpe=SHARPES, **{"Positive months": 40})
    )
    with_returns = summary(Sharpe=SHARPES, Years=4, Return=0.08, Variance=0.01)
    assert {"roles": {"Variance": "ignore"}} in question(with_returns)
    assert records_of(with_returns, roles={"Variance": "variance"}).se == pytest.approx(0.1)


def test_a_three_year_sharpe_ratio_rests_on_three_years_at_most():
    assert list(records_of(summary(**{"Sharpe 3Y": SHARPES}, Years=[12, 3, 2])).years) == [3, 3, 2]
    assert record(summary(**{"Sharpe (over 3m bills)": SHARPES}, Years=12)) == near(1.2, 12)


def test_years_and_months_together():
    for lengths in ({"Years": "4y 6m"}, {"Years": 4, "Months": 6}, {"Years": 4.5, "Months": 54}):
        assert record(summary(Sharpe=SHARPES, **lengths)) == near(1.2, 4.5)


def test_a_realised_sharpe_ratio_alone_is_the_record():
    records = records_of(summary(**{"Realised Sharpe": SHARPES}, Years=4))
    assert (list(records.sharpe), records.next_period) == (SHARPES, None)


@pytest.mark.parametrize(
    "name", ["ICE BofA 3-Month US Treasury Bill", "FTSE 3 Month T-Bill", "Cash benchmark"]
)
def test_cash_indices_are_cash(panel, name):
    assert record(panel.assign(**{name: 0.004})) == near(1.025)


@pytest.mark.parametrize("header", ["Return over T-bills", "Return (total)"])
def test_a_column_of_returns_is_neither_cash_nor_a_total(panel, header):
    assert record(as_long(panel).rename(columns={"return": header}).to_csv(index=False)) == near(1.708)


def test_subtotals_and_calendar_columns_are_not_managers(panel):
    totals = ["Macro average", "Total Fund", "Min", "Max"]
    extra = {name: np.roll(panel["Fund 0"], shift + 1) for shift, name in enumerate(totals)}
    crowded = panel.assign(**extra, Quarter=panel.index.quarter, FY=panel.index.year)
    assert (records_of(crowded).names, list(reasons(crowded))) == (tuple(panel), totals)
    assert len(records_of(panel.rename(columns={"Fund 0": "Max", "Fund 1": "Moving average"}))) == 7


def test_overlapping_returns_are_asked_about(panel):
    for overlapping in (panel.rolling(12).sum(), panel.groupby(panel.index.year).cumsum()):
        with pytest.raises(InputError, match="year-to-date or rolling"):
            records_of(overlapping)


def test_assets_alone_are_not_navs(panel):
    assets = as_long(100 * (1 + panel).cumprod()).rename(columns={"return": "AUM"})
    with pytest.raises(InputError, match="the return or NAV"):
        records_of(assets.to_csv(index=False))


def test_a_change_of_frequency_is_held_out(panel):
    panel.loc[(panel.index.year < 2012) & (panel.index.month % 3 > 0), "A"] = np.nan
    assert reasons(panel)["A"].startswith("Up to 2011-12-31 it reports less often")
    assert record(panel, start="2012") == near(1.658, 1)


def test_a_grid_of_fiscal_years_keeps_its_months_in_order():
    rows = "".join(f"A,{year},{','.join(map(str, A[:12] * year / 2020))}\n" for year in (2021, 2022))
    returns = records_of(f"Fund,Year,Jul,Aug,Sep,Oct,Nov,Dec,Jan,Feb,Mar,Apr,May,Jun\n{rows}").returns
    assert (returns.periods == pd.date_range("2020-07-31", "2022-06-30", freq="ME")).all()
    assert record(f"Fund,Year,{','.join('JFMAMJJASOND')}\n{rows}")[1] == 2


def two_header_rows(panel, managers_above):
    both = pd.concat({"Return": panel, "AUM": 500 * (1 + 2 * panel).cumprod()}, axis=1)
    return both.swaplevel(axis=1).sort_index(axis=1) if managers_above else both


def with_merged_cells(panel):
    managers, rest = two_header_rows(panel, True).rename_axis(None).to_csv().split("\n", 1)
    return ",".join(name if place % 2 else "" for place, name in enumerate(managers.split(","))) + "\n" + rest


FIELDS = {
    "fields above managers": lambda panel: two_header_rows(panel, False),
    "managers above fields": lambda panel: two_header_rows(panel, True),
    "merged cells": with_merged_cells,
    "return beside NAV": lambda panel: panel.add_suffix(" Return").join(
        (100 * (1 + panel).cumprod()).add_suffix(" NAV")
    ),
    "bare names beside assets": lambda panel: panel.join((90 + panel.cumsum()).add_suffix(" AUM ($m)")),
    "net beside gross": lambda panel: (
        (panel + 0.002).add_prefix("Gross return ").join(panel.add_prefix("Net return "))
    ),
}


@pytest.mark.parametrize("export", FIELDS)
def test_a_managers_other_figures_are_not_ranked(panel, export):
    records = records_of(FIELDS[export](panel))
    assert sorted(records.sharpe) == pytest.approx(sorted(panel.mean() / panel.std() * 12**0.5))
    assert any("and 6 more" in note for note in platform_of(FIELDS[export](panel)).notes)


def test_names_that_only_sound_like_fields_are_managers(panel):
    names = ["Elm High", "Elm Low", "Elm Capital", "Fir Total Return", "Fir Absolute Return", "Price", "A"]
    assert list(records_of(panel.set_axis(names, axis=1)).names) == names


@pytest.mark.parametrize(("rows", "first"), [(slice(35, None), 37), (slice(24, None), 26), (slice(30), 32)])
def test_rows_in_other_units_are_refused(panel, rows, first):
    panel.iloc[rows] *= 100
    with pytest.raises(InputError, match=f"changes at row {first}, as if decimals and percentages"):
        records_of(panel)


def test_a_crash_is_not_a_change_of_units(panel):
    calm = panel / 4
    calm.iloc[20] = np.linspace(-0.2, -0.15, 7)
    assert len(records_of(calm)) == len(records_of(100 * calm)) == 7


def test_a_column_that_changes_units_is_held_out(panel):
    changed = (100 * panel).assign(A=np.r_[A[:20], 100 * A[20:]])
    assert list(reasons(changed)) == ["A"] and "changes at row 22" in reasons(changed)["A"]
    assert len(records_of(changed, include=["A"])) == 7


def test_chance_is_not_taken_for_a_change_of_units():
    returns = returns_in("fat tails", np.random.default_rng(1), managers=5000)[0]
    assert not [why for why in reasons(returns).values() if "mixed" in why]


@pytest.mark.parametrize("retyped", ["ASH", "Ash.", "Ａｓｈ"])
def test_a_name_typed_another_way(panel, retyped):
    long = as_long(panel.rename(columns={"A": "Ash", "Fund 0": "ab", "Fund 1": "AB"}))
    long.loc[(long.fund == "Ash") & (long.date > "2011-06"), "fund"] = retyped
    assert record(long.to_csv(index=False), "Ash") == near(1.708)
    assert records_of(long.to_csv(index=False)).names[:2] == ("ab", "AB")


@pytest.mark.parametrize("written", ["-1.0% E", "-1%e", "(1.0%)*", "-0.01 (est)", "-0.01†"])
def test_a_return_marked_as_an_estimate(panel, written):
    assert record(panel.assign(A=[*A[:-1], written])) == near(1.708)


def test_dates_that_cannot_be_read_are_never_a_manager(panel):
    with pytest.raises(InputError, match="“Date” holds no dates"):
        records_of(panel.to_csv(date_format="%m-%y"))
    fractions = panel.set_axis(pd.Index(2010 + np.arange(36) / 12, name="time"))
    assert records_of(fractions, frequency="monthly").names == tuple(panel)
