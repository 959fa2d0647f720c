"""Proposals, dates, reasons, candidates and who can be traded."""

from datetime import date

import numpy as np
import pytest

from core import InputError
from core.allocation import weights
from core.allocation.allocation import Allocation
from core.allocation.candidates import NEW_MONEY, candidates_of
from core.allocation.dealing import dealing_day
from core.allocation.instructions import after_instructions
from core.phrases import money
from core.report.decision import allocation_notes, proposal_line, suggestion_finding
from core.report.snapshot import Snapshot
from core.report.trades import candidate_finding, funding_finding, reason_for, unranked_candidates
from core.review.policy import Policy
from tests.support.books import allocation_with, varied_returns
from tests.support.reviews import id_of, review_from, seeded_review, summary_csv
from tests.support.worlds import frame

NAMES = [
    "Garrick Futures",
    "Nash Equity",
    "Vantage Futures",
    "Smith, Cut and Co",
    "Nash Equity B",
    "F",
    "G",
    "H",
]


def named(**facts):
    return allocation_with(facts, varied_returns(np.random.default_rng(1)).set_axis(NAMES, axis=1)).portfolio


@pytest.mark.parametrize(
    ("said", "amounts"),
    [
        ("redeem Garrick, trim Nash Equity by 20m, put 28m into Vantage", [0, 30, 78, 50]),
        ("Redeem Garrick in full; sell $20m of nash equity and add 28 to Vantage.", [0, 30, 78, 50]),
        ("move 0.02bn from Garrick to Vantage\nhalve Smith", [30, 50, 70, 25]),
        ("put 12,5 into Vantage from Garrick", [37.5, 50, 62.5, 50]),
        ("set Garrick to 1,250,000k, double Vantage", [1250, 50, 100, 50]),
        ("cut Garrick to 20 million then increase Vantage by USD 5m", [20, 50, 55, 50]),
    ],
)
def test_a_proposal_is_read_as_it_is_said(said, amounts):
    portfolio = named()
    assert after_instructions(said, portfolio, portfolio.current).tolist() == [*amounts, 50, 50, 50, 50]


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("redeem Futures", "could be Garrick Futures and Vantage Futures"),
        ("redeem Garr", "No manager is called “Garr”"),
        ("redeem Garick", "Did you mean Garrick Futures"),
        ("put 5 into Radley", "add its returns on the Data page"),
        ("trim Garrick by 60m", r"holds \$50m, so \$60m cannot"),
        ("trim Garrick by 10%", "Give it in money"),
        (" ", "Write the trades first"),
        ("trim Garrick", "was not understood"),
        ("put 5 into H", "H was terminated"),
    ],
)
def test_a_doubtful_instruction_is_refused(said, reason):
    portfolio = named(status=[""] * 7 + ["terminated"])
    with pytest.raises(InputError, match=reason):
        after_instructions(said, portfolio, portfolio.current)


@pytest.mark.parametrize(
    ("unit", "held", "amount"),
    [("$m", 50, 20), ("€bn", 1, 0.02), ("$000", 5e4, 2e4), ("", 5e7, 2e7), ("", 50, 20)],
)
def test_twenty_million_is_in_the_books_unit(unit, held, amount):
    assert named(money=unit, capital=held).amount("20m", "It") == amount


def test_money_in_words():
    said = [money(-12.54, "$m"), money(1250.4, "USD m"), money(0.02, signed=True), money(-1e-9, "£")]
    assert said == ["−$12.5m", "1,250 USD m", "+0.02", "£0"]


@pytest.mark.parametrize(
    ("dealing", "day"),
    [
        ("daily", "2018-04-02"),
        ("weekly", "2018-04-06"),
        ("monthly", "2018-04-30"),
        ("quarterly", "2018-06-30"),
        ("half-yearly", "2018-06-30"),
        ("annual", "2018-12-31"),
    ],
)
def test_dealing_days(dealing, day):
    assert str(dealing_day(np.datetime64("2018-04-01"), dealing)) == day


def test_notice_runs_to_a_dealing_day_and_purchases_wait_for_the_money():
    facts = {
        "dealing": ["monthly", "quarterly", "quarterly", *[""] * 5],
        "notice_days": [10, 60, 90, *[np.nan] * 5],
    }
    proposed = {id_of(f"Fund {row}"): amount for row, amount in enumerate([20, 30, 40, 80, 70, 60])}

    def dates(**more):
        return [
            (each.notice_by, each.deals_on)
            for each in allocation_with(facts, proposed=proposed, **more).proposed.trades
        ]

    january, march, june = date(2018, 1, 31), date(2018, 3, 31), date(2018, 6, 30)
    # From 1 January, 31 March is only 89 days off.
    sales = [(date(2018, 1, 21), january), (date(2018, 1, 30), march), (date(2018, 4, 1), june)]
    assert dates() == [*sales, (None, january), (None, march), (None, june)]
    assert dates(notice_from="2018-01-22")[0] == (date(2018, 2, 18), date(2018, 2, 28))
    assert dates(notice_from="9999-12-30")[0] == (None, date.max)


def test_reasons_follow_the_cause():
    rng = np.random.default_rng(0)
    luck = rng.standard_normal((600, 7))
    luck[:, :5] = 0.8 * luck[:, :5] + 0.6 * rng.standard_normal((600, 1))
    luck[:, 6] = 0.95 * luck[:, 4] + 0.3 * luck[:, 6]
    luck = (luck - luck.mean(axis=0)) / luck.std(axis=0)
    returns = frame(0.03 * (luck + np.array([1.6, 0.2, 1.1, 1.1, 1.1, 1, 1.1]) / np.sqrt(12)))
    allocation = allocation_with(
        {"maximum": [np.nan] * 3 + [45] + [np.nan] * 3}, returns, turnover=100, cap=40
    )
    reasons = {each.name: reason_for(each).split(":")[0] for each in allocation.suggested.trades}
    assert [reasons[f"Fund {row}"] for row in (0, 1, 3, 5)] == [
        "More skill",
        "Less skill",
        "Above its maximum",
        "Diversifies",
    ]
    assert reasons.get("Fund 6") == "Overlaps with Fund 4" or reasons["Fund 4"] == "Overlaps with Fund 6"


def test_a_good_record_that_is_short_is_sold_as_weak_evidence():
    rows = [
        "New,1.9,1,50",
        *(f"Good {n},1.3,30,50" for n in range(2)),
        *(f"Poor {n},0.1,30,1" for n in range(9)),
    ]
    allocation = Allocation(review_from("\n".join(["name,sharpe,years,capital", *rows]), tau=0.3, cap=100))
    assert reason_for(allocation.suggested.trades[0]).startswith(
        "Weak evidence: a record of 1.90 is worth 0."
    )


def test_a_flow_that_leaves_the_mix_alone_claims_no_chance():
    allocation = Allocation(review_from("name,sharpe,years,capital\nA,1,3,5", flow=2))
    assert suggestion_finding(allocation) == "Shortlist suggests 1 trade, placing 2. The mix stays as it is."


def test_a_proposal_matches_the_plain_sums():
    allocation = allocation_with(proposed={id_of("Fund 0"): 0, id_of("Fund 1"): 60}, flow=-20)
    risk, after = allocation.outlook.risk, allocation.proposed.effect.after
    weights = np.array([0, 60, *[50] * 6]) / 380  # 20 is left in cash
    covariance = (risk.loadings @ risk.loadings.T + np.diag(risk.own)) * np.outer(*[risk.volatility] * 2)
    assert after.expected_return == pytest.approx(
        weights @ (allocation.review.posterior.mean * risk.volatility)
    )
    assert after.volatility == pytest.approx(np.sqrt(weights @ covariance @ weights))
    years = allocation.review.posterior.draws() * risk.volatility @ weights
    years = years[:, None] + after.volatility * np.random.default_rng(0).standard_normal((years.size, 20))
    assert np.mean(380 * years < allocation.proposed.bad_year) == pytest.approx(0.05, abs=0.004)


def test_beta_is_the_slope_of_the_platforms_return():
    rng = np.random.default_rng(2)
    returns, market = varied_returns(rng), rng.normal(0.005, 0.04, 96)
    returns = returns + market[:, None] * np.linspace(0, 1.4, 8)
    facts = {"kind": ["manager"] * 8 + ["benchmark"], "capital": [*range(10, 90, 10), np.nan]}
    slope = np.polyfit(market, returns @ np.arange(10, 90, 10) / 360, 1)[0]
    assert allocation_with(facts, returns.assign(Index=market)).current.beta == pytest.approx(slope, abs=0.03)


def test_who_is_never_traded():
    returns = varied_returns(np.random.default_rng(1))
    returns.iloc[:-6, 0] = np.nan  # too new to rank
    status = ["held", "terminated", "candidate", *["held"] * 5]
    allocation = allocation_with({"status": status, "capital": [70, 50, np.nan, *[50] * 5]}, returns, cap=30)
    after = dict(zip(allocation.portfolio.roster.names, allocation.suggested.amounts, strict=True))
    assert (after["Fund 0"], after["Fund 1"], after["Fund 2"], sum(after.values())) == (
        70,
        0,
        0,
        pytest.approx(320),
    )
    assert allocation.limits.cap == pytest.approx(96) and allocation.suggested.trades
    assert any(
        note.startswith("$70m is with Fund 0, with no estimate") for note in allocation_notes(allocation)
    )
    for name, reason in (("Fund 0", "has no estimate"), ("Fund 1", "was terminated")):
        with pytest.raises(InputError, match=reason):
            allocation.portfolio.with_amounts([(id_of(name), 5)])


def test_the_shortcut_keeps_to_the_terms():
    best, second, *rest = np.argsort(-allocation_with().review.records.raw)
    locked = np.where(np.arange(8) == rest[0], "2020-01-01", "NaT")
    allocation = allocation_with({"open_to_new": np.arange(8) != best, "lock_up_end": locked})
    assert allocation.manager == second
    assert allocation.multiplied.amounts[[best, second, rest[0]]] == pytest.approx([43.75, 87.5, 50])


def test_no_verdict_is_given_on_capital_that_is_made_up():
    text = summary_csv([0.1, 0.9, 0.4, 1.4, 0.5])
    assert proposal_line(review_from(text)) == ""
    assert "doubling Fund 3" in proposal_line(
        review_from(text, capital={id_of(f"Fund {n}"): 5 for n in range(5)})
    )
    assert "doubling Manager 19's capital has a 78% chance" in proposal_line(seeded_review())


def test_a_candidate_has_one_estimate_and_is_funded_from_a_stated_source():
    rng = np.random.default_rng(1)
    returns = varied_returns(rng)
    returns["Radley"] = returns["Fund 5"] + rng.normal(0, 0.6 * returns["Fund 5"].std(), 96)
    locked = ["2020-01-01", *["NaT"] * 8]
    allocation = allocation_with({"capital": [50] * 8 + [np.nan], "lock_up_end": locked}, returns)
    (candidate,) = candidates_of(allocation)
    assert f"Expect about {allocation.review.posterior.mean[8]:.2f}".replace("-", "−") in candidate_finding(
        candidate
    )
    assert candidate.closest[0] == ("Fund 5", pytest.approx(returns.corr().iloc[5, 8]))
    assert candidate.funded(35).amounts == pytest.approx([50, *[45] * 7, 35])
    assert candidate.funded(35, NEW_MONEY).amounts == pytest.approx([*[50] * 8, 35])
    assert candidate.funded(35, id_of("Fund 5")).amounts[[5, 8]] == pytest.approx([15, 35])
    assert "putting $35m into Radley from Fund 5" in funding_finding(candidate, 35, id_of("Fund 5"))
    with pytest.raises(InputError, match=r"holds only \$50m"):
        candidate.funded(60, id_of("Fund 5"))


def test_a_candidate_too_new_to_rank_is_not_called_unknown():
    returns = varied_returns(np.random.default_rng(1)).rename(columns={"Fund 7": "Vantage Futures"})
    returns.iloc[:-3, 7] = np.nan
    allocation = allocation_with({"capital": [50] * 7 + [np.nan]}, returns)
    assert "no estimate yet: Vantage Futures." in unranked_candidates(allocation)
    with pytest.raises(InputError, match="Vantage Futures has no estimate"):
        after_instructions("put 28 into Vantage", allocation.portfolio, allocation.portfolio.current)


def test_a_manager_edited_to_nothing_is_not_hired_back():
    best = allocation_with().suggested.trades[-1].row
    edited = allocation_with(capital={id_of(f"Fund {best}"): 0})
    filed = allocation_with({"capital": np.where(np.arange(8) == best, 0, 50.0)})
    assert edited.suggested.amounts[best] == 0
    assert edited.suggested.amounts == pytest.approx(filed.suggested.amounts)


def test_scenarios_survive_a_link():
    stored = {f"Plan 1.5.{id_of('Fund 0')}": 70.0, "Plan 1.5.flow": 20.0, "B.flow": -5.0}
    assert Policy.parse({"scenarios": stored}).changed() == {"scenarios": stored}
    first, second = allocation_with(scenarios=stored).scenarios
    assert (first.name, second.name, second.amounts[0], second.limits.total) == ("B", "Plan 1.5", 70, 420)


def test_a_snapshot_keeps_the_three_amounts_and_the_reasons():
    allocation = allocation_with(proposed={id_of("Fund 0"): 0, id_of("Fund 1"): 100})
    managers, trade = Snapshot.of(allocation.review).managers, allocation.suggested.trades[0]
    assert managers["capital"] == [50] * 8 and managers["proposed"] == [0, 100, *[50] * 6]
    assert (managers["suggested"][trade.row], managers["reason"][trade.row]) == (
        trade.target,
        reason_for(trade),
    )


def test_the_solver_gives_the_same_trades_without_refining_its_steps(monkeypatch):
    returns = varied_returns(np.random.default_rng(6), managers=60)
    refined = allocation_with(returns=returns).suggested
    monkeypatch.setattr(weights, "MOST_REFINED", 0)
    assert refined.trades and allocation_with(returns=returns).suggested.amounts == pytest.approx(
        refined.amounts
    )
