"""Where an opened review stands in its series of meetings."""

from components.example import EXAMPLE, EXAMPLE_BEFORE
from components.workspace import Opened, workspace
from core.allocation.decision import last_date
from core.errors import InputError
from core.meetings.since import Meeting, Since
from core.platform.platform import Platform
from core.report.meetings import meeting_title
from core.report.snapshot import Snapshot
from core.review.review import Review
from core.storage.reviews import SavedReview


def platform_saved(saved: SavedReview) -> Platform | None:
    try:
        return workspace().datasets.stored(saved.bundle).platform
    except InputError:  # this release has a question about its files
        return None


def date_of(saved: SavedReview) -> str:
    """Format 1 kept no date, so its returns give one. Blank if they have none."""
    platform = None if saved.as_of else platform_saved(saved)
    return saved.as_of or (platform and last_date(platform)) or ""


def as_of(opened: Opened) -> str:
    """Of the meeting that saving it would belong to. Later returns make a later meeting."""
    return max(last_date(opened.review.dataset.platform) or "", date_of(opened.saved) if opened.saved else "")


def since_of(opened: Opened) -> Since | None:
    """None at a series' first meeting."""
    space = workspace()
    if opened.saved is None:
        if opened.review.dataset.key != EXAMPLE.key:
            return None
        before = Review(space.datasets.stored(EXAMPLE_BEFORE.key))
        platform = before.dataset.platform
        return Since(
            Meeting(meeting_title(last_date(platform)), Snapshot.of(before).managers, platform), opened.review
        )
    today = as_of(opened)
    if not (
        last := next(
            (each for each in space.reviews.meetings(opened.saved.token)[::-1] if date_of(each) < today), None
        )
    ):
        return None
    title = last.title or meeting_title(date_of(last)) or f"version {last.version}"
    return Since(Meeting(title, space.snapshot(last).managers, platform_saved(last)), opened.review)
