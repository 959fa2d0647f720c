"""Who has data when."""

import numpy as np

from components.figures.style import GREY, PALE, Chart, axis, figure, line, safe
from core.platform.returns import Returns

MOST_NAMED = 40
MOST_ROWS = 300
MOST_STEPS = 400


def coverage(returns: Returns, everyone: tuple[str, ...], ranked: set[str]) -> Chart:
    present, periods = returns.present, returns.period_names
    order = np.lexsort((-present.sum(axis=0), present.argmax(axis=0)))
    shown = order[np.linspace(0, order.size - 1, min(order.size, MOST_ROWS)).astype(int)]
    step = -(-len(present) // MOST_STEPS)
    coarse = np.logical_or.reduceat(present[:, shown], np.arange(0, len(present), step)).T
    row, edge = np.nonzero(np.diff(coarse, prepend=False, append=False))
    named, data = shown.size <= MOST_NAMED, []
    for is_ranked, colour, dash in ((True, GREY, "solid"), (False, PALE, "dot" if named else "solid")):
        ours = np.array([everyone[i] in ranked for i in shown])[row[::2]] == is_ranked
        spans = np.column_stack([edge[::2] * step, edge[1::2] * step, np.full(ours.size, np.nan)])[ours]
        data.append(
            line(
                spans.ravel() - 0.5,
                row[::2][ours].repeat(3),
                colour,
                (8 if is_ranked else 3) if named else max(300 / shown.size, 1),
                dash,
            )
        )
    ticks = np.unique(np.linspace(0, len(periods) - 1, 7).astype(int))
    across = axis(
        span=(-0.5, len(coarse.T) * step - 0.5),
        tickvals=ticks.tolist(),
        ticktext=[periods[i] for i in ticks],
        showgrid=True,
        automargin=True,
    )
    names = (
        {
            "tickvals": list(range(shown.size)),
            "ticktext": [safe(everyone[i]) for i in shown],
            "automargin": True,
        }
        if named
        else {"visible": False}
    )
    plot = figure(
        data,
        across,
        axis(span=(shown.size - 0.4, -0.6), showgrid=False, **names),
        margin={"l": 30, "r": 36, "t": 8, "b": 30},
        height=70 + 18 * shown.size if named else 380,
    )
    sample = f" (an even sample of {MOST_ROWS})" if order.size > MOST_ROWS else ""
    return Chart(f"Who has data when: a line a series, paler if not ranked{sample}", plot)
