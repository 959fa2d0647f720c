"""The reader's steps, in order."""

import re

import numpy as np

from core.errors import InputError
from core.platform.platform import Platform
from core.platform.roster import MOST_MANAGERS
from core.reading.assemble import read_series
from core.reading.cells.text import decode_text
from core.reading.cells.values import CellKind, classify
from core.reading.cells.workbook import decode_workbook, is_workbook
from core.reading.columns.dates import find_dates
from core.reading.columns.survey import Survey
from core.reading.layouts.layout import Part, guess_layout, layout_named
from core.reading.limits import check_bytes, check_managers
from core.reading.options import SUMMARY_ONLY, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.panel import lay_out
from core.reading.table.find import find_table
from core.reading.table.raw import RawTable

HEAD_BYTES = 10_000


def read(content: bytes, options: ReadOptions | None = None, readback: ReadBack | None = None) -> Platform:
    """The data in a CSV, TSV or Excel file. `readback` is filled in even if the file is refused."""
    options, readback = options or ReadOptions(), readback or ReadBack()
    check_bytes(len(content))
    if not content.strip():
        raise InputError("The file is empty.")
    if content.startswith(b"%PDF"):
        raise InputError("This is a PDF. Export the table as CSV or Excel.")
    _refuse_vast_summary(content, options)
    cells = (
        decode_workbook(content, options.sheet, readback) if is_workbook(content) else decode_text(content)
    )
    table = find_table(cells, classify(cells), options.header_row, readback)
    part = _read_table(table, options, readback)
    if not isinstance(part, Platform):
        options.refuse_idle("a file of returns", *SUMMARY_ONLY)
        part = read_series(lay_out(part, options, readback), options, readback)
    known = {*part.roster.names, *table.headers}
    if unknown := {*options.include, *options.exclude, *options.roles} - known:
        raise InputError(f"The file has no manager or column named “{min(unknown)}”.")
    return readback.finish(part)


def _surveyed(table: RawTable, options: ReadOptions) -> tuple[Survey, str]:
    survey = Survey(table, options)
    find_dates(survey)
    return survey, options.layout or guess_layout(survey)


def _read_table(table: RawTable, options: ReadOptions, readback: ReadBack) -> Part:
    first_filled = table.codes[(table.kinds > CellKind.MISSING).argmax(axis=0), np.arange(len(table.headers))]
    readback.examples = dict(zip(table.headers, table.values.text[first_filled].tolist(), strict=True))
    survey, name = _surveyed(table, options)
    readback.facts["layout"], layout = name, layout_named(name)
    try:
        layout.assign_roles(survey)
    finally:
        readback.roles = {
            header: role or "ignore" for header, role in zip(table.headers, survey.roles, strict=True)
        }
    return layout.read(survey, options, readback)


def _refuse_vast_summary(content: bytes, options: ReadOptions) -> None:
    """Judged from the first lines, since parsing a million names only to refuse them would be slow."""
    if is_workbook(content) or (lines := content.count(b"\n")) <= 3 * MOST_MANAGERS:
        return
    head = content[: content.rfind(b"\n", 0, HEAD_BYTES) + 1]
    try:
        cells = decode_text(head)
        table = find_table(cells, classify(cells), options.header_row, ReadBack())
        is_summary = _surveyed(table, options)[1] == "summary" and not table.share(CellKind.DATE).any()
    except InputError:
        return
    # Only if the middle lines are rows too, and not the empty ones that a spreadsheet leaves.
    if is_summary and re.search(rb"\d", content[len(content) // 2 :][:HEAD_BYTES]):
        check_managers(lines * len(table.rows) // head.count(b"\n"), exact=False)
