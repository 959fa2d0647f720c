"""The read-back: what the reader understood, for the analyst to check."""

from typing import Any

from dash import Dash, html

from components.access.identity import current_user
from components.figures.coverage import coverage
from components.links import link_to
from components.pages.data import facts, overrides, parts
from components.pages.since import listing
from components.shell.grid import column_defs, editable, grid, row_data, search_box, wire_search
from components.shell.notices import notice
from components.shell.upload import answers, draft, part_in
from components.shell.widgets import chart, folded, notes, row, section, small_table
from components.tables.of_book import restatements_table
from components.tables.of_readback import columns_table, facts_table, records_table, skipped_table
from components.workspace import Opened
from core.book.sources import label_of, options_of
from core.errors import InputError
from core.phrases import counted
from core.reading.readback import ReadBack
from core.records.records import Records
from core.source import Bundle


def _managers(readback: ReadBack, records: Records | None, can_edit: bool) -> html.Div:
    table, ranked = records_table(readback, records), set(records.names if records else ())
    names = table.columns[0].cells
    tick = {"field": "used", "headerName": "Ranked", "cellDataType": "boolean", "width": 90}
    tick |= editable("used", held=True) if can_edit else {}
    widths = {key: {"flex": 1.2, "minWidth": 104} for key in ("from", "to", "return")}
    columns = column_defs(table, reason={"flex": 3, "minWidth": 220}, **widths)
    rows = row_data(table, id=names, used=[name in ranked for name in names])
    shown: list[Any] = [row(search_box("records")), grid("records", len(table), [tick, *columns], rows)]
    if (platform := readback.platform) and platform.returns:
        drawn = coverage(platform.returns, platform.roster.names, ranked)
        shown.append(folded("Dates and gaps", chart("coverage", drawn)))
    return html.Div(shown, hidden=not len(table))


def _columns(readback: ReadBack, can_edit: bool) -> html.Div:
    table = columns_table(readback)
    picker = editable("roles", choices=list(overrides.ROLE_CHOICES), held=True) if can_edit else {}
    columns = column_defs(table, role=picker, name={"cellRenderer": None})
    listed = grid("columns", len(table), columns, row_data(table, id=table.columns[0].cells))
    return html.Div([html.H3(table.title), row(search_box("columns")), listed], hidden=not len(table))


def _skipped(readback: ReadBack) -> html.Details | None:
    if not len(table := skipped_table(readback)):
        return None
    cut = f"; the first {len(table):,}" if readback.skipped_count > len(table) else ""
    columns = column_defs(table, row={"flex": 0.5, "minWidth": 70})
    return folded(
        f"{table.title} ({readback.skipped_count:,}{cut})",
        grid("skipped", len(table), columns, row_data(table)),
    )


def _how_read(bundle: Bundle, whole: ReadBack, part: int, can_edit: bool) -> list[Any]:
    """The files and sheets, then the settings and the columns of the one that is chosen."""
    sources, readback = bundle.sources, whole.of_part(part)
    options = options_of(bundle, part)
    return [
        parts.listing(sources, whole, part, can_edit),
        html.H3(f"How “{label_of(sources[part])}” was read"),
        *(overrides.fields(readback, options) if can_edit else [small_table(facts_table(readback))]),
        _columns(readback, can_edit),
    ]


def _part(opened: Opened, bundle: Bundle) -> int:
    return min(part_in(opened.asides), len(bundle.sources) - 1)


def of_draft(opened: Opened) -> html.Section:
    back = html.A(f"Back to {opened.review.dataset.label}", href=link_to("/data"), className="page-link")
    try:
        reading, readback = draft(str(opened.asides["draft"]), opened.view), ReadBack()
    except InputError as gone:
        return section("Read-back", notice(str(gone), back))
    try:
        reading.read(readback)
        problem = notice("Apply to use this file.", back, problem=False)
    except InputError as error:
        said = f"{error} Until this is settled, the data in use has not changed."
        problem = notice(said, *answers(error, reading.bundle.key, readback.failed_part, "page"), back)
    part = _part(opened, reading.bundle)
    return section(
        f"Not read yet: {reading.name}",
        problem,
        *_how_read(reading.bundle, readback, part, True),
        _managers(readback.of_part(part), None, True),
        _skipped(readback.of_part(part)),
        parts.adder(),
        overrides.buttons(is_draft=True),
    )


def layout(opened: Opened) -> html.Section | None:
    dataset, can_edit = opened.review.dataset, current_user().is_analyst
    if dataset.simulated:
        return None
    bundle, restated = Bundle(dataset.files, dataset.key), dataset.book.restatements
    part = _part(opened, bundle)
    readback = dataset.readback.of_part(part)
    return section(
        f"Read-back: {dataset.name}",
        *parts.names(dataset.book, options_of(bundle, part).get("same", {}), can_edit),
        notes(dataset.readback.notes),
        _managers(readback, dataset.records, can_edit),
        folded(
            f"Later files restate {counted(len(restated), 'return')}",
            *listing("spliced", restatements_table(restated)),
        )
        if restated
        else None,
        folded("The files, and how each was read", *_how_read(bundle, dataset.readback, part, can_edit)),
        _skipped(readback),
        facts.layout(dataset.platform, can_edit),
        *([parts.adder(), overrides.buttons(is_draft=False)] if can_edit else []),
    )


def register(app: Dash) -> None:
    wire_search(app, "records")
    wire_search(app, "columns")
    wire_search(app, "facts")
