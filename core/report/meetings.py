"""What has changed between meetings, in words."""

from datetime import date

import numpy as np

from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from core.errors import InputError
from core.meetings.changes import Changes
from core.meetings.since import Since
from core.phrases import counted, decimal, listed, percent

MOST_NAMED = 4
NOTICEABLE = 0.05  # a move in a Sharpe ratio
CAUSE_WORDS = {
    "new_returns": "new returns",
    "restated": "restated returns",
    "assumptions": "changed assumptions or method",
}
BASIS = (
    "Estimates then are the ones that were saved. Each move is split by refitting in turn: today's"
    " assumptions, facts and method on the old returns; those returns as restated; then the new returns,"
    " which include other managers'. Returns since are summed, less any cash. Their range is the 95%"
    " range that the saved estimate and volatility implied."
)


def meeting_title(as_of: str | None) -> str:
    return f"{date.fromisoformat(as_of):%B %Y}" if as_of else ""


def since_title(since: Since) -> str:
    return f"Since the last meeting ({since.last.title})"


def changes_finding(changes: Changes) -> str:
    restated = list(dict.fromkeys(each.name for each in changes.restated))
    joiners = [name + " (as a candidate)" * (now == "candidate") for name, now in changes.joiners.items()]
    said = [
        f"{listed(names, MOST_NAMED)} {one if len(names) == 1 else several}."
        for names, one, several in (
            (joiners, "joined", "joined"),
            (list(changes.leavers), "left", "left"),
            (list(changes.late), "is late to report", "are late to report"),
            (restated, *[f"restated {counted(len(changes.restated), 'return')}"] * 2),
        )
        if names
    ]
    return " ".join(said) or "Nobody joined or left, nobody is late, and no return was restated."


def to_check(changes: Changes) -> list[str]:
    """What may be a slip in the new files, to be settled before they are accepted."""
    doubts, near = list(changes.doubts.items()), changes.after.dataset.book.near
    said = [f"Check {name}: {doubt}" for name, doubt in doubts[:MOST_NAMED]]
    if others := [name for name, _ in doubts[MOST_NAMED:]]:
        said.append(f"Check the new returns of {listed(others, MOST_NAMED)} too.")
    if pairs := [f"“{name}” may be “{other}”" for name, other in near.items()]:
        said.append(f"{listed(pairs, MOST_NAMED)}. If so, join them below before you accept.")
    return said


def moves_finding(since: Since) -> str:
    if not since.managers.size:
        return "That meeting saved no estimates of these managers, so none can be compared."
    review, moved = since.review, since.moved
    least = NOTICEABLE if review.records.is_sharpe else float(np.median(review.se)) / 7
    active = review.records.roster.active[since.managers]
    ranked = [
        at for at in np.argsort(-np.abs(moved)) if active[at] and abs(moved[at]) >= 10**-review.decimals / 2
    ]
    order = [at for at in ranked if abs(moved[at]) >= least]

    def move(at: int) -> str:
        causes = since.causes or {}
        main = max(causes, key=lambda cause: causes[cause][at] * np.sign(moved[at]), default=None)
        why = f", mostly from {CAUSE_WORDS[main]}" if main else ""
        return f"{since.names[at]} ({decimal(moved[at], review.decimals, signed=True)}{why})"

    if not order:
        return f"Estimates barely moved: the most was {move(ranked[0])}." if ranked else "No estimate moved."
    lead = f"{counted(len(order), 'estimate')} moved by {review.number(least)} or more"
    return f"{lead}{', most of all' * (len(order) > 3)}: {listed([move(at) for at in order[:3]])}."


def lists_finding(since: Since) -> str:
    try:
        moves = since.list_moves(Ranking(Allocation(since.review)).labels)
    except InputError:
        return ""
    said = [
        f"{listed(names, MOST_NAMED)} {verb} the {label.lower()}."
        for label in sorted({label for _, *labels in moves for label in labels} - {""})
        for verb, side in (("joined", 2), ("left", 1))
        if (names := [move[0] for move in moves if move[side] == label])
    ]
    return " ".join(said) or "The shortlist and the watch list are unchanged." * (
        "list" in since.last.managers
    )


def outturn_finding(since: Since) -> str:
    if (outturn := since.outturn) is None or not (count := int(np.isfinite(outturn.low).sum())):
        return ""
    outside = [
        f"{since.names[at]} ({percent(outturn.delivered[at], signed=True)})"
        for at in np.flatnonzero(outturn.outside)
    ]
    if not outside:
        return "Every manager's returns since then fell within the range that was forecast."
    by_chance = decimal(count / 20, 0 if count >= 20 else 1)
    return (
        f"Returns fell outside the forecast range for {len(outside):,} of {counted(count, 'manager')},"
        f" where chance alone would give about {by_chance}: {listed(outside, MOST_NAMED)}."
    )


def since_findings(since: Since) -> list[str]:
    changed = changes_finding(since.changes) if since.changes else ""
    return list(filter(None, [changed, moves_finding(since), lists_finding(since), outturn_finding(since)]))
