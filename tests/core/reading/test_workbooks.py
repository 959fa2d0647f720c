"""Workbooks. Those in tests/fixtures were saved by LibreOffice: see tests/support/office.py."""

import io

import openpyxl
import pandas as pd
import pytest

from core import InputError
from core.reading.readback import ReadBack
from tests.support.funds import NAMES, assert_reads, grown, paying, true_returns
from tests.support.office import FIXTURES, TRUTH
from tests.support.reading import platform_of, question, reasons, records_of
from tests.support.spellings import as_workbook


def rows_of(frame):
    cells = frame.astype(object).fillna("")
    return [["Date", *frame.columns], *([day.date(), *row] for day, row in cells.iterrows())]


@pytest.mark.parametrize("name", ["funds.xlsx", "funds.xls"])
def test_formulas_merged_headers_and_a_hidden_sheet(name):
    content, readback = (FIXTURES / name).read_bytes(), ReadBack()
    assert_reads(content, TRUTH, readback)
    assert (readback.facts["sheet"], readback.sheets) == ("Funds", ["Workings", "Funds"])
    assert list(platform_of(content, sheet="Workings").roster.closed) == [False, True, False]


@pytest.mark.parametrize("name", ["locked.xlsx", "locked.xls"])
def test_a_password_is_refused_clearly(name):
    with pytest.raises(InputError, match="has a password"):
        platform_of((FIXTURES / name).read_bytes())


def test_true_and_false_are_not_numbers():
    rows = [
        ["name", "closed", "sharpe", "years"],
        ["A", True, 1, 3],
        ["B", False, 0, 1],
        ["C", False, 0.5, 2],
    ]
    records = records_of(as_workbook(Summary=rows))
    assert (list(records.sharpe), list(records.years)) == ([1, 0, 0.5], [3, 1, 2])
    assert list(records.roster.closed) == [True, False, False]


def test_a_sheet_for_each_fund_however_each_is_written():
    navs, paid = paying(TRUTH)
    sheets = {
        "Contents": [["Fund", "Fee", "Notice"], ["Alder", 1.5, 30], ["Birch", 1.25, 60], ["Cedar", 0.9, 90]],
        "Alder": rows_of(pd.DataFrame({"NAV": navs.Alder, "Dividend": paid.Alder})),
        "Birch": rows_of(pd.DataFrame({"Net return (%)": 100 * TRUTH.Birch})),
        "Sheet3": rows_of(grown(TRUTH[["Cedar"]])),
    }
    readback = ReadBack()
    assert_reads(as_workbook(**sheets), TRUTH, readback)
    assert any("not read: Contents" in note for note in readback.notes)


@pytest.mark.parametrize("cash", [0.002, 0.2, [1.002**month for month in range(25)]])
def test_sheets_are_named_by_their_tab_or_else_their_title(cash):
    tabs = {"Value": "Value", "2030 Fund": "2030 Fund", "Sheet3": "Cedar"}
    navs = [rows_of(grown(TRUTH)[name].to_frame("NAV")) for name in NAMES]
    sheets = {tab: [[name], [], *rows] for tab, name, rows in zip(tabs, NAMES, navs, strict=True)}
    book = as_workbook(**sheets, Cash=rows_of(pd.DataFrame({"Value": cash}, TRUTH.index)))
    assert_reads(book, TRUTH.set_axis(tabs.values(), axis=1))
    assert "2.40% a year" in platform_of(book).cash


def test_distributions_on_a_sheet_that_is_not_read_are_asked_about():
    navs, paid = paying(TRUTH)
    book = as_workbook(Prices=rows_of(navs), Returns=rows_of(TRUTH), Dividends=rows_of(paid))
    with pytest.raises(InputError, match="“Dividends” is not read"):
        platform_of(book, sheet="Prices")
    assert platform_of(book, sheet="Prices", units="nav").returns.present.any()
    assert records_of(book, sheet="Returns").sharpe == pytest.approx(TRUTH.mean() / TRUTH.std() * 12**0.5)


def test_cash_and_a_benchmark_on_every_funds_sheet():
    beside = {"Cash": 0.002, "Benchmark": true_returns(5).Alder}
    book = as_workbook(
        **{name: rows_of(pd.DataFrame({"Return": TRUTH[name], **beside}).dropna()) for name in NAMES}
    )
    excess = TRUTH - 0.002
    assert records_of(book).sharpe == pytest.approx(excess.mean() / excess.std() * 12**0.5)
    assert "Cash" in reasons(book)


@pytest.mark.parametrize("sheets", [("Gross", "Net"), ("2022", "2023")])
def test_versions_of_one_fund_are_not_joined(sheets):
    book = as_workbook(**dict.fromkeys(sheets, rows_of(TRUTH[["Alder"]])))
    assert question(book) == [{"sheet": sheet} for sheet in sheets]


def test_a_fund_whose_sheet_is_faulty_is_not_dropped():
    sheets = {name: rows_of(grown(TRUTH)[name].to_frame("NAV")) for name in NAMES}
    sheets["Birch"][5][0] = "31 Foo 2020"
    with pytest.raises(InputError, match="Sheet “Birch”: Row 6"):
        platform_of(as_workbook(**sheets))


def test_a_question_about_every_sheet_is_asked_once():
    starts = TRUTH[1:13].set_axis(TRUTH.index[1:13].strftime("01/%m/%Y"))
    book = as_workbook(**{name: [["Date", "Return"], *map(list, starts[name].items())] for name in NAMES})
    assert_reads(book, TRUTH[:13], **question(book)[0])


def test_a_far_off_cell_on_a_sheet_that_is_not_read():
    book, out = (
        openpyxl.load_workbook(io.BytesIO(as_workbook(Notes=[["x"]], Returns=rows_of(TRUTH)))),
        io.BytesIO(),
    )
    book["Notes"]["XFD1048576"] = "stray"
    book.save(out)
    assert_reads(out.getvalue(), TRUTH)
    with pytest.raises(InputError, match="limit of 10,000,000"):
        platform_of(out.getvalue(), sheet="Notes")
