"""A table that can be sorted, searched and edited in the browser. assets/grid.js does the work."""

from collections.abc import Sequence
from typing import Any

import dash_ag_grid
import orjson
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from components.links import manager_path
from components.shell.widgets import data, field, row
from components.tables.table import Table

ROW_HEIGHT, HEADER_HEIGHT, MOST_ROWS_SHOWN = 32, 52, 14
THEME = (
    "themeQuartz.withParams({backgroundColor: '#fbf8f2', checkboxCheckedBackgroundColor: '#1f1d1a',"
    " menuBackgroundColor: '#fff', foregroundColor: '#1f1d1a', accentColor: '#9b1b3a', borderColor:"
    " '#e6e0d4', fontFamily: 'inherit', headerFontSize: 13, headerFontWeight: 600, wrapperBorder: false,"
    " wrapperBorderRadius: 0, cellHorizontalPadding: 10})"
)


def column_defs(table: Table, **extras: dict[str, Any]) -> list[dict[str, Any]]:
    """`extras` adds AG Grid settings to the columns with those keys."""
    defs = []
    for column in table.columns:
        look: dict[str, Any] = {"flex": 2.4, "minWidth": 130, "tooltipField": column.key}
        look["comparator"] = {"function": "naturally"}
        if column.key == "name":
            look["cellRenderer"] = "ManagerLink"
            look["minWidth"] = min(max(7 * max(map(len, column.values), default=0), 130), 260)
        if column.kind != "text":
            formatter = {"function": f"shown(params.value, '{column.kind}', {column.places})"}
            look = {
                "flex": 1,
                "minWidth": 96,
                "type": "rightAligned",
                "valueFormatter": formatter,
                "sortingOrder": ["desc", "asc"],
            }
            look["getQuickFilterText"] = {"function": "''"}
        defs.append(
            {
                "field": column.key,
                "headerName": column.label,
                "cellDataType": False,
                "initialHide": column.folded,
            }
            | look
            | extras.get(column.key, {})
        )
    return defs


def editable(
    setting: str, when: str = "true", choices: Sequence[str] = (), held: bool = False
) -> dict[str, Any]:
    """A column's extras, so that its cells can be typed in and pasted over.

    An edit goes to the view as `setting.ID`, once that setting's reader (entries.py) accepts it. A `held` one
    stays in the browser, unchecked, and is sent with the next action. `when` is a test of `params.data`.
    """
    picker = {"cellEditor": "agSelectCellEditor", "cellEditorParams": {"values": list(choices)}}
    return (picker if choices else {}) | {
        "context": {"setting": setting, "held": held},
        "editable": {"function": when},
        "valueGetter": {"function": "cellValue(params)"},
        "valueSetter": {"function": "typeCell(params)"},
        "cellClassRules": {"editable": when, "refused": "refusalOf(params)"},
    }


def row_data(table: Table, **more: Sequence[Any]) -> list[dict[str, Any]]:
    """A row's `id` is its place in the table, unless ids are given."""
    places = {"id": [str(place) for place in range(len(table))]}
    columns = places | {column.key: column.cells for column in table.columns} | more
    if "name" in columns:
        columns["page"] = [manager_path(name) for name in columns["name"]]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _encoded(rows: list[dict[str, Any]]) -> Any:
    """Dash would otherwise visit every cell, in search of components."""
    return orjson.Fragment(orjson.dumps(rows))


def filling_of(id: str) -> Output:
    """Takes a `filling`. Setting the grid's own rows or columns would close the cell that is being edited."""
    return Output(f"{id}-filling", "data")


def filling(columns: list[dict[str, Any]], rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {"columns": columns, "rows": _encoded(rows)}


def grid(
    id: str,
    size: int,
    columns: list[dict[str, Any]] | None = None,
    rows: list[dict[str, Any]] | None = None,
    on: dict[str, list[str]] | None = None,
) -> html.Div:
    """Without columns and rows, a callback fills it. `on` gives scripts to run on AG Grid's events."""
    listeners = {
        event: ["fitGrid(params)"] for event in ("gridSizeChanged", "newColumnsLoaded", "firstDataRendered")
    }
    listeners |= {"cellEditingStopped": [f"cellClosed('{id}')"], "cellClicked": ["openCell(params)"]}
    listeners["firstDataRendered"].append(f"offerFilters('{id}')")
    listeners["cellKeyDown"] = ["followName(params)"]
    options = {
        "theme": {"function": THEME},
        "rowHeight": ROW_HEIGHT,
        "headerHeight": HEADER_HEIGHT,
        "animateRows": False,
        "singleClickEdit": True,
        "stopEditingWhenCellsLoseFocus": True,
        "enterNavigatesVerticallyAfterEdit": True,
        "suppressMovableColumns": True,
        "suppressScrollOnNewData": True,
        "enableBrowserTooltips": True,
        "tabToNextCell": {"function": "leaveGrid()"},  # arrow keys move within it
    }
    table = dash_ag_grid.AgGrid(
        id=id,
        columnDefs=columns or [],
        rowData=None if rows is None else _encoded(rows),
        defaultColDef={"wrapHeaderText": True},
        dashGridOptions=options,
        rowClassRules={"in-focus": "params.data.focus"},
        style={"height": HEADER_HEIGHT + ROW_HEIGHT * max(min(size, MOST_ROWS_SHOWN), 2) + 18},
        getRowId="params.data.id",
        eventListeners=listeners | (on or {}),
    )
    refusals = html.P(id=f"{id}-refusals", className="refusal", role="alert")
    return html.Div([table, refusals, dcc.Store(id=f"{id}-filling")], **data(**{"grid-id": id}))


def search_box(grid_id: str) -> html.Div:
    """The script shows the other two where the table has several strategies, or folded columns."""
    return row(
        field("Search", dcc.Input(id=f"{grid_id}-search", type="search", autoComplete="off")),
        field("Strategy", html.Select(id=f"{grid_id}-strategy"), hidden=True),
        html.Button("More columns", id=f"{grid_id}-unfold", hidden=True),
    )


def wire_filling(app: Dash, grid_id: str) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "fill"),
        Input(f"{grid_id}-filling", "data"),
        State(grid_id, "id"),
        prevent_initial_call=True,
    )


def wire_search(app: Dash, grid_id: str) -> None:
    # A grid that comes with its rows may have drawn them before its listeners are attached.
    app.clientside_callback(
        ClientsideFunction("shortlist", "offerFiltersOnceDrawn"),
        Output(f"{grid_id}-filling", "clear_data"),
        Input(grid_id, "id"),
    )
    app.clientside_callback(
        ClientsideFunction("shortlist", "search"),
        Input(f"{grid_id}-search", "value"),
        State(grid_id, "id"),
        prevent_initial_call=True,
    )
