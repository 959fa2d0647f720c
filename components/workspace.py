"""From a request to the review that it is about."""

from dataclasses import dataclass
from threading import Lock
from typing import Any

from cachetools import TTLCache
from flask import current_app

from components.access.identity import browser_id
from components.address import View
from core.errors import InputError
from core.reading.readback import ReadBack
from core.review.dataset import Dataset, load
from core.review.review import Review
from core.source import SEEDED, Source
from core.storage.database import Database
from core.storage.reviews import Reviews, SavedReview
from core.storage.sources import fetch_source
from core.storage.uploads import Uploads

KEY_LENGTH = 10
CACHE_SECONDS = 900
CACHE_MEGABYTES = 900


class StaleView(InputError):
    """The page shows data that is no longer this browser's."""


def _megabytes(dataset: Dataset) -> float:
    """A rough size, with the posteriors that the data set will come to remember."""
    records = dataset.records
    returns = 0 if records.returns is None else records.returns.total.size * 1e-5
    return min(5 + len(records) / 100 + returns + (20 if records.corr is not None else 0), CACHE_MEGABYTES)


@dataclass(frozen=True, eq=False)
class Opened:
    review: Review
    saved: SavedReview | None

    @property
    def view(self) -> dict[str, Any]:
        link = {"review": self.saved.token, "version": self.saved.version} if self.saved else {}
        return link | {"data": self.review.dataset.key[:KEY_LENGTH]} | self.review.settings


class Workspace:
    """Every request checks the database for what it may see; the cache only spares reading a file again."""

    def __init__(self, database: Database) -> None:
        self.database, self.uploads, self.reviews = database, Uploads(database), Reviews(database)
        self._datasets: TTLCache = TTLCache(CACHE_MEGABYTES, CACHE_SECONDS, getsizeof=_megabytes)
        self._lock = Lock()

    def source(self, key: str) -> Source:
        return SEEDED if key == SEEDED.key else fetch_source(self.database, key)

    def read(self, source: Source, readback: ReadBack | None = None) -> Dataset:
        dataset = load(source, readback)
        with self._lock:
            self._datasets[source.key] = dataset
        return dataset

    def _dataset(self, key: str) -> Dataset:
        with self._lock:
            dataset = self._datasets.get(key)
        return dataset or self.read(self.source(key))

    def forget(self, everything: bool = False) -> None:
        with self._lock:
            self._datasets.clear() if everything else self._datasets.expire()

    def open(self, view: View) -> Opened:
        saved = None
        if view.get("review"):
            version = str(view.get("version", ""))
            saved = self.reviews.open(str(view["review"]), int(version[:9]) if version.isdecimal() else None)
        key = saved.source if saved else self.uploads.key(browser_id(), "active") or SEEDED.key
        if view.get("data", key[:KEY_LENGTH]) != key[:KEY_LENGTH]:
            raise StaleView(
                "Those settings were for other data, which has been replaced, has expired, or is private to"
                " another browser."
            )
        # A saved review's bare link opens it as it was saved; any other link carries all of its settings.
        settings = saved.assumptions | dict(view) if saved and "data" not in view else view
        return Opened(Review.of(self._dataset(key), settings), saved)


def workspace() -> Workspace:
    return current_app.extensions["shortlist"]


def review_of(view: View) -> Review:
    return workspace().open(view).review
