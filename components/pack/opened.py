"""The paper for what a page has open."""

from components.history import decisions_of, performance_of
from components.pack.paper import Paper
from components.workspace import Opened, workspace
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
    saved, performance = opened.saved, performance_of(opened)
    if saved is None:
        return Paper(performance, commentary=opened.commentary)
    latest = workspace().reviews.open(saved.token).version
    return Paper(
        performance,
        saved.title or saved.name,
        opened.commentary,
        saved,
        _unlike(opened, saved),
        latest if latest > saved.version else None,
        *decisions_of(opened),
    )
