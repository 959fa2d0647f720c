"""The tables of a book of several files."""

from collections.abc import Sequence

from components.tables.table import Column, Table, text
from core.book.book import Restatement


def restatements_table(restated: Sequence[Restatement]) -> Table:
    return Table(
        "Restated returns",
        [
            text("name", "Manager", [each.name for each in restated]),
            text("date", "Period ending", [each.date for each in restated]),
            Column("was", "Was", [each.was for each in restated], "percent"),
            Column("now", "Now", [each.now for each in restated], "percent"),
        ],
    )
