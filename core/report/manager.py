"""One manager's page, in words."""

import contextlib
import math
import re

import numpy as np

from core.performance.evolution import MOST_PEERS, Evolution
from core.phrases import counted, money, ordinal
from core.platform.roster import Roster
from core.report.dates import day_in_words
from core.review.peers import Peers
from core.review.review import Review

NEEDS_RETURNS = (
    "To see {name}'s growth, drawdowns and how its estimate evolved, add its returns on the Data page."
)
# The most that each can be as a fraction. No fund charges so little as a percentage.
FEES = {r"(mgmt|management)\W*fees?": 0.05, r"(perf|performance|incentive)\W*fees?|carry": 0.5}


def manager_headline(review: Review) -> str:
    (low, high), number = review.focus_interval, review.number
    record, mean = review.records.raw[review.focus], review.posterior.mean[review.focus]
    return (
        f"{review.focus_name} has a record ({review.records.metric}) of {number(record)}. Expect about"
        f" {number(mean)} (95% range {number(low)} to {number(high)})."
    )


def place_among_peers(review: Review) -> str:
    peers, focus = Peers(review), review.focus
    group = peers.group[focus]
    if np.isnan(peers.rank[focus]) or peers.sizes[group] < 2:
        return ""
    if review.records.roster.strategy[focus]:
        among = f"in {peers.strategies[group]}"
    else:
        among = "with no strategy given" if len(peers.strategies) > 1 else "on the platform"
    place = ordinal(int(peers.rank[focus]))
    return f"{review.focus_name} ranks {place} of the {peers.sizes[group]:,.0f} {among}."


def evolution_finding(review: Review, evolution: Evolution) -> str:
    def reach(values: np.ndarray) -> str:
        return f"{review.number(values.min())} to {review.number(values.max())}"

    return (
        f"As {review.focus_name}'s record grew, it ranged from {reach(evolution.record)}, and the"
        f" estimate from {reach(evolution.mean)}"
    )


def evolution_basis(evolution: Evolution) -> str:
    sample = f" Earlier dates use up to {MOST_PEERS} of the other managers." * evolution.sampled
    today = evolution.mean[-1]
    missed = int(((today < evolution.low) | (today > evolution.high)).sum())
    outside = (
        f" It lies outside the range at {missed} of the {len(evolution.mean) - 1} earlier dates: either the"
        " manager has changed, or the range was too narrow then."
    )
    return (
        "Each point is a fit of the returns up to that date, and of nothing later. The last is today's"
        f" estimate.{outside * bool(missed)}{sample}"
    )


def _day(day: np.datetime64) -> str:
    return "" if np.isnat(day) else day_in_words(day)


def _other_fact(label: str, cells: np.ndarray, row: int) -> str:
    """As it was given, unless the whole column is plainly fees written as fractions."""
    most = next((most for name, most in FEES.items() if re.fullmatch(name, label.strip().lower())), None)
    with contextlib.suppress(ValueError):
        if most and all(0 <= float(cell) <= most for cell in cells if cell):
            return f"{100 * float(cells[row]):g}%"
    return str(cells[row])


def terms(roster: Roster, row: int, capital: float) -> dict[str, str]:
    """Only what the files give."""

    def amount(value: float) -> str:
        return money(value, roster.money) if value > 0 else ""

    notice = roster.notice_days[row]
    found = {
        "Strategy": roster.strategy[row],
        "Status": roster.standing[row].capitalize()
        * bool(roster.has_capital or roster.status[row] or roster.closed[row]),
        "Capital": amount(capital),
        "Share class of": roster.fund[row] * (roster.fund[row] != roster.names[row]),
        "Invested since": _day(roster.invested_since[row]),
        "Open to new money": ("Yes" if roster.open_to_new[row] else "No") * ("open_to_new" in roster.stated),
        "Lock-up ends": _day(roster.lock_up_end[row]),
        "Dealing": roster.dealing[row].capitalize(),
        "Notice": "" if math.isnan(notice) else counted(round(notice), "day"),
        "Minimum": amount(roster.minimum[row]),
        "Maximum": amount(roster.maximum[row]),
    }
    found |= {
        label: _other_fact(label, cells, row) for label, cells in roster.other.items() if label not in found
    }
    return {label: said for label, said in found.items() if said}


def why_unranked(review: Review, name: str) -> str:
    return next((each.reason for each in review.records.excluded if each.name == name), "It is not ranked.")
