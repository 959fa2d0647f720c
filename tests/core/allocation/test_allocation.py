import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import norm

import core
from core import InputError
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking, largest_list, score_candidate
from core.allocation.risk import Risk
from core.allocation.weights import best_weights
from core.report.decision import proposal_finding, weights_finding
from core.report.ranks import time_to_know
from tests.support.decisions import outcomes
from tests.support.reviews import id_of, review_from, seeded_review, summary_csv
from tests.support.worlds import returns_in, true_correlation

BOOK = """name,sharpe,years,capital,vol,closed
A,2,5,10,10,yes
B,1.2,5,30,20,no
C,0.9,5,10,5,no
D,0.1,5,40,10,no
E,0.4,5,20,10,no
"""


def test_doubling_the_seeded_winner():
    proposal = Allocation(seeded_review()).proposal
    assert (proposal.change / proposal.sharpe, proposal.face_change / proposal.face_sharpe) == pytest.approx(
        (0.013, 0.063), abs=6e-4
    )
    assert proposal.chance_it_helps == pytest.approx(0.78, abs=0.01)
    decisions = [
        Allocation(seeded_review(**each)).proposal.decision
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
    assert allocation.proposal.name == "B"
    assert allocation.proposal.face_sharpe == pytest.approx(
        risk @ [2, 1.2, 0.9, 0.1, 0.4] / np.linalg.norm(risk)
    )
    assert allocation.suggested[0] == allocation.current[0] == 0
    with pytest.raises(InputError, match="A has closed"):
        _ = Allocation(review_from(BOOK, focus=id_of("A"))).proposal


def test_the_risk_model_recovers_the_correlation_of_returns():
    returns = returns_in("clusters", np.random.default_rng(0), months=120)[0]
    returns.iloc[:90, :5] = np.nan
    risk = Allocation(review_from(returns.to_csv())).risk
    error = risk.loadings @ risk.loadings.T + np.diag(risk.own) - true_correlation("clusters")
    assert np.sqrt(np.mean(error**2)) < 0.13 and risk.own.min() > 0


@given(st.integers(0, 10**6), st.sampled_from([0.2, 0.5, 1.0]), st.sampled_from([0.05, 0.3, 1.0]))
def test_weights_keep_the_limits_and_match_another_solver(seed, cap, turnover):
    rng, held = np.random.default_rng(seed), np.full(8, 1 / 8)
    loadings, sharpe, volatility = (
        rng.uniform(0, 0.6, (8, 2)),
        rng.normal(0.7, 0.3, 8),
        rng.uniform(0.05, 0.3, 8),
    )
    risk = Risk(volatility, 1 - (loadings**2).sum(axis=1), loadings)
    covariance = (loadings @ loadings.T + np.diag(risk.own)) * np.outer(volatility, volatility)

    def ratio(weights):
        return weights @ (sharpe * volatility) / np.sqrt(weights @ covariance @ weights)

    limits = [
        {"type": "eq", "fun": lambda z: z[:8].sum() - z[8:].sum()},
        {"type": "ineq", "fun": lambda z: turnover - z[:8].sum()},
    ]
    other = minimize(
        lambda z: -ratio(held + z[:8] - z[8:]),
        np.zeros(16),
        bounds=[(0, cap - 1 / 8)] * 8 + [(0, 1 / 8)] * 8,
        constraints=limits,
        tol=1e-12,
    )
    weights = best_weights(sharpe, risk, held, np.ones(8, dtype=bool), cap, turnover)
    assert weights.sum() == pytest.approx(1) and weights.min() >= 0 and weights.max() <= cap + 1e-6
    assert np.abs(weights - held).sum() / 2 <= turnover + 1e-6
    assert ratio(weights) == pytest.approx(-other.fun, abs=1e-5)


@pytest.mark.parametrize(
    ("limits", "message"),
    [({"cap": 20}, "places only 80.0%"), ({"cap": 25, "turnover": 5}, "means moving 20.0%")],
)
def test_impossible_limits_are_named(limits, message):
    with pytest.raises(InputError, match=message):
        _ = Allocation(review_from(BOOK, **limits)).suggested


def test_when_everything_loses_capital_goes_to_the_least_bad():
    losers = "name,sharpe,years\nA,-1,9\nB,-2,9\n"
    allocation = Allocation(review_from(losers))
    assert allocation.suggested == pytest.approx([0.7, 0.3], abs=1e-4)
    assert weights_finding(allocation).startswith(
        "No allocation within these limits is expected to beat cash"
    )
    with pytest.raises(InputError, match="none is suggested"):
        _ = Allocation(review_from(losers, tau=0)).suggested


def test_more_risk_is_no_help_to_a_losing_platform():
    text = "name,sharpe,years,vol\nA,-0.8,9,10\nB,-0.9,9,10\nC,-0.8,9,10\nD,-0.85,9,10\nWild,-0.7,9,30\n"
    allocation = Allocation(review_from(text))
    proposal = allocation.proposal
    assert (proposal.name, proposal.decision) == ("Wild", "Likely to hurt")
    assert proposal.low > 0 and "judged on return" in proposal_finding(proposal)
    # With skill alike, the loss follows volatility: from 14 on average to 10.
    assert allocation.suggested[4] == pytest.approx(0, abs=1e-4)
    assert float(weights_finding(allocation).split("loss by ")[1].split("%")[0]) == pytest.approx(29, abs=3)


@pytest.mark.parametrize("managers", range(5, 12))
def test_no_move_helps_among_identical_losers(managers):
    assert Allocation(review_from(summary_csv([-2] * managers), tau=0)).proposal.chance_it_helps < 1e-6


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


def test_time_to_know_and_an_outside_candidate():
    review = seeded_review()
    assert "after 6.0 years" in time_to_know(review)
    belief = score_candidate(review, 1.5, 5, (0.5, 0.4))
    assert (belief.mean[0], belief.sd[0]) == pytest.approx((0.94, 0.30), abs=0.005)
    joined = core.fit([*review.records.sharpe, 1.5], [*review.se, 5**-0.5])
    assert score_candidate(review, 1.5, 5).mean[0] == pytest.approx(joined.mean[-1], abs=1e-3)


def test_decisions_are_calibrated_and_pay():
    """A guard on 300 platforms; benchmarks/calibration.py measures more."""
    found = {name: values.mean() for name, values in outcomes("summary", 300, 0, drawn=True).items()}
    assert found["said helps"] == pytest.approx(found["helped"], abs=0.06)
    assert found["said best"] == pytest.approx(found["was best"], abs=0.06)
    assert found["false picks"] / found["picks"] < 0.12
    assert found["past the limit"] / found["shortlisted"] < 0.08
    assert found["suggested"] > max(found["face value"], found["equal"])
