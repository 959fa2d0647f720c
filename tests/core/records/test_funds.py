"""Share classes: finding them, and counting them once."""

from dataclasses import replace

import numpy as np
import pytest

import core
from tests.support.reviews import review_from
from tests.support.worlds import VOLATILITY, market, returns_in

FEE = 0.001  # a month


def with_classes(returns, rng):
    """One dearer class of each fund, launched later, and one closed earlier."""
    for name, rows in (("B", slice(18, None)), ("C", slice(40))):
        classes = returns.filter(regex=r"\d$")[rows] - FEE
        returns = returns.join(
            (classes + rng.normal(0, VOLATILITY / 100, classes.shape)).add_suffix(f" {name}")
        )
    return returns


@pytest.mark.parametrize("funds", [1, 3, 12, 400])
def test_classes_move_no_estimate_and_keep_their_fee(funds):
    rng = np.random.default_rng(funds)
    returns = returns_in("correlated", rng, funds, months=60)[0]
    records = core.measure(with_classes(returns, rng))
    post = core.assess(records)
    assert list(records.twin_of) == [*range(funds)] * 3
    assert post.mean[:funds] == pytest.approx(core.assess(core.measure(returns)).mean, abs=1e-9)
    gaps = post.mean[funds:] - np.tile(post.mean[:funds], 2)
    cost = FEE / records.volatility[funds:] * 12
    assert gaps == pytest.approx(-cost, abs=0.03)
    assert post.p_best[:funds].sum() > 0.99  # the cheapest class has its fund's whole chance


def test_funds_that_hold_one_market_are_not_one_fund():
    records = core.measure(market(np.random.default_rng(0), 2000, 0.9, 0.99, ragged=True)[0])
    assert records.pooled.size == 2000


def test_a_named_class_counts_once_though_its_returns_differ():
    records = core.measure(returns_in("correlated", np.random.default_rng(1), 8)[0])
    fund = np.array(["", "fund 0", "X", "X", "", "", "", ""], dtype=object)
    named = replace(records, roster=replace(records.roster, fund=fund))
    assert list(named.twin_of) == [0, 0, 2, 2, 4, 5, 6, 7]
    mean = core.assess(named).mean
    assert 0 < (mean[1] - mean[0]) / (records.sharpe[1] - records.sharpe[0]) < 0.5


def test_a_summary_names_its_classes():
    rows = [f"F{row},{x},4," for row, x in enumerate([2.0, 0.1, 0.5, -0.2, 0.6])]
    one, two = (
        core.assess(review_from("\n".join(["name,sharpe,years,share class of", *rows, *more])).records)
        for more in ([], ["F0 retail,1.9,4,F0"])
    )
    assert two.mean == pytest.approx([*one.mean, one.mean[0] - 0.1])
