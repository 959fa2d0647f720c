"""What an opened review draws from its series: the capital saved at earlier meetings, and the decisions."""

from typing import NamedTuple

from components.meetings import as_of
from components.workspace import Opened, workspace
from core.allocation.decision import Decision
from core.performance.performance import Performance
from core.performance.pro_forma import Holdings
from core.storage.decisions import Decisions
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


class Decided(NamedTuple):
    standing: Decision | None  # at this meeting
    last: Decision | None  # at the last meeting before it to have taken any


def decisions_of(opened: Opened) -> Decided:
    """Data that is newer than what was saved is already the next meeting's."""
    if (saved := opened.saved) is None:
        return Decided(None, None)
    decisions, day = Decisions(workspace().database), as_of(opened)
    return Decided(decisions.at(saved.token, day), decisions.before(saved.token, day))
