"""The bridge from a record to its estimate."""

from components.figures.style import ACCENT, GREY, INK, PALE, Chart, axis, figure, label, line, padded, safe
from core.phrases import decimal
from core.report.bridge import steps
from core.review.review import Review

ROW_HEIGHT = 34


def bridge(review: Review) -> Chart:
    """For the manager in focus: a row a step, read downward."""
    found, number = steps(review), review.number
    record, estimate = found[0].start, found[-1].end
    rows = [
        ("Record", 0.0, record, GREY, number(record)),
        *(
            (each.label, each.start, each.end, PALE, decimal(each.end - each.start, review.decimals, True))
            for each in found
        ),
        ("<b>Estimate</b>", 0.0, estimate, ACCENT, f"<b>{number(estimate)}</b>"),
    ]
    names, starts, ends, colours, texts = zip(*rows, strict=True)
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(rows))),
        "base": starts,
        "x": [end - start for start, end in zip(starts, ends, strict=True)],
        "width": 0.6,
        "marker": {"color": colours},
        "hoverinfo": "skip",
    }
    joins = [line([end] * 2, [row - 0.3, row + 1.3], GREY, 1, "dot") for row, end in enumerate(ends[:-1])]
    labels = [
        label(max(start, end), row, text, INK, level="middle", xshift=5)
        for row, (start, end, text) in enumerate(zip(starts, ends, texts, strict=True))
    ]
    low, high = padded(starts, ends, share=0.02)
    plot = figure(
        [bars, *joins],
        axis(safe(review.records.metric, 24), (low, high + 0.14 * (high - low))),
        axis(span=(len(rows) - 0.5, -0.5), tickvals=bars["y"], ticktext=names, showgrid=False),
        labels,
        margin={"l": 120, "r": 12, "t": 8, "b": 44},
        height=ROW_HEIGHT * len(rows) + 52,
    )
    return Chart(
        f"{review.focus_name}: from a record of {number(record)} to an estimate of {number(estimate)}", plot
    )
