import sqlite3
import time
from contextlib import closing

import pytest

from core import InputError
from core.report.figures import headline
from core.review.dataset import load
from core.review.review import Review
from core.source import Source
from core.storage.database import Database, StorageError
from core.storage.reviews import Reviews
from core.storage.sources import fetch_source
from core.storage.uploads import HOURS_KEPT, Uploads
from tests.support.storage import SECRET, install, on_disk, read_only, save, shared_database


def test_saving_again_adds_a_version(database):
    first, second = save(database), save(database, source=Source("file", "fixed.csv", b"other"))
    reviews = Reviews(database)
    assert (second.token, second.version) == (first.token, 2) and len(first.token) >= 24
    assert (reviews.open(first.token), reviews.open(first.token, 1)) == (second, first)
    assert fetch_source(database, first.source) == SECRET
    assert database.path.stat().st_mode & 0o077 == 0


def test_deleting_leaves_no_trace(database):
    Uploads(database).put("browser", "active", SECRET)
    saved = save(database)
    assert b"Confidential" in on_disk(database)
    Reviews(database).delete(saved.token, "browser")
    assert b"Confidential" not in on_disk(database) and b"q1.csv" not in on_disk(database)
    with pytest.raises(InputError, match="no saved review"):
        Reviews(database).open(saved.token)


def test_a_file_that_another_review_uses_survives(database):
    first, second = save(database), save(database, "Q2")
    Reviews(database).delete(first.token, "browser")
    assert fetch_source(database, second.source) == SECRET


def test_uploads_are_private_and_expire(database, monkeypatch):
    uploads = Uploads(database)
    uploads.put("one", "active", SECRET)
    assert (uploads.key("one", "active"), uploads.key("two", "active")) == (SECRET.key, None)
    later = time.time() + HOURS_KEPT * 3600 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert uploads.key("one", "active") is None
    uploads.remove_expired()
    assert b"Confidential" not in on_disk(database)


def test_the_file_shrinks_after_a_deletion(database):
    kept, gone = save(database), save(database, "Q2", Source("file", "big.csv", b"x" * 10**6))
    Reviews(database).delete(gone.token, "")
    assert database.path.stat().st_size < 300_000 and Reviews(database).every_version() == [kept]


def test_a_full_disk_loses_nothing(database, monkeypatch):
    saved, connect = save(database), Database.connect

    def cramped(self):
        connection = connect(self)
        connection.execute("PRAGMA max_page_count = 1")  # no more pages than it has
        return connection

    monkeypatch.setattr(Database, "connect", cramped)
    with pytest.raises(StorageError, match="is full"):
        save(database, "Q2", Source("file", "big.csv", b"x" * 10**6))
    assert Reviews(database).every_version() == [saved]


def test_a_read_only_folder_still_opens_reviews():
    with shared_database() as database:
        saved = save(database)
        with read_only(database):
            assert Reviews(database).open(saved.token) == saved
            with pytest.raises(StorageError, match="read-only"):
                save(database, "Q2")


def test_a_later_format_is_left_alone(database):
    save(database)
    with closing(sqlite3.connect(database.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = on_disk(database)
    with pytest.raises(StorageError, match="later release"):
        save(database)
    assert on_disk(database) == before


def test_format_1_opens_whole(database):
    """Every later release must pass this with the fixture unchanged."""
    install(database)
    versions = Reviews(database).every_version()
    assert [(each.name, each.version) for each in versions] == [
        ("Lab", 1),
        ("Seeded", 1),
        ("Summary", 1),
        ("Returns", 2),
        ("Returns", 1),
    ]
    for saved in versions:
        source = fetch_source(database, saved.source)
        review = Review(load(source), Assumptions.parse(saved.assumptions))
        assert (source.key, review.assumptions.changed()) == (saved.source, saved.assumptions)
        now = headline(review)
        assert now["manager"] == saved.results["manager"]
        for figure in ("sharpe", "mean", "low", "high"):
            assert now[figure] == pytest.approx(saved.results[figure], abs=1e-3)
