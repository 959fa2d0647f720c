"""From a request to the review that it is about."""

from dataclasses import dataclass, field
from typing import Any

from flask import current_app

from components.access.identity import owner_id
from components.address import View
from components.datasets import Datasets
from components.example import BUILT_IN
from core.allocation.decision import last_date
from core.errors import InputError
from core.report.paper import tidy_commentary
from core.report.snapshot import Snapshot
from core.review.dataset import Dataset
from core.review.placing import Edit, place, with_edits, with_saved_focus
from core.review.review import Review
from core.review.usable import usable
from core.source import SEEDED
from core.storage.database import Database, StorageError
from core.storage.reviews import Reviews, SavedReview
from core.storage.uploads import Uploads

KEY_LENGTH = 10
# Carried with the settings, though no review depends on them: the Lab's recipe, a file not yet read,
# the part whose read-back is shown, and the pack's sections and unsaved commentary.
ASIDES = ("lab", "draft", "part", "sections", "commentary")


class StaleView(InputError):
    """The view names data that is not, or is no longer, this person's."""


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
    asides: View = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)  # why each setting that was left out could not be used

    @property
    def view(self) -> dict[str, Any]:
        """It keeps the edits of managers who are not ranked, until someone confirms or drops them."""
        waiting = [edit for edit in self.unplaced if isinstance(edit.manager, str)]
        flags = {
            "upgraded": self.saved and self.saved.format == 1,
            "unconfirmed": self.saved and waiting != self.unplaced,
            "recompute": self.recomputed,
        }
        view = (
            (link_of(self.saved) if self.saved else {})
            | {"data": self.review.dataset.key[:KEY_LENGTH]}
            | with_edits(self.review.settings, waiting)
            | {name: 1 for name, is_set in flags.items() if is_set}
            | dict(self.asides)
        )
        return {name: value for name, value in view.items() if value != {}}

    @property
    def has_saved_data(self) -> bool:
        return self.saved is not None and self.saved.bundle == self.review.dataset.key

    @property
    def commentary(self) -> str:
        """As typed in this tab, or else as saved. A later meeting starts with none."""
        if typed := self.asides.get("commentary"):
            return tidy_commentary(str(typed))
        if self.saved and (
            self.has_saved_data or self.saved.as_of == last_date(self.review.dataset.platform) is not None
        ):
            return self.saved.commentary
        return ""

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

    def landing(self) -> dict[str, Any]:
        """What a bare address opens: this person's upload if one is in use, or else the latest meeting."""
        if self.uploads.active(owner_id()):
            return {}
        return next(map(link_of, self.reviews.every_version()), {})

    def key_of(self, view: View, saved: SavedReview | None) -> str:
        """A view that names no data opens the saved review's, or else what this person last chose."""
        if "data" not in view:
            return saved.bundle if saved else self.uploads.active(owner_id()) or SEEDED.key
        for shared in [saved.bundle] if saved else BUILT_IN:
            if view["data"] == shared[:KEY_LENGTH]:
                return shared
        if (upload := self.uploads.find(owner_id(), str(view["data"]))) and upload.readable:
            return upload.key
        raise StaleView(
            "Those settings were for other data, which has expired or is private to someone else."
        )

    def open(self, view: View, forgiving: bool = False) -> Opened:
        """`forgiving` leaves out a setting that cannot be used, where otherwise it would refuse the view."""
        saved = self.saved(view)
        key = self.key_of(view, saved)
        try:
            dataset = self.datasets.stored(key)
        except InputError as reason:
            if saved is None or isinstance(reason, StorageError):
                raise
            raise NoLongerReads(saved, reason) from reason
        asked = {name: value for name, value in view.items() if name != "positions"}
        # A saved review's bare link opens it as it was saved; any other link carries all of its settings.
        if saved and ("data" not in view or view.get("as_saved")):
            asked = _settings_of(saved, dataset) | asked
        elif saved and saved.format == 1 and key == saved.bundle and not view.get("upgraded"):
            # The first release gave out this link. It had one model, and so named none.
            asked = {"model": saved.settings["model"]} | asked
        settings, unplaced = _placed(asked, dataset, saved)
        if saved and saved.format == 1 and view.get("unconfirmed") and not unplaced:
            unplaced = _placed(saved.settings, dataset, saved)[1]
        settings, refused = usable(settings, dataset) if forgiving else (settings, [])
        asides = {name: view[name] for name in ASIDES if name in view}
        recomputed = bool(saved and view.get("recompute"))
        return Opened(Review.of(dataset, settings), saved, unplaced, recomputed, asides, refused)

    def unsaved(self, opened: Opened) -> list[str]:
        """Which of its parts are not those that were saved."""
        saved, dataset = opened.saved, opened.review.dataset
        if saved is None or not opened.has_saved_data:
            return ["data"]
        kept = Review.of(dataset, _placed(_settings_of(saved, dataset), dataset, saved)[0])
        differs = {
            "settings": kept.settings != opened.review.settings,
            "commentary": saved.commentary != opened.commentary,
        }
        return [part for part, is_different in differs.items() if is_different]

    def is_as_saved(self, opened: Opened) -> bool:
        """Whether the data and the settings are those that were saved."""
        return self.unsaved(opened) in ([], ["commentary"])


def workspace() -> Workspace:
    return current_app.extensions["shortlist"]


def review_of(view: View) -> Review:
    return workspace().open(view).review
