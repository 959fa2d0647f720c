from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from core.caching import Cache


def test_those_who_ask_together_share_one_computation():
    cache, release, calls = Cache(4), Event(), []

    def slow():
        calls.append(1)
        assert release.wait(10)
        return object()

    with ThreadPoolExecutor(7) as pool:
        asked = [pool.submit(cache.get, "same", slow) for _ in range(6)]
        assert pool.submit(cache.get, "other", lambda: "not held up").result(10) == "not held up"
        release.set()
    assert len(calls) == len({id(each.result()) for each in asked}) == 1


def test_a_failure_is_not_remembered():
    cache = Cache(4)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: None) is None
    assert cache.get("key", lambda: "again") is None


def test_what_is_in_use_is_kept_and_what_is_idle_goes():
    now = [0]
    cache = Cache(4, idle_seconds=10, timer=lambda: now[0])
    for key in ("busy", "idle"):
        cache.get(key, lambda: "first")
    for now[0] in range(0, 50, 8):
        assert cache.get("busy", lambda: "second") == "first"
    assert cache.get("idle", lambda: "second") == "second"


def test_a_result_larger_than_the_cache_is_still_kept():
    cache = Cache(4, size_of=len)
    assert cache.get("key", lambda: "far too long") == cache.get("key", lambda: "") == "far too long"


def test_making_room_lets_the_longest_idle_go_and_no_more():
    cache = Cache(4)
    for key in "abca":
        cache.get(key, lambda: "first")
    cache.make_room(2)
    assert [cache.get(key, lambda: "second") for key in "acb"] == ["first", "first", "second"]
