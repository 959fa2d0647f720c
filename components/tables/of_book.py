"""The tables of a book of several files."""

from collections.abc import Sequence

from components.tables.table import Column, Table, text
from core.book.book import Restatement
from core.book.edits import FACTS, cells_of, header_of
from core.platform.roster import Roster


def facts_sheet(roster: Roster) -> Table:
    """Under headers that the reader knows, so that it reads back the same."""
    columns = [text("name", "Manager", roster.names)]
    for role, (_, fact) in FACTS.items():
        values, label = getattr(roster, fact), header_of(role, roster)
        is_number = values.dtype == float
        columns.append(
            Column(role, label, values) if is_number else text(role, label, cells_of(role, roster))
        )
    columns += [
        text(f"other{at}", label, values.tolist()) for at, (label, values) in enumerate(roster.other.items())
    ]
    return Table("Managers", columns)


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
