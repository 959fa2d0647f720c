"""What the pack says, and what its workbook holds."""

import io

import numpy as np
import openpyxl
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from components.commands.parser import run
from components.pack import managers
from components.pack.contents import pack_of
from components.pack.forms import FORMS
from components.pack.paper import Paper
from components.tables.workbook import sheet_name
from core.evidence.sensitivity import sensitivity
from core.performance.performance import Performance
from core.report.robustness import sensitivity_finding
from tests.support.books import allocation_with, varied_returns
from tests.support.reviews import id_of, review_from, seeded_review, summary_csv
from tests.support.server import ROOT

EXAMPLES = ROOT / "assets" / "examples"
HOSTILE = '=1+1 </style></script><b>"bold"</b> \\'


def soup(content):
    return BeautifulSoup(content, "html.parser")


def printed(review, *sections, **more):
    return soup(FORMS[".html"](pack_of(Paper(Performance(review), **more), sections)))


def rows(page, title):
    return [[cell.text for cell in row("td")] for row in page.select(f'[aria-label="{title}"] tbody tr')]


def proposing(amounts, facts=None, **settings):
    """On eight funds of $50m each. `amounts` are by position."""
    ids = allocation_with().portfolio.roster.ids
    proposed = {ids[at]: amount for at, amount in amounts.items()}
    return allocation_with(facts, proposed=proposed, **settings).review


def test_page_one_asks_for_the_proposal_and_names_the_limit_that_it_breaks():
    facts = {"open_to_new": np.arange(8) != 2, "dealing": ["quarterly"] * 8, "notice_days": np.full(8, 45.0)}
    review = proposing({0: 0, 1: 42, 2: 108}, facts)
    page, names = printed(review, "trades"), review.records.names
    decision = page.select_one("#first .decision").text
    assert "the proposal: 3 trades, selling $58m and buying $58m" in decision
    assert "The first notice is due by 14 February 2018" in decision  # 45 days before 31 March
    assert f"{names[2]} is closed to new money, so $58m cannot be added" in decision
    assert page.select_one(".key-figures dd").text == "$400m" and page.select(".signatures")
    assert [names[0], "50", "−50", "0", "2018-02-14", "2018-03-31"] in rows(
        page.select_one("#trades"), "Proposed trades"
    )


def test_with_no_proposal_page_one_offers_the_suggestion_and_doubles_nobody():
    best = allocation_with().review.best
    review = allocation_with({"open_to_new": np.arange(8) != best}).review
    page = printed(review, "trades")
    trades = rows(page.select_one("#trades"), "Suggested trades")
    assert f"Shortlist's suggestion: {len(trades)} trades" in page.select_one(".decision").text
    assert "doubling" not in page.select_one("#first").text + page.select_one("#trades").text
    bought = [row[0] for row in trades if not row[2].startswith("−")]
    assert bought and review.records.names[best] not in bought and all(row[-1] for row in trades)


def test_limits_that_conflict_are_named_and_nothing_is_asked():
    page = printed(allocation_with(cap=5).review, "trades", "strategies", "managers")
    assert page.select_one(".decision .finding").text.startswith("None can be put")
    assert "A cap of 5%" in page.select_one(".decision .caution").text and not page.select(".signatures")


@pytest.mark.parametrize("example", [None, "returns.csv"])
def test_with_no_capital_no_decision_on_capital_is_asked_for(example):
    review = review_from((EXAMPLES / example).read_text()) if example else seeded_review()
    page = printed(review, "trades", "managers")
    assert page.select_one(".decision").text.strip().startswith("None on capital")
    assert not page.select("#first table, .signatures, .manager")
    assert "This is an illustration" in page.select_one("#trades .caution").text


def test_a_decision_that_fails_its_rows_is_not_said_to_survive():
    review = review_from((EXAMPLES / "returns.csv").read_text(), confidence=85)
    review = review.under(focus=min(review.records.roster.ids_named(["Example J"])))
    result, page = sensitivity(review), printed(review, "trades", "statistics")
    said = page.select_one('[aria-label="Sensitivity"]').find_previous("p").text
    assert result.overturns("proposal") and said == sensitivity_finding(result, review)
    assert "The conclusion survives" not in page.text
    assert "doubling Example J" in page.select_one("#trades").text


def test_page_one_says_when_a_sale_cannot_be_undone():
    trim = {"proposed": {id_of("Fund 0"): 40, id_of("Fund 1"): 60}}
    closed, said = allocation_with({"open_to_new": np.arange(8) > 0}, **trim), "Fund 0 cannot be put back"
    assert said in printed(closed.review).select_one(".decision").text
    assert said in printed(closed.review, "trades").select_one("#trades").text
    assert "put back" not in printed(allocation_with(**trim).review).select_one(".decision").text


def test_every_name_on_the_lists_is_printed():
    review = review_from(summary_csv(np.r_[np.linspace(2.5, 4, 320), np.linspace(-3, -1.5, 81)]))
    page, names = printed(review, "lists"), review.records.names
    assert {row[0] for row in rows(page, "Shortlist")} == set(names[:320])
    assert {row[0] for row in rows(page, "Watch list")} == set(names[320:])


def test_those_flagged_or_traded_have_pages_and_neither_kind_crowds_out_the_other(monkeypatch):
    returns = varied_returns(np.random.default_rng(1))
    returns.iloc[-3:, 5] = -0.25
    ids, names = allocation_with().portfolio.roster.ids, list(returns)
    review = allocation_with(returns=returns, proposed={ids[0]: 10, ids[1]: 80, ids[2]: 60}).review
    flagged = {names[row] for row in Performance(review).flags}
    pages = {each.h2.text: each.text for each in printed(review, "managers").select(".manager")}
    assert names[5] in flagged and set(pages) == {*names[:3], *flagged}
    assert "Proposed: sell $40m, from $50m to $10m." in pages[names[0]]

    monkeypatch.setattr(managers, "MOST_PAGES", 2)
    assert {each.text for each in printed(review, "managers").select(".manager h2")} == {names[0], names[5]}

    adding = allocation_with(returns=returns, proposed={ids[0]: 40, ids[5]: 60}).review
    assert f"It adds to {names[5]} (" in printed(adding).select_one(".decision").text


def test_a_managers_page_has_its_terms_and_the_history_of_its_estimate():
    page = printed(proposing({0: 10, 1: 90}, {"dealing": ["quarterly"] * 8}), "managers").select(".manager")[
        0
    ]
    assert "Dealing: Quarterly" in page.text
    assert f"As {page.h2.text}'s record grew" in page.select("figcaption")[1].text


def test_nothing_is_printed_about_a_what_if_that_nobody_asked_about():
    said = printed(allocation_with().review, "statistics").text
    assert "doubling" not in said and "truly better than" not in said
    assert "tripling" in printed(allocation_with(multiple=3).review, "statistics").text


def test_the_workbook_has_every_table_that_is_printed_and_no_formula():
    ids = allocation_with().portfolio.roster.ids
    scenarios = {f"{name}.{ids[0]}": 40 for name in ("=A1/[2]:" + "x" * 30, "=A1/[2]:" + "x" * 31)}
    review = proposing({0: 30, 1: 70}, {"strategy": ["=SUM(A1)", "@Macro"] * 4}, scenarios=scenarios)
    pack = pack_of(Paper(Performance(review), HOSTILE, HOSTILE))
    page, book = soup(FORMS[".html"](pack)), openpyxl.load_workbook(io.BytesIO(FORMS[".xlsx"](pack)))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {HOSTILE, "=SUM(A1)"} <= {cell.value for cell in cells}

    held = [[value for value in row if value] for sheet in book for row in sheet.values]
    tables = page.select("section table")
    assert len(tables) > 25
    for table in tables:
        labels = [cell.text for cell in table("th") if cell.text]
        assert any(set(labels) <= set(row) for row in held), table["aria-label"]
    assert sum(name.startswith("=A1") for name in book.sheetnames) == 2
    assert [row[2] for row in book["Proposed trades"].values] == ["Trade, $m", -20, 20]

    assert page.h1.text == page.title.text == page.select_one(".commentary").text == HOSTILE
    assert len(page("script")) == 2 and not page("b")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(st.sampled_from("aA '[]:*?/\\😀"), min_size=1, max_size=45), max_size=6))
def test_any_scenario_gives_a_sheet_name_that_excel_takes(titles):
    taken = []
    for title in titles * 2:
        taken.append(name := sheet_name(f"{title} trades", taken))
        assert 0 < len(name.encode("utf-16-le")) <= 62 and not set(name) & set("[]:*?/\\")
        assert "'" not in name[0] + name[-1]
    assert len({name.lower() for name in taken}) == len(taken)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_the_command_takes_a_title_a_commentary_and_sections(tmp_path, encoding, capfd):
    words, out = tmp_path / "words.txt", tmp_path / "pack.html"
    words.write_bytes("Société’s turn.\r\n\r\nWait.\r\n".encode(encoding))
    flags = [
        "--title",
        "Spring",
        "--commentary",
        str(words),
        "--sections",
        "Lists, trades",
        "--out",
        str(out),
    ]
    assert run(["pack", *flags]) == 0
    page = soup(out.read_bytes())
    assert page.h1.text == "Spring" and page.select_one(".commentary").text == "Société’s turn.\n\nWait."
    assert [each["id"] for each in page.select("section[id]")] == ["trades", "lists"]
    assert "Not saved" in page.header.text and "Left out of this copy: Strategies" in page.text


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [
        (["--sections", "trade"], "no section called “trade”"),
        (["--commentary", str(EXAMPLES / "book-2026-q3.xlsx")], "plain text file"),
        (["--commentary", "long.txt"], "20,001 characters"),
        (["--commentary", "pack.html"], "is the file being read"),
    ],
)
def test_the_command_refuses_and_writes_nothing(flags, refusal, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "long.txt").write_text("x" * 20_001)
    (tmp_path / "pack.html").write_text("earlier")
    assert run(["pack", *flags]) == 2 and refusal in capfd.readouterr().err
    assert (tmp_path / "pack.html").read_text() == "earlier"
