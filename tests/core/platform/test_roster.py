import hashlib

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.platform.roster import Roster, ids_of


def test_the_rule_for_ids_is_fixed():
    """Saved reviews hold them."""
    expected = "m" + hashlib.sha256("sociétégénérale2".encode()).hexdigest()[:10]
    assert ids_of(["Société Générale 2"]) == ids_of(["SOCIÉTÉ-GÉNÉRALE  (2)"]) == (expected,)


@given(st.lists(st.text("aAb +-7", max_size=3), unique=True))
def test_different_names_get_different_ids_in_any_order(names):
    ids = ids_of(names)
    assert len(set(ids)) == len(names) and ids_of(names[::-1]) == ids[::-1]


def test_standing():
    roster = Roster.of(
        list("ABCDE"),
        capital=[5, np.nan, 0, 3, 0],
        status=["", "", "terminated", "", "held"],
        closed=[False, False, True, True, False],
    )
    assert list(roster.standing) == ["held", "candidate", "terminated", "closed", "held"]
    assert list(Roster.of(list("AB")).standing) == ["held", "held"]


def test_a_candidate_that_has_been_given_capital_is_held():
    roster = Roster.of(["A", "B", "C"], status=["candidate", "candidate", "terminated"], capital=[5, 0, 5])
    assert roster.standing.tolist() == ["held", "candidate", "terminated"]
