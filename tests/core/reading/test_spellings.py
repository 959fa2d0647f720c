"""The same data gives the same records however it is written, and damage never gives a traceback."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.report.figures import report
from tests.support.reading import records_of
from tests.support.reviews import review_from
from tests.support.spellings import DATES, LAYOUTS, MISSING, NUMBERS, as_rows, as_text, as_workbook
from tests.support.worlds import returns_in

CASH = {"cash": "2.4%"}


def sample(seed):
    returns = returns_in("correlated", np.random.default_rng(seed), managers=6, months=40)[0].round(4)
    returns.iloc[:15, 1] = returns.iloc[30:, 4] = returns.iloc[20, 2] = np.nan
    return returns.rename(columns={"Fund 0": "Société Générale", "Fund 3": "Smith, Jones & Co"})


def assert_same(records, returns):
    expected = core.measure(returns - 0.002)
    order = [records.names.index(name) for name in expected.names]
    assert len(records) == len(expected) and not records.excluded
    assert records.sharpe[order] == pytest.approx(
        (returns.mean() - 0.002) / returns.std() * np.sqrt(12), abs=1e-6
    )
    assert records.se[order] == pytest.approx(expected.se, abs=1e-6)
    assert records.corr[np.ix_(order, order)] == pytest.approx(expected.corr, abs=1e-6)


@settings(max_examples=400)
@given(st.data())
def test_returns_in_any_layout_and_spelling(data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    returns, layout, delimiter, mark = sample(pick(*range(5))), pick(*LAYOUTS), pick(*",;\t|"), pick(".", ",")
    encoding = pick("utf-8", "utf-8-sig", "utf-16", "cp1252")
    spelling = NUMBERS[pick(*(name for name in NUMBERS if name != "minus" or encoding != "cp1252"))]
    date = pick(*(each for each in DATES if layout != "turned" or not each.startswith("%Y%")))
    header, *body = as_rows(
        returns,
        layout,
        lambda r: spelling(r).replace(".", mark),
        lambda day: day.strftime(date),
        pick(*MISSING),
        pick(str, str.upper, str.lower),
    )
    body = body[:: pick(1, -1)]
    body[3:3] = pick([], [[]], [[""] * len(header)], [header])
    above = pick(
        [],
        [["Monthly returns, net of fees"], []],
        [["Report date", "2024-06-30"], ["Currency", "USD"], []],
        [["Returns"]],
    )
    below = pick(
        [],
        [[], ["Source: the administrator"]],
        [[], ["Annual figures"], ["Year", "Average"], ["2010", "0.12"], ["2011", "0.08"]],
    )
    text = as_text([*above, header, *body, *below], delimiter, pick("\n", "\r\n", "\r"))
    assert_same(records_of(text.encode(encoding), **CASH), returns)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbooks(layout):
    returns = sample(0)
    rows = [["Performance"], [], *as_rows(returns, layout, float, lambda day: day.to_pydatetime())]
    assert_same(
        records_of(as_workbook(Notes=[["Prepared by the administrator"]], Returns=rows), **CASH), returns
    )


@pytest.mark.parametrize("layout", ["wide", "long"])
@pytest.mark.parametrize(
    "number",
    [
        lambda v: f"{v:.9f}",
        lambda v: f"${1000 * v:,.6f}",
        lambda v: f"{1000 * v:_.6f}".replace(".", ",").replace("_", "."),
    ],
)
def test_navs(layout, number):
    returns = sample(0).drop(columns="Fund 2")
    navs = (1 + returns.reindex(returns.index.union(returns.index.shift(-1)))).cumprod()
    navs = navs.mask(navs.isna() & navs.shift(-1).notna(), 1.0)
    text = as_text(as_rows(navs, layout, number, lambda day: f"{day:%Y-%m-%d}")).replace("Net return", "NAV")
    assert_same(records_of(text.encode(), **CASH), returns)


@given(
    st.sampled_from(
        [("years", "4"), ("Track record (months)", "48"), ("Std. Error", "0.5"), ("Variance", "0.25")]
    ),
    st.sampled_from(["Sharpe", "SHARPE RATIO", "sharpe_ratio", "Ann. Sharpe", "SR"]),
    st.sampled_from([",.", ";,", "\t,", "|."]),
    st.permutations(range(3)),
)
def test_summaries(length, sharpe, marks, order):
    rows = [
        ["Manager", sharpe, length[0]],
        *(
            [f"Fund {x}", str(x).replace(".", marks[1]), length[1].replace(".", marks[1])]
            for x in (0.512, -1.25, 2)
        ),
    ]
    records = records_of(as_text([[row[place] for place in order] for row in rows], marks[0]).encode())
    assert (*records.sharpe, *records.se) == pytest.approx((0.512, -1.25, 2, 0.5, 0.5, 0.5))


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.integers(1, 6)):
        at, span = rng.integers(len(content) + 1), rng.choice([0, 1, 1, 5, 80, 10**6])
        junk = [
            b"",
            b",",
            b"\n",
            b'"',
            b";",
            b"%",
            b"-",
            b"1e400",
            b"9" * 30,
            b"\xff",
            b"0",
            b"Jan",
            b"2020-01-31",
            content[:60],
            rng.bytes(3),
        ]
        content[at : at + span] = junk[rng.integers(len(junk))]
    return bytes(content)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("layout", [*LAYOUTS, "summary", "workbook"])
def test_damage_gives_a_review_or_a_refusal(layout):
    rows = as_rows(sample(0), layout, NUMBERS["decimal"], lambda day: f"{day:%d/%m/%Y}")
    if layout == "summary":
        rows = [
            ["name", "sharpe", "years", "capital", "vol"],
            *([f"F{i}", i / 7, 3 + i, 10, "8%"] for i in range(7)),
        ]
    content = as_workbook(Returns=rows) if layout == "workbook" else as_text(rows).encode()
    rng, refused = np.random.default_rng(0), 150
    for _ in range(150):
        with contextlib.suppress(core.InputError):
            assert np.isfinite(report(review_from(damaged(content, rng)))["headline"]["mean"])
            refused -= 1
    assert refused > 0 and (refused < 150 or layout == "workbook")
