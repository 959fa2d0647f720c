"""The read-back, with an override for each guess."""

from dataclasses import Field
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html

from components.access.identity import current_user, owner_id, require_analyst
from components.address import View
from components.figures.coverage import coverage
from components.shell.grid import column_defs, grid, row_data, search_box, wire_search
from components.shell.notices import notice, redraw
from components.shell.upload import READING, adopt, answer_buttons, draft, with_options
from components.shell.widgets import (
    chart,
    choice_field,
    field,
    notes,
    row,
    section,
    small_table,
    typed_number,
)
from components.tables.of_readback import columns_table, facts_table, records_table, skipped_table
from components.workspace import Opened, review_of, workspace
from core.errors import InputError
from core.reading.options import COLUMN_ROLES, SERIES_ONLY, SINGLE_OPTIONS, SUMMARY_ONLY, merged
from core.reading.readback import ReadBack
from core.records.measurement import MIN_MONTHS
from core.records.records import Records

HINTS = {"min_months": str(MIN_MONTHS), "record_years": "from the file"}


def _option_field(spec: Field, readback: ReadBack, options: dict[str, Any]) -> html.Label | None:
    """Blank leaves the matter to the reader, whose guess shows in grey."""
    name, about, value = spec.name, spec.metadata, options.get(spec.name)
    idle = SERIES_ONLY if readback.facts.get("layout") == "summary" else SUMMARY_ONLY
    choices = readback.sheets if name == "sheet" else about["choices"]
    rare = name in ("sheet", "cash_units") and not (
        readback.sheets if name == "sheet" else "column" in readback.facts.get("cash", "")
    )
    if value is None and (name in idle or rare):
        return None
    guess = readback.facts.get(name) or HINTS.get(name, "automatic")
    if choices:
        return choice_field(
            {"option": name},
            about["label"],
            {each: each for each in choices},
            value,
            placeholder=guess,
            clearable=True,
        )
    control = dcc.Input(
        "" if value is None else str(value), id={"option": name}, placeholder=guess, autoComplete="off"
    )
    return html.Label(field(about["label"], control).children, className="field", title=about["about"])


def _form(readback: ReadBack, options: dict[str, Any], is_draft: bool) -> list[Any]:
    ask = (
        "A summary holds no returns, so give the average correlation between its managers if they share"
        " markets. "
    )
    return [
        notes(
            [
                ask * (readback.facts.get("layout") == "summary")
                + "Grey text is what the reader chose. Change a setting, a role or a tick, then apply."
            ]
        ),
        row(*(_option_field(spec, readback, options) for spec in SINGLE_OPTIONS), kind="controls form"),
        row(
            html.Button("Apply changes", id="apply-options", className="primary"),
            html.Button("Discard this file" if is_draft else "Clear all overrides", id="clear-options"),
            kind="controls sticky",
        ),
        dcc.Store(id="table-edits", data={"roles": {}, "used": {}}),
    ]


def _tables(readback: ReadBack, records: Records | None, editable: bool) -> list[Any]:
    managers, columns, skipped = (
        records_table(readback, records),
        columns_table(readback),
        skipped_table(readback),
    )
    ranked = set(records.names if records else ())
    tick = {
        "field": "used",
        "headerName": "Ranked",
        "cellDataType": "boolean",
        "editable": editable,
        "width": 90,
    }
    narrow = {"flex": 1, "minWidth": 104}
    manager_columns = [
        tick,
        *column_defs(managers, reason={"flex": 4, "minWidth": 260}, **{"from": narrow, "to": narrow}),
    ]
    picker = {
        "editable": True,
        "cellClass": "editable",
        "cellEditor": "agSelectCellEditor",
        "cellEditorParams": {"values": list(COLUMN_ROLES.values())},
    }
    listed = [
        html.H3("Managers"),
        row(search_box("records")),
        grid(
            "records",
            len(managers),
            manager_columns,
            row_data(managers, used=[name in ranked for name in managers.columns[0].values]),
        ),
    ]
    plot = None
    if (platform := readback.platform) and platform.returns:
        plot = chart("coverage", coverage(platform.returns, platform.roster.names, ranked))
    roles = [
        html.H3("Columns"),
        grid(
            "columns", len(columns), column_defs(columns, role=picker if editable else {}), row_data(columns)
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


def layout(opened: Opened) -> list[Any]:
    dataset, editable = opened.review.dataset, current_user().is_analyst
    if editable and (bundle := draft()):
        readback, source = ReadBack(), bundle.sources[0]
        try:
            workspace().datasets.read(bundle, readback)
        except InputError as error:
            problem = notice(
                f"{error} Until this is settled, the data in use is {dataset.label}.",
                *answer_buttons(error, "page"),
            )
            return [
                section(
                    f"Not read yet: {source.name}",
                    problem,
                    *_form(readback, source.options, True),
                    *_tables(readback, None, True),
                )
            ]
    if dataset.simulated:
        return [section("Read-back", about="The data in use is simulated, so there is no file to read back.")]
    settings = (
        _form(dataset.readback, dataset.options, False)
        if editable
        else [small_table(facts_table(dataset.readback))]
    )
    return [
        section(
            f"Read-back: {dataset.name}",
            *settings,
            notes(dataset.readback.notes),
            *_tables(dataset.readback, dataset.records, editable),
        )
    ]


def _changes(
    options: dict[str, Any], typed: dict[str, Any], edits: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    changes = {}
    for spec in SINGLE_OPTIONS:
        if spec.name in typed:
            value, kind = typed[spec.name], spec.metadata["kind"]
            changes[spec.name] = (
                value
                if kind is str or not value
                else typed_number(value, spec.metadata["label"], whole=kind is int)
            )
    role_of = {label: role for role, label in COLUMN_ROLES.items()}
    used = (
        dict.fromkeys(options.get("include", []), True)
        | dict.fromkeys(options.get("exclude", []), False)
        | edits["used"]
    )
    return changes | {
        "roles": {column: role_of[label] for column, label in edits["roles"].items()},
        "include": [name for name, is_used in used.items() if is_used],
        "exclude": [name for name, is_used in used.items() if not is_used],
    }


def register(app: Dash) -> None:
    wire_search(app, "records")
    app.clientside_callback(
        ClientsideFunction("shortlist", "noteEdits"),
        Output("table-edits", "data"),
        Input("records", "cellValueChanged"),
        Input("columns", "cellValueChanged"),
        State("table-edits", "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Input("apply-options", "n_clicks"),
        Input("clear-options", "n_clicks"),
        State({"option": ALL}, "value"),
        State("table-edits", "data"),
        State("opened-view", "data"),
        running=READING,
        prevent_initial_call=True,
    )
    def apply(_: int, __: int, values: list[Any], edits: dict[str, dict[str, Any]], view: View) -> None:
        require_analyst()
        unread = draft()
        bundle = unread or workspace().datasets.bundle(review_of(view).dataset.key)
        options = bundle.sources[0].options
        if ctx.triggered_id == "apply-options":
            typed = {
                state["id"]["option"]: value for state, value in zip(ctx.states_list[0], values, strict=True)
            }
            adopt(
                with_options(bundle, merged(options, _changes(options, typed, edits))),
                on_data_page=True,
            )
        elif unread:
            workspace().uploads.discard(owner_id(), unread.key)
            redraw(dict(view))
        else:
            adopt(with_options(bundle, {}), on_data_page=True)
