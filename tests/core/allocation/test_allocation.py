import numpy as np
import pytest
from scipy.stats import norm, wishart

from core import InputError
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking, largest_list
from core.allocation.risk import Risk
from core.report.decision import plan_finding, suggestion_finding
from core.report.ranks import time_to_know
from tests.support.books import review_with
from tests.support.decisions import outcomes, reversed_share
from tests.support.panels import french
from tests.support.reviews import id_of, review_from, seeded_review, summary_csv
from tests.support.worlds import earned, returns_in, true_correlation

BOOK = """name,sharpe,years,capital,vol,closed
A,2,5,10,10,yes
B,1.2,5,30,20,no
C,0.9,5,10,5,no
D,0.1,5,40,10,no
E,0.4,5,20,10,no
"""


def test_doubling_the_seeded_winner():
    proposal = Allocation(seeded_review()).multiplied.effect
    assert (
        proposal.change / proposal.before.sharpe,
        proposal.face_change / proposal.face_sharpe,
    ) == pytest.approx((0.013, 0.063), abs=6e-4)
    assert proposal.chance_it_helps == pytest.approx(0.78, abs=0.01)
    decisions = [
        Allocation(seeded_review(**each)).multiplied.effect.verdict
        for each in (
            {},
            {"confidence": 70},
            {"confidence": 70, "focus": id_of("Manager 31")},
            {"multiple": 1},
        )
    ]
    assert decisions == ["Not proven", "Supported", "Likely to hurt", "No change"]


def test_capital_volatility_and_closure_are_used():
    allocation = Allocation(review_from(BOOK, capital={id_of("E"): 120}))
    risk = np.array([0, 30, 10, 40, 120]) * [10, 20, 5, 10, 10]
    assert allocation.multiplied.name == "B"
    assert allocation.multiplied.effect.face_sharpe == pytest.approx(
        risk @ [2, 1.2, 0.9, 0.1, 0.4] / np.linalg.norm(risk)
    )
    assert allocation.suggested.amounts[0] == allocation.current.amounts[0] == 0
    with pytest.raises(InputError, match="A has closed"):
        _ = Allocation(review_from(BOOK, focus=id_of("A"))).multiplied


def test_the_risk_model_recovers_the_correlation_of_returns():
    returns = returns_in("clusters", np.random.default_rng(0), months=120)[0]
    returns.iloc[:90, :5] = np.nan
    risk = Allocation(review_from(returns.to_csv())).outlook.risk
    error = risk.loadings @ risk.loadings.T + np.diag(risk.own) - true_correlation("clusters")
    assert np.sqrt(np.mean(error**2)) < 0.13 and risk.own.min() > 0


@pytest.mark.parametrize("sign", [1, -1])
def test_two_funds_that_move_together_do_so_in_the_risk_model(sign):
    """Too few to make a style, and not alike enough to be one fund."""
    luck = np.random.default_rng(0).standard_normal((60, 80))
    luck[:, 1] = sign * 0.9 * luck[:, 0] + np.sqrt(0.19) * luck[:, 1]
    risk = Allocation(review_with(earned(0.5, luck))).outlook.risk
    implied = risk.loadings @ risk.loadings.T
    assert sign * implied[0, 1] > 0.7 and np.abs(np.triu(implied, 1)[1:]).max() < 0.3


@pytest.mark.parametrize("facts", [{}, {"unpooled": np.arange(50) < 5}])
def test_each_manager_keeps_its_own_correlation_with_the_market(facts):
    rng, loadings = np.random.default_rng(1), np.linspace(-0.5, 0.9, 50)
    luck = loadings * rng.standard_normal((120, 1)) + np.sqrt(1 - loadings**2) * rng.standard_normal(
        (120, 50)
    )
    risk = Allocation(review_with(earned(0.5, luck), facts)).outlook.risk
    implied, true = risk.loadings @ risk.loadings.T, np.outer(loadings, loadings)
    assert np.linalg.norm(np.triu(implied - true, 1)) < np.linalg.norm(np.triu(np.corrcoef(luck.T) - true, 1))
    assert implied[:5, -5:].mean() == pytest.approx(np.corrcoef(luck.T)[:5, -5:].mean(), abs=0.06)


def test_doubt_about_the_risk_matches_simulation():
    rng, periods = np.random.default_rng(0), 400
    loadings, sharpe = rng.uniform(0, 0.6, (6, 2)), rng.normal(0.7, 0.4, 6)
    risk = Risk(np.ones(6), loadings, np.arange(6), np.full(6, periods))
    before, after = np.ones(6), np.array([0, 1, 1, 1, 0.5, 2.5])
    covariances = wishart(periods, (loadings @ loadings.T + np.diag(risk.own)) / periods).rvs(20_000, rng)

    def ratios(amounts):
        return (
            np.sqrt(covariances.diagonal(0, 1, 2))
            @ (amounts * sharpe)
            / np.sqrt(covariances @ amounts @ amounts)
        )

    assert risk.doubt_of_change(before, after, sharpe) == pytest.approx(
        np.var(ratios(after) - ratios(before)), rel=0.04
    )


def test_a_sure_but_trivial_gain_is_immaterial():
    review = review_from(summary_csv(np.linspace(-1, 2, 20), years=100), multiple=1.01)
    effect = Allocation(review).multiplied.effect
    assert effect.chance_it_helps > 0.99 and 0 < effect.change < 0.01 and effect.verdict == "Immaterial"


def test_the_industries_give_no_confident_verdict(real_data):
    allocation = Allocation(review_with(french(real_data / "french_49_industry.CSV")))
    assert allocation.multiplied.effect.verdict == "Immaterial"


def test_when_everything_loses_capital_goes_to_the_least_bad():
    losers = "name,sharpe,years\nA,-1,9\nB,-2,9\n"
    allocation = Allocation(review_from(losers))
    assert allocation.suggested.amounts == pytest.approx([1.4, 0.6], abs=1e-4)
    assert suggestion_finding(allocation).startswith(
        "No allocation within these limits is expected to beat cash"
    )
    assert not Allocation(review_from(losers, tau=0)).suggested.trades


def test_more_risk_is_no_help_to_a_losing_platform():
    text = "name,sharpe,years,vol\nA,-0.8,9,10\nB,-0.9,9,10\nC,-0.8,9,10\nD,-0.85,9,10\nWild,-0.7,9,30\n"
    allocation = Allocation(review_from(text))
    plan, effect = allocation.multiplied, allocation.suggested.effect
    assert (plan.name, plan.effect.verdict) == ("Wild", "Likely to hurt")
    assert plan.effect.low > 0 and "judged on return" in plan_finding("this", plan)
    # With skill alike, the loss follows volatility: from 14 on average to 10.
    assert allocation.suggested.amounts[4] == pytest.approx(0, abs=1e-4)
    assert effect.after.expected_return / effect.before.expected_return == pytest.approx(0.71, abs=0.03)


@pytest.mark.parametrize("managers", range(5, 12))
def test_no_move_helps_among_identical_losers(managers):
    assert (
        Allocation(review_from(summary_csv([-2] * managers), tau=0)).multiplied.effect.chance_it_helps < 1e-6
    )


def test_shared_luck_widens_the_limit_on_false_picks():
    def limit(correlation):
        review = review_from(summary_csv([0.8] * 40), {"correlation": correlation}, tau=0.2)
        return Ranking(Allocation(review)).false_at_worst(np.arange(40), "above")

    # At 0.5, the centre is N(0.8, 0.41²). Its 5% point is 0.12, where 98% of managers are under the hurdle.
    assert limit(0.5) >= 38 and limit(0) < 12


def test_the_largest_list():
    chances, everyone = np.array([0.3, 0.01, 0.12, 0.9, 0.02]), np.ones(5, dtype=bool)
    assert list(largest_list(chances, everyone, 0.1)) == [1, 4, 2]
    assert list(largest_list(chances, everyone, 0.4)) == [1, 4, 2, 0]
    assert list(largest_list(chances, chances > 0.1, 0.1)) == []


def test_ranks_and_head_to_head():
    ranking = Ranking(Allocation(seeded_review(tau=0.4, rival=id_of("Manager 38"))))
    gain, x = 0.16 / (0.16 + 1 / 3), ranking.review.records.sharpe
    assert ranking.chance_better == pytest.approx(
        norm.cdf(gain * (x[18] - x[37]) / np.sqrt(2 * gain / 3)), abs=0.015
    )
    assert ranking.p_top.sum() == pytest.approx(5)
    assert (ranking.rank_intervals[0, 18], ranking.rank_intervals[1, 30]) == (1, 50)


def test_time_to_know():
    assert "after 6.0 years" in time_to_know(seeded_review())


def test_decisions_are_calibrated_and_pay():
    """A guard on 300 platforms; benchmarks/decisions.py measures more."""
    found = {
        name: values.mean() for name, values in outcomes("summary", 300, 0, drawn=True, model="plain").items()
    }
    assert found["doubling said"] == pytest.approx(found["doubling helped"], abs=0.06)
    assert found["said best"] == pytest.approx(found["was best"], abs=0.06)
    assert found["false picks"] / found["picks"] < 0.12
    assert found["past the limit"] / found["shortlisted"] < 0.08
    assert found["delivered"] > max(found["face value"], 0)
    assert found["promised"] == pytest.approx(found["delivered"], rel=0.15)


def test_promises_hold_when_risk_is_estimated():
    """Three years cannot show that this world's skill never drifts, so a little less is promised."""
    found = outcomes("correlated", 60, 0)
    assert found["promised"].mean() == pytest.approx(found["delivered"].mean(), rel=1 / 3)
    assert found["range held"].mean() > 0.85


def test_an_ordinary_quarter_seldom_reverses_a_trade():
    rng = np.random.default_rng(0)
    pairs = [
        reversed_share(returns_in("clusters", rng, months=63)[0], np.full(50, 20.0), turnover=100)
        for _ in range(15)
    ]
    undone, traded = np.sum(pairs, axis=0)
    assert undone / traded < 0.015  # it is 0.037 if trading need not beat the doubt
