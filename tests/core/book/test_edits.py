"""Facts that are typed, and the sheet that gives them back."""

import numpy as np
import pytest

from components.tables.of_book import facts_sheet
from components.tables.workbook import as_sheet
from core import InputError
from core.book.edits import managers_of, with_edited_facts
from core.platform.roster import NOT_GIVEN, ids_of
from core.review.dataset import load
from core.source import Source
from tests.core.book.test_joining import MANAGERS, WHOLE
from tests.support.quarters import book_of, bundle_of, csv, fact

BOOK = bundle_of(csv(WHOLE), csv(MANAGERS, "managers.csv"))
ASH, BEECH = ids_of(["Ash", "Beech"])


def edited(bundle=BOOK, **typed):
    return with_edited_facts(
        bundle, load(bundle).platform.roster, {key.replace("_", "-"): cells for key, cells in typed.items()}
    )


def facts(dataset):
    return {name: fact(dataset, name) for name in NOT_GIVEN.keys() - {"closed"} | {"standing"}}


def test_an_edit_changes_its_cell_and_nothing_else():
    expected, first = facts(load(BOOK)), edited(capital={ASH: "$12.5m"}, lock_up={BEECH: ""})
    second = edited(first, strategy={BEECH: '=1+1, "x"'}, minimum={ASH: "2"})
    expected["capital"]["Ash"], expected["lock_up_end"]["Beech"] = 12.5, None
    expected["strategy"]["Beech"], expected["minimum"]["Ash"] = '=1+1, "x"', 2
    np.testing.assert_equal(facts(load(second)), expected)
    assert len(second.sources) == len(first.sources) == 3


def test_capital_can_be_typed_beside_a_file_that_has_no_facts():
    summary = csv("Manager,Sharpe,Years\nAsh,1.2,5\nBeech,0.4,8\nElm,0.1,3\n")
    for bundle in (
        bundle_of(csv(WHOLE)),
        bundle_of(summary),
        bundle_of(csv(WHOLE.reset_index(drop=True), frequency="monthly")),
    ):
        after = load(edited(bundle, capital={ASH: "1,500", BEECH: "0"}))
        assert (fact(after, "capital")["Ash"], fact(after, "standing")["Beech"]) == (1500, "candidate")
        assert after.records.raw == pytest.approx(load(bundle).records.raw)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"capital": {BEECH: "lots"}}, "Beech: “lots”"),
        ({"capital": {BEECH: "-4"}}, "Beech: “-4”"),
        ({"capital": {BEECH: "5%"}}, "not as a percentage"),
        ({"closed": {ASH: "hled"}}, "Ash: the status"),
        ({"lock_up": {ASH: "03/04/2027"}}, "year, month and day"),
        ({"lock_up": {ASH: "soon"}}, "Ash: “soon”"),
        ({"notice": {ASH: "a while"}}, "Ash: “a while”"),
        ({"name": {ASH: " "}}, "needs a name"),
    ],
)
def test_what_cannot_be_read_is_refused(typed, reason):
    with pytest.raises(InputError, match=reason):
        edited(**typed)


def test_a_renamed_manager_keeps_its_facts():
    once = edited(name={ASH: "Ash Partners"}, capital={ASH: "11"})
    twice = load(edited(once, name={ids_of(["Ash Partners"])[0]: "Rowan"}))
    assert (fact(twice, "capital")["Rowan"], fact(twice, "strategy")["Rowan"], len(twice.records)) == (
        11,
        "Macro",
        6,
    )


def test_the_downloaded_sheet_reads_back_the_same():
    book = load(
        edited(strategy={BEECH: "=1+1"}, closed={ids_of(["Oak"])[0]: "closed"}, unpooled={ASH: "yes"})
    )
    sheet = as_sheet(facts_sheet(managers_of(book.platform.roster)))
    again = book_of(csv(WHOLE), Source("file", "managers.xlsx", sheet))
    for each in (before := facts(book), after := facts(again)):
        del each["status"]
    np.testing.assert_equal(after, before)
    assert (again.platform.roster.money, again.platform.roster.other["Fee"][1]) == ("$m", "2%")
