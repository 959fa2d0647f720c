"""The reader's steps, in order."""

import re
from dataclasses import replace

from core.errors import InputError
from core.platform.platform import Platform
from core.platform.roster import MOST_MANAGERS
from core.reading.decode import decode_text
from core.reading.find import find_table
from core.reading.limits import check_bytes, check_managers
from core.reading.observations import observe
from core.reading.options import SERIES_ONLY, SUMMARY_ONLY, ReadOptions
from core.reading.panel import lay_out
from core.reading.readback import ReadBack
from core.reading.roles import assign_roles
from core.reading.series import read_series
from core.reading.summary import read_summary
from core.reading.values import Kind, classify
from core.reading.workbook import decode_workbook, is_workbook

CELLS_NAMED = 3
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
    roles = assign_roles(table, options, readback)
    if roles.layout == "summary":
        _refuse_idle(options, "a summary", *SERIES_ONLY)
        platform = read_summary(table, roles, options, readback)
    else:
        _refuse_idle(options, "a file of returns", *SUMMARY_ONLY)
        panel = lay_out(observe(table, roles, options, readback), table.values, options, readback)
        platform = read_series(panel, options, readback)

    known = {*platform.roster.names, *table.headers}
    if unknown := {*options.include, *options.exclude, *options.roles} - known:
        raise InputError(f"The file has no manager or column named “{min(unknown)}”.")
    readback.platform = replace(platform, notes=(*_notes(readback), *readback.notes))
    return readback.platform


def _refuse_vast_summary(content: bytes, options: ReadOptions) -> None:
    """Judged from the first lines, since parsing a million names only to refuse them would be slow."""
    if is_workbook(content) or (lines := content.count(b"\n")) <= 3 * MOST_MANAGERS:
        return
    head = content[: content.rfind(b"\n", 0, HEAD_BYTES) + 1]
    try:
        cells = decode_text(head)
        table = find_table(cells, classify(cells), options.header_row, ReadBack())
        is_summary = (
            assign_roles(table, options, ReadBack()).layout == "summary" and not table.share(Kind.DATE).any()
        )
    except InputError:
        return
    # Only if the middle lines are rows too, and not the empty ones that a spreadsheet leaves.
    if is_summary and re.search(rb"\d", content[len(content) // 2 :][:HEAD_BYTES]):
        check_managers(lines * len(table.rows) // head.count(b"\n"), exact=False)


def _refuse_idle(options: ReadOptions, what: str, *names: str) -> None:
    """An override that could do nothing must not seem to have been applied."""
    for name in names:
        if getattr(options, name) not in (None, "excess"):
            raise InputError(f"The setting “{name.replace('_', ' ')}” does not apply to {what}. Clear it.")


def _notes(readback: ReadBack) -> list[str]:
    notes = []
    if cash := readback.facts.get("cash"):
        notes.append(
            f"Cash: {cash}{', so returns are taken as already in excess of it' * cash.startswith('none')}."
        )
    cells = [each for each in readback.skipped if each.column]
    notes += [f"Row {each.row}, {each.column}, “{each.text}”: {each.reason}" for each in cells[:CELLS_NAMED]]
    if len(cells) > CELLS_NAMED:
        notes.append("More cells were left blank; the read-back lists them.")
    return notes
