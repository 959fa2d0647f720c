"""The Review page's three figures. Their axes depend on the data alone, so they hold still under a slider."""

from collections.abc import Iterable

import numpy as np

from components.figures.labels import LINE, clearest
from components.figures.style import (
    ACCENT,
    ACCENT_WASH,
    GREY,
    GREY_WASH,
    INK,
    PALE,
    Chart,
    Spec,
    area,
    axis,
    figure,
    height_axis,
    label,
    line,
    padded,
    points,
    safe,
    visible,
)
from core.arrays import Floats
from core.model.pooling import SharedEffects
from core.phrases import a_chance, chance, span
from core.report.verdict import tau_plausibility
from core.review.review import SMALL_TAU, Review


def _metric(review: Review) -> str:
    return safe(review.records.metric, 24)


def _managers(review: Review, y: Floats, what: str) -> list[Spec]:
    """A point a manager, each carrying its id so that a click can move the focus."""
    records, focus, digits = review.records, review.focus, f":.{review.decimals}f"
    known = np.flatnonzero(~np.isnan(y))
    hover = f"%{{text}}<br>Record %{{x{digits}}}<br>{what} %{{y{digits}}}<extra></extra>"
    return [
        points(
            records.raw[shown],
            y[shown],
            colour,
            size,
            text=[safe(records.names[i], 80) for i in shown],
            customdata=[records.roster.ids[i] for i in shown],
            hovertemplate=hover,
        )
        for shown, colour, size in (
            (
                known[visible(records.raw[known], y[known])],
                "rgba(107,101,91,0.55)",
                7 if known.size < 150 else 5,
            ),
            (np.array([focus]), ACCENT, 12),
        )
    ]


def _focus_label(review: Review, y: float, across: tuple[float, float]) -> Spec:
    x = review.records.raw[review.focus]
    on_right = x > np.mean(across)
    name = f"<b>{safe(review.focus_name, 26)}</b>"
    return label(x, y, name, ACCENT, "right" if on_right else "left", xshift=-6 if on_right else 6, yshift=5)


def _among_points(
    review: Review, y: Floats, across: tuple[float, float], places: Iterable[Spec], bar: Iterable[float] = ()
) -> list[Spec]:
    """Labels for the manager in focus, for a line at one of these `places`, and for face value.

    `bar` holds the heights of further marks at the focus manager's record.
    """
    labels = [] if np.isnan(y[review.focus]) else [_focus_label(review, y[review.focus], across)]
    on_diagonal = (
        label(at, at, "Face value", side=side, level=level, xshift=shift)
        for shares, side, level, shift in (
            ((0.86, 0.74, 0.62), "right", "bottom", -4),
            ((0.1, 0.22), "left", "top", 4),
        )
        for at in np.interp(shares, (0, 1), across)
    )
    heights = np.append(y, list(bar))
    x = np.append(review.records.raw, np.full(heights.size - y.size, review.records.raw[review.focus]))
    for choices in (places, on_diagonal):
        labels.insert(0, clearest(choices, labels, x, heights, {"x": across, "y": across}))
    return labels


def shrinkage(review: Review) -> Chart:
    records, post, focus = review.records, review.posterior, review.focus
    across = low, high = padded(records.raw, review.usual.posterior.mean)
    record = records.raw[focus]
    data = [
        line(across, across, PALE, 1, "dash"),
        line(across, [post.centre] * 2, PALE, 1),
        line([record] * 2, review.focus_interval, ACCENT, 1.5),
        *_managers(review, post.mean, "Shrunk estimate"),
    ]
    mean = f"Platform mean {review.number(post.centre)}"
    at_either_end = (
        label(end, post.centre, mean, side=side, level=level, yshift=sign * gap)
        for gap in (0, LINE / 2, LINE, 2 * LINE, 3 * LINE)
        for level, sign in (("bottom", 1), ("top", -1))
        for end, side in ((low, "left"), (high, "right"))
    )
    labels = _among_points(review, post.mean, across, at_either_end, np.linspace(*review.focus_interval, 12))
    title = f"A typical record counts for {chance(float(np.median(post.own_weight)))} of its estimate"
    return Chart(
        title,
        figure(data, axis(f"Record ({_metric(review)})", across), axis("Shrunk estimate", across), labels),
    )


def later_results(review: Review) -> Chart:
    """Record against next period, with what face value and shrinkage each predicted."""
    records, mean = review.records, review.posterior.mean
    later = records.next_period
    assert later is not None
    across = low, high = padded(records.raw, later)
    slope, intercept = np.linalg.lstsq(np.column_stack([records.raw, np.ones(len(records))]), mean)[0]
    fitted = intercept + slope * np.array(across)
    data = [
        line(across, across, PALE, 1, "dash"),
        line(across, fitted, INK),
        *_managers(review, later, "Next period"),
    ]
    at_either_end = (
        label(end, height, "Shrunk", INK, side, level, yshift=shift)
        for level, shift in (("top", -10), ("bottom", 10))
        for end, height, side in ((high, fitted[1], "right"), (low, fitted[0], "left"))
    )
    labels = _among_points(review, later, across, at_either_end)
    face, shrunk = (np.nanmean((forecast - later) ** 2) for forecast in (records.raw, mean))
    change = shrunk / max(face, 1e-300) - 1
    title = (
        f"Shrinking {'cut' if change < 0 else 'raised'} the error in forecasting the next period by"
        f" {min(abs(change), 99):.0%}"
    )
    return Chart(
        title, figure(data, axis(f"Record ({_metric(review)})", across), axis("Next period", across), labels)
    )


def tau_axis_end(review: Review) -> float:
    """A round number past the spreads worth trying."""
    spread, typical = review.recorded_spread, float(np.median(review.records.se))
    reach = 1.3 * spread.quantile(0.975) if spread else 3 * (review.under(tau=None).prior.tau or typical)
    reach = float(np.maximum(reach, 1.2 if review.records.is_sharpe else typical))
    unit = 10 ** np.floor(np.log10(reach))
    return float(
        unit * next(round_ for round_ in (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10) if round_ * unit >= reach * 0.999)
    )


def tau_posterior(review: Review) -> Chart:
    end, fixed, number = tau_axis_end(review), review.prior.tau, review.number
    x_axis = axis("Spread of true skill (τ)", (0, end))
    if review.learnt is None:
        tau = review.posterior.tau.mean
        mark = (
            [line([tau] * 2, [0, 0.9], ACCENT, 2)],
            [label(tau, 0.9, f"Set at {number(tau)}", ACCENT, "center")],
        )
        return Chart(
            "Too few managers to learn how much skill varies",
            figure(mark[0], x_axis, height_axis(1), mark[1]),
        )
    spread = review.learnt.tau
    low, high = spread.interval()
    at, inside = (
        np.linspace(spread.quantile(0), min(spread.quantile(0.9995), end), 120),
        np.linspace(low, high, 80),
    )
    peak = float(spread.density(at).max())
    data = [
        area(inside, spread.density(inside) / peak, GREY_WASH),
        line(at, spread.density(at) / peak, INK, 2),
    ]
    small = SMALL_TAU if review.records.is_sharpe else SMALL_TAU * end
    facts = (
        f"Shaded: 95% range, {number(low)} to {number(high)}<br>Chance that τ is below {small:.2g}:"
        f" {chance(spread.prob_below(small))}"
    )
    labels = [label(1, 1, facts, side="right", level="top", xref="paper", yref="paper")]
    if (plug_in := review.plug_in_tau) is not None:
        on_curve, on_right = float(spread.density(np.array([plug_in]))[0]) / peak, plug_in > 0.6 * end
        data.append(points([plug_in], [on_curve], INK, 9, "diamond", cliponaxis=False))
        side, shift = ("right", -6) if on_right else ("left", 6)
        labels.insert(
            0,
            label(plug_in, on_curve, f"Empirical Bayes {number(plug_in)}", INK, side, xshift=shift, yshift=2),
        )
    shared = isinstance(review.posterior.pool, SharedEffects)
    between = "among managers who are alike" if shared else "from manager to manager"
    title = f"True skill varies by about {number(spread.mean)} {between}"
    if review.outlying.any() and review.prior.family != "normal":
        title += ", outliers aside"
    if review.indistinguishable:
        title = f"True skill may not vary at all {between}"
    if fixed is not None:
        data.append(line([fixed] * 2, [0, 1.02], ACCENT, 2, cliponaxis=False))
        labels.append(
            label(
                min(fixed, end),
                1.02,
                f"<b>Fixed at {number(fixed)}</b>",
                ACCENT,
                "right" if fixed > 0.75 * end else "left",
            )
        )
        title = tau_plausibility(review) or title
    return Chart(title, figure(data, x_axis, height_axis(1.36), labels))


def _luck_to_come(review: Review) -> float:
    usual = review.usual.posterior
    later = usual.predictive(review.focus, review.assumptions.horizon)
    return float(later.sd[0] ** 2 - usual.sd[review.focus] ** 2)


def predictive(review: Review) -> Chart:
    records, focus, number = review.records, review.focus, review.number
    truth, later = review.posterior.marginals[[focus]], review.next_period
    luck_to_come = _luck_to_come(review)
    record, reach = records.raw[focus], 3 * max(np.sqrt(luck_to_come), records.se[focus])
    middle = float(np.median(records.estimate))
    across = low, high = padded(
        [min(middle, record) - reach, max(middle + reach, record + reach / 2), 0], share=0.02
    )
    at = np.linspace(low, high, 110)
    close = np.clip(truth.mean[0] + truth.sd[0] * np.linspace(-5, 5, 90), low, high)
    losses = np.linspace(low, 0, 40)
    belief, result, lost = (
        each.density(where[:, None])[:, 0] for each, where in ((truth, close), (later, at), (later, losses))
    )
    # Two storeys, so that what is true and what will be seen are never read as one thing.
    data = [
        line(across, [1.4] * 2, PALE, 1),
        line(close, 1.4 + belief / belief.max(), ACCENT, 2, fill="tonexty", fillcolor=ACCENT_WASH),
        area(losses, lost / result.max(), "rgba(31,29,26,0.35)"),
        line(at, result / result.max(), INK, 2),
        line([record] * 2, [0, 2.62], GREY, 1, "dot"),
    ]
    when = f"Next {span(review.assumptions.horizon)}" if review.recorded_years else "On a repeat"
    labels = [
        label(truth.mean[0], 2.4, f"<b>True {_metric(review)}</b>", ACCENT, "center"),
        label(later.mean[0], 1, f"<b>{when}</b>", INK, "center"),
        label(
            0,
            max(lost.max() / result.max(), 0.1),
            f"Loss {chance(review.chance_of_loss)}",
            INK,
            "right" if low < -0.12 * (high - low) else "left",
            xshift=-4,
        ),
        label(
            record,
            2.62,
            f"Record {number(record)}",
            side="right" if record > low + 0.8 * (high - low) else "center",
        ),
    ]
    title = f"{review.focus_name} has {a_chance(review.chance_of_matching)} of matching the record"
    return Chart(title, figure(data, axis(_metric(review), across), height_axis(2.85), labels))
