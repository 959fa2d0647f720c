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


def _examples_last_meeting() -> Meeting:
    dataset = workspace().datasets.stored(EXAMPLE_BEFORE.key)
    title = meeting_title(last_date(dataset.platform))
    return dataset.results.get(
        Meeting, lambda: Meeting(title, Snapshot.of(Review(dataset)).managers, dataset.platform)
    )


def _last_meeting(opened: Opened) -> Meeting | None:
    if opened.saved is None:
        return _examples_last_meeting() if opened.review.dataset.key == EXAMPLE.key else None
    space, today = workspace(), as_of(opened)
    for saved in reversed(space.reviews.meetings(opened.saved.token)):
        if (day := date_of(saved)) < today:
            title = saved.title or meeting_title(day) or f"version {saved.version}"
            return Meeting(title, space.snapshot(saved).managers, platform_saved(saved))
    return None


def since_of(opened: Opened) -> Since | None:
    """None at a series' first meeting."""
    last = _last_meeting(opened)
    return Since(last, opened.review) if last else None
