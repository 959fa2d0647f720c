"""What a pack is about: a review, and what is known of its meeting."""

import contextlib
from dataclasses import dataclass
from functools import cached_property

from components.pack.blocks import Words, note
from core.allocation.allocation import Allocation, Plan
from core.allocation.decision import Decision, last_date
from core.allocation.ranking import Ranking
from core.errors import InputError
from core.evidence.sensitivity import Sensitivity, sensitivity
from core.meetings.since import Since
from core.performance.performance import Performance
from core.report.meetings import meeting_title
from core.report.paper import NOT_SAVED, saved_sentence, version_name
from core.review.review import Review
from core.storage.reviews import SavedReview

USUAL_TITLE = "Investment committee paper"


@dataclass(frozen=True, eq=False)
class Paper:
    performance: Performance
    title: str = ""
    commentary: str = ""
    saved: SavedReview | None = None
    unlike_saved: str = NOT_SAVED  # how it departs from what was saved; empty if it does not
    later_version: int | None = None  # of the same meeting
    decision: Decision | None = None  # the one that stands for this meeting
    last_decision: Decision | None = None
    since: Since | None = None
    meeting: str = ""  # its as-of date, if that is not the last return's

    @property
    def review(self) -> Review:
        return self.performance.review

    @property
    def has_returns(self) -> bool:
        return self.review.records.returns is not None

    @property
    def heading(self) -> str:
        return self.title or ": ".join(filter(None, [USUAL_TITLE, meeting_title(self.as_of)]))

    @property
    def as_of(self) -> str | None:
        return self.meeting or last_date(self.review.dataset.platform)

    @property
    def reference(self) -> str:
        """For the foot of every page."""
        if self.saved is None:
            return "Not saved"
        return "Not as saved: differs from " * bool(self.unlike_saved) + version_name(self.saved)

    @property
    def standing(self) -> list[Words]:
        """Which saved review this is, if it is one."""
        later = [Words(f"There is a later version, {self.later_version}.", "caution")] * bool(
            self.later_version
        )
        if self.saved and not self.unlike_saved:
            return [note(saved_sentence(self.saved)), *later]
        return [Words(self.unlike_saved, "caution"), *later]

    @cached_property
    def allocation(self) -> Allocation:
        return Allocation(self.review)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.allocation)

    @property
    def flagged(self) -> list[int]:
        """Positions in the performance's roster, the most pressing first."""
        return list(self.performance.flags) if self.has_returns else []

    @property
    def has_what_if(self) -> bool:
        """Whether someone has set the shortcut's manager or its multiple."""
        return bool({"focus", "multiple"} & self.review.settings.keys())

    @cached_property
    def asked(self) -> Plan | None:
        """The committee's proposal, or else the suggestion. None unless it trades real capital."""
        with contextlib.suppress(InputError):  # page one gives the reason
            if not self.allocation.portfolio.illustration:
                plan = self.allocation.proposed or self.allocation.suggested
                return plan if plan.effect.trades else None
        return None

    @cached_property
    def sensitivity(self) -> Sensitivity:
        try:
            allocation = self.allocation
        except InputError:
            allocation = None
        return sensitivity(self.review, allocation, shortcut=self.has_what_if)
