"""A candidate's file beside the platform's, from the bytes to the sentence."""

import numpy as np
import pandas as pd

from core.allocation.allocation import Allocation
from core.allocation.candidates import candidates_of
from core.report.trades import candidate_finding
from core.review.dataset import load
from core.review.review import Review
from core.source import Bundle, Source
from tests.support.worlds import frame


def radley(strategy="", live=""):
    """Credit is better than Macro, and everyone did better before being hired, in 2014."""
    luck = np.random.default_rng(0).standard_normal((96, 21))
    skill = np.r_[[1.2] * 10, [0] * 10, 0.6] + np.where(np.arange(96) < 48, 1.5, 0)[:, None]
    returns = frame(0.02 * (luck + skill / np.sqrt(12))).rename(columns={"Fund 20": "Radley"}).round(5)
    facts = pd.DataFrame(
        {
            "Manager": returns.columns,
            "Strategy": ["Credit"] * 10 + ["Macro"] * 10 + [strategy],
            "Capital": [50] * 20 + [None],
            "Invested since": ["2014-01-01"] * 20 + [live],
        }
    )
    files = {
        "platform.csv": returns.drop(columns="Radley").assign(RF=0.001).to_csv(index_label="Date"),
        "radley.csv": returns[["Radley"]].to_csv(index_label="Date"),
        "managers.csv": facts.to_csv(index=False),
    }
    review = Review(
        load(Bundle.of(*(Source("file", name, text.encode(), {}) for name, text in files.items())))
    )
    (candidate,) = candidates_of(Allocation(review))
    return review.posterior.mean[candidate.row], candidate_finding(candidate)


def test_a_candidate_is_drawn_toward_its_strategy():
    assert radley("Macro", "2014-01-01")[0] < radley("Credit", "2014-01-01")[0] - 0.15


def test_a_candidate_with_no_strategy_is_asked_for_one():
    assert "Give it a strategy" in radley()[1]
    assert "Give it" not in radley("Credit", "2014-01-01")[1]


def test_a_record_from_before_it_went_live_counts_for_less():
    assert radley("Credit", "2017-01-01")[0] < radley("Credit", "2010-01-01")[0] - 0.1
