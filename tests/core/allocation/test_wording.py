"""What is said of a plan is no surer than the evidence."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core.allocation.allocation import Allocation
from core.report.decision import (
    TRACK_RECORD,
    breach_sentences,
    plan_detail,
    plan_finding,
    suggestion_finding,
    suggestion_notes,
)
from core.report.proposal import judgement
from core.report.trades import reason_for
from tests.support.books import allocation_with, varied_returns
from tests.support.reviews import id_of, review_from
from tests.support.server import ROOT
from tests.support.worlds import earned, frame


def test_a_suggested_gain_comes_with_its_track_record():
    allocation = allocation_with(proposed={id_of("Fund 0"): 0, id_of("Fund 1"): 100})
    assert TRACK_RECORD in suggestion_finding(allocation)
    assert TRACK_RECORD in plan_finding("it", allocation.suggested)
    assert TRACK_RECORD not in plan_finding("it", allocation.proposed)
    assert TRACK_RECORD not in suggestion_finding(allocation_with(turnover=0))


def test_a_copy_of_the_suggestion_is_judged_as_the_suggestion_is():
    first = allocation_with()
    changes = first.portfolio.changes_in(first.suggested.amounts)
    copy = allocation_with(proposed=changes)
    assert judgement(copy, "it", copy.proposed) == plan_finding("it", first.suggested)
    other = allocation_with(proposed=dict(list(changes.items())[1:]))
    assert TRACK_RECORD not in judgement(other, "it", other.proposed)


def test_the_track_record_is_the_measured_one():
    page = (ROOT / "docs" / "allocation.md").read_text(encoding="utf-8")
    [(promised, delivered)] = re.findall(r"promised (\S+) over\s+equal weights and delivered (\d\.\d+)", page)
    assert f"about {round(float(delivered) / float(promised), 1):.0%}" in TRACK_RECORD


def test_a_suggestion_short_of_the_confidence_required_says_so():
    assert "higher: not proven, as 99% is required." in suggestion_finding(
        Allocation(review_from("name,sharpe,years\nA,1.5,3\nB,0.2,3\nC,0.6,3\nD,0.9,3", confidence=99))
    )
    assert "not proven" not in suggestion_finding(allocation_with(confidence=55))


@pytest.mark.parametrize(("chance", "said"), [(0.898, "89%"), (0.102, "11%"), (0.902, "90%"), (0.886, "89%")])
def test_a_chance_is_not_rounded_up_to_the_confidence_that_it_misses(chance, said):
    effect = replace(allocation_with().suggested.effect, chance_it_helps=chance)
    assert f"{effect.shown_chance:.0%}" == said


def test_buying_a_manager_on_the_watch_list_is_named():
    rng = np.random.default_rng(0)
    luck = 0.4 * rng.standard_normal((600, 6)) + rng.standard_normal((600, 1)) * [1, 1, 1, 1, 1, -1]
    returns = frame(0.03 * (luck - luck.mean(axis=0) + np.array([1.2] * 5 + [0]) / np.sqrt(12)))
    notes = suggestion_notes(allocation_with(returns=returns, floor=0))
    assert notes == ["It adds to Fund 5 (on the watch list)."]


def test_a_record_that_is_too_good_is_named_and_at_most_doubled():
    returns = earned(
        np.array([4, 0.5, 0.5, 0.5, 0.5, 0.5]), np.random.default_rng(0).standard_normal((120, 6))
    )
    facts = {"capital": np.array([10.0, 50, 50, 50, 50, 50])}
    allocation = allocation_with(facts, returns)
    assert suggestion_notes(allocation) == ["It adds to Fund 0 (needs due diligence)."]
    assert allocation.suggested.amounts[0] == 20 < allocation.at_face_value.amounts[0]
    assert not allocation_with(
        facts, returns, proposed={id_of("Fund 0"): 50, id_of("Fund 1"): 10}
    ).proposed.breaches
    only_home = allocation_with(facts | {"open_to_new": np.arange(6) == 0}, returns, flow=30)
    assert only_home.suggested.amounts[0] >= 40 and only_home.suggestion.lifted == ("diligence",)


@pytest.mark.parametrize("seed", range(5))
def test_a_trim_leaves_no_stub(seed):
    rng = np.random.default_rng(seed)
    held = rng.uniform(20, 80, 30).round(1)
    left = allocation_with(
        {"capital": held}, varied_returns(rng, 30), ticket=8, turnover=40
    ).suggested.amounts
    assert ((left == 0) | (left >= held / 10 - 1e-6)).all()


def test_a_sale_that_cannot_be_bought_back_is_named():
    sold = allocation_with().suggested.trades[0]
    notes = suggestion_notes(allocation_with({"open_to_new": np.arange(8) != sold.row}))
    assert f"What is taken from {sold.name} cannot be put back: closed to new money." in notes


def test_a_higher_rate_on_less_capital_is_not_called_more_money():
    worst = allocation_with().outlook.returns.argmin()
    detail = plan_detail(allocation_with(proposed={id_of(f"Fund {worst}"): 0}, flow=-50).proposed)
    assert "return goes from" in detail and "a year" not in detail


def test_a_return_that_breaks_the_floor_is_never_said_to_stay():
    allocation, breaches = allocation_with(), 0
    returns, now = allocation.outlook.returns, allocation.portfolio.current
    switch = np.eye(8)[returns.argmin()] - np.eye(8)[returns.argmax()]
    for fall in np.linspace(0.0005, 0.001, 6)[1:]:
        for sign in (1, -1):
            plan = allocation.plan("", now + sign * switch * fall * 400 / np.ptp(returns))
            breaches += len(breach_sentences(plan))
            assert "return goes from" in plan_detail(plan)
    assert breaches == 5


def test_an_independent_manager_is_sold_for_its_size_and_not_for_an_overlap():
    rows = ["Big,0.8,10,300", *(f"Small {n},0.8,10,50" for n in range(8))]
    trade = Allocation(review_from("\n".join(["name,sharpe,years,capital", *rows]))).suggested.trades[0]
    assert (
        reason_for(trade)
        == f"Too large: it carries {300**2 / (300**2 + 8 * 50**2):.0%} of the platform's risk"
    )


def test_an_illustration_gains_no_money():
    said = suggestion_finding(allocation_with({"capital": np.nan, "money": ""}))
    assert "return goes from" in said and "a year" not in said
