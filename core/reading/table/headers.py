"""Headers on several rows: managers, their codes, their figures and facts about them."""

from collections import Counter
from itertools import combinations

import numpy as np

from core.arrays import Ints
from core.reading.cells.dates import from_numbers
from core.reading.cells.values import CellKind, Values
from core.reading.figures import is_figure
from core.reading.options import FACT_ROLES
from core.reading.words import fact_named, means

MOST_ROWS = 40  # above the first date, or below the last
MOST_FIGURES = 20


def is_fact(label: str, roles: dict[str, str]) -> bool:
    return bool(fact_named(label)) or roles.get(label) in FACT_ROLES


def fact_rows(codes: Ints, values: Values, roles: dict[str, str]) -> dict[int, str]:
    """Rows that have a fact's label where the others have their date."""
    for column in codes.T[:3]:
        dated = values.kind[column] == CellKind.DATE
        if not dated.any():
            dated[: 3 * MOST_ROWS] = ~np.isnat(from_numbers(values.text[column[: 3 * MOST_ROWS]].tolist()))
        if 2 * dated[: 3 * MOST_ROWS].sum() > np.count_nonzero(column[: 3 * MOST_ROWS]):
            break
    else:
        return {}
    first, labelled = int(dated.argmax()), np.flatnonzero(values.kind[column] == CellKind.TEXT)
    variety = {row: np.unique(codes[row][codes[row] > 0]).size for row in range(first)[-MOST_ROWS:]}
    facts = {
        row: values.text[column[row]]
        for row in {*labelled[:MOST_ROWS].tolist(), *labelled[-MOST_ROWS:].tolist()}
        if is_fact(values.text[column[row]], roles)
        or (row < first and np.sum(values.kind[codes[row]] == CellKind.DATE) > 1)  # launch dates, say
    }
    # "Strategy" may also head the only row of names, and "Currency, USD" be a title.
    names = max((row for row in variety if row not in facts), key=variety.__getitem__, default=None)
    worded = [row for row in facts if row in variety and (values.kind[codes[row]] <= CellKind.TEXT).all()]
    if names is None or any(variety[row] > variety[names] + 1 for row in worded):
        return {}
    return {row: facts[row] for row in sorted(facts) if row > names or np.count_nonzero(codes[row]) > 2}


def _gives_figures(labels: list[str]) -> bool:
    distinct = set(labels) - {""}
    return len(distinct) < MOST_FIGURES and 2 * sum(
        is_figure(label) or means(label, "date") for label in distinct
    ) >= max(len(distinct), 2)


def _spanning(upper: list[str], lower: list[str]) -> list[str]:
    """A label that stands once over several columns, repeated over each.

    A merged cell has its text in its first column. One that was only centred is placed by the labels below,
    which start again for each.
    """
    uses, runs, seen = Counter(lower), [list[int]()], set[str]()
    for column in (column for column, label in enumerate(lower) if label and uses[label] > 1):
        if lower[column] in seen:
            runs.append([])
            seen.clear()
        runs[-1].append(column)
        seen.add(lower[column])
    spanning = list(upper)
    for column in range(1, len(upper)):
        spanning[column] = upper[column] or spanning[column - 1]
    above = [{upper[column] for column in run} - {""} for run in runs]
    if len({len(run) for run in runs}) == 1 and all(len(labels) == 1 for labels in above):
        for run, (label,) in zip(runs, above, strict=True):
            spanning[run[0] : run[-1] + 1] = [label] * (run[-1] + 1 - run[0])
    return spanning


def paired(stack: list[list[str]]) -> list[tuple[str, str]] | None:
    """Each column's manager, and its figure or the rest of its name, from two rows that tell all apart."""
    found = []
    for upper, lower in combinations(stack, 2):
        spanning = _spanning(upper, lower)
        pairs = [
            (above, below) if below else (typed, "")
            for above, typed, below in zip(spanning, upper, lower, strict=True)
        ]
        if means(lower[0], "date") and lower[0] not in lower[1:]:
            pairs[0] = ("", lower[0])
        whole = [pair for pair in pairs[1:] if all(pair)]
        tops, bottoms = ({pair[side] for pair in whole} for side in (0, 1))
        if len(set(whole)) < len(whole) or len(tops) < 2 or not 1 < len(bottoms) < len(whole):
            continue
        if _gives_figures(upper[1:]) and not _gives_figures(lower[1:]):
            pairs = [pairs[0], *((below, above) if below else (above, "") for above, below in pairs[1:])]
        in_words = any(name != name.upper() for name, _ in pairs[1:])  # a name, rather than a code
        found.append(((_gives_figures([figure for _, figure in pairs[1:]]), in_words), pairs))
    return max(found, key=lambda each: each[0])[1] if found else None
