"""The performance of an opened review, with the capital saved at its series' earlier meetings."""

from components.workspace import Opened, workspace
from core.performance.performance import Performance
from core.performance.pro_forma import Holdings
from core.storage.reviews import SavedReview


def _holdings(meeting: SavedReview) -> Holdings | None:
    """None for a meeting that was given no capital, and so saved one unit a manager."""
    managers = workspace().snapshot(meeting).managers
    capital = {
        id: amount or 0
        for id, amount in zip(managers.get("id", ()), managers.get("capital", ()), strict=False)
    }
    return Holdings(meeting.as_of, capital) if meeting.as_of and set(capital.values()) - {0, 1} else None


def performance_of(opened: Opened) -> Performance:
    """A meeting at or after the last return changes nothing, so a past one is shown as it stood."""
    meetings = workspace().reviews.meetings(opened.saved.token) if opened.saved else []
    return Performance(opened.review, tuple(filter(None, map(_holdings, meetings))))
