"""A table that can be sorted and searched in the browser."""

from collections.abc import Sequence
from typing import Any

import dash_ag_grid
from dash import ClientsideFunction, Dash, Input, State, dcc, html

from components.shell.widgets import field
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
        if column.key == "name":
            look["minWidth"] = min(max(7 * max(map(len, column.values), default=0), 130), 420)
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
            {"field": column.key, "headerName": column.label, "cellDataType": False}
            | look
            | extras.get(column.key, {})
        )
    return defs


def row_data(table: Table, **more: Sequence[Any]) -> list[dict[str, Any]]:
    columns = {column.key: column.cells for column in table.columns} | more
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def grid(
    id: str,
    size: int,
    columns: list[dict[str, Any]] | None = None,
    rows: list[dict[str, Any]] | None = None,
    **more: Any,
) -> dash_ag_grid.AgGrid:
    options = {
        "theme": {"function": THEME},
        "rowHeight": ROW_HEIGHT,
        "headerHeight": HEADER_HEIGHT,
        "animateRows": False,
        "singleClickEdit": True,
        "stopEditingWhenCellsLoseFocus": True,
        "suppressMovableColumns": True,
        "suppressScrollOnNewData": True,
        "enableBrowserTooltips": True,
        "tabToNextCell": {"function": "leaveGrid()"},  # arrow keys move within it
    }
    return dash_ag_grid.AgGrid(
        id=id,
        columnDefs=columns or [],
        rowData=rows,
        defaultColDef={"wrapHeaderText": True},
        dashGridOptions=options,
        rowClassRules={"in-focus": "params.data.focus"},
        style={"height": HEADER_HEIGHT + ROW_HEIGHT * max(min(size, MOST_ROWS_SHOWN), 2) + 18},
        **more,
    )


def search_box(grid_id: str) -> html.Label:
    return field("Search", dcc.Input(id=f"{grid_id}-search", type="search", autoComplete="off"))


def wire_search(app: Dash, grid_id: str) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "search"),
        Input(f"{grid_id}-search", "value"),
        State(grid_id, "id"),
        prevent_initial_call=True,
    )
