"""Kinds of file, and of mistake, that analysts really have."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import InputError
from core.reading.readback import ReadBack
from tests.support.reading import A, as_long, near, question, reasons, record, records_of
from tests.support.reviews import AWKWARD_NAMES, summary_csv
from tests.support.spellings import as_rows, as_text, as_workbook


def test_series_a(panel):
    assert record(panel) == near(1.708)


@pytest.mark.parametrize("scale", [1, 100])
def test_cash_as_a_rate_or_a_column(panel, scale):
    for rate in ("4.8%", "4.8", "0.048", "4,8 %"):
        assert record(panel * scale, cash=rate) == near(1.025)
    with_column = panel.assign(**{"Risk-free": 0.004}) * scale
    assert record(with_column) == near(1.025)
    assert record(with_column, cash="excess") == near(1.708)
    assert reasons(with_column) == {"Risk-free": "Cash is not ranked."}


def test_a_cash_column_of_annual_yields_is_asked_about(panel):
    quoted = panel.assign(Cash=4.8 + 0.0 * A)
    assert {"cash_units": "annual-percent"} in question(quoted)
    assert record(quoted, cash_units="annual-percent") == near(1.025)


def test_missing_cash_is_never_taken_as_zero(panel):
    with pytest.raises(InputError, match="no value for 2010-01"):
        records_of(panel.assign(RF=[np.nan] + [0.004] * 35))


def test_a_blank_is_never_a_zero(panel):
    panel.iloc[:24, -1] = np.nan
    assert record(panel) == near(1.658, 1)


def test_zeros_before_a_launch_are_asked_about(panel):
    panel.iloc[:24, -1] = 0
    assert question(panel) == [{"zeros": "missing"}, {"zeros": "real"}]
    assert record(panel, zeros="missing") == near(1.658, 1)
    assert record(panel, zeros="real")[1] == 3


@pytest.mark.parametrize("step", [1, -1])
def test_navs(panel, step):
    growth = np.vstack([np.zeros(7), panel.assign(A=A / 2)])
    navs = pd.DataFrame(
        0.8 * np.cumprod(1 + growth, axis=0),
        pd.date_range("2020-12-31", periods=37, freq="ME"),
        panel.columns,
    )
    assert record(navs[::step]) == near(1.708) == record(navs[["A"]][::step])


def test_a_gap_in_navs_is_not_one_periods_return(panel):
    navs, readback = 100 * (1 + panel).cumprod(), ReadBack()
    records = records_of(navs.drop(navs.index[10]), readback)
    assert records.years * 12 == pytest.approx(33)
    assert "NAV before is missing" in readback.skipped[0].reason


def test_a_constant_return_is_excluded_and_changes_nothing(panel):
    for cash in ({}, {"Cash": np.linspace(0.001, 0.004, 36)}):
        flat = panel.assign(Flat=0.01, **cash)
        assert "same in every period" in reasons(flat)["Flat"]
        assert records_of(flat).se == pytest.approx(records_of(panel.assign(**cash)).se)


@pytest.mark.parametrize("error", ["0", "-0.5", "", "inf", "tbc"])
def test_a_bad_standard_error_excludes_its_row(error):
    assert reasons(f"name,sharpe,se\nA,1,0.5\nB,0.4,{error}\nC,0.2,0.4\nD,0.3,0.4\n")["B"].startswith(
        "Row 3: se is"
    )


def test_decimal_commas():
    assert records_of("name;sharpe;years\nA;0,512;3\nB;1,250;3\nC;2,4;3\n").sharpe == pytest.approx(
        [0.512, 1.25, 2.4]
    )
    assert records_of("name;sharpe;years\nA;1,512;3\nB;1,250;3\n").sharpe == pytest.approx([1.512, 1.25])
    assert {"decimal": "comma"} in question("name\tsharpe\tyears\nA\t1,512\t3\nB\t1,250\t3\n")


def test_a_slipped_decimal_point_is_held_out_until_confirmed():
    text = summary_csv([24.1, 5, 0.3, 0.6])
    assert list(reasons(text)) == ["Fund 0"] and "beyond ±10" in reasons(text)["Fund 0"]
    assert records_of(text, include=["Fund 0"]).sharpe[0] == 24.1


def test_a_return_typed_as_a_percentage_is_held_out(panel):
    panel.iloc[4, -1] = 3
    assert reasons(panel)["A"].startswith("Row 6 gives a return of +300%")


def test_one_column_in_other_units(panel):
    assert record(panel.assign(A=np.tile([6.0, -2.0], 18)), cash="9.6%") == near(1.025)
    assert record((100 * panel).assign(A=A), cash="4.8%") == near(1.025)
    assert record(panel.assign(A=["3%", "-0.01"] * 18), cash="4.8%") == near(1.025)


def test_twin_columns_count_once(panel):
    assert reasons(panel.assign(Copy=A)) == {
        "Copy": "Its returns are the same as those of A, so they count once."
    }


def test_names_stay_as_typed(panel):
    wide = panel.iloc[:, :5].set_axis(AWKWARD_NAMES, axis=1)
    long = wide.stack().rename_axis(["date", "manager"]).rename("return")
    for content in (summary_csv([0.1, 0.2, 0.3, 0.4, 0.5], AWKWARD_NAMES), wide, long):
        assert list(records_of(content).names) == AWKWARD_NAMES
    numbered = panel.set_axis(range(101, 108), axis=1)
    assert record(numbered, "107") == record(numbered.rename_axis(None), "107") == near(1.708)


def test_benchmarks_and_totals_are_not_ranked(panel):
    extra = {
        name: np.roll(panel["Fund 0"], n + 1)
        for n, name in enumerate(["S&P 500", "Total", "Total Return Fund", "Cash Plus Fund"])
    }
    assert list(reasons(panel.assign(**extra))) == ["S&P 500", "Total"]
    assert list(reasons(panel.assign(**extra), include=["Total"], roles={"A": "benchmark"})) == [
        "A",
        "S&P 500",
    ]
    assert list(reasons(summary_csv([0.1, 0.5, 0.3], ["A", "B", "Average"]))) == ["Average"]


def test_overrides(panel):
    assert record(panel, start="2012", end="2012-12") == near(1.658, 1)
    assert record(panel.assign(A=[np.nan] * 30 + list(A[:6])), min_months=6)[1] == 0.5
    assert reasons(panel, exclude=["A"]) == {"A": "Excluded by the analyst."}
    assert record(panel, units="percent", cash="0.048%") == near(1.025)
    with pytest.raises(InputError, match="no manager or column named “B”"):
        records_of(panel, exclude=["B"])
    with pytest.raises(InputError, match="does not apply"):
        records_of(summary_csv([1, 2]), cash="2%")


def test_no_dates_or_no_header(panel):
    assert {"frequency": "monthly"} in question(panel.to_csv(index=False))
    assert record(panel.to_csv(index=False), frequency="monthly") == near(1.708)
    assert record(panel.reset_index(drop=True), frequency="monthly") == near(1.708)
    assert record(panel.to_csv(header=False), "Column H") == near(1.708)
    assert {"roles": {"Column C": "years"}} in question("A,0.5,3\nB,0.7,4\n")
    assert record("A,0.5,3\nB,0.7,4\n", roles={"Column C": "years"}) == near(0.5)


def test_date_order_is_worked_out_or_asked(panel):
    starts = panel.set_axis(pd.date_range("2020-01-01", periods=36, freq="MS"))
    for pattern in ("%d/%m/%Y", "%m/%d/%Y"):
        assert record(starts.to_csv(date_format=pattern)) == near(1.708)
    one_year = starts[:12].to_csv(date_format="%d/%m/%Y")
    assert question(one_year) == [{"date_order": "day-first"}, {"date_order": "month-first"}]
    assert record(one_year, date_order="day-first") == near(1.658, 1)


def test_month_ends_that_differ_by_manager(panel):
    long = panel.stack().rename_axis(["date", "fund"]).rename("return").reset_index()
    long.loc[long.fund == "A", "date"] -= pd.Timedelta(days=2)
    records = records_of(long.to_csv(index=False))
    assert records.corr == pytest.approx(records_of(panel).corr)


def test_a_quarterly_manager_in_a_monthly_file(panel):
    assert (
        "less often"
        in reasons(panel.assign(A=np.where(np.arange(36) % 3 == 2, A, np.nan)), min_months=3)["A"]
    )


def test_repeated_rows(panel):
    assert record(pd.concat([panel, panel[-1:]])) == near(1.708)
    with pytest.raises(InputError, match="Rows 37 and 38 give Fund 0 different values for 2012-12"):
        records_of(pd.concat([panel, 2 * panel[-1:]]))


def test_a_bad_cell_is_listed(panel):
    readback = ReadBack()
    assert records_of(panel.assign(A=["oops", *A[1:]]), readback).years[-1] == pytest.approx(35 / 12)
    assert [(each.row, each.column, each.text) for each in readback.skipped] == [(2, "A", "oops")]


def test_optional_summary_columns():
    records = records_of(
        "Fund,Sharpe 3y,AUM,Vol,Next period"
        ' Sharpe,Closed\nA,1.2,"$1,200,000",12%,0.4,no\nB,0.3,2.5m,8%,,yes\n'
    )
    assert (*records.years, *records.roster.capital, *records.volatility) == pytest.approx(
        (3, 3, 1.2e6, 2.5e6, 0.12, 0.08)
    )
    assert (records.next_period[0], list(records.roster.closed)) == (0.4, [False, True])


def test_other_estimates_keep_their_own_name():
    records = records_of("fund,Alpha,se\nA,24,10\nB,-3,12\n")
    assert (records.metric, list(records.raw)) == ("Alpha", [24, -3])


def test_a_choice_of_sheets(panel):
    rows = [["name", "sharpe", "years"], ["A", 0.5, 3], ["B", 0.7, 4]]
    book = as_workbook(Old=rows, New=[*rows, ["C", 0.1, 2]])
    assert question(book) == [{"sheet": "Old"}, {"sheet": "New"}]
    assert len(records_of(book, sheet="New")) == 3


def far_flung_workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(out)
    return out.getvalue()


REFUSALS = {
    "empty": lambda: b" \n",
    "PDF": lambda: b"%PDF-1.7\n",
    "not a CSV": lambda: bytes(range(256)) * 9,
    "limit of 50 MB": lambda: b"0" * 50_000_001,
    "10,000,000 cells": lambda: b"1,2,3,4,5\n" * 2_000_001,
    "limit of 10,000,000": far_flung_workbook,
    "limit is 50,000": lambda: summary_csv([0.5] * 50_001),
    "about 19.,... managers": lambda: summary_csv([0.5] * 200_000),
    "about 50,201 managers": lambda: "date" + ",A" * 50_200,
    "have a % sign and others do not": lambda: "fund,alpha,se\nA,2.4%,1.1\nB,0.3%,1.2\n",
    "No table of numbers": lambda: "name,sharpe,years\n",
    "Row 3 has 4 cells": lambda: "name,sharpe,years\nA,0.5,3\nSmith, Jones,0.7,4\n",
    "Row 2 opens a quote": lambda: 'name,sharpe,years\n"A,0.5,3\nB,0.7,4\nC,0.1,4\n',
    "Row 3: “2020-02-31” is not a date": lambda: (
        "date,A\n2020-01-31,0.01\n2020-02-31,0.02\n2020-03-31,-0.01\n"
    ),
    "No Sharpe ratio can be had": lambda: "fund,1y,3y\nA,5.2,20.1\nB,3.3,9.0\n",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_their_cause(message):
    with pytest.raises(InputError, match=message):
        records_of(REFUSALS[message]())


def test_unicode_minus_signs_in_a_file_with_no_other_accent(panel):
    long = panel.stack().rename_axis(["date", "fund"]).rename("return").to_csv().replace(",-", ",−")
    assert record(long) == near(1.708)


def test_a_manager_with_many_unreadable_cells_is_held_out(panel):
    assert (
        "18 of its cells"
        in reasons(panel.assign(A=[x if x > 0 else f"~{x}" for x in A * (1 + panel["Fund 0"])]))["A"]
    )


@pytest.mark.parametrize(
    "second", [",-,-,-,-,-,-,-", ",%,%,%,%,%,%,%", "Currency,USD,EUR,USD,USD,GBP,USD,USD"]
)
def test_a_row_of_units_under_the_header(panel, second):
    header, rest = panel.to_csv().split("\n", 1)
    assert record(f"{header}\n{second}\n{rest}") == near(1.708)


def grid_in_blocks(panel, repeat_header):
    header, *rows = as_rows(panel, "grid", str, str)
    lines = [] if repeat_header else [header[1:]]
    for name in panel:
        lines += [[name], *[header[1:]] * repeat_header, *(row[1:] for row in rows if row[0] == name), []]
    return as_text(lines)


EXPORTS = {
    "a grid for each manager": lambda panel: grid_in_blocks(panel, True),
    "a grid in sections": lambda panel: grid_in_blocks(panel, False),
    "pages": lambda panel: f"{panel[:20].to_csv()}\nPage 2\n{panel[20:].to_csv()}",
    "gross returns below": lambda panel: f"{panel.to_csv()}\nGross\n{(panel + 0.01).to_csv()}",
    "year and month": (
        lambda panel: panel.assign(Year=panel.index.year, Month=panel.index.month).to_csv(index=False)
    ),
    "months across": lambda panel: panel.set_axis(panel.index.strftime("%Y%m")).T.rename_axis("Fund"),
    "Excel's day counts": lambda panel: panel.set_axis((panel.index - pd.Timestamp("1899-12-30")).days),
    "Unix time": lambda panel: panel.set_axis(panel.index.as_unit("s").astype("int64")),
    "Unix milliseconds": lambda panel: panel.set_axis(panel.index.as_unit("ms").astype("int64")),
    "month, point, year": lambda panel: panel.to_csv(date_format="%m.%Y"),
    "Stata's months": lambda panel: panel.set_axis([f"{day.year}m{day.month}" for day in panel.index]),
    "Japanese months": lambda panel: panel.set_axis([f"{day.year}年{day.month}月" for day in panel.index]),
    "facts under the header": lambda panel: panel.to_csv().replace("\n", "\nAUM ($m)" + ",120" * 7 + "\n", 1),
    "quartiles below": lambda panel: panel.to_csv() + panel.describe().to_csv(header=False),
    "comments": lambda panel: panel.assign(Comment=["", "audited"] * 18),
    "statistics below": lambda panel: panel.to_csv() + "\nMean" + ",0.01" * 7,
    "long, with more columns": lambda panel: as_long(panel).assign(strategy="Macro", ytd_return=0.1, aum=5.5),
    "misleading names": lambda panel: panel.rename(columns={"Fund 0": "Sharpe Capital", "Fund 1": "SE Asia"}),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_exports(panel, export):
    assert record(EXPORTS[export](panel)) == near(1.708)
    assert len(records_of(EXPORTS[export](panel))) == 7


def test_one_managers_return_beside_its_nav(panel):
    assert records_of(
        pd.DataFrame({"Return": A, "NAV": 100 * np.cumprod(1 + A)}, panel.index)
    ).sharpe == pytest.approx([1.708], abs=1e-3)


def test_managers_known_by_number_in_a_long_file(panel):
    numbered = as_long(panel.set_axis(range(1001, 1008), axis=1)).set_axis(
        ["caldt", "permno", "mret"], axis=1
    )
    assert record(numbered.to_csv(index=False), "1007") == near(1.708)


def test_lengths_in_words_and_a_strategy_column():
    records = records_of(
        "Strategy,Manager,Sharpe,Track record\nMacro,A,1.2,5 years\nCredit,B,0.2,30 months\n"
    )
    assert (records.names, list(records.years)) == (("A", "B"), [5, 2.5])


def test_what_would_be_misread_is_refused(panel):
    with pytest.raises(InputError, match="basis points"):
        records_of(panel * 10_000)
    with pytest.raises(InputError, match="several Sharpe ratios"):
        records_of(as_long(panel).rename(columns={"return": "sharpe"}).to_csv(index=False))
