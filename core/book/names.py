"""Which names in two files are one manager."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np

from core.arrays import Ints
from core.platform.roster import bare_name
from core.reading.figures import split_header

NOT_FOUND = -1
ALIKE = 0.8
MOST_PAIRS = 40_000


def positions_in(known: Sequence[str], names: Sequence[str]) -> Ints:
    """Where each name stands among `known`, regardless of case, spacing and punctuation.

    Where those alone tell two managers apart, as with "A+" and "A-", only the exact spelling matches.
    """
    exact = {name: position for position, name in enumerate(known)}
    if all(name in exact for name in names):
        return np.array([exact[name] for name in names], dtype=int)
    ours, theirs = [bare_name(name) for name in known], [bare_name(name) for name in names]
    repeated = {bare for side in (ours, theirs) for bare, count in Counter(side).items() if count > 1}
    loose = {bare: position for position, bare in enumerate(ours) if bare and bare not in repeated}
    found = [exact.get(name, loose.get(bare, NOT_FOUND)) for name, bare in zip(names, theirs, strict=True)]
    return np.array(found, dtype=int)


def aliased(names: Sequence[str], same: Mapping[str, str]) -> list[str]:
    """Each under the name that the analyst has said it stands for, if any."""
    places, others = positions_in(list(same), names), list(same.values())
    return [name if at == NOT_FOUND else others[at] for name, at in zip(names, places, strict=True)]


def _likeness(first: str, second: str) -> float:
    """One name may be the other with "LP" or "Fund" added."""
    if min(len(first), len(second)) >= 4 and (first.startswith(second) or second.startswith(first)):
        return ALIKE + (1 - ALIKE) * min(len(first), len(second)) / max(len(first), len(second))
    matcher = SequenceMatcher(None, first, second)
    return matcher.ratio() if matcher.quick_ratio() >= ALIKE else 0


def near_matches(names: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """For each name, the other that it may be a spelling of. These are to be offered, never assumed."""
    bare = {name: bare_name(name) for name in (*names, *others)}
    owner = {name: bare_name(split_header(name)[0]) for name in bare}  # as "Elm" is of "Elm Return"
    pairs = [
        (1 if owner[name] == owner[other] != "" else _likeness(bare[name], bare[other]), name, other)
        for name in names[: MOST_PAIRS // max(len(others), 1)]
        for other in others
    ]
    found: dict[str, str] = {}
    for likeness, name, other in sorted(pairs, reverse=True):
        if likeness >= ALIKE and name not in found and other not in found.values():
            found[name] = other
    return found
