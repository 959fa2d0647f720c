"""Figures and words that follow a slider. assets/drawing.js asks for them and paints them.

They do not go through a callback, since Dash's bookkeeping in the browser takes longer than the fit does.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import Dash
from flask import Response, request
from plotly.io.json import to_json_plotly

from components.address import View
from components.figures.style import Chart, movable
from components.workspace import StaleView
from core.errors import InputError


@dataclass(frozen=True)
class Drawing:
    """Each part is listed by its element's id."""

    charts: dict[str, Chart]
    texts: dict[str, str | list[Any]]  # a list is as `widgets.linked` gives it
    hidden: dict[str, bool]

    def as_json(self) -> dict[str, Any]:
        texts = self.texts | {f"{id}-title": chart.title for id, chart in self.charts.items()}
        return {
            "figures": {id: movable(chart.figure) for id, chart in self.charts.items()},
            "texts": {id: _parts(text) for id, text in texts.items()},
            "hidden": self.hidden,
        }


def _parts(text: str | list[Any]) -> list[Any]:
    """As plain data, which is several times quicker to write than components are."""
    parts = [text] if isinstance(text, str) else text
    return [part if isinstance(part, str) else part.to_plotly_json() for part in parts]


def serve(app: Dash, page: str, draw: Callable[[View], Drawing]) -> None:
    """For a page whose `Controls` say that it `is_drawn`."""

    @app.server.post(f"{app.config.routes_pathname_prefix}drawing/{page}", endpoint=f"{page}_drawing")
    def answer() -> Response:
        try:
            content = draw(request.get_json()).as_json()
        except InputError as reason:
            content = {"problem": str(reason), "isStale": isinstance(reason, StaleView)}
        return Response(to_json_plotly(content), mimetype="application/json")
