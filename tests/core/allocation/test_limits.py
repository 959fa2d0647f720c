"""Suggested trades keep to the book. The checks here are written apart from the product's own."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from core.allocation.conflicts import Conflict
from core.allocation.weights import Aim, best_amounts
from core.report.decision import breach_sentences, suggestion_finding, suggestion_notes
from tests.support.books import allocation_with, varied_returns
from tests.support.reviews import id_of
from tests.support.worlds import frame

LATER, NEVER = np.datetime64("2019-06-30"), np.datetime64("NaT", "D")
NAN = np.nan


def random_book(rng, k=10):
    capital = rng.uniform(5, 90, k).round(rng.integers(0, 3))
    capital[-1] = NAN  # a candidate
    total = np.nansum(capital)

    def sometimes(values, otherwise, share=0.2):
        return np.where(rng.random(k) < share, values, otherwise)

    facts = {
        "capital": capital,
        "lock_up_end": sometimes(LATER, NEVER),
        "open_to_new": sometimes(False, True),
        "minimum": sometimes(rng.uniform(5, 25, k).round(), NAN, 0.4),
        "maximum": sometimes(rng.uniform(50, 120, k).round(), NAN, 0.4),
        "strategy": np.array(["Macro", "Equity", "Credit"])[np.arange(k) % 3],
        "fund": np.where(np.arange(k) < 2, "Master", ""),
    }
    policy = {
        "cap": rng.choice([25, 35, 100]),
        "turnover": rng.choice([5, 20, 100]),
        "ticket": rng.choice([0, 3, 12]),
        "flow": round(total * rng.choice([0, 0, 0.1, -0.1])),
        "band_low": {id_of("Macro"): rng.choice([0, 30])},
        "band_high": {id_of("Equity"): rng.choice([35, 100])},
    }
    return facts, policy


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_every_limit_is_kept_and_money_is_conserved(seed):
    rng = np.random.default_rng(seed)
    facts, policy = random_book(rng)
    allocation = allocation_with(facts, varied_returns(rng, 10), model="plain", **policy)
    now = np.nan_to_num(facts["capital"])
    try:
        after = allocation.suggested.amounts
    except Conflict:
        assert allocation.limits.without("floor").breaches(now)  # or else doing nothing would serve
        return
    trade, total, tiny = after - now, now.sum() + policy["flow"], 1e-4
    locked, closed = facts["lock_up_end"] == LATER, ~facts["open_to_new"]
    assert after.sum() == pytest.approx(total, abs=tiny) and after.min() >= 0 and after[-1] == 0
    assert (trade[locked] >= 0).all() and (trade[closed] <= 0).all()
    assert not ((after > facts["maximum"] + tiny) & ~(locked & (trade == 0))).any()
    assert not ((after > 0) & (after < facts["minimum"] - tiny) & ~(locked & closed)).any()
    assert max(after[:2].sum(), after.max()) <= policy["cap"] / 100 * total + tiny
    assert after[0::3].sum() >= policy["band_low"][id_of("Macro")] / 100 * total - tiny
    assert after[1::3].sum() <= policy["band_high"][id_of("Equity")] / 100 * total + tiny
    assert (np.abs(trade).sum() - abs(policy["flow"])) / 2 <= policy["turnover"] / 100 * now.sum() + tiny
    assert ((trade == 0) | (np.abs(trade) >= policy["ticket"] - tiny) | (after == 0)).all()
    returns = allocation.review.posterior.mean * allocation.review.records.volatility
    assert after @ returns / total >= now @ returns / now.sum() - 1e-6 or allocation.suggestion.lifted
    assert [each.row for each in sorted(allocation.suggested.trades, key=lambda each: each.row)] == list(
        np.flatnonzero(trade)
    )


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([20, 50, 100]), st.sampled_from([5, 30, 100]))
def test_the_optimum_matches_another_solver(seed, cap, turnover):
    allocation = allocation_with(
        returns=varied_returns(np.random.default_rng(seed)), cap=cap, turnover=turnover
    )
    risk, returns, held = allocation.outlook.risk, allocation.outlook.returns, np.full(8, 1 / 8)
    covariance = (risk.loadings @ risk.loadings.T + np.diag(risk.own)) * np.outer(*[risk.volatility] * 2)
    cost = 0.03 * risk.volatility

    def ratio(bought, sold):
        weights = held + bought - sold
        return (weights @ returns - cost @ (bought + sold)) / np.sqrt(weights @ covariance @ weights)

    other = minimize(
        lambda z: -ratio(z[:8], z[8:]),
        np.zeros(16),
        bounds=[(0, cap / 100 - 1 / 8)] * 8 + [(0, 1 / 8)] * 8,
        constraints=[
            {"type": "eq", "fun": lambda z: z[:8].sum() - z[8:].sum()},
            {"type": "ineq", "fun": lambda z: turnover / 100 - z[:8].sum()},
            {"type": "ineq", "fun": lambda z: returns @ (z[:8] - z[8:])},
        ],
        tol=1e-12,
    )
    trade = (
        best_amounts(Aim(returns, cost, risk), allocation.limits, np.zeros(8), np.full(8, cap * 4.0)) / 400
        - held
    )
    assert ratio(np.maximum(trade, 0), np.maximum(-trade, 0)) == pytest.approx(-other.fun, abs=1e-5)


def only(row, value, otherwise):
    return np.where(np.arange(8) == row, value, otherwise)


STRATEGIES = {"strategy": ["Macro"] * 4 + ["Equity"] * 4}


@pytest.mark.parametrize(
    ("facts", "policy", "message"),
    [
        ({}, {"cap": 10}, "places only 80.0%"),
        ({"capital": only(0, 350, 50)}, {"cap": 25, "turnover": 5}, "means moving 25.0%"),
        (
            {"capital": only(3, 100, 50), "lock_up_end": only(3, LATER, only(4, LATER, NEVER))},
            {"cap": 20},
            "conflict: the cap of 20% on a fund; the lock-up of Fund 3. Loosen",
        ),
        (
            STRATEGIES,
            {"band_high": {id_of("Macro"): 20}},
            "conflict: the limit of 20% on capital moved; the band of 0% to 20% on Macro. Loosen",
        ),
        (
            STRATEGIES,
            {"band_low": {id_of("Macro"): 55, id_of("Equity"): 55}},
            "conflict: the band of 55% to 100% on Equity; the band of 55% to 100% on Macro. Loosen",
        ),
        (
            {"open_to_new": False},
            {"flow": 30},
            r"closure to new money of Fund 0, .* more; the inflow of \$30m",
        ),
        ({}, {"floor": 60}, "No trades can meet the floor of 60.00%"),
    ],
)
def test_limits_that_conflict_are_named(facts, policy, message):
    with pytest.raises(Conflict, match=message):
        _ = allocation_with(facts, **policy).suggested


def test_a_default_gives_way_to_a_stated_limit():
    best_paid = int(allocation_with().outlook.returns.argmax())
    allocation = allocation_with({"capital": only(best_paid, 400, 50)}, cap=15, turnover=100)
    assert allocation.suggested.amounts.max() <= 112.5
    assert suggestion_notes(allocation)[0].startswith("The default floor on expected return gave way")


def test_the_floor_keeps_the_return_that_the_best_sharpe_ratio_would_give_up():
    luck = np.random.default_rng(1).standard_normal((240, 8))
    returns = frame((luck - luck.mean(axis=0) + 0.25) * np.repeat([0.01, 0.05], 4))
    kept, free = (
        allocation_with(returns=returns, cap=100, **floor).suggested.effect for floor in ({}, {"floor": 0})
    )
    assert free.after.expected_return < kept.before.expected_return <= kept.after.expected_return + 1e-7
    assert free.after.sharpe > kept.after.sharpe >= kept.before.sharpe


def test_share_classes_found_by_their_returns_share_a_cap():
    rng = np.random.default_rng(1)
    returns = varied_returns(rng)
    star = (returns.mean() / returns.std()).idxmax()
    returns["Class B"] = returns[star] - 0.0001 + rng.normal(0, 1e-4, len(returns))
    allocation, classes = (
        allocation_with(returns=returns, cap=18, turnover=100),
        returns.columns.isin([star, "Class B"]),
    )
    assert allocation.suggested.amounts[classes].sum() <= 0.18 * 450 + 1e-6
    risk = allocation.outlook.risk
    assert risk.spread(1.0 * classes) == pytest.approx(
        risk.volatility[classes].sum()
    )  # they do not diversify


def test_trades_are_round_amounts():
    trades = [each.amount for each in allocation_with(cap=17.3).suggested.trades]
    assert trades and all(amount == round(amount) for amount in trades)


def test_a_lock_up_outranks_the_managers_own_maximum():
    allocation = allocation_with({"lock_up_end": only(2, LATER, NEVER), "maximum": only(2, 40, NAN)})
    assert allocation.suggested.amounts[2] == 50
    assert "Fund 2 would hold $50m, above its maximum of $40m. Its terms allow no cure." in suggestion_notes(
        allocation
    )


def test_each_limit_that_a_proposal_breaks_is_named():
    facts = STRATEGIES | {
        "lock_up_end": only(0, LATER, NEVER),
        "open_to_new": only(1, False, True),
        "minimum": only(2, 20, NAN),
        "maximum": only(3, 60, NAN),
    }
    proposed = {id_of(f"Fund {row}"): amount for row, amount in enumerate([10, 150, 15, 70, 49])}
    policy = {"turnover": 10, "ticket": 5, "floor": 50, "band_high": {id_of("Macro"): 55}}
    said = breach_sentences(allocation_with(facts, proposed=proposed, **policy).proposed)
    assert said.pop(-2).startswith("Expected return is $")
    assert said == [
        "Fund 0 is locked up until 30 June 2019, so $40m cannot be redeemed.",
        "Fund 1 is closed to new money, so $100m cannot be added.",
        "Fund 2 would hold $15m, below its minimum of $20m.",
        "Fund 3 would hold $70m, above its maximum of $60m.",
        "Fund 1 would hold 37.5% of the capital, above the cap of 25% on a fund.",
        "The trade of $1m in Fund 4 is below the smallest ticket, $5m.",
        "It spends $44m more than there is. Sell more, or enter an inflow.",
        "It moves $76m, above the limit of $40m on capital moved.",
        "Macro would be 61.3% of the capital, above its band's 55%.",
    ]


def test_a_book_at_its_best_is_left_alone():
    policy = {"returns": varied_returns(np.random.default_rng(1)) - 0.005, "turnover": 100, "cap": 40}
    first = allocation_with(**policy)
    assert not first.review.exceptional.any()  # which would be doubled again at the next meeting
    again = allocation_with({"capital": first.suggested.amounts, "status": "held"}, **policy)
    assert first.suggested.trades and not again.suggested.trades
    assert suggestion_finding(again).startswith("Shortlist suggests no trades")
