"""A workbook's sheets to cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from core.errors import InputError
from core.reading.cells.rectangle import Cells, cells_of
from core.reading.limits import MOST_CELLS, MOST_UNPACKED_BYTES, check_cells
from core.reading.readback import ReadBack

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb"""r=["']([A-Z]+)(\d+)["'][^>/]*>""")
DAMAGED = "The workbook is damaged. Open it, and save it again as .xlsx."
LOCKED = "The workbook has a password, or is damaged. Open it, and save a copy as .xlsx with no password."
FAILURES = (
    CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError,
    EOFError, LookupError, ValueError, RuntimeError, OSError,
)  # fmt: skip
FEWEST_NUMBERS = 4  # on a sheet of data rather than of notes
MOST_NOTES = 30  # cells, on a sheet that is too large to look at


class Sheets(NamedTuple):
    cells: dict[str, Cells | None]  # None for one that is too large
    with_numbers: list[str]
    names: list[str]  # of all, read or not


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """The cells that a sheet spans, and how many are filled, until both are known to be too many."""
    rows = columns = filled = 0
    tail = b""
    while (rows * columns <= MOST_CELLS or filled <= MOST_NOTES) and (block := sheet.read(1 << 20)):
        found = FILLED_CELL.findall(tail + block)
        rows = max([rows, *map(int, {row for _, row in found})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
        filled, tail = filled + len(found), block[-200:]
    return rows * columns, filled


def _extents(content: bytes) -> dict[str, tuple[int, int]]:
    """By sheet. The parser allots memory for the rectangle around its cells, so that is measured first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {part.filename.lower().replace("\\", "/"): part for part in archive.infolist()}
        if not (book := next((name for name in parts if name.endswith("workbook.xml")), None)):
            raise InputError("This is not an .xlsx or .xls workbook. Save it as .xlsx or CSV.")
        if sum(part.file_size for part in parts.values()) > MOST_UNPACKED_BYTES:
            limit = MOST_UNPACKED_BYTES // 10**6
            raise InputError(f"The workbook unpacks to more than the limit of {limit} MB. Remove some of it.")
        folder, extents = book.removesuffix("workbook.xml"), {}
        links = ElementTree.fromstring(archive.read(parts[f"{folder}_rels/workbook.xml.rels"]))
        targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
        for sheet in ElementTree.fromstring(archive.read(parts[book])).iterfind(".//{*}sheet"):
            target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
            if part := parts.get(folder + target.lstrip("/").removeprefix(folder)):
                with archive.open(part) as stream:
                    extents[sheet.attrib["name"]] = _extent(stream)
        return extents


def _rows(book: CalamineWorkbook, sheet: str) -> Iterator[list[Any]]:
    for row in book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False):
        if bool in set(map(type, row)):  # to Python, True is the number 1
            row = [str(cell).upper() if isinstance(cell, bool) else cell for cell in row]
        yield row


def _holds_data(cells: Cells) -> bool:
    numbers = (
        value for value in cells.values if not isinstance(value, str) or re.match(r"[-(]?\d*[.,]\d", value)
    )
    return len(cells.codes) > 2 and len(list(islice(numbers, FEWEST_NUMBERS))) == FEWEST_NUMBERS


def _sheets(content: bytes, chosen: str | None, readback: ReadBack) -> Sheets:
    extents = _extents(content) if content.startswith(ZIP) else {}
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    readback.sheets = book.sheet_names
    if chosen is not None and chosen not in book.sheet_names:
        raise InputError(f"There is no sheet “{chosen}”. The sheets are: {', '.join(book.sheet_names)}.")
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    wanted, found, total = [chosen] if chosen else visible, {}, 0
    vast = [name for name in wanted if extents.get(name, (0, 0))[0] > MOST_CELLS]
    for name in wanted:
        if name not in vast:
            found[name] = cells_of(_rows(book, name))
            check_cells(total := total + found[name].codes.size)
    with_data = [name for name, cells in found.items() if _holds_data(cells)]
    if vast and not with_data:
        check_cells(extents[vast[0]][0])
    with_data += [name for name in vast if extents[name][1] > MOST_NOTES]
    return Sheets({name: found.get(name) for name in wanted}, with_data or wanted[:1], book.sheet_names)


def decode_workbook(content: bytes, chosen: str | None, readback: ReadBack) -> Sheets:
    """The chosen sheet, or else the visible ones."""
    try:
        if (sheets := _sheets(content, chosen, readback)).cells:
            return sheets
    except InputError:
        raise
    except FAILURES as error:
        # A locked .xlsx is no longer a zip file.
        raise InputError(DAMAGED if content.startswith(ZIP) else LOCKED) from error
    raise InputError(DAMAGED)
