"""The read-back's tables, for the Data page and the command line."""

import numpy as np

from components.tables.table import Column, Table, text
from core.reading.options import ROLES, SINGLE_OPTIONS
from core.reading.readback import ReadBack
from core.records.records import Records


def facts_table(readback: ReadBack) -> Table:
    facts = {
        spec.metadata["label"]: readback.facts[spec.name]
        for spec in SINGLE_OPTIONS
        if spec.name in readback.facts
    }
    return Table(
        "How the file was read",
        [text("what", "Setting", list(facts)), text("value", "Used", list(facts.values()))],
    )


def columns_table(readback: ReadBack) -> Table:
    names = list(readback.roles)
    return Table(
        "Columns",
        [
            text("name", "Column", names),
            text("example", "First value", [readback.examples[name] for name in names]),
            text("role", "Role", [ROLES[role] for role in readback.roles.values()]),
        ],
    )


def records_table(readback: ReadBack, records: Records | None) -> Table:
    """Everyone in the file, with the figures that tie to a factsheet."""
    reasons = {each.name: each.reason for each in records.excluded} if records else {}
    if (histories := readback.histories) is not None:
        names, raw, present = histories.names, histories.raw, histories.present
        ends = {"From": present.argmax(axis=0), "To": len(present) - 1 - present[::-1].argmax(axis=0)}
        columns = [
            *(
                text(
                    label.lower(),
                    label,
                    [
                        histories.periods[row] if count else ""
                        for row, count in zip(rows, raw.count, strict=True)
                    ],
                )
                for label, rows in ends.items()
            ),
            Column("count", "Returns", raw.count, places=0),
            Column("return", "Annual excess return", raw.annual_return, "percent"),
            Column("volatility", "Volatility", raw.volatility, "percent"),
            Column("sharpe", "Sharpe ratio", raw.sharpe, places=3),
        ]
    elif records is not None:
        names, blanks = [*records.names, *reasons], np.full(len(reasons), np.nan)
        figures = (
            ("sharpe", "Record", records.sharpe),
            ("years", "Years", records.years),
            ("se", "Standard error", records.se),
        )
        columns = [Column(key, label, np.append(values, blanks), places=3) for key, label, values in figures]
    else:
        names, columns = [], []
    why = text("reason", "Why excluded", [reasons.get(name, "") for name in names])
    return Table("Managers", [text("name", "Manager", names), *columns, why])


def skipped_table(readback: ReadBack) -> Table:
    skipped = readback.skipped
    labels = {"column": "Column", "text": "Content", "reason": "Reason"}
    rows = text("row", "Row", [str(each.row) for each in skipped])
    return Table(
        "Rows and cells not used",
        [
            rows,
            *(text(key, label, [getattr(each, key) for each in skipped]) for key, label in labels.items()),
        ],
    )
