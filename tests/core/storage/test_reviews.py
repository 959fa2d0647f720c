import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core import InputError
from core.source import Bundle, Source
from core.storage.database import Database, StorageError
from core.storage.reviews import NameTaken, Reviews
from core.storage.sources import fetch_bundle
from core.storage.uploads import Uploads
from tests.support.storage import SECRET, SNAPSHOT, bundle_of, on_disk, read_only, save, shared_database, sql

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)
SOURCES = st.builds(
    Source, st.just("file"), st.text(), st.binary(), st.dictionaries(st.text(), JSON, max_size=2)
)


def test_a_token_adds_a_version(database):
    first, reviews = save(database), Reviews(database)
    about = {"title": "March meeting", "as_of": "2026-03-31", "commentary": "A quiet quarter."}
    second = save(database, "ignored", bundle_of(b"other"), {"headline": {}}, token=first.token, **about)
    assert (second.token, second.name, second.version, second.format) == (first.token, "Q1", 2, 2)
    assert about.items() <= vars(second).items() and len(first.token) >= 24
    assert (reviews.open(first.token), reviews.open(first.token, 1)) == (second, first)
    assert (first.headline, reviews.snapshot(first.token, 1)) == (SNAPSHOT["headline"], SNAPSHOT)
    assert fetch_bundle(database, first.bundle) == SECRET
    assert database.path.stat().st_mode & 0o077 == 0


def test_what_was_never_saved_is_not_found(database):
    saved, reviews = save(database), Reviews(database)
    for attempt in (
        lambda: reviews.open(saved.token, 2),
        lambda: reviews.snapshot(saved.token, 2),
        lambda: reviews.delete("gone"),
        lambda: save(database, token="gone"),
    ):
        with pytest.raises(InputError, match="no saved review"):
            attempt()
    assert reviews.every_version() == [saved]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(SOURCES, min_size=1, max_size=3), st.dictionaries(st.text(), JSON), JSON)
def test_whatever_is_saved_comes_back(database, sources, chosen, figures):
    reviews, snapshot = Reviews(database), {"headline": {"mean": figures}, "managers": figures}
    saved = reviews.save("Q1", Bundle.of(*sources), chosen, snapshot, "analyst")
    assert (saved.settings, reviews.snapshot(saved.token, 1)) == (chosen, snapshot)
    assert fetch_bundle(database, saved.bundle) == Bundle.of(*sources)
    reviews.delete(saved.token)


def test_a_figure_that_is_not_a_number_is_kept(database):
    assert math.isnan(save(database, snapshot={"headline": {"mean": math.nan}}).headline["mean"])


def test_the_order_of_files_makes_a_different_bundle():
    one, two = Source("file", "a.csv", b"1"), Source("file", "b.csv", b"2")
    keys = [Bundle.of(*each).key for each in ([one], [two], [one, two], [two, one], [one, one])]
    assert len(set(keys)) == 5


@pytest.mark.parametrize("again", ["Société Q1", " SOCIÉTÉ   q1 ", "Socie\u0301te\u0301 Q1"])
def test_a_name_in_use_is_refused_with_its_review(database, again):
    latest = save(database, token=save(database, "Société Q1").token)
    with pytest.raises(NameTaken, match="Société Q1") as refusal:
        save(database, again, bundle_of(b"never stored"))
    assert refusal.value.latest == latest and b"never stored" not in on_disk(database)


@pytest.mark.parametrize("name", ["", "  ", "x" * 121])
def test_a_review_needs_a_name(database, name):
    with pytest.raises(InputError, match="Give the review a name"):
        save(database, name)


def test_a_double_click_saves_once(database):
    with ThreadPoolExecutor(4) as pool:
        first, *repeats = pool.map(lambda _: save(database, once="one click"), range(4))
        second, *more = pool.map(lambda _: save(database, token=first.token, once="another"), range(4))
    assert (repeats, more) == ([first] * 3, [second] * 3) and save(database, once="one click") == first
    assert Reviews(database).every_version() == [second, first]
    assert [save(database, token=first.token, once="").version for _ in range(2)] == [3, 4]


def test_opening_and_listing_leave_the_snapshot_on_the_disk(database):
    saved = save(database, snapshot={"headline": {}, "managers": "x" * 5_000_000})
    tracemalloc.start()
    assert [Reviews(database).open(saved.token)] == Reviews(database).every_version()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000


def test_deleting_leaves_no_trace_and_shrinks_the_file(database):
    kept = save(database, "Kept", bundle_of(b"public"), {"headline": {}})
    large = Bundle.of(*SECRET.sources, Source("file", "large.csv", b"Confidential" * 10**5))
    saved = save(database, bundle=large, commentary="Confidential remark")
    sql(
        database.path, "INSERT INTO decisions VALUES (?, 1, '{}', 'Confidential reason', '', '')", saved.token
    )
    assert b"Confidential" in on_disk(database)
    Reviews(database).delete(saved.token)
    assert b"Confidential" not in on_disk(database) and b"q1.csv" not in on_disk(database)
    assert database.path.stat().st_size < 300_000 and Reviews(database).every_version() == [kept]


def test_a_file_stays_until_its_last_review_and_upload_have_gone(database):
    uploads, reviews = Uploads(database), Reviews(database)
    uploads.put("ann", SECRET, readable=True)
    for saved in (save(database), save(database, "Q2")):
        assert fetch_bundle(database, saved.bundle) == SECRET
        reviews.delete(saved.token)
    assert fetch_bundle(database, uploads.of("ann")[0].key) == SECRET
    uploads.discard("ann", SECRET.key)
    assert b"Confidential" not in on_disk(database)


def test_a_full_disk_loses_nothing(database, monkeypatch):
    saved, connect = save(database), Database.connect

    def cramped(self):
        connection = connect(self)
        connection.execute("PRAGMA max_page_count = 1")  # no more pages than it has
        return connection

    monkeypatch.setattr(Database, "connect", cramped)
    with pytest.raises(StorageError, match="is full"):
        save(database, "Q2", bundle_of(b"x" * 10**6))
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
    sql(database.path, "PRAGMA user_version = 99")
    before = on_disk(database)
    with pytest.raises(StorageError, match="later release"):
        save(database)
    assert on_disk(database) == before
