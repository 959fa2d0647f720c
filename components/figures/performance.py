"""Growth, falls, who made the money, where the risk is, and alpha."""

from typing import Any

import numpy as np

from components.figures.style import (
    ACCENT,
    ACCENT_WASH,
    GREY,
    INK,
    PALE,
    Chart,
    Spec,
    axis,
    end_labels,
    figure,
    label,
    line,
    padded,
    points,
    safe,
)
from core.arrays import Floats
from core.performance.performance import PLATFORM, Performance
from core.performance.periods import ends, eves
from core.performance.results import Track, drawdowns, growth
from core.phrases import decimal, percent
from core.platform.returns import Returns
from core.report.dates import date_of
from core.report.exposures import paying_for_market
from core.report.performance import amount, recent_dates, subject

LOG_ABOVE = 5  # the ratio of the highest value to the lowest
MOST_BARS, MOST_ALPHAS = 12, 14
ROW_HEIGHT = 26
SHORT_NAME = 14  # letters that fit in the right margin beside a figure
TIME_MARGIN = {"l": 52, "r": 128, "t": 8, "b": 28}


def over_time(
    when: np.ndarray, values: Floats, colour: str, width: float, hover: str = "", **more: Any
) -> Spec:
    """`when` holds days or, for undated returns, the periods' numbers."""
    told = {"hoverinfo": "all", "hovertemplate": f"{hover}<extra></extra>"} if hover else {}
    across = when.astype(str) if when.dtype.kind == "M" else when
    return line([], values, colour, width, **more) | {"x": across.tolist()} | told


def time_figure(data: list[Spec], y: Spec, labels: list[Spec], returns: Returns, **more: Any) -> Spec:
    days = "%b %Y" if returns.per_year <= 12 else "%-d %b %Y"
    across = axis(type="date", hoverformat=days) if returns.dated else axis("Period")
    margin = TIME_MARGIN | {"b": 28 if returns.dated else 44}
    return figure(data, across | {"showgrid": False}, y, labels, margin=margin, hovermode="x", **more)


def _values(track: Track) -> tuple[np.ndarray, Floats]:
    """From the eve of the first return. A benchmark that starts later starts level with the series."""
    returns = track.returns
    when = (
        np.r_[eves(returns)[:1], ends(returns)]
        if returns.dated
        else np.r_[returns.periods[0] - 1, returns.periods]
    )
    value = growth(np.vstack([np.zeros(len(track.names)), returns.total]))
    first, last = returns.spans
    rows = np.arange(len(value))[:, None]
    running = (rows >= first) & (rows <= last + 1) & returns.present.any(axis=0)
    return when, np.where(running, value * value[first, 0], np.nan)


def growth_chart(track: Track, real_from: np.datetime64 | None = None, marked: str = "") -> Chart:
    """`real_from` marks the date at which hindsight ends, or the manager was hired."""
    when, value = _values(track)
    value = 100 * value
    low, high = np.nanmin(value), np.nanmax(value)
    is_log = low > 0 and high > LOG_ABOVE * low
    heights = np.log10(value) if is_log else value
    span, data, at, colours = padded(heights), [], {}, {}
    for column, colour, width in ((1, GREY, 1.4), (0, ACCENT, 2.2))[-len(track.names) :]:
        if (known := np.flatnonzero(~np.isnan(value[:, column]))).size:
            name = safe(track.names[column], 18)
            data.append(over_time(when, value[:, column], colour, width, f"{name}: %{{y:,.1f}}"))
            short = safe(track.names[column], SHORT_NAME) * (column > 0 or len(name) <= SHORT_NAME)
            said = f"{short} {decimal(value[known[-1], column], 0)}"  # the title has a long name in full
            at[said], colours[said] = heights[known[-1], column], colour
    labels, shapes = end_labels(at, colours, span), []
    if real_from is not None and when[0] < real_from < when[-1]:
        mark = {"x0": str(real_from), "x1": str(real_from), "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append(mark | {"type": "line", "line": {"color": PALE, "width": 1, "dash": "dot"}})
        side = "right" if real_from - when[0] > when[-1] - real_from else "left"
        labels.append(label(0, 0, marked, side=side, yref="paper") | {"x": str(real_from)})
    scale: Spec = (
        {"type": "log", "dtick": "D2" if high < 300 * low else 1, "minorloglabels": "complete"}
        if is_log
        else {}
    )
    plot = time_figure(data, axis(span=span, tickformat=",~f", **scale), labels, track.returns, shapes=shapes)
    title = f"From {date_of(track.returns, 0)}, 100 with {subject(track)} became {decimal(value[-1, 0], 0)}"
    return Chart(title + " (ratio scale)" * bool(is_log), plot)


def platform_growth(performance: Performance) -> Chart:
    track, row = performance.platform, performance.pro_forma.saved_from
    saved = None if row is None else eves(performance.managers.returns)[row]
    drawn = growth_chart(track, saved, "Pro forma ends")
    if row == 0 or track.names[0] != PLATFORM:
        return drawn
    return Chart(f"{drawn.title}, {'pro forma' if row is None else 'partly pro forma'}", drawn.figure)


def drawdown_chart(track: Track) -> Chart:
    when, _ = _values(track)
    below = drawdowns(growth(np.r_[0, track.returns.total[:, 0]]))
    data = [over_time(when, below, ACCENT, 1.4, "%{y:.1%}", fill="tozeroy", fillcolor=ACCENT_WASH)]
    span = (min(1.08 * below.min(), -0.01), 0)
    now = label(1, below[-1], percent(below[-1]), ACCENT, level="top", xref="paper", xshift=4, yshift=6)
    return Chart(
        f"Falls from a peak: the worst was {percent(-below.min())}",
        time_figure(data, axis(span=span, tickformat=".1~%"), [now] * bool(below[-1] < 0), track.returns),
    )


def _rows_figure(
    data: list[Spec], across: Spec, names: list[str], labels: list[Spec], row: int = ROW_HEIGHT
) -> Spec:
    """A named row for each of 0, 1, 2…, read downward."""
    ticks: Spec = {"tickvals": list(range(len(names))), "ticktext": [safe(name, 28) for name in names]}
    down = axis(span=(len(names) - 0.5, -0.5), showgrid=False, automargin=True, **ticks)
    zero = {"zeroline": True, "zerolinecolor": GREY}
    return figure(data, across | zero, down, labels, height=row * len(names) + 56)


def _bars(values: Floats, colour: str | list[str], offset: float = 0, width: float = 0.66) -> Spec:
    where = {"x": values.tolist(), "y": (np.arange(len(values)) + offset).tolist(), "width": width}
    return {"type": "bar", "orientation": "h", "marker": {"color": colour}, "hoverinfo": "skip"} | where


def _with_room(*values: Floats) -> Spec:
    """For bars that are labelled on their right, and so need no scale."""
    low, high = padded(*values, [0], share=0.01)
    return axis(span=(low, high + 0.3 * (high - low)), showticklabels=False, showline=False, ticks="")


def contributions_chart(performance: Performance) -> Chart:
    found = performance.contributions
    values = found.points if performance.pro_forma.equal else found.money
    order = np.argsort(-values, kind="stable")
    order = order[values[order] != 0]
    cut = order.size > MOST_BARS
    shown = np.r_[order[: MOST_BARS // 2], order[-MOST_BARS // 2 :]] if cut else order
    labels = [
        label(
            max(values[manager], 0),
            row,
            safe(amount(performance, manager, signed=True)),
            INK,
            level="middle",
            xshift=4,
        )
        for row, manager in enumerate(shown)
    ]
    bars = _bars(values[shown], [ACCENT if values[manager] < 0 else PALE for manager in shown])
    plot = _rows_figure(
        [bars], _with_room(values[shown]), [performance.roster.names[row] for row in shown], labels
    )
    who = f"The {MOST_BARS // 2} best and worst of {order.size:,} holdings" if cut else "Each holding"
    return Chart(f"{who}, {recent_dates(performance)}", plot)


def risk_chart(performance: Performance) -> Chart:
    groups = performance.groups
    names = groups.names[: MOST_BARS * 2 // 3]
    capital, risk = groups.capital[: len(names)], np.nan_to_num(groups.risk[: len(names)])
    data, labels = [], []
    for values, colour, ink, offset, noun in (
        (capital, PALE, GREY, -0.19, "capital"),
        (risk, ACCENT, ACCENT, 0.19, "risk"),
    ):
        data.append(_bars(values, colour, offset, 0.36))
        places = 0 if capital.max() > 0.05 else 2
        labels += [
            label(
                max(value, 0),
                row + offset,
                percent(value, places) + f" of {noun}" * (row == 0),
                ink,
                level="middle",
                xshift=4,
            )
            for row, value in enumerate(values)
        ]
    noun = "strategy" if groups.by_strategy else "manager"
    title = f"Capital and risk by {noun}" + f": the {len(names)} with the most risk" * (
        len(names) < len(groups.names)
    )
    return Chart(title, _rows_figure(data, _with_room(capital, risk), names, labels, row=40))


def alphas_chart(performance: Performance) -> Chart | None:
    """The largest holdings, and any that are mostly the market. None if no holding has a shrunk alpha."""
    exposures, today, paying = (
        performance.exposures,
        performance.pro_forma.today,
        paying_for_market(performance),
    )
    shrunk, raw = exposures.shrunk, exposures.regression.alpha
    known = np.flatnonzero(~np.isnan(shrunk.mean) & (today > 0))
    if not known.size:
        return None
    shown = known[np.lexsort((-today[known], ~np.isin(known, paying[: MOST_ALPHAS // 3])))[:MOST_ALPHAS]]
    shown = shown[np.argsort(-shrunk.mean[shown], kind="stable")]
    rows, gaps = np.arange(len(shown)), np.full(len(shown), np.nan)
    ranges = np.column_stack([shrunk.low[shown], shrunk.high[shown], gaps]).ravel()
    data = [
        line(ranges, rows.repeat(3), PALE, 2),
        points(raw[shown], rows, GREY, 7, "circle-open", hovertemplate="Raw: %{x:.1%}<extra></extra>"),
        points(shrunk.mean[shown], rows, ACCENT, 8, hovertemplate="Shrunk: %{x:.1%}<extra></extra>"),
    ]
    across = axis("Alpha a year", padded(ranges, raw[shown], [0]), tickformat=".1~%", showgrid=True)
    plot = _rows_figure(data, across, [performance.roster.names[row] for row in shown], [], row=22)
    part = f": {len(shown)} of {known.size:,} holdings" * (len(shown) < known.size)
    return Chart(f"Alpha on the record (○), and shrunk (●) with its 95% range{part}", plot)
