"""What release 1.0 stored opens whole. Every later release must pass this with the fixture unchanged."""

import json
import time

import pytest

from core.source import SEEDED, Bundle
from core.storage.reviews import NameTaken, Reviews
from core.storage.sources import fetch_bundle
from core.storage.uploads import Uploads
from tests.support.storage import FORMAT_1, install, save, sql

SETTINGS = {
    ("Lab", 1): {},
    ("Seeded", 1): {"prior": "student-t", "nu": 6},
    ("Summary", 1): {"multiple": 1.5, "confidence": 80, "cap": 20, "turnover": 10, "false_picks": 5}
    | {"positions": {"rival": 3, "capital": [[0, 25], [4, 0]]}},
    ("Returns", 2): {"years": 5, "tau": 0.3, "horizon": 1, "hurdle": 0.25, "positions": {"focus": 2}},
    ("Returns", 1): {},
}
RETURNS, SUMMARY = (
    "f00d05b08c1a690e3ef4d81eab94086e7b5e76b7febcc720fa56af92d5fc9d1d",
    "58c1749ced28fad4937ceab8ec1630b108c331e83f7ce849ef873486cedddd51",
)


@pytest.fixture
def reviews(database):
    install(database)
    return Reviews(database)


@pytest.mark.parametrize("write_first", [True, False])
def test_every_version_keeps_its_link_files_settings_and_verdict(database, reviews, write_first):
    with database.transaction(write_first):
        pass
    versions = {(each.name, each.version): each for each in reviews.every_version()}
    assert list(versions) == list(SETTINGS) and versions["Seeded", 1].bundle == SEEDED.key
    for place, saved in versions.items():
        ((key, results, by, at, *source, options),) = sql(
            FORMAT_1,
            "SELECT key, results, saved_by, saved_at, kind, name, content, options FROM versions"
            " JOIN sources ON key = source JOIN files USING (sha256) WHERE token = ? AND version = ?",
            saved.token,
            saved.version,
        )
        assert (saved.bundle, saved.saved_by, saved.saved_at, saved.format) == (key, by, at, 1)
        assert saved.settings == SETTINGS[place] | {"model": "plain"}
        assert reviews.snapshot(saved.token, saved.version) == {"headline": json.loads(results)}
        assert saved.headline == json.loads(results)
        (now,) = fetch_bundle(database, key).sources
        assert [now.kind, now.name, now.content, now.options] == [*source, json.loads(options)]
        assert Bundle.of(now).key == key


@pytest.mark.parametrize(
    ("assumptions", "positions"),
    [
        ({"focus": 0, "rival": 0}, {"focus": 0, "rival": 0}),
        ({"capital": "3:5, 1:1e+06,3:7.5,"}, {"capital": [[3, 7.5], [1, 1e6]]}),
        ({"capital": ","}, None),
    ],
)
def test_positions_mean_what_they_meant(database, reviews, assumptions, positions):
    sql(database.path, "UPDATE versions SET assumptions = ?", json.dumps(assumptions))
    expected = {"model": "plain"} | ({"positions": positions} if positions else {})
    assert reviews.every_version()[0].settings == expected


def test_uploads_drafts_and_secrets_survive(database, reviews, monkeypatch):
    now = time.time()
    for row in [("ann", "draft", SUMMARY, now + 200), ("ann", "active", RETURNS, now + 100)]:
        sql(database.path, "INSERT INTO uploads VALUES (?, ?, ?, ?)", *row)
    sql(database.path, "INSERT INTO secrets VALUES ('analyst', 'a hash')")
    uploads = Uploads(database)
    assert [(each.key, each.readable) for each in uploads.of("ann")] == [(SUMMARY, False), (RETURNS, True)]
    assert uploads.active("ann") == RETURNS
    assert sql(database.path, "SELECT * FROM secrets") == [("analyst", "a hash")]
    monkeypatch.setattr(time, "time", lambda: now + 150)
    assert [each.key for each in uploads.of("ann")] == [SUMMARY]


def test_names_that_differ_only_in_case_both_survive(database, reviews):
    sql(database.path, "UPDATE reviews SET name = 'LAB' WHERE name = 'Seeded'")
    for name in ("Lab", "LAB"):
        with pytest.raises(NameTaken) as refusal:
            save(database, name)
        assert refusal.value.latest.name == name


def test_an_upgraded_review_gains_versions_and_is_deleted_without_trace(database, reviews):
    token = reviews.every_version()[-1].token
    added = save(database, token=token)
    assert (added.version, added.format, reviews.open(token, 2).format) == (3, 2, 1)
    reviews.delete(token)
    left = database.path.read_bytes()
    assert not any(trace in left for trace in (b"Example B has", b"returns.csv", token.encode()))


def test_a_later_change_to_an_option_breaks_no_review_and_captures_no_upload(database, reviews, trial):
    saved = next(each for each in reviews.every_version() if each.name == "Summary")
    as_uploaded = Bundle.of(*fetch_bundle(database, saved.bundle).sources)
    trial("UPDATE sources SET options = json_replace(options, '$.record_years', 48)")

    migrated = fetch_bundle(database, reviews.open(saved.token).bundle)
    assert (migrated.key, migrated.sources[0].options["record_years"]) == (as_uploaded.key, 48)
    assert save(database, bundle=migrated, token=saved.token).bundle == SUMMARY

    stored = Uploads(database).put("ann", as_uploaded, readable=True)
    assert stored.key[:10] != SUMMARY[:10] and save(database, bundle=as_uploaded).bundle == stored.key
    assert fetch_bundle(database, stored.key).sources == as_uploaded.sources
    assert fetch_bundle(database, SUMMARY) == migrated
