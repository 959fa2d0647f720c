from dataclasses import replace

import numpy as np
import pytest

from core import InputError
from core.allocation.allocation import Allocation
from core.allocation.decision import approved_amounts, decision_on, hindsight
from core.report.minutes import adoption, decision_finding, hindsight_finding, stale_holdings
from core.source import SEEDED
from core.storage.database import Database
from core.storage.decisions import Decisions
from core.storage.reviews import Reviews
from tests.support.books import allocation_with, review_with, varied_returns
from tests.support.reviews import id_of, seeded_review

RETURNS = varied_returns(np.random.default_rng(1), months=99)
SWITCH = {id_of("Fund 0"): 0, id_of("Fund 1"): 100}


def decided(reason="Style drift", **settings):
    plan = allocation_with(returns=RETURNS[:96], **{"proposed": SWITCH} | settings).proposed
    return decision_on(plan, "Not proven", reason, "The committee")


def since(decision, returns=RETURNS):
    return hindsight(decision, review_with(returns).dataset.platform)


def test_a_decision_is_set_against_doing_nothing():
    decision, growth = decided(), (1 + RETURNS[96:]).prod() - 1
    assert decision.holdings == {id_of(name): 50 for name in RETURNS} | SWITCH
    found = since(decision)
    assert (found.untraded, found.gain) == pytest.approx(
        (50 * growth.sum(), 50 * (growth.iloc[1] - growth.iloc[0]))
    )
    assert found.luck == pytest.approx(
        50 * (RETURNS["Fund 1"] - RETURNS["Fund 0"]).std() * np.sqrt(3), rel=0.2
    )
    assert hindsight_finding(decision, found).startswith(
        "In the 3 months since, the last decision, if dealt at once, is $"
    )
    assert since(decision, RETURNS[:96]) is None
    assert since(replace(decision, as_of="2017-12-29")).years == 0.25


def test_an_inflow_is_no_gain_and_a_leaver_is_named():
    pro_rata = {id_of(name): 60 for name in RETURNS}
    assert since(decided(proposed=pro_rata, flow=80)).gain == pytest.approx(0)
    assert since(decided(), RETURNS.drop(columns="Fund 0")).unreported == ["Fund 0"]


def test_holdings_that_miss_the_last_decision_are_named():
    def said(*capital):
        return stale_holdings(
            decided(), allocation_with({"capital": [*capital, *[50] * 6]}, RETURNS).portfolio
        )

    assert "trades in Fund 0 and Fund 1." in said(50, 50)
    assert "trades in Fund 1." in said(0, 50)
    assert said(0, 100) == said(0, 104.2) == ""


def test_a_decisions_holdings_replace_the_whole_book_and_no_money_moves_unsaid():
    returns = RETURNS.drop(columns="Fund 7").assign(Vantage=RETURNS["Fund 7"])
    portfolio = allocation_with({"capital": [0, *[50] * 6, 29]}, returns).portfolio
    assert approved_amounts(decided(), portfolio).tolist() == [0, 100, *[50] * 5, 0]
    said = adoption(decided(), portfolio)
    assert "$350m in all, against $329m before" in said
    assert "nothing: Vantage ($29m)." in said and "not set: Fund 7 ($50m)." in said


def test_what_cannot_be_recorded():
    with pytest.raises(InputError, match="Say why"):
        decided(" ")
    with pytest.raises(InputError, match="spends more than there is"):
        decided(proposed={id_of("Fund 0"): 60})
    with pytest.raises(InputError, match="illustration"):
        decision_on(Allocation(seeded_review()).suggested, "", "Why not", "Us")


def test_decisions_are_stored_once_and_found_by_the_next_meeting(tmp_path):
    reviews, decisions = Reviews(Database(tmp_path)), Decisions(Database(tmp_path))

    def save(as_of, token=None):
        return reviews.save("Book", SEEDED, {}, {"headline": {}}, "ana", token=token, as_of=as_of)

    first = save("2017-12-31")
    amended, following = save("2017-12-31", first.token), save("2018-03-31", first.token)
    for _ in range(2):
        decisions.record(first, decided(), "ana")
    with pytest.raises(InputError, match="already has a decision"):
        decisions.record(first, decided("Second thoughts"), "ana")
    stored = decisions.on(first)
    assert replace(stored, recorded_at="") == replace(decided(), recorded_by="ana")
    assert decision_finding(stored).startswith(
        "The committee approved “Proposed”, with 2 trades. Recorded by ana on"
    )
    assert (
        decisions.on(amended),
        *(decisions.at(first.token, each.as_of) for each in (amended, following)),
    ) == (None, stored, None)
    decisions.record(amended, decided("Second thoughts"), "bo")
    assert decisions.before(first.token, following.as_of).reason == "Second thoughts"
    assert decisions.before(first.token, first.as_of) is None
    reviews.delete(first.token)
    assert Database(tmp_path).select("SELECT * FROM decisions") == []
