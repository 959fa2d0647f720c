"""A workbook's sheet to cells."""

import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from core.errors import InputError
from core.reading.cells.text import Cells, cells_of
from core.reading.limits import MOST_UNPACKED_BYTES, check_cells
from core.reading.options import Question
from core.reading.readback import ReadBack

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb"""r=["']([A-Z]+)(\d+)["'][^>/]*>""")
DAMAGED = "The workbook is damaged or has a password. Save it again as .xlsx, without one."
FEWEST_NUMBERS = 4  # on a sheet of data rather than of notes


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_extent(content: bytes) -> None:
    """The parser allots memory for the whole rectangle around a sheet's cells, so measure that first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise InputError("This is not an .xlsx or .xls workbook. Save it as .xlsx or CSV.")
        if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            limit = MOST_UNPACKED_BYTES // 10**6
            raise InputError(f"The workbook unpacks to more than the limit of {limit} MB. Remove some of it.")
        for part in parts:
            rows = columns = 0
            with archive.open(part) as stream:
                tail = b""
                while "worksheets/" in part.filename.lower() and (block := stream.read(1 << 20)):
                    found = FILLED_CELL.findall(tail + block)
                    rows = max([rows, *map(int, {row for _, row in found})])
                    columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
                    check_cells(rows * columns)
                    tail = block[-200:]


def _holds_data(cells: Cells) -> bool:
    numbers = (
        value for value in cells.values if not isinstance(value, str) or re.match(r"[-(]?\d*[.,]\d", value)
    )
    return (
        len(cells.codes) > 2
        and sum(1 for _ in zip(numbers, range(FEWEST_NUMBERS), strict=False)) == FEWEST_NUMBERS
    )


def decode_workbook(content: bytes, sheet: str | None, readback: ReadBack) -> Cells:
    try:
        if content.startswith(ZIP):
            _check_extent(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        readback.sheets = book.sheet_names
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"There is no sheet “{sheet}”. The sheets are: {', '.join(book.sheet_names)}.")
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        found: dict[str, Cells] = {}
        for name in [sheet] if sheet else visible:
            found[name] = cells_of(
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            )
            check_cells(sum(cells.codes.size for cells in found.values()))
    except InputError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        RuntimeError,
        OSError,
    ) as error:
        raise InputError(DAMAGED) from error
    candidates = [name for name, cells in found.items() if _holds_data(cells)] or list(found)[:1]
    if not candidates:
        raise InputError(DAMAGED)
    if len(candidates) > 1:
        raise Question.about(
            "sheet", "Several sheets hold numbers. Which has the records?", {n: n for n in candidates}
        )
    readback.facts["sheet"] = candidates[0]
    return found[candidates[0]]
