"""An edit clears what it contradicts, so that what is shown is what is used."""

import numpy as np
import pytest

from core import InputError
from core.reading.options import merged
from tests.support.funds import as_wide, grown, true_returns
from tests.support.reading import near, platform_of, question, reasons, record
from tests.support.spellings import as_workbook


def after(*edits):
    options = {}
    for edit in edits:
        options = merged(options, edit)
    return options


def test_a_tick_and_a_role_each_undo_the_other(panel):
    file, tick = panel.rename(columns={"Fund 0": "SP500 TR"}), {"include": ["SP500 TR"]}
    role = {"roles": {"SP500 TR": "benchmark"}}
    assert list(reasons(file, **after(tick, tick | role))) == ["SP500 TR"]
    assert after(tick, role) == role and after(role, tick) == tick
    assert after({"exclude": ["A"]}, {"include": ["A"]}) == {"include": ["A"]}
    with pytest.raises(InputError, match="both included and left out"):
        after(tick | role)


def test_a_new_sharpe_column_replaces_the_answer():
    text = "Fund,Sharpe 3y,Sharpe 5y\nA,1.2,0.7\nB,0.1,0.2\n"
    options = after(question(text)[0], {"roles": {"Sharpe 5y": "sharpe"}})
    assert record(text, **options) == near(0.7, 5)


def test_a_new_cash_column_replaces_the_answer(panel):
    file = panel.assign(RF=0.001, Cash=0.004)
    answer = {"cash": "RF", "cash_units": "same"}
    assert record(file, **after(answer, answer | {"roles": {"Cash": "cash"}})) == near(1.025)
    assert record(file, **after({"roles": {"RF": "cash"}}, {"roles": {"Cash": "cash"}})) == near(1.025)
    assert after(answer, {"roles": {"RF": "ignore"}}) == {"roles": {"RF": "ignore"}}


def test_another_sheet_drops_what_named_the_old_one():
    header = ["name", "sharpe", "years"]
    book = as_workbook(Old=[header, ["B", 0.5, 3], ["C", 0.7, 4]], New=[header, ["A", 0.1, 2], ["D", 0.3, 5]])
    old = {"sheet": "Old", "exclude": ["B"], "roles": {"years": "months"}, "min_months": 3}
    assert after(old, {"sheet": "New", "exclude": ["B"]}) == {"sheet": "New", "min_months": 3}
    assert record(book, **after(old, {"sheet": "New"})) == near(0.1, 2)
    assert after({"cash": "RF"}, {"sheet": "New"}) == {"sheet": "New"}
    assert after({"cash": "2%"}, {"sheet": "New"}) == {"sheet": "New", "cash": "2%"}


def test_a_stated_length_wins_over_a_column_until_a_column_is_chosen():
    text = "Fund,Sharpe,Years\nA,1.2,3\nB,0.1,\n"
    assert record(text, record_years=7) == near(1.2, 7) and not reasons(text, record_years=7)
    assert record(text, **after({"record_years": 7}, {"roles": {"Years": "years"}})) == near(1.2, 3)


def test_a_manager_can_be_excluded_by_its_column():
    navs = grown(true_returns())
    file = as_wide(**{"NAV": navs, "Adj. NAV": navs})
    assert reasons(file, exclude=["Birch Adj. NAV"]) == reasons(file, exclude=["Birch"]) != {}


def test_a_role_can_be_handed_back():
    assert after({"roles": {"A": "cash"}}, {"roles": {"A": None}}) == {}


def test_cash_is_unsaid_only_if_neither_file_nor_analyst_speaks(panel):
    assert platform_of(panel).cash is None
    said = [
        platform_of(panel, cash="excess"),
        platform_of(panel, cash="0%"),
        platform_of(panel.assign(RF=np.zeros(36))),
    ]
    assert all(platform.cash for platform in said)
