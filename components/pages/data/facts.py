"""What is known of each manager besides its record, to be typed or pasted."""

from typing import Any

from dash import html

from components.shell.grid import column_defs, editable, grid, row_data, search_box
from components.shell.widgets import download_link, folded, notes, row
from components.tables.of_book import facts_sheet
from components.tables.table import Table, text
from core.book.edits import FACTS, STANDINGS, cells_of, managers_of
from core.platform.calendar import FREQUENCIES
from core.platform.platform import Platform

YES_OR_NO = ("yes", "no")
CHOICES = {
    "closed": STANDINGS,
    "open-to-new": YES_OR_NO,
    "unpooled": YES_OR_NO,
    "dealing": ("", *(name for name in FREQUENCIES if name != "calendar-daily")),
}
HELD = "fact:"  # starts the name under which a column's edits wait to be applied


def layout(platform: Platform, can_edit: bool) -> html.Details:
    roster = managers_of(platform.roster)
    sheet = facts_sheet(roster)
    texts = {role: cells_of(role, roster) for role in FACTS} | {"closed": roster.standing.tolist()}
    table = Table(
        sheet.title, [text(each.key, each.label, texts.get(each.key, each.cells)) for each in sheet.columns]
    )
    extras: dict[str, dict[str, Any]] = {each.key: {"flex": 1, "minWidth": 112} for each in table.columns[1:]}
    extras |= {"name": {"pinned": "left", "cellRenderer": None, "width": 200}, "strategy": {"minWidth": 150}}
    can_rename = platform.returns is not None and platform.returns.dated
    for key in (*FACTS, *["name"] * can_rename) if can_edit else ():
        extras[key] |= editable(HELD + key, choices=CHOICES.get(key, ()), held=True)
    about = "Type or paste, then apply. Write dates as 2027-03-31."
    return folded(
        "Facts about managers",
        notes([about]) if can_edit else None,
        row(search_box("facts"), download_link("Download as a Managers sheet", "managers.xlsx")),
        grid("facts", len(table), column_defs(table, **extras), row_data(table, id=roster.ids)),
    )
