"""The reader's steps, in order."""

import re
from dataclasses import replace

from core.errors import InputError
from core.platform.platform import Platform
from core.platform.roster import MOST_MANAGERS, Roster
from core.reading.assemble import platform_of, series_of
from core.reading.cells.rectangle import Cells
from core.reading.cells.text import decode_text
from core.reading.cells.values import CellKind
from core.reading.cells.workbook import decode_workbook, is_workbook
from core.reading.columns.estimates import NO_RECORDS
from core.reading.figures import split_header
from core.reading.layouts.layout import Part
from core.reading.limits import check_bytes, check_managers
from core.reading.options import SERIES_ROLES, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations
from core.reading.sheets import read_part, sheets_to_join, surveyed

HEAD_BYTES = 10_000


def read(content: bytes, options: ReadOptions | None = None, readback: ReadBack | None = None) -> Platform:
    """The data in a CSV, TSV or Excel file. `readback` is filled in even if the file is refused."""
    options, readback = options or ReadOptions(), readback or ReadBack()
    parts, headers = tables_in(content, options, readback)
    if isinstance(parts[0], Roster):
        raise InputError(
            f"{NO_RECORDS} If it holds the managers' facts, add it beside the file of their records."
        )
    series = [part for part in parts if isinstance(part, Observations)]
    platform = (
        parts[0]
        if isinstance(parts[0], Platform)
        else platform_of(series_of(series, options, readback), options, readback)
    )
    if unknown := {*options.include, *options.exclude, *options.roles} - {*platform.roster.names, *headers}:
        raise InputError(f"The file has no manager or column named “{min(unknown)}”.")
    for name in options.include:
        if options.roles.get(name) in SERIES_ROLES[1:]:
            readback.note(f"{name} is ranked in spite of its role, because it is included by hand.")
    return readback.finish(platform)


def _sheets(
    content: bytes, options: ReadOptions, readback: ReadBack
) -> tuple[dict[str, Cells | None], list[str]]:
    """Those that may hold the records, and the names of all."""
    check_bytes(len(content))
    if not content or content.isspace():
        raise InputError("The file is empty.")
    if content.startswith(b"%PDF"):
        raise InputError("This is a PDF. Export the table as CSV or Excel.")
    if is_workbook(content):
        options.refuse_idle("a workbook", "encoding")
        cells, with_numbers, names = decode_workbook(content, options.sheet, readback)
        return {sheet: cells[sheet] for sheet in with_numbers if sheet not in options.other_sheets}, names
    _refuse_vast_summary(content, options)
    return {"": decode_text(content, options.encoding, readback)}, []


def tables_in(
    content: bytes, options: ReadOptions, readback: ReadBack, in_book: bool = False
) -> tuple[list[Part], set[str]]:
    """What each sheet that is read holds, and all their headers. In a book, a role may be another file's."""
    sheets, names = _sheets(content, options, readback)
    wanted = sheets_to_join(sheets, options) if len(sheets) > 1 else {next(iter(sheets)): {}}
    if "" not in wanted:
        readback.facts["sheet"] = next(iter(wanted)) if len(wanted) == 1 else f"{len(wanted)} sheets, joined"
    if unread := [sheet for sheet in sheets if sheet not in wanted]:
        readback.note(f"These sheets hold no dated returns, and were not read: {', '.join(unread)}.")
    surveys = {
        sheet: surveyed(cells, options, readback)
        for sheet, cells in sheets.items()
        if cells and sheet in wanted
    }
    headers = [
        header for survey, _ in surveys.values() for header in (*survey.headers, *survey.table.margins)
    ]
    for header in sorted(set(options.roles) - set(headers)):
        if not in_book and options.roles[header] not in SERIES_ROLES:  # which may name a manager
            raise InputError(f"There is no column “{header}”. The first are: {', '.join(headers[:8])}.")
    parts = [read_part(*surveys[sheet], wanted[sheet], readback) for sheet in wanted]
    for name in names:
        if name not in wanted and split_header(name) in (("", "distribution"), ("", "flow")):
            parts = [
                replace(each, unread_payments=name) if isinstance(each, Observations) else each
                for each in parts
            ]
    return parts, set(headers)


def _refuse_vast_summary(content: bytes, options: ReadOptions) -> None:
    """Judged from the first lines, since parsing a million names only to refuse them would be slow."""
    if (lines := content.count(b"\n")) <= 3 * MOST_MANAGERS:
        return
    head = content[: content.rfind(b"\n", 0, HEAD_BYTES) + 1]
    try:
        survey, layout = surveyed(decode_text(head, options.encoding, ReadBack()), options, ReadBack())
    except InputError:
        return
    is_summary = layout == "summary" and not survey.table.share(CellKind.DATE).any()
    # Only if the middle lines are rows too, and not the empty ones that a spreadsheet leaves.
    if is_summary and re.search(rb"\d", content[len(content) // 2 :][:HEAD_BYTES]):
        check_managers(lines * len(survey.table.rows) // head.count(b"\n"), exact=False)
