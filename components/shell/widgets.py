"""The pieces that pages are built from."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from components.figures.style import CONFIG, Chart, Spec
from components.links import link_to, manager_path
from components.tables.table import Column, Table
from core.errors import InputError
from core.review.review import Review

BLANK = {
    "data": [],
    "layout": {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
    },
}
MOST_CHOICES = 2000


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def graph(id: str, figure: Spec = BLANK, size: str = "") -> html.Div:
    """The graph fills a holder, whose height the style sheet sets unless the figure has its own."""
    height = figure["layout"].get("height")
    plot = dcc.Graph(id=id, figure=figure, config=CONFIG, style={"height": "100%"})  # type: ignore[arg-type]
    return html.Div(plot, className=f"graph {size}", style={"height": height} if height else {})


def chart(id: str, drawn: Chart | None = None, below: Any = None) -> html.Figure:
    """A titled figure, drawn now or left for a callback to fill."""
    caption = html.Figcaption(drawn.title if drawn else "", id=f"{id}-title")
    return html.Figure([caption, graph(id, drawn.figure if drawn else BLANK), below])


def page_title(title: str, caveats: str = "", *actions: Any) -> html.Div:
    return html.Div(
        [html.Div([html.H1(title), html.P(caveats, className="caveats")]), row(*actions)],
        className="page-title",
    )


def section(title: str, *children: Any, about: str = "") -> html.Section:
    return html.Section([html.H2(title), html.P(about, className="about") if about else None, *children])


def row(*children: Any, kind: str = "controls") -> html.Div:
    return html.Div(list(children), className=kind)


def panel(id: str) -> html.Div:
    """Filled by a callback, and says so while it waits."""
    return html.Div(id=id, className="panel")


def manager_link(name: str) -> html.A:
    return html.A(name, href=link_to(manager_path(name)), className="page-link name")


def linked(text: str, names: Sequence[str]) -> str | list[Any]:
    """With each manager's name leading to its page. A name such as "A" or "7" could be any word."""
    found = [name for name in names if name in text and len(name) > 2 and any(map(str.isalpha, name))]
    if not found:
        return text
    either = "|".join(map(re.escape, sorted(found, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({either})(?!\w)", text)
    return [manager_link(part) if at % 2 else part for at, part in enumerate(parts) if part]


def folded(summary: str, *children: Any, id: str | None = None, is_open: bool = False) -> html.Details:
    """With an id, a callback can wait for the first click on `ID-summary` before it fills the panel."""
    if id is None:
        return html.Details([html.Summary(summary), *children], className="fold", open=is_open)
    return html.Details([html.Summary(summary, id=f"{id}-summary"), *children, panel(id)], className="fold")


def finding(text: str | list[Any], id: str | None = None) -> html.P:
    return html.P(text, className="finding", **({"id": id} if id else {}))  # type: ignore[arg-type]


def linked_finding(text: str, review: Review) -> html.P:
    roster = review.dataset.platform.roster
    managers = [name for name, kind in zip(roster.names, roster.kind, strict=True) if kind == "manager"]
    return finding(linked(text, managers))


def notes(lines: Sequence[str]) -> html.P:
    return html.P(" ".join(filter(None, lines)), className="note")


def or_reason(build: Callable[[], Any]) -> Any:
    """A panel that does not apply says why, and leaves the rest of the page standing."""
    try:
        return build()
    except InputError as reason:
        return html.P(str(reason), className="reason", role="status")


def data(**attributes: str) -> dict[str, Any]:
    return {f"data-{name}": value for name, value in attributes.items()}


def field(label: str, *controls: Component, **more: Any) -> html.Label:
    return html.Label([html.Span(label), *controls], className="field", **more)


def text_input(id: Any, value: Any, placeholder: str = "", **more: Any) -> dcc.Input:
    """Text even for a number, since a number box would send a typing error as a blank."""
    shown = "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    return dcc.Input(shown, id=id, placeholder=placeholder, autoComplete="off", **more)


def number_field(id: Any, label: str, value: float | None) -> html.Label:
    """For a sum that is not part of the view. Its callback reads the text with `typed_number`."""
    return field(label, text_input(id, value, debounce=True))


def setting_field(id: str, setting: str, label: str, value: Any, if_blank: Any) -> html.Label:
    """What is typed joins the view once the server accepts it. Until then it stays here, with the reason."""
    refusal = html.Small(className="refusal", role="alert")
    return field(label, text_input(id, value, str(if_blank)), refusal, **data(setting=setting))


def choice_field(id: Any, label: str, options: dict[Any, str], value: Any, **more: Any) -> html.Label:
    listed = [{"value": key, "label": text} for key, text in options.items()]
    settings = {"clearable": False, "searchable": len(listed) > 12} | more
    return field(label, dcc.Dropdown(listed, value, id=id, **settings))  # type: ignore[arg-type]


def manager_field(id: str, label: str, review: Review, chosen: int | None, **more: Any) -> html.Div:
    """Best records first. On a vast platform, the table on the Review page reaches the rest."""
    best, roster = np.argsort(-review.records.raw)[:MOST_CHOICES].tolist(), review.records.roster
    choices = {roster.ids[each]: roster.names[each] for each in (*best, chosen) if each is not None}
    value = None if chosen is None else roster.ids[chosen]
    return html.Div(choice_field(id, label, choices, value, **more), className="wide")


def slider(
    id: str, label: str, value: float, stops: tuple[float, float, float], marks: dict[float, str]
) -> html.Div:
    """The readout beside the label is also what a screen reader hears as the value."""
    head = html.Div(
        [html.Span(label, id=f"{id}-label"), html.Span(id=f"{id}-readout", className="readout")],
        className="slider-head",
    )
    keyed = {int(at) if at == int(at) else at: text for at, text in marks.items()}
    control = dcc.Slider(
        *stops, id=id, value=value, marks=keyed, updatemode="drag", allow_direct_input=False, included=False
    )
    return html.Div([head, control], className="slider")


def download_link(label: str, name: str, primary: bool = False, grid: str = "") -> html.A:
    """The script sends the current view with it and, for a grid's table, the rows as searched and sorted."""
    return html.A(
        label,
        href=link_to(f"/download/{name}"),
        id=f"download-{name.replace('.', '-')}",
        className="button download" + " primary" * primary,
        **data(grid=grid),
    )


def small_table(table: Table) -> html.Div:
    def cell(text: str, column: Column) -> html.Td:
        kind = column.kind + " negative" * (column.kind != "text" and text.startswith("−"))
        return html.Td(manager_link(text) if column.names_managers else text, className=kind)

    head = html.Thead(
        html.Tr([html.Th(column.label, className=column.kind, scope="col") for column in table.columns])
    )
    body = html.Tbody(
        [html.Tr(list(map(cell, cells, table.columns, strict=True))) for cells in table.text_rows]
    )
    return html.Div(html.Table([head, body], **aria(label=table.title)), className="scrolls", tabIndex=0)
