"""The look that every figure shares."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from components.figures.labels import apart, unshifted
from core.arrays import Floats, Ints

INK, GREY, PALE, RULE = "#1f1d1a", "#6b655b", "#a9a296", "#e6e0d4"
ACCENT, ACCENT_WASH, GREY_WASH = "#9b1b3a", "rgba(155,27,58,0.13)", "rgba(107,101,91,0.16)"
FONT = {"family": "-apple-system, 'Segoe UI', Helvetica, Arial, sans-serif", "size": 12, "color": INK}
# Plotly's default toolbar has a button that sends the figure's data to its cloud.
CONFIG = {"displayModeBar": False, "showSendToCloud": False, "displaylogo": False, "responsive": True}
MOST_POINTS = 800
# A label names the edge that touches its point; a trace names the side of the point that its text is on.
OPPOSITE = {
    "left": "right",
    "center": "center",
    "right": "left",
    "bottom": "top",
    "middle": "middle",
    "top": "bottom",
}

Spec = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    title: str  # states the finding; plain text
    figure: Spec


def safe(name: str, longest: int = 36) -> str:
    """Plotly reads text as markup."""
    short = name if len(name) <= longest else f"{name[: longest - 13]}…{name[-12:]}"
    return html.escape(short, quote=False)


def compact(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float32)


def axis(title: str = "", span: ArrayLike | None = None, **more: Any) -> Spec:
    fixed = {} if span is None else {"range": [float(end) for end in np.asarray(span)]}
    base = {
        "title": {"text": title, "font": {"color": GREY}, "standoff": 6},
        "gridcolor": RULE,
        "zeroline": False,
        "fixedrange": True,
    }
    return base | fixed | more


def height_axis(top: float | None = None) -> Spec:
    """For a density, whose height has no unit that a reader needs."""
    return axis(span=None if top is None else (0, top), visible=False, rangemode="tozero")


def figure(data: list[Spec], x: Spec, y: Spec, labels: list[Spec] | None = None, **more: Any) -> Spec:
    """A figure with a height of its own has a row for each label, so they are left where they are."""
    labels, spans = labels or [], {"x": x.get("range"), "y": y.get("range")}
    layout = {
        "xaxis": (
            {
                "showgrid": False,
                "showline": True,
                "linecolor": PALE,
                "ticks": "outside",
                "tickcolor": PALE,
            }
            | x
        ),
        "yaxis": y,
        "annotations": labels if "height" in more else apart(labels, spans),
        "font": FONT,
        "margin": {"l": 48 if y.get("visible", True) else 10, "r": 12, "t": 8, "b": 44},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "hovermode": "closest",
        "dragmode": False,
    }
    return {"data": data, "layout": layout | more}


def movable(figure: Spec) -> Spec:
    """With its labels as a trace, which Plotly can move without drawing the axes again."""
    layout = dict(figure["layout"])
    labels, spans = layout.pop("annotations"), {name: layout[f"{name}axis"]["range"] for name in "xy"}
    x, y = np.transpose([unshifted(each, spans) for each in labels])
    lettering = {
        "type": "scatter",
        "mode": "text",
        "x": compact(x),
        "y": compact(y),
        "text": [each["text"] for each in labels],
        "textposition": [f"{OPPOSITE[each['yanchor']]} {OPPOSITE[each['xanchor']]}" for each in labels],
        "textfont": {"color": [each["font"]["color"] for each in labels]},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return {"data": [*figure["data"], lettering], "layout": layout}


def line(
    x: ArrayLike, y: ArrayLike, colour: str = GREY, width: float = 1.5, dash: str = "solid", **more: Any
) -> Spec:
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": compact(x),
        "y": compact(y),
        "line": style,
        "hoverinfo": "skip",
    } | more


def area(x: ArrayLike, y: ArrayLike, colour: str) -> Spec:
    return line(x, y, width=0, fill="tozeroy", fillcolor=colour)


def points(
    x: ArrayLike, y: ArrayLike, colour: str = PALE, size: int = 7, symbol: str = "circle", **more: Any
) -> Spec:
    marker = {"color": colour, "size": size, "symbol": symbol}
    hover = {} if "hovertemplate" in more else {"hoverinfo": "skip"}
    return (
        {"type": "scatter", "mode": "markers", "x": compact(x), "y": compact(y), "marker": marker}
        | hover
        | more
    )


def histogram(values: Floats, edges: Floats, colour: str = GREY_WASH) -> Spec:
    """As a density, counted here so that the browser is sent no raw draws."""
    heights = np.histogram(values, edges)[0] / (values.size * np.diff(edges))
    return area(edges.repeat(2)[1:-1], heights.repeat(2), colour)


def label(
    x: float, y: float, text: str, colour: str = GREY, side: str = "left", level: str = "bottom", **more: Any
) -> Spec:
    """`side` and `level` name the edges of the text that touch the point."""
    anchors = {"xanchor": side, "yanchor": level, "align": side}
    return (
        {"x": float(x), "y": float(y), "text": text, "showarrow": False, "font": {"color": colour}}
        | anchors
        | more
    )


def end_labels(ends: dict[str, float], colours: dict[str, str], span: tuple[float, float]) -> list[Spec]:
    """Labels in the right margin, at their lines' ends but nudged apart."""
    gap, placed, below = 0.072 * (span[1] - span[0]), [], np.inf
    for name, height in sorted(ends.items(), key=lambda end: -end[1]):
        below = min(height, below - gap, span[1])
        placed.append(label(1, below, name, colours[name], level="middle", xref="paper", xshift=4))
    return placed


def padded(*values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    every = np.concatenate([np.ravel(each) for each in values])
    low, high = float(np.nanmin(every)), float(np.nanmax(every))
    room = share * (high - low) or abs(high) or 1
    return low - room, high + room


def visible(x: Floats, y: Floats) -> Ints:
    """The points worth drawing: of a crowd, one from each patch of the plot."""
    if x.size <= MOST_POINTS:
        return np.arange(x.size)
    across, up = (np.round(90 * (each - each.min()) / (np.ptp(each) or 1)).astype(int) for each in (x, y))
    return np.unique(across * 100 + up // 2, return_index=True)[1]
