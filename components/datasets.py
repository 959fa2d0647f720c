"""The data sets that this process holds in memory."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from components.example import BUILT_IN
from core.caching import Cache
from core.reading.options import Asking
from core.reading.readback import ReadBack
from core.review.dataset import LARGE, Dataset, load
from core.source import Bundle
from core.storage.database import Database
from core.storage.sources import fetch_bundle

IDLE_SECONDS = 900
MEGABYTES = 900
LARGE_BYTES, MANY_RETURNS = 2_000_000, 300_000
GROWTH = 15  # the memory that reading a file takes, over its size
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def _megabytes(dataset: Dataset) -> float:
    """A rough size, with the posteriors that the data set will come to remember."""
    records, returns = dataset.records, dataset.platform.returns
    return (
        5
        + len(records) / 100
        + (returns.total.size * 3e-5 if returns else 0)
        + 20 * (records.corr is not None)
    )


def _return_large_arrays() -> None:
    """glibc learns to keep freed arrays of up to 32 MB, so each worker would stay at its peak."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_MMAP_THRESHOLD, 2**21)
        mallopt(M_TRIM_THRESHOLD, 2**24)


@contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    """Across all workers, since reading takes many times the memory that its result does."""
    if sys.platform == "win32" or not folder.exists():
        yield
        return
    import fcntl

    _return_large_arrays()
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


class Datasets:
    """It only spares reading a file again. The database says who may see what."""

    def __init__(self, database: Database) -> None:
        self._database, self.cache = database, Cache(MEGABYTES, IDLE_SECONDS, _megabytes)

    def bundle(self, key: str) -> Bundle:
        return BUILT_IN.get(key) or fetch_bundle(self._database, key)

    def read(self, bundle: Bundle, readback: ReadBack | None = None, asking: Asking = Asking.ALL) -> Dataset:
        """`readback` is filled in as far as the reader gets, even if it refuses the file."""
        if (size := sum(len(source.content) for source in bundle.sources)) <= LARGE_BYTES:
            return load(bundle, readback, asking)
        with _one_at_a_time(self._database.folder):
            self.cache.make_room(GROWTH * size / 1e6)  # before the reading, which is the peak
            return load(bundle, readback, asking)

    def _ready(self, dataset: Dataset) -> Dataset:
        """The model's pass over many returns takes nearly as much memory as reading them did."""
        if len(dataset.records) > LARGE:
            _return_large_arrays()
        if (returns := dataset.records.returns) and returns.total.size > MANY_RETURNS:
            with _one_at_a_time(self._database.folder):
                _ = dataset.records.traits
        return dataset

    def keep(self, dataset: Dataset, key: str) -> None:
        """Under the key that the database gave it."""
        self.cache.get(key, lambda: self._ready(replace(dataset, key=key)))

    def stored(self, key: str) -> Dataset:
        return self.cache.get(key, lambda: self._ready(self.read(self.bundle(key), asking=Asking.NONE)))
