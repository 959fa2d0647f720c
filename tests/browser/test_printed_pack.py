"""The pack as a browser prints it."""

import base64
import re
import zlib

import numpy as np
import pytest
from selenium.webdriver.common.print_page_options import PrintOptions

from components.pack.contents import pack_of
from components.pack.forms import FORMS
from components.pack.paper import Paper
from core.performance.performance import Performance
from tests.support.books import allocation_with, varied_returns
from tests.support.visitor import Visitor

PAPERS = {"A4": PrintOptions.A4, "Letter": PrintOptions.LETTER}
SENTENCE = "The manager's explanation of the quarter has not satisfied us. "


@pytest.fixture(scope="module")
def crowded():
    """Long names, and a proposal that breaks many limits."""
    returns = varied_returns(np.random.default_rng(2), managers=12)
    returns.columns = [
        f"{name} Global Opportunities Master Feeder (Cayman) Limited, Class B" for name in returns
    ]
    facts = {
        "strategy": [f"Relative value and event driven, group {at % 8}" for at in range(12)],
        "capital": np.full(12, 1.5e9),
        "money": "$",
        "open_to_new": np.arange(12) < 6,
        "dealing": ["quarterly"] * 12,
        "notice_days": np.full(12, 60.0),
    }
    ids = allocation_with(facts, returns).portfolio.roster.ids
    proposed = {id: 3e9 * (at >= 6) for at, id in enumerate(ids)}
    return Performance(allocation_with(facts, returns, proposed=proposed).review)


@pytest.fixture
def show(browser, tmp_path):
    def show(pack):
        (tmp_path / "pack.html").write_bytes(FORMS[".html"](pack))
        browser.get((tmp_path / "pack.html").as_uri())
        assert Visitor(browser, "").trouble() == []

    return show


def pages(browser, paper):
    options = PrintOptions()
    options.set_page_size(PAPERS[paper])
    pdf = base64.b64decode(browser.print_page(options))
    packed = re.findall(rb"/ObjStm.*?stream\r?\n(.*?)endstream", pdf, re.DOTALL)  # as Firefox writes them
    return len(re.findall(rb"/Type /Page\b", b"".join([pdf, *map(zlib.decompress, packed)])))


@pytest.mark.parametrize(("sentences", "expected"), [(2, 1), (50, 2)])
def test_page_one_is_one_page_and_a_long_commentary_runs_on_whole(
    browser, show, crowded, sentences, expected
):
    commentary = (SENTENCE * sentences).strip()
    show(pack_of(Paper(crowded, "Investment committee", commentary), ()))
    assert [pages(browser, paper) for paper in PAPERS] == [expected] * 2
    parts = [
        each.text for each in browser.find_elements("css selector", ".commentary") if each.is_displayed()
    ]
    assert len(parts) == expected and " ".join(parts) == commentary
    browser.execute_script("document.querySelector('section').hidden = true")
    assert pages(browser, "Letter") == 1


def test_a_partial_list_of_trades_gives_way_to_the_commentary(browser, show, crowded):
    show(pack_of(Paper(crowded, commentary=SENTENCE * 50), ["trades"]))
    assert browser.find_elements("css selector", "#first table") == []
    assert "“Trades and holdings” lists them." in browser.find_element("id", "first").text


def test_no_table_is_cut_off(browser, show, crowded):
    show(pack_of(Paper(crowded)))
    beyond = browser.execute_script(
        "return [...document.querySelectorAll('table')].map((table) => [table.ariaLabel,"
        " table.getBoundingClientRect().right - table.parentElement.getBoundingClientRect().right])"
    )
    assert len(beyond) > 40 and [title for title, pixels in beyond if pixels > 1] == []
