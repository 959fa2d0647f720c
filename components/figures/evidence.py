"""The Evidence page's figures."""

import numpy as np

from components.figures.review import tau_axis_end
from components.figures.style import (
    ACCENT,
    GREY,
    INK,
    PALE,
    Chart,
    Spec,
    area,
    axis,
    end_labels,
    figure,
    height_axis,
    histogram,
    label,
    line,
    padded,
    points,
    safe,
)
from core.arrays import Floats
from core.evidence.backtest import Backtest
from core.evidence.mcmc_check import Check
from core.evidence.priors import Comparison, estimates_by_tau
from core.review.review import Review

STROKES = [
    (INK, "solid"),
    (ACCENT, "solid"),
    (INK, "dash"),
    (GREY, "dashdot"),
    (ACCENT, "dot"),
    (GREY, "longdash"),
]
MOST_LINES = 80


def curves(at: Floats, named: dict[str, Floats], x_title: str, y_title: str) -> Spec:
    """Rules for shrinking, against the face-value diagonal, each labelled at its end."""
    named = {"Face value": at} | named
    strokes = dict(zip(named, [(PALE, "dot"), *STROKES], strict=False))
    upward = padded(*named.values())
    data = [line(at, values, strokes[name][0], 1.8, strokes[name][1]) for name, values in named.items()]
    ends = {name: values[~np.isnan(values)][-1] for name, values in named.items()}
    colours = {name: GREY if colour == PALE else colour for name, (colour, _) in strokes.items()}
    margin = {"l": 48, "r": 10 + 7 * max(map(len, named)), "t": 8, "b": 44}
    return figure(
        data,
        axis(x_title, at[[0, -1]]),
        axis(y_title, upward),
        end_labels(ends, colours, upward),
        margin=margin,
    )


def priors_compared(comparison: Comparison, review: Review) -> Chart:
    ends = [values[-1] for name, values in comparison.curves.items() if name != "Tweedie"]
    record = "Net record" if comparison.approximate else "Record"
    title = (
        f"A {record.lower()} of {review.number(comparison.at[-1])} with a typical error becomes"
        f" {review.number(min(ends))} to {review.number(max(ends))}"
    )
    return Chart(title, curves(comparison.at, comparison.curves, record, "Estimate"))


def by_tau(review: Review) -> Chart:
    assert review.learnt is not None
    spread, records = review.learnt.tau, review.records
    taus = np.linspace(
        0, min(tau_axis_end(review), 1.6 * spread.quantile(0.995)), 21 if len(records) <= 100 else 9
    )
    estimates = estimates_by_tau(review, taus)
    shown = np.argsort(estimates[-1])[
        np.linspace(0, len(records) - 1, min(len(records), MOST_LINES)).astype(int)
    ]
    crowd = np.vstack([estimates[:, shown], np.full(shown.size, np.nan)]).T.ravel()
    fine = np.linspace(0, taus[-1], 200)
    data = [
        line(np.tile(np.append(taus, np.nan), shown.size), crowd, "rgba(107,101,91,0.35)", 1),
        line(taus, estimates[:, review.focus], ACCENT, 2.5),
        area(fine, spread.density(fine), "rgba(107,101,91,0.4)") | {"yaxis": "y2"},
    ]
    labels = [
        label(
            taus[-1], estimates[-1, review.focus], f"<b>{safe(review.focus_name, 26)}</b>", ACCENT, "right"
        ),
        label(1, 0.02, "What the records say of τ", side="right", xref="paper", yref="paper"),
    ]
    plausible = np.interp(np.linspace(*spread.interval()), taus, estimates[:, review.focus])
    low, high = review.number(plausible.min()), review.number(plausible.max())
    reach = f"stays at {low}" if low == high else f"runs from {low} to {high}"
    title = f"Over the plausible spreads, {review.focus_name} {reach}"
    upward = axis("Estimate", padded(crowd, estimates[:, review.focus], share=0.1), domain=[0.24, 1])
    plot = figure(
        data,
        axis("Spread of true skill (τ)", taus[[0, -1]], anchor="y2"),
        upward,
        labels,
        yaxis2=height_axis() | {"domain": [0, 0.2]},
    )
    return Chart(title, plot)


def winners(result: Backtest) -> Chart:
    trials = result.trials
    at = np.arange(len(trials))
    series = {
        "Record": ([each.forecast[0, each.winner] for each in trials], GREY, "circle-open"),
        "Shortlist's forecast": ([each.forecast[-1, each.winner] for each in trials], ACCENT, "diamond"),
        "Delivered": ([each.outcome[each.winner] for each in trials], INK, "circle"),
    }
    names = [f"{safe(each.names[each.winner])}, {each.label}" for each in trials]
    data = [line(at, values, colour, 1) for values, colour, _ in series.values()]
    data += [
        points(at, values, colour, 8, symbol, text=names, hovertemplate="%{text}<br>%{y:.2f}<extra></extra>")
        for values, colour, symbol in series.values()
    ]
    upward = padded(*(values for values, _, _ in series.values()), share=0.1)
    ends = {
        name: known[-1]
        for name, (values, _, _) in series.items()
        if (known := [v for v in values if not np.isnan(v)])
    }
    ticks = at[:: -(-at.size // 6)]
    across = axis(
        "End of the fitted window",
        (-0.5, at.size - 0.5),
        tickvals=ticks.tolist(),
        ticktext=[trials[i].label.split(" to ")[-1] for i in ticks],
    )
    labels = end_labels(ends, {name: colour for name, (_, colour, _) in series.items()}, upward)
    return Chart(
        "Each window's best record, and what followed",
        figure(
            data, across, axis("Sharpe ratio", upward), labels, margin={"l": 48, "r": 124, "t": 8, "b": 44}
        ),
    )


def sampled_tau(check: Check) -> Spec:
    edges = np.linspace(check.exact.quantile(0.0005), check.exact.quantile(0.995), 40)
    at = np.linspace(edges[0], edges[-1], 150)
    exact = check.exact.density(at)
    labels = [
        label(
            1, 1, "Line: computed curve<br>Bars: draws", side="right", level="top", xref="paper", yref="paper"
        )
    ]
    data = [histogram(check.tau.ravel(), edges, "rgba(107,101,91,0.3)"), line(at, exact, INK, 2)]
    return figure(data, axis("Spread of true skill (τ)"), height_axis(1.25 * exact.max()), labels)


def traces(check: Check) -> Spec:
    at = np.arange(0, check.tau.shape[1], max(check.tau.shape[1] // 200, 1))
    data = [
        line(at, chain[at], colour, 0.8)
        for chain, colour in zip(check.tau, (INK, GREY, PALE, ACCENT), strict=True)
    ]
    return figure(data, axis("Draw, in each of four chains"), axis("Spread (τ)"))
