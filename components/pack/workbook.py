"""The pack's tables as a workbook of real numbers."""

import io

import xlsxwriter

from components.pack.contents import Pack
from components.tables.table import Column, Table, text


def _number_format(column: Column) -> str:
    if column.kind == "chance":
        return '[<0.01]"<1%";[>0.99]">99%";0%'
    return ("#,##0." + "0" * column.places).rstrip(".") + "%" * (column.kind == "percent")


def _add_sheet(book: xlsxwriter.Workbook, table: Table) -> None:
    sheet = book.add_worksheet(table.title)
    sheet.freeze_panes(1, 1)
    for place, column in enumerate(table.columns):
        is_text, cells = column.kind == "text", column.cells
        look = book.add_format(
            {"num_format": "@", "text_wrap": True, "valign": "top"}
            if is_text
            else {"num_format": _number_format(column)}
        )
        sheet.set_column(
            place, place, min(max(map(len, [column.label, *cells])) + 2, 110) if is_text else 13, look
        )
        sheet.write_string(
            0,
            place,
            column.label,
            book.add_format(
                {"bold": True, "text_wrap": True, "bottom": 1, "align": "left" if is_text else "right"}
            ),
        )
        # Never the general `write`, which would turn a name such as =1+1 into a formula.
        write = sheet.write_string if is_text else sheet.write_number
        for row, cell in enumerate(cells, 1):
            if cell is not None:
                write(row, place, cell)


def as_workbook(pack: Pack) -> bytes:
    said = [("Data", pack.data_name), *(("Verdict", sentence) for sentence in pack.verdict.sentences())]
    said += [
        (chapter.title, sentence)
        for chapter in (pack.decision, *pack.chapters)
        for sentence in (*chapter.findings, *chapter.notes)
    ]
    topics, sentences = zip(*said, strict=True)
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        _add_sheet(
            book, Table("Findings", [text("topic", "Topic", topics), text("finding", "Finding", sentences)])
        )
        for chapter in pack.chapters:
            if chapter.table is not None:
                _add_sheet(book, chapter.table)
    return out.getvalue()
