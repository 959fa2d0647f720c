"""Saved reviews under a release that reads or computes differently."""

import json
from dataclasses import replace

import numpy as np
import pytest

from components.workspace import Workspace, link_of
from core.report.figures import headline
from core.report.snapshot import Snapshot
from core.review import dataset
from core.review.placing import Edit
from core.storage.database import Database
from core.storage.decisions import Decisions
from core.storage.references import References
from tests.support.reviews import id_of, seeded_review, summary_csv
from tests.support.server import Client, serving
from tests.support.storage import FORMAT_1, install, sql


@pytest.fixture
def space(data_folder):
    install(Database(data_folder))
    return Workspace(Database(data_folder))


def saved_as(space, name, version=1):
    return next(
        each for each in space.reviews.every_version() if (each.name, each.version) == (name, version)
    )


def rank_without(monkeypatch, name):
    """As a later reader might."""
    measure = dataset.records_of
    monkeypatch.setattr(
        dataset,
        "records_of",
        lambda platform, how: measure(platform, replace(how, excluded=how.excluded | {id_of(name)})),
    )


@pytest.mark.parametrize("fixture", sorted(FORMAT_1.parent.glob("format-*.db")), ids=lambda path: path.name)
def test_every_stored_format_opens_whole(data_folder, fixture):
    """Every later release must pass this with the fixtures unchanged."""
    install(Database(data_folder), fixture)
    space = Workspace(Database(data_folder))
    versions = space.reviews.every_version()
    assert len(versions) >= 4
    for saved in versions:
        opened = space.open(link_of(saved))
        assert not opened.unplaced and space.is_as_saved(opened)
        assert headline(opened.review)["manager"] == saved.headline["manager"]
        if saved.settings.get("model") == "plain":
            assert space.snapshot(saved).same_estimates(opened.review)
        for name, value in saved.settings.items():
            assert name in ("positions", "model") or opened.review.settings[name] == value


def test_format_2_keeps_a_series_with_its_edits_commentary_and_decision(data_folder):
    install(database := Database(data_folder), FORMAT_1.with_name("format-2.db"))
    space = Workspace(database)
    september, winter = space.reviews.meetings(saved_as(space, "Book").token)
    assert (september.commentary, winter.title, winter.as_of) == ("A quiet quarter.", "Winter", "2026-12-31")
    assert Decisions(database).before(winter.token, winter.as_of).approved_by == "The committee"
    assert len(space.snapshot(winter).managers["mean"]) == 20
    review = space.open(link_of(september)).review
    assert review.records.roster.maximum[review.records.names.index("Oak Credit")] == 120
    assert [each.name for each in review.policy.scenarios] == ["Trim"]
    assert References(database).kept().source.name == "cash.csv"


def test_positions_reach_the_managers_that_format_1_ranked(space):
    policy = space.open(link_of(saved_as(space, "Summary"))).review.policy
    assert (policy.rival, dict(policy.capital)) == (
        id_of("Example D"),
        {id_of("Example A"): 25, id_of("Example E"): 0},
    )
    returns = saved_as(space, "Returns", 2)  # Example A is excluded, so position 2 is D
    assert space.open(link_of(returns)).review.focus_name == "Example D"

    old_link = link_of(returns) | {
        "data": returns.bundle[:10],
        "focus": "0",
        "rival": "1",
        "capital": "3:7.5",
    }
    assert space.open(old_link).review.settings == {
        "model": "plain",
        "focus": id_of("Example B"),
        "rival": id_of("Example C"),
        "capital": {id_of("Example E"): 7.5},
    }


def test_a_link_copied_from_the_first_release_gives_the_saved_figures(space):
    saved = saved_as(space, "Returns", 2)
    settings = {name: value for name, value in saved.settings.items() if name not in ("model", "positions")}
    copied = link_of(saved) | {"data": saved.bundle[:10], **settings, "focus": "2"}
    opened = space.open(copied)
    assert space.is_as_saved(opened)
    assert headline(opened.review)["mean"] == pytest.approx(saved.headline["mean"], abs=1e-9)

    switched = space.open({name: value for name, value in opened.view.items() if name != "model"})
    assert headline(switched.review)["mean"] != pytest.approx(saved.headline["mean"], abs=1e-3)


@pytest.mark.parametrize("gone", ["Example B", "Example L"])
def test_positions_wait_for_confirmation_once_others_are_ranked(space, monkeypatch, gone):
    rank_without(monkeypatch, gone)
    opened = space.open(link_of(saved_as(space, "Summary")))
    waiting = [Edit("rival", 3), Edit("capital", 0, 25), Edit("capital", 4, 0)]
    assert opened.unplaced == space.open(opened.view).unplaced == waiting
    assert (opened.review.policy.rival, opened.review.policy.capital, opened.review.policy.cap) == (
        None,
        (),
        20,
    )
    with pytest.raises(ValueError, match="waiting to be confirmed"):
        _ = opened.confirmed
    # The saved verdict names the manager in focus, so that one is never in doubt.
    assert space.open(link_of(saved_as(space, "Returns", 2))).review.focus_name == "Example D"


def test_an_id_follows_its_manager_or_waits(space, monkeypatch):
    first = saved_as(space, "Summary")
    review = space.open(link_of(first)).review
    bundle = space.datasets.bundle(first.bundle)
    saved = space.reviews.save("By id", bundle, review.settings, vars(Snapshot.of(review)), "analyst")
    rank_without(monkeypatch, "Example A")
    opened = Workspace(space.database).open(link_of(saved))
    assert (opened.review.policy.rival, dict(opened.review.policy.capital)) == (
        id_of("Example D"),
        {id_of("Example E"): 0},
    )
    assert opened.unplaced == [Edit("capital", id_of("Example A"), 25)]


def test_decisions_are_compared_by_their_figures_and_not_their_words():
    review = seeded_review()
    then = Snapshot.of(review)
    reworded = [f"In other words: {said.lower()}" for said in reversed(then.findings)]
    assert replace(then, findings=reworded).same_decisions(review)
    surer = [said.replace("78% chance", "92% chance") for said in then.findings]
    assert not replace(then, findings=surer).same_decisions(review)
    for name in ("suggested", "list"):
        others = then.managers | {name: then.managers[name][::-1]}
        assert not replace(then, managers=others).same_decisions(review)


def test_a_meeting_is_shown_as_it_stood(data_folder):
    sharpes, path = np.linspace(0.1, 1.9, 7).round(2), data_folder / "shortlist.db"

    def after(statement, *values, page="", more=""):
        sql(path, statement, *values)
        with serving() as (url, _):
            client = Client(url)
            table = client.session.get(f"{url}download/as-saved.csv{link}").text
            return client.page(page, link).text, client.page(page, f"{link}&recompute=1").text, table

    with serving() as (url, _):
        client = Client(url)
        client.upload(summary_csv(sharpes).encode())
        link = f"?review={client.saved_view('Q1')['review']}"
        said = client.headline()
        assert not any("as it was saved" in client.page(page, link).text for page in ("", "allocation"))

    # The same bytes, now read to other figures.
    stood, afresh, table = after("UPDATE sources SET options = ?", json.dumps({"correlation": 0.6}))
    assert "Shown as it was saved" in stood and said in stood and '"review-view"' not in stood
    assert "As saved, it read" in afresh and '"review-view"' in afresh
    assert [float(line.split(",")[1]) for line in table.splitlines()[1:]] == list(sharpes)

    # And now not read at all.
    stood, _, _ = after("UPDATE sources SET options = ?", json.dumps({"layout": "grid"}), page="allocation")
    assert "cannot work" in stood and said in stood and "Fund 3" in stood
