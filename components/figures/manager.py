"""One manager: how its estimate evolved, and where it stands among its peers."""

import numpy as np

from components.figures.performance import over_time, time_figure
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
    visible,
)
from core.performance.evolution import Evolution
from core.platform.returns import Returns
from core.report.manager import evolution_finding
from core.review.review import Review


def evolution_chart(review: Review, evolution: Evolution, returns: Returns) -> Chart:
    when, number = evolution.periods, review.number
    dots = {"mode": "lines+markers", "marker": {"size": 5}}
    data = [
        over_time(when, evolution.high, ACCENT_WASH, 0, "95% high: %{y:.2f}"),
        over_time(
            when, evolution.low, ACCENT_WASH, 0, "95% low: %{y:.2f}", fill="tonexty", fillcolor=ACCENT_WASH
        ),
        over_time(when, evolution.centre, GREY, 1.2, "Platform mean: %{y:.2f}", dash="dot"),
        over_time(when, evolution.record, INK, 1.4, "Record: %{y:.2f}") | dots,
        over_time(when, evolution.mean, ACCENT, 2.8, "Estimate: %{y:.2f}") | dots,
    ]
    lines = [
        (f"<b>Estimate {number(evolution.mean[-1])}</b>", evolution.mean, ACCENT),
        (f"Record {number(evolution.record[-1])}", evolution.record, INK),
        (f"Platform mean {number(evolution.centre[-1])}", evolution.centre, GREY),
    ]
    span = padded(evolution.record, evolution.centre, evolution.low, evolution.high, [0])
    labels = end_labels(
        {said: values[-1] for said, values, _ in lines}, {said: ink for said, _, ink in lines}, span
    )
    labels.append(label(0, evolution.high[-1], "95% range", ACCENT, "right", "top") | {"x": str(when[-1])})
    up = axis("Sharpe ratio", span, zeroline=True, zerolinecolor=PALE)
    return Chart(evolution_finding(review, evolution), time_figure(data, up, labels, returns))


def peers_chart(review: Review) -> Chart:
    """Those of the same strategy who are held or are candidates."""
    roster, focus, raw, mean = review.records.roster, review.focus, review.records.raw, review.posterior.mean
    strategy = roster.strategy[focus]
    peers = np.flatnonzero(
        (roster.strategy == strategy) & review.contenders & (np.arange(len(roster)) != focus)
    )
    peers = peers[visible(raw[peers], mean[peers])]
    hover: Spec = {
        "text": [safe(roster.names[row]) for row in peers],
        "hovertemplate": "%{text}<extra></extra>",
    }
    # Never so close up that a difference far inside the doubt looks large.
    doubt = review.posterior.sd[focus] * np.array([-1, 1])
    across, up = (padded(each[peers], each[focus] + doubt, share=0.1) for each in (raw, mean))
    data = [
        line(across, [mean[focus]] * 2, PALE, 1, "dot"),
        points(raw[peers], mean[peers], **hover),
        points([raw[focus]], [mean[focus]], ACCENT, 11),
    ]
    side = "right" if raw[focus] > np.mean(across) else "left"
    named = label(raw[focus], mean[focus], safe(review.focus_name), ACCENT, side, yshift=6)
    plot = figure(data, axis("Record", across), axis("Estimate", up), [named], height=250)
    return Chart(
        f"{review.focus_name} among {f'the {strategy} managers' if strategy else 'the other managers'}", plot
    )
