"""Each sheet is read on its own, to a part. Sheets that hold a manager each are then joined."""

import contextlib
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.reading.cells.rectangle import Cells
from core.reading.cells.values import CellKind, classify
from core.reading.columns.dates import find_dates
from core.reading.columns.facts import margin_roles
from core.reading.columns.names import UNNAMED
from core.reading.columns.not_managers import beside_a_manager
from core.reading.columns.survey import Survey
from core.reading.figures import is_figure, split_header
from core.reading.layouts.layout import Part, guess_layout, layout_named
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations
from core.reading.table.blocks import NO_TABLE
from core.reading.table.find import find_table
from core.reading.table.of_facts import table_of_facts
from core.reading.words import plain

# Sheets with such names are versions or stretches of the same records.
NO_MANAGER = re.compile(
    r"(fy|q[1-4])? ?(19|20)\d\d[ \dq]*|old|new|copy|draft|final|net"
    r"|gross|daily|weekly|monthly|annual|raw|data"
)
UNTITLED = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha) ?\d+")


def surveyed(cells: Cells, options: ReadOptions, readback: ReadBack) -> tuple[Survey, str]:
    """A sheet's table, and the name of its layout."""
    values = classify(cells)
    if found := table_of_facts(cells, values, options):
        survey = Survey(found[0], options)
        with contextlib.suppress(InputError):  # the usual search raises it again, if it matters
            find_dates(survey)
            if (options.layout or guess_layout(survey)) == "managers":
                readback.facts["header_row"] = str(found[1])
                return survey, "managers"
    survey = Survey(find_table(cells, values, options, readback), options)
    find_dates(survey)
    return survey, options.layout or guess_layout(survey)


def _why_ignored(survey: Survey, column: int, layout: str) -> str:
    if survey.options.roles.get(survey.headers[column]) == "ignore":
        return "Ignored by the analyst."
    if not survey.filled[column]:
        return "It is empty."
    holds = "text" if survey.text[column] else "dates" if survey.dated[column] else "numbers"
    return f"It holds {holds} of which a {layout} table has no need."


def _list_columns(survey: Survey, layout: str, readback: ReadBack) -> None:
    table = survey.table
    first = table.codes[(table.kinds > CellKind.MISSING).argmax(axis=0), np.arange(len(table.headers))]
    readback.examples |= dict(zip(table.headers, table.values.text[first].tolist(), strict=True))
    for column, (header, role) in enumerate(zip(table.headers, survey.roles, strict=True)):
        readback.roles[header] = role or "ignore"
        if role in (None, "ignore") or column in survey.reasons:
            readback.reasons[header] = survey.reasons.get(column) or _why_ignored(survey, column, layout)
    for label, role in margin_roles(survey).items():
        texts = table.values.text[table.margins[label].codes].tolist()
        readback.examples[label] = next((text for text in texts if text not in ("", label)), "")
        readback.roles[label] = role if layout == "wide" else "ignore"
        if role == "ignore" or layout != "wide":
            readback.reasons[label] = "A fact about the managers that is not used."
    if survey.date_order:
        readback.facts["date_order"] = survey.date_order


def read_part(survey: Survey, layout: str, renamed: dict[str, str], readback: ReadBack) -> Part:
    readback.facts["layout"] = layout
    try:
        layout_named(layout).assign_roles(survey)
        part = layout_named(layout).read(survey, survey.options, readback)
    finally:
        _list_columns(survey, layout, readback)
    if not isinstance(part, Observations):
        return part
    return replace(part, names=[renamed.get(name, name) for name in part.names], title=survey.table.title)


def _managers(part: Part) -> list[str]:
    if not isinstance(part, Observations) or not part.dated:
        return []
    others = beside_a_manager(*part.names) if len(part.names) < 9 else {}
    return [name for name in part.names if name not in others]


def _trial(cells: Cells, options: ReadOptions) -> tuple[Part, str] | InputError | None:
    """A sheet's dated series and its title, or why they cannot be read; None if it has none."""
    try:
        survey, layout = surveyed(cells, options, ReadBack())
    except InputError as error:
        return None if str(error) == NO_TABLE else error
    if layout in ("summary", "managers") or not (layout == "grid" or survey.has("date", "year")):
        return None
    try:
        return read_part(survey, layout, {}, ReadBack()), survey.table.title
    except InputError as error:
        return error


def sheets_to_join(sheets: dict[str, Cells | None], options: ReadOptions) -> dict[str, dict[str, str]]:
    """In a workbook with a sheet for each manager, those sheets, each with the names that its series take."""
    which = Question.about(
        "sheet", "Several sheets hold numbers. Which has the records?", {n: n for n in sheets}
    )
    parts, titles, errors = {}, {}, {}
    for sheet, cells in sheets.items():
        found = cells and _trial(cells, options)
        if isinstance(found, InputError):
            errors[sheet] = found
        elif cells is None or (found and len(_managers(found[0])) > 1):
            raise which
        elif found and isinstance(found[0], Observations):
            parts[sheet], titles[sheet] = found[0], found[1]
    promising = len(parts) + sum(isinstance(error, Question) for error in errors.values())
    if promising < 2 or 2 * (len(parts) + len(errors)) <= len(sheets):
        raise which
    for sheet, error in errors.items():
        error.args = (f"Sheet “{sheet}”: {error}",)
        raise error
    uses = Counter(name for part in parts.values() for name in part.names)
    renamed = {}
    for sheet, part in parts.items():
        # A bare "NAV", or a header that every sheet has, leaves the sheet to name the manager.
        unnamed = [name for name in _managers(part) if name == UNNAMED or is_figure(name) or uses[name] > 1]
        if not split_header(sheet)[0] or NO_MANAGER.fullmatch(plain(sheet)):
            raise which
        kinds = beside_a_manager(*part.names)
        benchmarks = {
            name: f"{name} ({sheet})" for name in kinds if kinds[name] == "benchmark" and uses[name] > 1
        }
        by_title = UNTITLED.fullmatch(plain(sheet)) and [*titles.values(), ""].count(titles[sheet]) == 1
        renamed[sheet] = benchmarks | dict.fromkeys(unnamed, titles[sheet] if by_title else sheet)
    return renamed
