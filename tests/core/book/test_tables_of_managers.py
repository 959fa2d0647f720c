"""Tables of managers, as analysts keep them."""

import pandas as pd
import pytest

from core.book.edits import matched, with_edited_facts
from core.book.sources import spliced_in
from core.meetings.changes import Changes
from core.reading.options import Question
from core.review.dataset import load
from core.review.review import Review
from tests.support.quarters import book_of, bundle_of, csv, fact, history, workbook

RETURNS = history()
NAMES = list(RETURNS)[:-1]
CAPITAL = dict(zip(NAMES, [10, 20, 30, 40, 25, 75], strict=True))
STRATEGIES = dict(zip(NAMES, ["Macro"] * 3 + ["Credit"] * 3, strict=True))
AMOUNTS = pd.Series(list(CAPITAL.values()))


def beside(table):
    return book_of(csv(RETURNS), csv(table, "managers.csv"))


@pytest.mark.parametrize(
    "columns",
    [
        {"Weight": AMOUNTS / 200},
        {"Allocation (%)": AMOUNTS / 2},
        {"AUM ($m)": AMOUNTS * 30},
        {"As of": "2026-12-31", "YTD return": AMOUNTS / 1000},
    ],
)
def test_capital_is_the_money_held_whatever_stands_before_it(columns):
    book = beside(pd.DataFrame({"Manager": NAMES, **columns, "Capital ($m)": AMOUNTS}))
    assert fact(book, "capital") == CAPITAL
    assert book.book.restatements == []


def test_two_columns_of_capital_are_asked_about_even_in_a_workbook():
    table = pd.DataFrame(
        {"Manager": NAMES, "Strategy": "Macro", "Capital Q3": AMOUNTS + 3, "Capital Q4": AMOUNTS}
    )
    with pytest.raises(Question, match="Several columns could hold the capital") as asked:
        book_of(workbook(Returns=RETURNS, Managers=table))
    assert list(asked.value.answers) == ["Capital Q3", "Capital Q4"]


@pytest.mark.parametrize(
    "text",
    [
        "Manager,Capital\nMacro,\nAsh,10\nBeech,20\nCedar Credit,30\n"
        "Subtotal,60\nCredit,\nElm,40\nFir,25\nOak,75\n",
        "Strategy,Manager,Capital\nMacro,Ash,10\n,Beech,20\n,Cedar Credit,30\n"
        "Credit,Elm,40\n,Fir,25\n,Oak,75\n",
    ],
)
def test_a_strategy_written_once_holds_for_its_group(text):
    book = beside(text)
    assert (fact(book, "strategy"), fact(book, "capital"), book.book.absent) == (STRATEGIES, CAPITAL, [])


def test_the_column_that_names_the_records_is_joined_by():
    table = pd.DataFrame(
        {"Manager": [f"{name} Partners LLP" for name in NAMES], "Fund": NAMES, "Capital": AMOUNTS}
    )
    assert fact(beside(table), "capital") == CAPITAL


def test_a_name_is_offered_for_a_header_that_adds_its_figure():
    returns = RETURNS.rename(columns={name: f"{name} Return" for name in NAMES})
    bundle = bundle_of(
        csv(returns), csv(pd.DataFrame({"Manager": NAMES, "Capital": AMOUNTS}), "managers.csv")
    )
    near = load(bundle).book.near
    assert near == {name: f"{name} Return" for name in NAMES}
    assert list(fact(load(matched(bundle, near)), "capital").values()) == list(CAPITAL.values())


def typed(bundle, role, name, cell):
    roster = load(bundle).platform.roster
    return with_edited_facts(bundle, roster, {role: {roster.ids[roster.names.index(name)]: cell}})


def test_typing_one_cell_leaves_the_rest_to_a_sheet_that_is_replaced():
    table = pd.DataFrame({"Manager": NAMES, "Strategy": "Macro", "Capital": AMOUNTS})
    bundle = bundle_of(csv(RETURNS), csv(table[:-1], "managers.csv"))
    bundle = typed(typed(bundle, "capital", "Ash", "99"), "strategy", "Elm", "Credit")
    book = load(spliced_in(bundle, slice(1, 2), [csv(table.assign(Capital=AMOUNTS + 1), "later.csv")]))
    assert list(fact(book, "capital").values()) == [99, 21, 31, 41, 26, 76]
    assert fact(book, "strategy") == dict.fromkeys(NAMES, "Macro") | {"Elm": "Credit"}
    assert set(fact(book, "standing").values()) == {"held"}


def test_a_typed_fact_that_the_next_quarter_overwrites_is_listed():
    sheet = csv(
        pd.DataFrame({"Manager": NAMES, "Capital": AMOUNTS, "Lock-up ends": ["2027-01-31", *[""] * 5]}),
        "managers.csv",
    )
    before = typed(bundle_of(csv(RETURNS[:-3]), sheet), "lock-up", "Elm", "2027-06-30")
    after = load(spliced_in(before, slice(3, None), [csv(RETURNS), sheet]))
    lost = [("Elm", "Lock-up ends", "2027-06-30", "")]
    assert Changes(load(before).platform, Review.of(after, {})).facts == lost
