"""Finding a table of facts. Its rows may hold no number, so its header has to give it away."""

import numpy as np

from core.platform.roster import MOST_MANAGERS
from core.reading.cells.rectangle import Cells
from core.reading.cells.values import CellKind, Values
from core.reading.options import ReadOptions
from core.reading.table.headers import MOST_ROWS, is_fact
from core.reading.table.raw import RawTable, column_letters, unique_names
from core.reading.words import means

MOST_COLUMNS = 200


def _heads_facts(labels: list[str], roles: dict[str, str]) -> bool:
    names = [label for label in labels if roles.get(label) == "name" or means(label, "name")]
    facts = [label for label in labels if is_fact(label, roles) or means(label, "closed", "capital")]
    return bool(names and facts) and len({*names, *facts}) > 1


def table_of_facts(cells: Cells, values: Values, options: ReadOptions) -> tuple[RawTable, int] | None:
    """With the number of its header row. Whether it also holds records is for the layouts to say."""
    codes = cells.codes
    if (
        len(codes) > 2 * MOST_MANAGERS
        or codes.shape[1] > MOST_COLUMNS
        or options.layout not in (None, "managers")
    ):
        return None
    for header in range(min(len(codes), MOST_ROWS)):
        kinds, labels = (
            values.kind[codes[header]],
            [" ".join(each.split()) for each in values.text[codes[header]]],
        )
        if (
            options.header_row in (None, header + 1)
            and (kinds <= CellKind.TEXT).all()
            and _heads_facts(labels, options.roles)
        ):
            break
    else:
        return None
    below = values.kind[codes[header + 1 :]]
    rows = (
        header
        + 1
        + np.flatnonzero(
            (below > CellKind.MISSING).any(axis=1) & (codes[header + 1 :] != codes[header]).any(axis=1)
        )
    )
    if not rows.size or (below[:, cells.lengths[header] :] > CellKind.EMPTY).any():
        return None  # its cells have shifted, which the usual search explains
    dates_above = (values.kind[codes[:header]] == CellKind.DATE).sum(axis=1).max(initial=0)
    if dates_above > 2 or (below == CellKind.FRACTION).any(axis=0).sum() >= 12:
        return None  # returns run across it
    used = np.flatnonzero(kinds > CellKind.EMPTY)
    names = unique_names(
        [labels[column] for column in used], [f"column {column_letters(int(column))}" for column in used]
    )
    return RawTable(names, codes[np.ix_(rows, used)], rows + 1, values), header + 1
