"""Exports in the shapes that vendors give them."""

import numpy as np
import pandas as pd
import pytest

from components.tables.of_readback import columns_table, records_table
from core import InputError
from core.reading.readback import ReadBack
from tests.support.funds import (
    MONTHS,
    NAMES,
    as_long,
    as_wide,
    assert_reads,
    grown,
    paying,
    returns_read,
    true_returns,
)
from tests.support.reading import platform_of, question, reasons, records_of
from tests.support.spellings import as_text, as_workbook

TRUTH = true_returns()
NAVS = grown(TRUTH)
PRICES, PAID = paying(TRUTH)


@pytest.mark.parametrize(
    "figures", [("CCY", "NAV", "ROR"), ("Devise", "VL", "Perf. (%)"), ("Vlt", "Hinta", "Tuotto")]
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_figures_under_each_funds_name_and_code(figures, place):
    rows = [
        ["", *(cell for name in NAMES for cell in np.roll([name, "", ""], place))],
        ["", *(cell for name in NAMES for cell in (f"{name[:3].upper()}_X", "", ""))],
        ["Date", *figures * 3],
    ]
    for day in MONTHS:
        returns = (100 * TRUTH.loc[day]).round(2).astype(object).fillna("")
        rows.append(
            [f"{day:%m/%d/%Y}", *(cell for name in NAMES for cell in ("USD", NAVS[name][day], returns[name]))]
        )
    assert_reads(as_text(rows), TRUTH)


def test_facts_then_months_under_start_and_end_dates():
    months = MONTHS[1:]
    starts = [*(f"01/{day:%m/%Y}" for day in months), "01/01/2020"]
    ends = [f"{day:%d/%m/%Y}" for day in (*months, months[-1])]
    rows = [
        ["Peer review"],
        ["Currency: US Dollar"],
        [],
        ["", "", "", "", *starts],
        ["", "", "", "", *ends],
        ["Group/Investment", "ISIN", "Inception Date", "Morningstar Category", *["Return (Cumulative)"] * 49],
        [],
        ["Local Funds"],
        *(
            [name, f"XX{len(name)}{name[0]}", "05/06/2010", f"{name[0]} style", *100 * TRUTH[name][1:], 31.5]
            for name in NAMES
        ),
        ["Benchmark 1: S&P 500 TR USD", "", "", "", *50 * TRUTH.Alder[1:], 12.5],
        ["Peer Group Median", "", "", "", *100 * TRUTH[1:].median(axis=1), 9.5],
    ]
    for content in (as_workbook(Sheet1=rows), as_text(rows)):
        assert_reads(content, TRUTH)
        assert list(platform_of(content).roster.strategy[:3]) == ["A style", "B style", "C style"]


def test_a_name_is_preferred_to_a_code_or_a_rank():
    codes = "," + ",".join(f"{name[:3].upper()}1," for name in NAMES) + "\n"
    assert_reads(codes + as_wide(NAV=PRICES, DVD=PAID).to_csv(), TRUTH)
    ranked = TRUTH[1:].T.rename_axis("Fund").reset_index().set_axis([1, 2, 3]).rename_axis("Rank")
    assert_reads(ranked.to_csv(), TRUTH)


def test_a_row_for_each_fund_and_figure_with_dates_across():
    assert_reads(as_wide(NAV=PRICES, Dividend=PAID).T.rename_axis(["Fund", "Item"]), TRUTH)


@pytest.mark.parametrize("headers", [("Fund", "Class"), ("Fonds", "Tranche"), ("Rahasto", "Sarja")])
def test_a_fund_and_its_class(headers):
    classes = {"A": TRUTH, "B": TRUTH - 0.001}
    table = pd.concat([as_long(NAV=grown(returns)).assign(Class=label) for label, returns in classes.items()])
    text = table.rename(columns=dict(zip(("Fund", "Class"), headers, strict=True))).to_csv(index=False)
    assert_reads(
        text, pd.concat([returns.add_suffix(f" {label}") for label, returns in classes.items()], axis=1)
    )
    assert list(platform_of(text).roster.fund) == NAMES * 2


def test_classes_under_two_rows_of_headers_or_in_a_summary():
    roster = platform_of(as_wide(A=TRUTH, B=TRUTH - 0.001)).roster
    assert (roster.names[:3], list(roster.fund[:3])) == (
        ("Alder A", "Alder B", "Birch A"),
        ["Alder", "Alder", "Birch"],
    )
    summary = "Fund,Class,Sharpe,Years\nElm,A,1,3\nElm,B,0.9,3\nFir,A,0.2,4\n"
    roster = platform_of(summary).roster
    assert (roster.names, list(roster.fund)) == (("Elm A", "Elm B", "Fir A"), ["Elm", "Elm", "Fir"])
    assert list(reasons(summary, exclude=["Elm (row 3)"])) == ["Elm (row 3)"]


def test_a_firms_programmes_are_not_classes_of_one_fund():
    programmes = {"Trend": TRUTH, "Macro": true_returns(1)}
    table = pd.concat([as_long(ROR=returns).assign(Program=label) for label, returns in programmes.items()])
    text = table.rename(columns={"Fund": "Firm"}).to_csv(index=False)
    assert_reads(
        text, pd.concat([returns.add_suffix(f" {label}") for label, returns in programmes.items()], axis=1)
    )
    assert not platform_of(text).roster.fund.any()


def test_estimates_beside_final_returns_are_not_a_second_manager():
    table = pd.concat(
        [
            as_long(Return=TRUTH + shift).assign(Stage=label)
            for label, shift in (("Estimate", 0.001), ("Final", 0))
        ]
    )
    assert question(table.to_csv(index=False)) == [{"roles": {"Stage": role}} for role in ("class", "ignore")]


@pytest.mark.parametrize(
    "name",
    [
        "Alder Stock Index Option Writing",
        "Birch Dax Managed Futures",
        "Benchmark Capital Partners",
        "Elm Benchmark Plus",
        "Index Arbitrage",
        "Oak MSCI Overlay",
    ],
)
def test_a_manager_named_like_an_index_is_ranked(name):
    assert not reasons(TRUTH.rename(columns={"Alder": name}))


@pytest.mark.parametrize(
    "name",
    [
        "Benchmark",
        "Alder Benchmark",
        "Benchmark (60/40)",
        "Euro Stoxx 50",
        "HFRI Fund Weighted Composite Index",
        "CTA Index TR (USD)",
        "MSCI World Net",
    ],
)
def test_an_index_is_not(name):
    assert list(reasons(TRUTH.rename(columns={"Alder": name}))) == [name]


def one_fund(**columns):
    return pd.DataFrame(columns).rename_axis("Date")


ONE_FUND = {
    "an ETF's history": one_fund(
        **{
            "Index Level": NAVS.Birch,
            "NAV per Share": PRICES.Alder,
            "Ex-Dividends": PAID.Alder.replace(0, "--"),
            "Shares Outstanding": 1e6,
        }
    ),
    "a price site's": one_fund(
        Price=NAVS.Alder,
        Open=NAVS.Alder.shift(),
        High=NAVS.Alder + 1,
        Low=NAVS.Alder - 1,
        **{"Vol.": "1.2M", "Change %": (100 * TRUTH.Alder).map("{:.2f}%".format)},
    ),
    "a Japanese trust's": one_fund(
        **{
            "基準価額（円）": 100 * PRICES.Alder,
            "前日比": 100 * PRICES.Alder.diff(),
            "純資産総額": 7e7 * PRICES.Birch,
            "直近分配金": 100 * PAID.Alder.replace(0, np.nan).ffill(),
            "分配金再投資基準価額": 100 * NAVS.Alder,
        }
    ),
    "a Chinese fund's": one_fund(
        单位净值=PRICES.Alder / 100, 累计净值=(PRICES + PAID.cumsum()).Alder / 100, 申购状态="开放申购"
    ),
    "a German fund's": one_fund(
        Ausgabepreis=1.05 * PRICES.Alder,
        Rücknahmepreis=PRICES.Alder,
        Zwischengewinn=0.0,
        Ausschüttung=PAID.Alder,
        Währung="EUR",
    ),
    "one with a benchmark": one_fund(NAV=PRICES.Alder, Dividend=PAID.Alder, **{"S&P 500": NAVS.Birch}),
    "one with cumulative returns": one_fund(Hinta=NAVS.Alder, Kertyma=NAVS.Alder - 100),
}


@pytest.mark.parametrize("export", ONE_FUND)
def test_one_funds_history(export):
    assert returns_read(ONE_FUND[export]).to_numpy() == pytest.approx(
        TRUTH[["Alder"]][1:].to_numpy(), abs=1e-6
    )


@pytest.mark.parametrize(("labels", "name"), [(("Net", "Gross"), "Manager"), (("Fund", "Benchmark"), "Fund")])
def test_a_factsheet_with_two_rows_a_year(labels, name):
    rows = [["Year", "", *MONTHS[1:13].strftime("%b")]]
    for year in range(2020, 2024):
        rows += [[year, labels[1], *TRUTH.Birch[str(year)]], ["", labels[0], *TRUTH.Alder[str(year)]]]
    assert_reads(as_text(rows), TRUTH[["Alder"]].set_axis([name], axis=1))


def test_a_regulators_daily_report():
    table = as_long(
        VL_TOTAL=7e4 * NAVS,
        VL_QUOTA=NAVS,
        VL_PATRIM_LIQ=6.9e4 * NAVS,
        CAPTC_DIA=1e4 * PAID,
        RESG_DIA=0 * PAID,
        NR_COTST=0 * PAID + 12,
    )
    table = table.rename(columns={"Date": "DT_COMPTC", "Fund": "CNPJ_FUNDO"})
    table.insert(0, "TP_FUNDO", "FI")
    assert_reads(table.to_csv(index=False, sep=";"), TRUTH)


@pytest.mark.parametrize(
    ("encoding", "date", "names"),
    [
        ("gbk", "日期", ["青松一号", "白桦二号", "雪松三号"]),
        ("cp932", "基準日", ["さくら", "日本株式", "世界債券"]),
        ("windows-1251", "Дата", ["Берёза", "Сосна", "Ольха"]),
    ],
)
def test_other_encodings(encoding, date, names):
    truth, readback = TRUTH.set_axis(names, axis=1), ReadBack()
    assert_reads(truth.rename_axis(date).to_csv().encode(encoding), truth, readback)
    unclear = truth.to_csv().encode(encoding)
    answer = {"encoding": readback.facts["encoding"]}
    assert answer in question(unclear)
    assert_reads(unclear, truth, **answer)


def test_garbled_minus_signs_never_drop_just_the_losers():
    lines = "Fund,Sharpe,Years\nA,−0.4,3\nB,0.9,4\nC,−0.2,5\n".encode()
    mixed = lines + "Société,0.5,3\n".encode("windows-1252")
    assert list(records_of(mixed, **question(mixed)[0]).sharpe) == [-0.4, 0.9, -0.2, 0.5]
    for garbled in (lines.decode("windows-1252"), lines.decode().replace("−", "?")):
        with pytest.raises(InputError, match="garbled minus sign"):
            records_of(garbled)


def test_every_column_is_used_or_has_a_reason():
    table = as_long(NAV=PRICES, Dividend=PAID, AUM=1e6 * PRICES).assign(
        Currency="EUR", Comment="ok", Spare="", Capital="$5M"
    )
    readback = ReadBack()
    platform_of(table.to_csv(index=False), readback)
    rows = {name: (role, why) for name, _, role, why in columns_table(readback).text_rows}
    assert list(rows) == list(table.columns)
    assert [name for name, (_, why) in rows.items() if why] == ["AUM", "Comment", "Spare"]
    assert all(bool(why) == (role == "Ignored") for role, why in rows.values())
    shown = {column.label: column.cells[0] for column in records_table(readback, None).columns}
    assert [shown[label] for label in ("Figure used", "Currency", "Capital")] == [
        "NAV, plus distributions",
        "EUR",
        5e6,
    ]
