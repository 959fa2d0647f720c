"""The platform's history, from the capital that earlier meetings saved."""

from dataclasses import asdict

import numpy as np
import pytest

from app import create_app
from components.history import decisions_of, performance_of
from components.workspace import Opened, workspace
from core.allocation.allocation import CURRENT, Allocation
from core.allocation.decision import decision_on
from core.report.performance import platform_basis
from core.report.snapshot import Snapshot
from core.source import SEEDED
from core.storage.decisions import Decisions
from tests.support.performance import review_of
from tests.support.worlds import returns_in

RETURNS = returns_in("clean", np.random.default_rng(0), 3, 36)[0]  # 2010 to 2012


@pytest.fixture
def meet():
    tokens = [None]

    def save(as_of, **facts):
        review = review_of(RETURNS[:as_of], **facts)
        snapshot = asdict(Snapshot.of(review))
        saved = workspace().reviews.save("Series", SEEDED, {}, snapshot, "A", token=tokens[-1], as_of=as_of)
        tokens.append(saved.token)
        return Opened(review, saved)

    with create_app(local=True).server.test_request_context():
        yield save


def test_a_quarter_is_earned_on_the_last_meetings_capital_and_a_past_meeting_does_not_change(meet):
    september = meet("2012-09-30", capital=[10, 30, 0])
    december = performance_of(meet("2012-12-31", capital=[0, 5, 95]))
    quarter = (1 + RETURNS["2012-10":]).prod() - 1
    assert december.platform.results.return_3m[0] == pytest.approx(quarter @ [0.25, 0.75, 0])
    assert "From October 2012, this is the capital saved" in platform_basis(december)
    assert "today's capital is run backward" in platform_basis(performance_of(september))


def test_a_meeting_that_had_no_capital_is_not_taken_for_equal_holdings(meet):
    meet("2012-09-30")
    assert performance_of(meet("2012-12-31", capital=[0, 5, 95])).pro_forma.saved_from is None


def test_a_correction_keeps_the_decision_of_a_meeting_dated_after_its_last_return(meet):
    opened = meet("2013-01-15", capital=[10, 30, 0])  # saved on other data, as a correction would be
    decision = decision_on(Allocation(opened.review).named(CURRENT), "", "No change", "Chair")
    Decisions(workspace().database).record(opened.saved, decision, "A")
    standing, last = decisions_of(opened)
    assert (standing.reason, last) == ("No change", None)
