"""Tables as a workbook of real numbers."""

import io
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import xlsxwriter

from components.tables.table import Column, Table

Sheet = tuple[str, list[tuple[str, Table]]]  # its title, and its tables with their captions
LONGEST_SHEET_NAME = 31
WIDEST, FIGURE_WIDTH = 110, 13


def _number_format(column: Column) -> str:
    if column.kind == "text":
        return "@"
    if column.kind == "chance":
        return '[<0.01]"<1%";[>0.99]">99%";0%'
    return ("#,##0." + "0" * column.places).rstrip(".") + "%" * (column.kind == "percent")


def sheet_name(title: str, taken: list[str]) -> str:
    """A scenario's name may be too long for Excel, or hold a character that it refuses."""
    bare = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)
    endings = ("", *(f" {count}" for count in range(2, len(taken) + 3)))
    # Excel counts a character outside the basic plane, such as an emoji, as two.
    units = bare.encode("utf-16-le", "replace")
    names = (
        units[: 2 * (LONGEST_SHEET_NAME - len(end))].decode("utf-16-le", "ignore").strip("' ") + end
        for end in endings
    )
    return next(name for name in names if name.lower() not in map(str.lower, taken))


def _add_sheet(sheet: Any, tables: list[tuple[str, Table]], look: Callable[..., Any]) -> None:
    """One table under another, each with its caption if it has one."""
    top, widths = 0, dict[int, int]()
    if len(tables) == 1:
        sheet.freeze_panes(1 + bool(tables[0][0]), 1)
    for caption, table in tables:
        if caption:
            sheet.write_string(top, 0, caption, look(bold=True, font_size=13))
            top += 1
        for place, column in enumerate(table.columns):
            is_text, cells = column.kind == "text", column.cells
            width = max(map(len, [column.label, *cells])) + 2 if is_text else FIGURE_WIDTH
            widths[place] = max(widths.get(place, 0), min(width, WIDEST))
            side = "left" if is_text else "right"
            sheet.write_string(
                top, place, column.label, look(bold=True, text_wrap=True, bottom=1, align=side)
            )
            # Never the general `write`, which would turn a name such as =1+1 into a formula.
            write = sheet.write_string if is_text else sheet.write_number
            plain = look(num_format=_number_format(column), text_wrap=is_text, valign="top")
            for row, cell in enumerate(cells, top + 1):
                if cell is not None:
                    write(row, place, cell, plain)
        top += len(table) + 2
    for place, width in widths.items():
        sheet.set_column(place, place, width)


def workbook_of(sheets: list[Sheet]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        look = cache(lambda **properties: book.add_format(properties))
        for title, tables in sheets:
            _add_sheet(book.add_worksheet(sheet_name(title, list(book.sheetnames))), tables, look)
    return out.getvalue()


def as_sheet(table: Table) -> bytes:
    return workbook_of([(table.title, [("", table)])])
