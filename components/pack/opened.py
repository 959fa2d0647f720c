"""The paper for what a page has open."""

from dataclasses import replace

from components.history import decisions_of, performance_of
from components.meetings import as_of, since_of
from components.pack.paper import Paper
from components.workspace import Opened, workspace
from core.report.meetings import meeting_title
from core.report.paper import RECOMPUTED, unsaved_sentence
from core.storage.reviews import SavedReview


def _unlike(opened: Opened, saved: SavedReview) -> str:
    space, review = workspace(), opened.review
    if changed := space.unsaved(opened):
        return unsaved_sentence(saved, changed)
    snapshot = space.snapshot(saved)
    if snapshot.same_estimates(review) and (not snapshot.managers or snapshot.same_decisions(review)):
        return ""
    return f"{unsaved_sentence(saved, ['figures'])} {RECOMPUTED}"


def paper_of(opened: Opened) -> Paper:
    day = as_of(opened)
    paper = Paper(performance_of(opened), commentary=opened.commentary, since=since_of(opened), meeting=day)
    if (saved := opened.saved) is None:
        return paper
    meetings, decided = workspace().reviews.meetings(saved.token), decisions_of(opened)
    latest = next(each.version for each in meetings if each.as_of == saved.as_of)
    meeting = saved.title if saved.title and saved.as_of == day else meeting_title(day)
    return replace(
        paper,
        title=saved.name if meeting in saved.name else f"{saved.name}: {meeting}",
        saved=saved,
        unlike_saved=_unlike(opened, saved),
        later_version=latest if latest > saved.version else None,
        decision=decided.standing,
        last_decision=decided.last,
    )
