"""A workbook of returns, managers and references is a part for each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from core.errors import InputError
from core.platform.platform import Platform
from core.platform.roster import Roster
from core.reading.cells.rectangle import Cells
from core.reading.cells.workbook import decode_workbook, is_workbook
from core.reading.columns.not_managers import not_managers
from core.reading.layouts.layout import Part
from core.reading.limits import check_bytes
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations
from core.reading.sheets import read_part, surveyed
from core.reading.words import plain
from core.source import Source

OF_REFERENCES = re.compile(
    r"((references?|factors?|benchmarks?|indices|indexes|cash|rates?|risk free|and|returns?) ?)+"
)
FOR_ANY_SHEET = ("roles", "date_order", "decimal")


def among_managers(names: Sequence[str]) -> dict[str, str]:
    """Their kinds in a book. Alone, a file of indices would have them ranked."""
    return not_managers([*names, *(f"manager {number}" for number in range(len(names)))])


def are_references(names: Sequence[str], sheet: str | None) -> bool:
    """Mostly cash, benchmarks and factors, or on a sheet that says so."""
    title = plain(sheet or "")
    return 2 * len(among_managers(names)) > len(names) or bool(
        title not in ("return", "returns") and OF_REFERENCES.fullmatch(title)
    )


def _content(cells: Cells | None) -> Part | None:
    if not cells:
        return None
    try:
        survey, layout = surveyed(cells, ReadOptions(), ReadBack())
        return Roster.of([]) if layout == "managers" else read_part(survey, layout, {}, ReadBack())
    except InputError:  # it is raised again, with its question, if the sheet is read
        return None


def _is_aside(sheet: str, part: Part | None, has_series: bool) -> bool:
    if isinstance(part, Observations):
        return part.dated and are_references(part.names, sheet)
    holdings = isinstance(part, Platform) and has_series and part.roster.has_capital
    return isinstance(part, Roster) or holdings


def _of_different_managers(parts: list[Part | None]) -> bool:
    names = [
        set(each.names) - set(not_managers(each.names))
        if isinstance(each, Observations) and each.dated
        else set()
        for each in parts
    ]
    return all(len(each) > 1 for each in names) and all(a.isdisjoint(b) for a, b in combinations(names, 2))


def parts_of(source: Source) -> list[Source]:
    """The source itself, unless its sheets plainly hold different things. The records come first."""
    if not is_workbook(source.content) or "sheet" in source.options:
        return [source]
    try:
        check_bytes(len(source.content))
        sheets, with_numbers, _ = decode_workbook(source.content, None, ReadBack())
    except InputError:
        return [source]
    found = {sheet: _content(cells) for sheet, cells in sheets.items()} if len(sheets) > 1 else {}
    has_series = any(isinstance(part, Observations) for part in found.values())
    asides = [sheet for sheet, part in found.items() if _is_aside(sheet, part, has_series)]
    records = [sheet for sheet in with_numbers if sheet not in asides]
    one_each = len(records) == 1 or _of_different_managers([found.get(sheet) for sheet in records])
    if not (asides or (one_each and len(records) > 1)):
        return [source]
    places = [{"sheet": sheet} for sheet in records] if one_each else [{"other_sheets": asides}]
    general = {name: value for name, value in source.options.items() if name in FOR_ANY_SHEET}
    return [
        *(replace(source, options=source.options | place) for place in places),
        *(replace(source, options=general | {"sheet": sheet}) for sheet in asides),
    ]
