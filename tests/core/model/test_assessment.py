"""What holds of the full model's answer, whatever is asked of it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.model.model import Model
from core.posterior.families import FAMILIES, prior_named
from tests.support.reviews import review_from
from tests.support.worlds import OTHER_WORLDS, WORLDS, ages, earned, records_in, returns_in

STEPS = ["smoothing", "early_years", "shared_luck", "peers"]


def with_facts(records, **facts):
    return replace(records, roster=replace(records.roster, **facts))


@st.composite
def fits(draw):
    rng, managers = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.sampled_from([3, 4, 15, 40]))
    records = records_in(draw(st.sampled_from([*WORLDS, *OTHER_WORLDS])), rng, managers)[0]
    family = draw(st.sampled_from([name for name in FAMILIES if managers > 4 or FAMILIES[name].integrated]))
    tau = draw(st.sampled_from([None, None, 0, 0.3])) if FAMILIES[family].integrated else None
    return records, Model(
        prior_named(family, 3, tau), draw(st.booleans()), stretch=draw(st.sampled_from([1, 0.1, 9]))
    )


@given(fits())
def test_the_bridge_adds_up_and_can_be_checked_by_hand(case):
    records, model = case
    post = model.fit(records)
    assert list(post.bridge) == STEPS
    assert records.sharpe + sum(post.bridge.values()) == pytest.approx(post.mean)
    net = records.sharpe + sum(post.bridge[step] for step in STEPS[:3])
    assert post.own_weight * net + (1 - post.own_weight) * post.anchor == pytest.approx(post.mean)
    assert ((post.own_weight >= 0) & (post.own_weight <= 1)).all()
    if post.prior.integrated:
        assert (np.abs(post.anchor - net.mean()) < 1 + np.ptp(net)).all()


@given(fits())
def test_joint_draws_agree_with_the_marginals(case):
    records, model = case
    post = model.fit(records)
    draws = post.draws(10_000)
    assert (np.abs(draws.mean(axis=0, dtype=float) - post.mean) < 0.1 * post.sd).all()
    assert np.median(draws.std(axis=0) / post.sd) == pytest.approx(1, abs=0.08)
    assert post.p_best.sum() == pytest.approx(1)


@pytest.mark.parametrize("world", ["ragged", "share classes", "strategies, labelled"])
def test_the_order_of_columns_does_not_matter(world):
    rng = np.random.default_rng(0)
    returns, _, labels = (
        OTHER_WORLDS[world](rng, 30) if world in OTHER_WORLDS else (*returns_in(world, rng), None)
    )
    order = rng.permutation(returns.shape[1])
    post, other = (
        core.assess(core.measure(each, strategies=labels)) for each in (returns, returns.iloc[:, order])
    )
    assert np.array(other.interval()) == pytest.approx(np.array(post.interval())[:, order], abs=1e-6)
    assert other.p_best == pytest.approx(post.p_best[order], abs=1e-3)


def test_a_summary_gets_labels_and_tails_only():
    rows = [
        f"F{row},{x},{5},{'AB'[row % 2]}" for row, x in enumerate([1.4, 0.1, 1.1, -0.2, 1.6, 0.3, 0.7, 0.7])
    ]
    post = core.assess(review_from("\n".join(["name,sharpe,years,strategy", *rows])).records)
    assert post.market is None and 0 < post.heavy_tails < 1
    assert np.array([post.bridge[step] for step in STEPS[:3]]) == pytest.approx(0)
    assert post.mean[6] > post.mean[7] + 0.2  # the same record, among better peers


def test_with_no_spread_a_strategy_shares_one_estimate_and_its_wins():
    seeded = core.seeded_platform()
    records = with_facts(seeded, strategy=np.where(seeded.sharpe > 1, "High", "Low").astype(object))
    post, high = Model().with_tau(0).fit(records), seeded.sharpe > 1
    assert np.ptp(post.mean[high]) < 1e-9 and post.mean[high][0] > post.mean[~high][0] + 0.5
    assert post.p_best[high] == pytest.approx(1 / high.sum(), abs=0.02)


def test_an_unpooled_manager_keeps_its_record_and_teaches_nothing():
    returns = returns_in("correlated", np.random.default_rng(1), 12)[0]
    returns["Fund 0"] -= 0.03
    records = with_facts(core.measure(returns), unpooled=np.arange(12) == 0)
    post = core.assess(records)
    assert (post.mean[0], post.sd[0], post.own_weight[0]) == pytest.approx(
        (records.estimate[0], records.se[0], 1)
    )
    assert post.mean[1:] == pytest.approx(core.assess(core.measure(returns.iloc[:, 1:])).mean)
    alone = core.assess(with_facts(records, unpooled=np.full(12, True)))
    assert alone.mean == pytest.approx(records.estimate)


def test_the_premium_moves_those_who_hold_the_market():
    records = records_in("market", np.random.default_rng(2))[0]
    low, high = (Model(premium=premium, premium_spread=0).fit(records) for premium in (0, 1))
    assert (low.market, high.market) == pytest.approx((0, 1), abs=1e-4)
    assert np.corrcoef(high.mean - low.mean, records.traits.market[records.rank])[0, 1] > 0.95
    with pytest.raises(core.InputError, match="premium"):
        Model(premium_spread=-1)


def test_longer_records_are_followed_further():
    records = records_in("market", np.random.default_rng(2))[0]
    post, longer = (Model(stretch=stretch).fit(records) for stretch in (1, 1000))
    assert (longer.sd < post.sd / 5).all()
    assert longer.mean == pytest.approx(records.estimate + longer.bridge["early_years"], abs=0.03)


@pytest.mark.parametrize("managers", [1, 2, 4])
def test_a_few_managers_get_a_stated_spread(managers):
    returns = earned(
        np.linspace(1.5, 0.5, managers), np.random.default_rng(3).standard_normal((2400, managers))
    )
    records = core.measure(returns)
    assert core.assess(records).prior.tau == 0.4
    assert core.assess(records).mean == pytest.approx(
        records.sharpe, abs=0.06
    )  # 200 years speak for themselves


def test_a_late_start_in_a_rising_market_is_not_skill():
    rng = np.random.default_rng(4)
    market = rng.standard_normal((120, 1)) + np.where(np.arange(120) < 84, -0.2, 0.6)[:, None]
    returns = earned(0.4, 0.95 * market + 0.3 * rng.standard_normal((120, 10)))
    returns.iloc[:84, 0] = np.nan
    records = core.measure(returns)
    post = core.assess(records)
    assert records.sharpe[0] > records.sharpe[1:].mean() + 1.3
    assert post.bridge["shared_luck"][0] < post.bridge["shared_luck"][1:].mean() - 1.3
    assert post.mean[0] == pytest.approx(post.mean[1:].mean(), abs=0.1)


def test_flattery_before_hiring_is_learnt():
    rng = np.random.default_rng(5)
    before = ages(rng, 60) < 12
    records = core.measure(earned(0.3 + 1.0 * before, rng.standard_normal(before.shape)))
    since = records.returns.periods[before.sum(axis=0) - 1]
    post = core.assess(with_facts(records, invested_since=since))
    assert post.bridge["early_years"] == pytest.approx(-before.mean(axis=0), abs=0.15)


def test_a_candidate_is_discounted_as_those_who_were_hired_have_been():
    rng = np.random.default_rng(5)
    before = ages(rng, 60) < 12
    records = core.measure(earned(0.3 + 1.0 * before, rng.standard_normal(before.shape)))
    since = records.returns.periods[before.sum(axis=0) - 1]
    since[:2] = np.datetime64("NaT", "D")
    status = np.array(["candidate", *["held"] * 59], dtype=object)
    post = core.assess(with_facts(records, invested_since=since, status=status))
    assert post.bridge["early_years"][:2] == pytest.approx([-1, 0], abs=0.15)


def test_forecasts_of_skewed_returns_match_what_short_samples_show():
    rng = np.random.default_rng(6)
    luck = 1 - rng.exponential(size=(1200, 100))
    later = core.assess(core.measure(earned(1.0, luck))).forecast(3)
    spells = (luck + 1 / np.sqrt(12))[:1188].reshape(33, 36, 100)
    shown = np.sqrt(12) * spells.mean(axis=1) / spells.std(axis=1, ddof=1)
    assert later.mean.mean() == pytest.approx(shown.mean(), abs=0.06)
    assert later.mean.mean() > 1.07
    assert later.sd.mean() == pytest.approx(shown.std(), rel=0.1)


@pytest.mark.parametrize(
    ("labels", "message"), [(["A", "B"], "must be a pandas Series"), (pd.Series({"Nobody": "A"}), "No name")]
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(core.InputError, match=message):
        core.measure(returns_in("clean", np.random.default_rng(0), 5)[0], strategies=labels)
