"""The trades, what past weights earned, and the forest plot."""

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
    compact,
    end_labels,
    figure,
    label,
    line,
    padded,
    points,
    safe,
)
from core.allocation.allocation import SUGGESTED, Plan
from core.allocation.ranking import Ranking
from core.evidence.weights import OURS, WeightsBacktest
from core.phrases import chance, money, percent

ROW_HEIGHT = 20
MOST_TRADES = 12
COMMON_VOLATILITY = 0.05
HATCHED = {"color": ACCENT, "pattern": {"shape": "/", "solidity": 0.75}}
SYMBOLS = {"Shortlist": "triangle-up", "Watch list": "triangle-down", "": "circle"}


def trade_bars(plans: list[Plan]) -> Chart | None:
    """The largest trades of the proposal and the suggestion, or of whichever has any."""
    if not (plans := [plan for plan in plans if plan.effect.trades]):
        return None
    portfolio = plans[0].limits.portfolio
    names, unit = portfolio.roster.names, portfolio.roster.money
    trades = np.array([plan.amounts - portfolio.current for plan in plans])
    size = (np.abs(trades) / np.abs(trades).max(axis=1, keepdims=True)).max(axis=0)
    shown = np.argsort(-size, kind="stable")[: min(np.count_nonzero(size), MOST_TRADES)]
    shown = shown[np.lexsort(trades[::-1, shown])]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": plan.name,
            "x": compact(amounts),
            "y": list(range(shown.size)),
            "text": [safe(money(amount, unit, signed=True)) if amount else "" for amount in amounts],
            "textposition": "outside",
            "textfont": {"size": 11},
            "constraintext": "none",
            "cliponaxis": False,
            "marker": {"color": GREY} if plan.name == SUGGESTED else HATCHED,
            "hoverinfo": "skip",
        }
        for plan, amounts in zip(plans, trades[:, shown], strict=True)
    ]
    rows: Spec = {"tickvals": list(range(shown.size)), "ticktext": [safe(names[row], 26) for row in shown]}
    plot = figure(
        bars,
        axis(span=padded(trades[:, shown], 0, share=0.3), visible=False),
        axis(span=(-0.6, shown.size - 0.4), showgrid=False, automargin=True, **rows),
        shapes=[
            {
                "type": "line",
                "x0": 0,
                "x1": 0,
                "y0": 0,
                "y1": 1,
                "yref": "paper",
                "line": {"color": INK, "width": 1},
            }
        ],
        showlegend=len(plans) > 1,
        legend={"x": 1, "y": 0, "xanchor": "right", "itemclick": False, "itemdoubleclick": False},
        height=max((14 + 8 * len(plans)) * shown.size + 16, 120),
        margin={"l": 90, "r": 12, "t": 8, "b": 8},
    )
    whose = " and ".join(plan.name.lower() for plan in plans)
    some = f"{shown.size} largest " * bool(shown.size < np.count_nonzero(size))
    return Chart(f"The {some}{whose} trades", plot)


def weights_delivered(result: WeightsBacktest) -> Chart:
    """Scaled to one volatility, so that the highest line has the highest Sharpe ratio."""
    earned = np.cumsum(100 * COMMON_VOLATILITY * result.returns / result.delivered.volatility, axis=0)
    years, span = np.arange(1, len(earned) + 1) / result.per_year, padded(earned, 0)
    colours = {method: ACCENT if method == OURS else GREY for method in result.methods}
    dashes = ("dot", "dash", "solid", "solid")
    plot = figure(
        [
            line(years, each, colours[method], dash=dash)
            for method, each, dash in zip(colours, earned.T, dashes, strict=True)
        ],
        axis(f"Years from {result.periods[0]}"),
        axis("Return, less any cash, %", span),
        end_labels(dict(zip(result.methods, earned[-1], strict=True)), colours, span),
        margin={"l": 48, "r": 120, "t": 8, "b": 44},
    )
    return Chart(f"What each earned, at a volatility of {percent(COMMON_VOLATILITY, 0)}", plot)


def forest(ranking: Ranking, most: int = 300, name_length: int = 90, marked: bool = True) -> Chart:
    """A row a manager, best first. Of more than `most`, the two ends. One may be `marked` in colour."""
    review, order = ranking.review, ranking.order
    accented = ranking.allocation.manager if marked else None
    hidden = max(order.size - most, 0)
    shown = np.delete(order, np.arange(hidden) + most * 2 // 3)
    rows = np.arange(shown.size) + ((np.arange(shown.size) >= most * 2 // 3) if hidden else 0)
    mean, (low, high) = review.posterior.mean[shown], (end[shown] for end in review.intervals)
    names, lists = [review.records.names[i] for i in shown], [ranking.labels[i] for i in shown]
    colours = [
        ACCENT if i == accented else INK if listed else GREY for i, listed in zip(shown, lists, strict=True)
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
