"""What a member can check by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from components.tables.of_review import strategies_table
from core.report.bridge import bridge_sentence, steps
from core.report.figures import report
from core.report.manager import place_among_peers
from core.review.peers import Peers
from tests.support.reviews import id_of, review_from
from tests.support.worlds import returns_in


@settings(max_examples=20)
@given(
    st.sampled_from(["smoothed", "ragged", "correlated"]),
    st.integers(0, 99),
    st.sampled_from(["full", "plain"]),
)
def test_the_bridge_adds_up_as_printed(world, seed, model):
    text = returns_in(world, np.random.default_rng(seed), managers=10)[0].to_csv()
    review = review_from(text, {"min_months": 6}, model=model, focus=id_of(f"Fund {seed % 10}"))
    for manager in report(review)["managers"]:
        assert manager["sharpe"] + sum(manager["bridge"].values()) == pytest.approx(manager["mean"], abs=1e-9)

    sentence = bridge_sentence(review).replace("−", "-")
    record, *between, anchor, estimate = map(float, re.findall(r"[-+]?\d+\.\d\d", sentence))
    net, *corrections = between or [record]
    weight = int(re.search(r"(\d+)%", sentence)[1]) / 100
    assert record + sum(corrections) == pytest.approx(net)
    assert weight * net + (1 - weight) * anchor == pytest.approx(
        estimate, abs=0.011 + 0.01 * abs(net - anchor)
    )
    assert steps(review)[-1].end == estimate == round(review.posterior.mean[review.focus], 2)


def test_strategy_means_and_ranks_are_what_pandas_gives():
    rng = np.random.default_rng(0)
    book = pd.DataFrame({"name": [f"F{n}" for n in range(30)], "strategy": list("ABC") * 10, "years": 5})
    book["sharpe"], book["closed"] = rng.normal(0.5, 0.6, 30).round(2), ["yes"] + ["no"] * 29
    review = review_from(book.to_csv(index=False), focus=id_of("F4"))
    live = book.assign(mean=review.posterior.mean)[1:]
    expected = live.groupby("strategy")[["sharpe", "mean"]].mean().sort_values("mean", ascending=False)
    table = {column.key: column.cells for column in strategies_table(review).columns}
    assert table["strategy"] == list(expected.index)
    assert np.transpose([table["sharpe"], table["mean"]]) == pytest.approx(expected.to_numpy())
    drawn = pd.DataFrame(review.posterior.draws(40_000).T)[1:].groupby(live["strategy"]).mean()
    ends = np.quantile(drawn.loc[table["strategy"]], [0.025, 0.975], axis=1)
    assert np.array([table["low"], table["high"]]) == pytest.approx(ends, abs=0.01)

    ranks = live.groupby("strategy")["mean"].rank(ascending=False, method="min")
    assert np.isnan(Peers(review).rank[0]) and list(Peers(review).rank[1:]) == list(ranks)
    assert re.match(rf"F4 ranks {ranks[4]:.0f}\w\w of the 10 in B\.$", place_among_peers(review))
