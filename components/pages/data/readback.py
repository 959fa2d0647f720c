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
from core.source import Bundle, Source


def _tables(readback: ReadBack, records: Records | None, can_edit: bool) -> list[Any]:
    managers, columns, skipped = (
        records_table(readback, records),
        columns_table(readback),
        skipped_table(readback),
    )
    ranked = set(records.names if records else ())
    names = managers.columns[0].cells
    tick = {"field": "used", "headerName": "Ranked", "cellDataType": "boolean", "width": 90}
    tick |= editable("used", held=True) if can_edit else {}
    narrow = {"flex": 1, "minWidth": 104}
    manager_columns = [
        tick,
        *column_defs(managers, reason={"flex": 4, "minWidth": 260}, **{"from": narrow, "to": narrow}),
    ]
    picker = editable("roles", choices=list(overrides.ROLE_CHOICES), held=True) if can_edit else {}
    listed = [
        html.H3("Managers"),
        row(search_box("records")),
        grid(
            "records",
            len(managers),
            manager_columns,
            row_data(managers, id=names, used=[name in ranked for name in names]),
        ),
    ]
    plot = None
    if (platform := readback.platform) and platform.returns:
        plot = chart("coverage", coverage(platform.returns, platform.roster.names, ranked))
    roles = [
        html.H3("Columns"),
        row(search_box("columns")),
        grid(
            "columns",
            len(columns),
            column_defs(columns, role=picker, name={"cellRenderer": None}),
            row_data(columns, id=columns.columns[0].cells),
        ),
    ]
    parts: list[Any] = [
        html.Div(listed, hidden=not len(managers)),
        row(html.Div(roles, hidden=not len(columns)), plot, kind="two"),
    ]
    if len(skipped):
        cut = f"; the first {len(skipped):,}" if readback.skipped_count > len(skipped) else ""
        title = f"{skipped.title} ({readback.skipped_count:,}{cut})"
        parts += [
            html.H3(title),
            grid(
                "skipped",
                len(skipped),
                column_defs(skipped, row={"flex": 0.5, "minWidth": 70}),
                row_data(skipped),
            ),
        ]
    return parts


def _part(opened: Opened, sources: tuple[Source, ...]) -> int:
    return min(part_in(opened.asides), len(sources) - 1)


def _heading(sources: tuple[Source, ...], part: int) -> html.H3 | None:
    return html.H3(f"How “{label_of(sources[part])}” was read") if len(sources) > 1 else None


def _draft(opened: Opened) -> html.Section:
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
    bundle, part = reading.bundle, _part(opened, reading.bundle.sources)
    return section(
        f"Not read yet: {reading.name}",
        problem,
        *parts.listing(bundle.sources, readback, part, True),
        _heading(bundle.sources, part),
        *overrides.fields(readback.of_part(part), options_of(bundle, part)),
        *_tables(readback.of_part(part), None, True),
        overrides.buttons(is_draft=True),
    )


def layout(opened: Opened) -> html.Section:
    dataset, can_edit = opened.review.dataset, current_user().is_analyst
    if "draft" in opened.asides:
        return _draft(opened)
    if dataset.simulated:
        return section("Read-back", about="The data in use is simulated, so there is no file to read back.")
    part = _part(opened, dataset.files)
    readback, options = dataset.readback.of_part(part), options_of(Bundle(dataset.files, dataset.key), part)
    restated = dataset.book.restatements
    return section(
        f"Read-back: {dataset.name}",
        *parts.listing(dataset.files, dataset.readback, part, can_edit),
        *parts.names(dataset.book, options.get("same", {}), can_edit),
        folded(
            f"Later files restate {counted(len(restated), 'return')}",
            *listing("spliced", restatements_table(restated)),
        )
        if restated
        else None,
        notes(dataset.readback.notes),
        _heading(dataset.files, part),
        *(overrides.fields(readback, options) if can_edit else [small_table(facts_table(readback))]),
        *_tables(readback, dataset.records, can_edit),
        *facts.layout(dataset.platform, can_edit),
        overrides.buttons(is_draft=False) if can_edit else None,
    )


def register(app: Dash) -> None:
    wire_search(app, "records")
    wire_search(app, "columns")
    wire_search(app, "facts")
