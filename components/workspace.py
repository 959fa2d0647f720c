"""From a request to the review that it is about."""

from dataclasses import dataclass, field
from typing import Any

from flask import current_app

from components.access.identity import owner_id
from components.address import View
from components.datasets import Datasets
from core.errors import InputError
from core.report.snapshot import Snapshot
from core.review.dataset import Dataset
from core.review.placing import Edit, place, with_saved_focus
from core.review.review import Review
from core.source import SEEDED
from core.storage.database import Database, StorageError
from core.storage.reviews import Reviews, SavedReview
from core.storage.uploads import Uploads

KEY_LENGTH = 10


class StaleView(InputError):
    """The page shows data that is no longer this browser's."""


class NoLongerReads(InputError):
    """This release refuses a saved review's files, or has a question about them."""

    def __init__(self, saved: SavedReview, reason: InputError) -> None:
        super().__init__(f"This release cannot work “{saved.name}” out again. {reason}")
        self.saved = saved


def link_of(saved: SavedReview) -> dict[str, Any]:
    return {"review": saved.token, "version": saved.version}


@dataclass(frozen=True, eq=False)
class Opened:
    review: Review
    saved: SavedReview | None = None
    unplaced: list[Edit] = field(default_factory=list)  # not applied until someone says whose they are
    recomputed: bool = False  # the reader has asked for this release's figures, not the saved ones

    @property
    def view(self) -> dict[str, Any]:
        flags = {"unconfirmed": self.saved and self.unplaced, "recompute": self.recomputed}
        return (
            (link_of(self.saved) if self.saved else {})
            | {"data": self.review.dataset.key[:KEY_LENGTH]}
            | self.review.settings
            | {name: 1 for name, is_set in flags.items() if is_set}
        )

    @property
    def confirmed(self) -> Review:
        """For whatever leaves the page, and so would lose the warning."""
        if self.unplaced:
            raise InputError(
                "Some edits are waiting to be confirmed, at the top of the page. Settle those first."
            )
        return self.review


def _placed(settings: View, dataset: Dataset, saved: SavedReview | None) -> tuple[dict[str, Any], list[Edit]]:
    return place(settings, dataset, (saved.settings, saved.headline) if saved and saved.format == 1 else None)


def _settings_of(saved: SavedReview, dataset: Dataset) -> dict[str, Any]:
    return with_saved_focus(saved.settings, dataset, saved.headline) if saved.format == 1 else saved.settings


class Workspace:
    """Every request checks the database for what it may see."""

    def __init__(self, database: Database) -> None:
        self.database, self.uploads, self.reviews = database, Uploads(database), Reviews(database)
        self.datasets = Datasets(database)

    def saved(self, view: View) -> SavedReview | None:
        if not view.get("review"):
            return None
        version = str(view.get("version", ""))
        return self.reviews.open(str(view["review"]), int(version[:9]) if version.isdecimal() else None)

    def snapshot(self, saved: SavedReview) -> Snapshot:
        return Snapshot(**self.reviews.snapshot(saved.token, saved.version))

    def open(self, view: View) -> Opened:
        saved = self.saved(view)
        key = saved.bundle if saved else self.uploads.active(owner_id()) or SEEDED.key
        if view.get("data", key[:KEY_LENGTH]) != key[:KEY_LENGTH]:
            raise StaleView(
                "Those settings were for other data, which has been replaced, has expired, or is private to"
                " another browser."
            )
        try:
            dataset = self.datasets.stored(key)
        except InputError as reason:
            if saved is None or isinstance(reason, StorageError):
                raise
            raise NoLongerReads(saved, reason) from reason
        asked = {name: value for name, value in view.items() if name != "positions"}
        # A saved review's bare link opens it as it was saved; any other link carries all of its settings.
        settings, unplaced = _placed(
            _settings_of(saved, dataset) | asked if saved and "data" not in view else asked, dataset, saved
        )
        if saved and view.get("unconfirmed") and not unplaced:
            unplaced = _placed(saved.settings, dataset, saved)[1]
        return Opened(Review.of(dataset, settings), saved, unplaced, bool(saved and view.get("recompute")))

    def is_as_saved(self, opened: Opened) -> bool:
        """Whether the settings are those that were saved."""
        if opened.saved is None:
            return False
        dataset = opened.review.dataset
        return (
            Review.of(
                dataset, _placed(_settings_of(opened.saved, dataset), dataset, opened.saved)[0]
            ).settings
            == opened.review.settings
        )


def workspace() -> Workspace:
    return current_app.extensions["shortlist"]


def review_of(view: View) -> Review:
    return workspace().open(view).review
