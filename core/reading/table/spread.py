"""Tables that name each row's figure in a column, spread out to have a column a figure."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.reading.cells.values import CellKind
from core.reading.figures import READABLE, figure_of, is_figure
from core.reading.table.headers import MOST_FIGURES
from core.reading.table.raw import RawTable, unique_names
from core.reading.words import means


def _figure_column(table: RawTable) -> int | None:
    for column in np.flatnonzero(table.share(CellKind.TEXT) > 0.9).tolist():
        if means(table.headers[column], "name") or not figure_of(table.values.text[table.codes[0, column]]):
            continue
        labels = table.distinct(column)[0]
        named = 1 < len(labels) < MOST_FIGURES and 2 * sum(map(is_figure, labels)) > len(labels)
        if named and "" not in labels and any(figure_of(label) in READABLE for label in labels):
            return column
    return None


def spread(table: RawTable) -> RawTable:
    numbers = np.flatnonzero(table.share(CellKind.FRACTION) > 0.1)
    if numbers.size != 1 or not table.share(CellKind.DATE).any() or (column := _figure_column(table)) is None:
        return table
    labels, figure = table.distinct(column)
    keys = [each for each in range(len(table.headers)) if each not in (column, numbers[0])]
    rows = pd.DataFrame(table.codes[:, keys])
    # A figure that is given twice keeps both its rows, so that the two are compared.
    rows["repeat"] = rows.groupby([*rows, pd.Series(figure)]).cumcount()
    row = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    first = np.unique(row, return_index=True)[1]
    figures = np.zeros((first.size, len(labels)), dtype=np.int32)
    figures[row, figure] = table.codes[:, numbers[0]]
    headers = [table.headers[key] for key in keys] + labels
    return replace(
        table,
        headers=unique_names(headers, ["column"] * len(keys) + ["figure"] * len(labels)),
        codes=np.column_stack([table.codes[first][:, keys], figures]),
        rows=table.rows[first],
        pairs=None,
        margins={},
    )
