"""The forest plot."""

import numpy as np

from components.figures.style import (
    ACCENT,
    GREY,
    INK,
    PALE,
    RULE,
    Chart,
    Spec,
    axis,
    figure,
    label,
    line,
    padded,
    points,
    safe,
)
from core.allocation.ranking import Ranking
from core.phrases import chance

ROW_HEIGHT = 20
SYMBOLS = {"Shortlist": "triangle-up", "Watch list": "triangle-down", "": "circle"}


def forest(ranking: Ranking, most: int = 300, name_length: int = 90) -> Chart:
    """A row a manager, best first. Of more than `most`, the two ends."""
    review, order = ranking.review, ranking.order
    hidden = max(order.size - most, 0)
    shown = np.delete(order, np.arange(hidden) + most * 2 // 3)
    rows = np.arange(shown.size) + ((np.arange(shown.size) >= most * 2 // 3) if hidden else 0)
    mean, (low, high) = review.posterior.mean[shown], (end[shown] for end in review.intervals)
    names, lists = [review.records.names[i] for i in shown], [ranking.labels[i] for i in shown]
    colours = [
        ACCENT if i == ranking.allocation.manager else INK if listed else GREY
        for i, listed in zip(shown, lists, strict=True)
    ]
    gaps = np.full(shown.size, np.nan)
    estimates = points(
        mean,
        rows,
        text=[safe(name, 120) for name in names],
        hovertemplate="%{text}<br>Shrunk estimate %{x:.2f}<extra></extra>",
    )
    estimates["marker"] = {
        "color": colours,
        "symbol": [SYMBOLS[listed] for listed in lists],
        "size": [11 if listed else 7 for listed in lists],
    }
    extent = rows[-1] + 0.7, -0.7
    data = [
        line([review.hurdle] * 2, extent, GREY, 1, "dot"),
        line(np.column_stack([low, high, gaps]).ravel(), rows.repeat(3), PALE, 2),
        estimates,
        points([], [], yaxis="y2"),
    ]
    best, worst = ranking.rank_intervals[:, shown]
    ranks = [
        f"{first:,.0f} to {last:,.0f}  ·  {chance(top)}"
        for first, last, top in zip(best, worst, ranking.p_top[shown], strict=True)
    ]
    marks = {"Shortlist": " ▲", "Watch list": " ▼", "": ""}
    ticks: Spec = {"tickmode": "array", "tickvals": rows.tolist(), "showgrid": False, "automargin": True}
    labels = [label(1, 1, "True rank (95%) ·<br>chance in top five", xref="paper", yref="paper", xshift=2)]
    if hidden:
        labels.append(
            label(
                0.5,
                most * 2 // 3,
                f"… {hidden:,} managers between …",
                side="center",
                level="middle",
                xref="paper",
            )
        )
    plot = figure(
        data,
        axis(
            "True Sharpe ratio, with 95% range; the dotted line is the hurdle",
            padded(low, high, review.hurdle),
            side="top",
            showgrid=True,
            gridcolor=RULE,
        ),
        axis(
            span=extent,
            ticktext=[
                safe(name, name_length) + marks[listed] for name, listed in zip(names, lists, strict=True)
            ],
            **ticks,
        ),
        labels,
        yaxis2=axis(
            span=extent, ticktext=ranks, overlaying="y", side="right", tickfont={"color": GREY}, **ticks
        ),
        height=int(ROW_HEIGHT * (rows[-1] + 1) + 62),
        margin={"l": 90, "r": 130, "t": 52, "b": 6},
    )
    return Chart("▲ marks the shortlist and ▼ the watch list", plot)
