"""Work that must be done even when nobody visits."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread

from core.storage.database import StorageError

TIDY_SECONDS = 300


class Tidier(Thread):
    """Does its chores every few minutes until it is stopped."""

    def __init__(self, *chores: Callable[[], object]) -> None:
        super().__init__(name="shortlist-tidier", daemon=True)
        self._chores, self._stopped = chores, Event()

    def run(self) -> None:
        while not self._stopped.wait(TIDY_SECONDS):
            for chore in self._chores:
                with suppress(StorageError):  # the next person to save is told
                    chore()

    def stop(self) -> None:
        self._stopped.set()
