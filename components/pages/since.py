"""Since the last meeting: the Performance page's first section."""

from typing import Any

from dash import Dash, html

from components.meetings import since_of
from components.shell.grid import column_defs, grid, row_data, search_box, wire_search
from components.shell.widgets import download_link, folded, linked_finding, notes, row, section, small_table
from components.tables.of_meetings import (
    CAUSE_LABELS,
    changed_facts_table,
    comings_table,
    effects_table,
    since_table,
)
from components.tables.table import Table
from components.workspace import Opened
from core.meetings.changes import Changes
from core.report.meetings import BASIS, since_findings, since_title

MOST_PLAIN_ROWS = 15
FOLDED = (*CAUSE_LABELS, "low", "high")  # on the page alone: the pack prints them


def listing(id: str, table: Table) -> list[Any]:
    if not len(table):
        return []
    short = len(table) <= MOST_PLAIN_ROWS
    return [
        html.H3(table.title),
        small_table(table) if short else grid(id, len(table), column_defs(table), row_data(table)),
    ]


def changes_in_full(changes: Changes) -> list[Any]:
    return [
        *listing("comings", comings_table(changes)),
        *listing("restated", effects_table(changes)),
        *listing("changed-facts", changed_facts_table(changes)),
    ]


def layout(opened: Opened) -> html.Section | None:
    if (since := since_of(opened)) is None:
        return None
    table = since_table(since)
    widths = {
        each.key: {"flex": 1, "minWidth": 86, "initialHide": each.key in FOLDED}
        for each in table.columns
        if not each.names_managers and each.key != "strategy"
    }
    each = [
        html.H3("Each manager"),
        row(search_box("since"), download_link("Download table", "since.csv", grid="since")),
        grid("since", len(table), column_defs(table, **widths), row_data(table)),
        notes([BASIS]),
    ]
    details = [*(changes_in_full(since.changes) if since.changes else []), *(each if len(table) else [])]
    return section(
        since_title(since),
        linked_finding(" ".join(since_findings(since)), opened.review),
        folded("The changes in full", *details) if details else None,
    )


def register(app: Dash) -> None:
    wire_search(app, "since")
