"""One meeting beside the one before."""

import numpy as np
import pytest

from core.book.sheets import parts_of
from core.meetings.changes import Changes
from core.meetings.rolling import carried, rolled
from core.meetings.since import Meeting, Since
from core.report.meetings import changes_finding, moves_finding
from core.report.snapshot import Snapshot
from core.review.dataset import load
from core.review.review import Review
from core.source import Source
from tests.support.quarters import book_of, bundle_of, csv, fact, history

WHOLE = history(12)
BEFORE = Review(book_of(csv(WHOLE.iloc[:-3])))
RESTATED = WHOLE.copy()
RESTATED.loc["2026-05-31", "Elm"] = -0.15


def since(after, before=BEFORE):
    return Since(Meeting("Before", Snapshot.of(before).managers, before.dataset.platform), after)


@pytest.mark.parametrize(
    ("cause", "returns", "settings"),
    [
        ("new_returns", WHOLE, {}),
        ("restated", RESTATED.iloc[:-3], {}),
        ("assumptions", WHOLE.iloc[:-3], {"tau": 1}),
    ],
)
def test_a_move_with_one_cause_is_put_down_to_it(cause, returns, settings):
    found = since(Review.of(book_of(csv(returns)), settings))
    assert np.abs(found.moved).max() > 0.01
    for name, step in found.causes.items():
        assert step == pytest.approx(found.moved * (name == cause), abs=1e-9)


def test_causes_add_up_and_start_from_what_was_saved():
    saved = Snapshot.of(BEFORE).managers
    saved["mean"][0] += 0.5  # as if an earlier release had another method
    found = Since(Meeting("Before", saved, BEFORE.dataset.platform), Review(book_of(csv(RESTATED))))
    assert sum(found.causes.values()) == pytest.approx(found.review.posterior.mean - saved["mean"])
    assert found.causes["assumptions"] == pytest.approx([-0.5] + [0] * 11, abs=1e-9)
    assert "Ash (−0." in moves_finding(found) and "changed assumptions or method" in moves_finding(found)


def test_a_restatement_s_effect_is_against_the_same_history_without_it():
    changes = Changes(BEFORE.dataset.platform, Review(book_of(csv(RESTATED))))
    assert [tuple(vars(each).values()) for each in changes.restated] == [
        ("Elm", "2026-05-31", WHOLE.Elm["2026-05-31"], -0.15)
    ]
    sharpe = [(each.Elm - 0.002).mean() / each.Elm.std() * np.sqrt(12) for each in (WHOLE, RESTATED)]
    assert changes.effects["Elm"].record == pytest.approx(sharpe[1] - sharpe[0])
    without = Review(book_of(csv(WHOLE))).posterior.mean[3]
    assert changes.effects["Elm"].estimate == pytest.approx(changes.after.posterior.mean[3] - without)


def test_new_returns_fall_in_the_forecast_range_about_as_often_as_it_says():
    outside = []
    for seed in range(12):
        whole = history(50, seed=seed)
        outturn = since(Review(book_of(csv(whole))), Review(book_of(csv(whole.iloc[:-3])))).outturn
        assert outturn.delivered == pytest.approx((whole.iloc[-3:, :-1] - 0.002).sum().to_numpy())
        outside += outturn.outside.tolist()
    assert 0.02 < np.mean(outside) < 0.09


def test_a_meeting_of_format_1_has_changes_but_no_estimates():
    found = Since(Meeting("Before", {}, BEFORE.dataset.platform), Review(book_of(csv(RESTATED))))
    assert "saved no estimates" in moves_finding(found) and found.outturn is None
    assert changes_finding(found.changes) == "Elm restated 1 return."


def test_rolling_carries_overrides_and_drops_files_that_were_replaced_in_full():
    first = csv(WHOLE.iloc[:-3], "q3.csv", roles={"Oak": "ignore"}, exclude=["Fir"], end="2026-06")
    bundle = bundle_of(first)
    for name, returns in (
        ("october.csv", WHOLE.iloc[:-2]),
        ("november.csv", WHOLE.iloc[-2:-1]),
        ("december.csv", WHOLE.iloc[-1:]),
    ):
        bundle = rolled(bundle, load(bundle), [csv(returns, name)])
    assert [each.name for each in bundle.sources] == ["october.csv", "november.csv", "december.csv"]
    expected = book_of(csv(WHOLE.drop(columns=["Oak", "Fir"]))).records
    assert (load(bundle).records.names, load(bundle).records.raw) == (
        expected.names,
        pytest.approx(expected.raw),
    )


def test_a_new_summary_replaces_the_old_and_keeps_its_managers_sheet():
    bundle = bundle_of(
        csv("Manager,Sharpe,Years\nAsh,1,5\nElm,0.2,5\n"), csv("Manager,Capital\nAsh,5\nElm,6\n", "m.csv")
    )
    after = load(
        rolled(bundle, load(bundle), [csv("Manager,Sharpe,Years\nElm,0.3,6\nAsh,0.9,6\n", "next.csv")])
    )
    assert (after.records.raw.tolist(), fact(after, "capital")) == ([0.3, 0.9], {"Elm": 6, "Ash": 5})


def test_limits_carry_over_and_proposals_do_not():
    settings = {"cap": 5, "tau": 0.3, "proposed": {"m1": 2}, "flow": 4, "capital": {"m1": 1}}
    assert carried(settings, capital_is_new=True) == {"cap": 5, "tau": 0.3}
    assert carried(settings, capital_is_new=False) == {"cap": 5, "tau": 0.3, "capital": {"m1": 1}}


@pytest.mark.parametrize(
    ("file", "said"),
    [
        (
            "platform_2006Q4.xlsx",
            "Vantage Futures joined. Garrick Futures left. Nash Equity restated 1 return.",
        ),
        (
            "admin_new_months_2006Q4.csv",
            "Vantage Futures (as a candidate) joined. Garrick Futures is late to report.",
        ),
    ],
)
def test_a_real_quarter(real_data, file, said):
    def source(name):
        return Source("file", name, (real_data / "two_quarters" / name).read_bytes())

    bundle = bundle_of(source("platform_2006Q3.xlsx"))
    before = load(bundle)
    assert (len(before.records), np.nansum(before.platform.roster.capital)) == (37, 1302)
    assert (
        changes_finding(
            Changes(before.platform, Review(load(rolled(bundle, before, parts_of(source(file))))))
        )
        == said
    )
