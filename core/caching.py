"""Remembering work that is dear."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from math import inf
from threading import Lock
from typing import Any

from cachetools import TTLCache


class Cache:
    """Results by their frozen inputs. Those who ask together share the work, and use keeps a result."""

    def __init__(
        self,
        capacity: float,
        idle_seconds: float = inf,
        size_of: Callable[[Any], float] = lambda _: 1,
        **clock: Any,
    ) -> None:
        self._kept: TTLCache = TTLCache(
            capacity, idle_seconds, getsizeof=lambda value: min(size_of(value), capacity), **clock
        )
        self._under_way: dict[Hashable, Future] = {}
        self._lock = Lock()

    def get[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        mine: Future = Future()
        with self._lock:
            if (value := self._kept.get(key, mine)) is not mine:
                self._kept[key] = value  # only storing renews an entry's time
                return value
            shared = self._under_way.setdefault(key, mine)
        if shared is not mine:
            return shared.result()
        try:
            mine.set_result(value := compute())
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with self._lock:
                del self._under_way[key]
                if mine.exception() is None:
                    self._kept[key] = value
        return value

    def make_room(self, size: float) -> None:
        """Lets go of what has been idle longest, until something of this size would fit."""
        with self._lock:
            self._kept.expire()
            while self._kept and self._kept.currsize + size > self._kept.maxsize:
                self._kept.popitem()

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._kept.pop(key, None)

    def expire(self) -> None:
        with self._lock:
            self._kept.expire()
