import time

import pytest

from core import InputError
from core.source import Bundle, Source
from core.storage.uploads import MOST_KEPT, Upload, Uploads
from tests.support.storage import SECRET, bundle_of, on_disk


@pytest.fixture
def uploads(database):
    return Uploads(database)


def keys(uploads, owner="ann"):
    return [each.key for each in uploads.of(owner)]


def test_looking_makes_no_file(uploads, database):
    uploads.activate("ann", None)
    uploads.remove_expired()
    assert (uploads.of("ann"), uploads.active("ann"), database.folder.exists()) == ([], None, False)


def test_uploading_and_switching_destroy_nothing(uploads, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 86400.0)
    pair = Bundle.of(Source("file", "z.csv", b"1"), Source("file", "a.csv", b"2"))
    uploads.put("ann", SECRET, readable=True)
    assert uploads.active("ann") is None
    uploads.activate("ann", SECRET.key)
    uploads.put("ann", pair, readable=False)
    listed = [
        Upload(pair.key, ("z.csv", "a.csv"), False, "1970-01-02T00:00:00+00:00"),
        Upload(SECRET.key, ("q1.csv",), True, "1970-01-02T00:00:00+00:00"),
    ]
    assert (uploads.of("ann"), uploads.active("ann")) == (listed, SECRET.key)
    for key in (pair.key, None, SECRET.key):
        uploads.activate("ann", key)
        assert (uploads.of("ann"), uploads.active("ann")) == (listed, key)
    uploads.put("ann", SECRET, readable=True)
    assert (uploads.of("ann"), uploads.active("ann")) == (listed[::-1], SECRET.key)
    uploads.discard("ann", SECRET.key)
    assert (uploads.of("ann"), uploads.active("ann")) == (listed[:1], None)


def test_uploads_are_private(uploads):
    uploads.put("ann", SECRET, readable=True)
    assert uploads.of("bob") == [] and uploads.find("bob", SECRET.key) is None
    with pytest.raises(InputError, match="expired"):
        uploads.activate("bob", SECRET.key)
    uploads.put("bob", SECRET, readable=True)
    uploads.activate("bob", SECRET.key)
    assert uploads.active("ann") is None
    uploads.discard("bob", SECRET.key)
    assert keys(uploads) == [SECRET.key]


def test_a_prefix_finds_one_upload_or_none(uploads):
    uploads.put("ann", Bundle(SECRET.sources, "abc1"), readable=True)
    assert uploads.find("ann", "") is None
    uploads.put("ann", Bundle(SECRET.sources, "abd2"), readable=True)
    assert uploads.find("ann", "abc").key == "abc1"
    assert [uploads.find("ann", prefix) for prefix in ("ab", "bc1", "abc%", "ab_1")] == [None] * 4


def test_each_upload_expires_a_day_after_it_was_put(uploads, database, monkeypatch):
    start, later = time.time(), bundle_of(b"later")
    uploads.activate("ann", uploads.put("ann", SECRET, readable=True).key)
    monkeypatch.setattr(time, "time", lambda: start + 23.9 * 3600)
    uploads.put("ann", later, readable=True)
    assert keys(uploads) == [later.key, SECRET.key]
    monkeypatch.setattr(time, "time", lambda: start + 24.1 * 3600)
    assert (keys(uploads), uploads.active("ann")) == ([later.key], None)
    uploads.remove_expired()
    assert b"Confidential" not in on_disk(database)


def test_past_the_limit_the_oldest_goes_but_not_the_one_in_use(uploads, database):
    uploads.put("bob", bundle_of(b"bob's"), readable=True)
    bundles = [bundle_of(b"in use"), SECRET, *(bundle_of(bytes([n])) for n in range(MOST_KEPT - 1))]
    for bundle in bundles:
        uploads.put("ann", bundle, readable=True)
        uploads.activate("ann", bundles[0].key)
    assert keys(uploads) == [each.key for each in reversed(bundles) if each != SECRET]
    assert len(uploads.of("bob")) == 1 and b"Confidential" not in on_disk(database)
