"""What only a committee paper says: which review it is, and what it asks for."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.allocation.allocation import Plan
from core.allocation.ranking import Ranking
from core.errors import InputError
from core.phrases import counted, listed, money
from core.storage.reviews import SavedReview

LONGEST_COMMENTARY = 20_000
MOST_NAMED = 3
NOT_SAVED = "Not saved: this paper is from no saved review, so its figures cannot be called up again."
NO_CAPITAL = "None on capital: the data do not give what every manager holds."
NO_COMMENTARY = "None was written."
RECOMPUTED = "This release computes its figures differently."


def tidy_commentary(typed: str) -> str:
    """With the line ends of any system, and no space at the ends of its lines."""
    return "\n".join(line.rstrip() for line in typed.strip().splitlines())


def checked_commentary(commentary: str) -> str:
    if len(commentary) > LONGEST_COMMENTARY:
        raise InputError(
            f"The commentary has {len(commentary):,} characters; the limit is {LONGEST_COMMENTARY:,}."
        )
    return commentary


def version_name(saved: SavedReview) -> str:
    return f"“{saved.name}”, version {saved.version}"


def saved_sentence(saved: SavedReview) -> str:
    return f"Saved review {version_name(saved)}, saved {saved.saved_at[:10]} by {saved.saved_by}."


def unsaved_sentence(saved: SavedReview, changed: Sequence[str]) -> str:
    return f"Not as saved: this paper differs from {version_name(saved)}, in its {listed(changed)}."


def request(plan: Plan, whose: str) -> str:
    """The motion, with the money that it moves each way."""
    unit, amounts = plan.limits.portfolio.roster.money, [trade.amount for trade in plan.trades]
    sides = {
        "selling": -sum(each for each in amounts if each < 0),
        "buying": sum(each for each in amounts if each > 0),
    }
    moves = listed([f"{verb} {money(amount, unit)}" for verb, amount in sides.items() if amount])
    flow = plan.limits.flow
    net = f", with an {'inflow' if flow > 0 else 'outflow'} of {money(abs(flow), unit)}" * (flow != 0)
    first = min((trade.notice_by for trade in plan.trades if trade.notice_by), default=None)
    notice = f" The first notice is due by {first.day} {first:%B %Y}." if first else ""
    return f"Approve or refuse {whose}: {counted(len(amounts), 'trade')}, {moves}{net}.{notice}"


def doubtful_purchases(plan: Plan, ranking: Ranking, flags: Mapping[str, str] | None = None) -> str:
    """`flags` has a few words on each manager who is flagged, by name."""
    named, watched = [], set(ranking.watch_list)
    for trade in (each for each in plan.trades if each.amount > 0):
        doubts = ["on the watch list"] * (trade.row in watched)
        doubts += ["needs due diligence"] * bool(ranking.review.exceptional[trade.row])
        doubts += [f"flagged: {flags[trade.name]}"] if flags and trade.name in flags else []
        named += [f"{trade.name} ({'; '.join(doubts)})"] * bool(doubts)
    return f"It adds to {listed(named, MOST_NAMED)}." if named else ""


def final_sales(plan: Plan) -> list[str]:
    """A sentence, if the plan takes money from a manager who is closed to new money."""
    limits = plan.limits
    sold = np.flatnonzero(limits.closed & (plan.amounts < limits.current - limits.slack))
    names = [limits.portfolio.roster.names[row] for row in sold]
    return (
        [f"What is taken from {listed(names, 4)} cannot be put back: closed to new money."] if names else []
    )


def shortcut_note(action: str) -> str:
    return f"Nothing is proposed, so “Proposal helps” is about {action}. That is a what-if, not a request."
