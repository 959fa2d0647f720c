"""The Lab page's figures."""

import numpy as np
from scipy.special import betaln

from components.figures.evidence import curves
from components.figures.style import (
    ACCENT,
    GREY,
    GREY_WASH,
    INK,
    Chart,
    Spec,
    area,
    axis,
    figure,
    height_axis,
    histogram,
    label,
    line,
    padded,
)
from core.arrays import Floats
from core.lab.learning import CrossSection
from core.lab.winners_curse import Experiment
from core.phrases import chance, decimal, percent
from core.posterior.mixture import Mixture
from core.toolkit.conjugate import Beta


def _key(entries: list[tuple[str, str]]) -> list[Spec]:
    """Where curves overlap too much for labels to sit on them."""
    return [
        label(1, 1 - 0.075 * row, text, colour, "right", "top", xref="paper", yref="paper")
        for row, (text, colour) in enumerate(entries)
    ]


def winners_curse(experiment: Experiment) -> Chart:
    winners = experiment.winners
    edges = np.linspace(
        *padded(*(np.quantile(winners[name], [0.002, 0.995]) for name in ("Truth", "Record"))), 46
    )
    truth, record, shrunk = (histogram(winners[name], edges) for name in ("Truth", "Record", "Shrunk"))
    data = [truth, line(record["x"], record["y"], INK, 1.5, "dot"), line(shrunk["x"], shrunk["y"], ACCENT, 2)]
    means = {name: decimal(values.mean()) for name, values in winners.items()}
    labels = _key(
        [
            (f"Dotted: best record, {means['Record']}", INK),
            (f"Solid: shrunk, {means['Shrunk']}", ACCENT),
            (f"Shaded: truth, {means['Truth']}", GREY),
        ]
    )
    title = f"The best record averages {means['Record']}, and goes on to deliver {means['Next period']}"
    return Chart(title, figure(data, axis("Sharpe ratio of each platform's winner"), height_axis(), labels))


def distributions(section: CrossSection) -> Chart:
    at = np.linspace(section.at[0], section.at[-1], 300)
    noise = Mixture.of(1.0, section.skill.mean[0], section.se)
    smoothed = section.skill.with_noise((section.skill.sd / 8) ** 2)  # a grid of spreads leaves ripples
    skill, luck = (each.density(at[:, None])[:, 0] for each in (smoothed, noise))
    bars = histogram(
        section.records,
        np.linspace(at[0], at[-1], min(70, 2 + int(2 * section.records.size**0.5))),
        "rgba(107,101,91,0.3)",
    )
    data = [bars, line(at, luck, INK, 1.5, "dash"), line(at, skill, ACCENT, 2)]
    labels = _key([("Solid: skill", ACCENT), ("Dashed: noise", INK), ("Bars: records", GREY)])
    top = 1.08 * min(max(skill.max(), luck.max()), 4 * bars["y"].max())
    return Chart(
        f"{section.records.size:,} records are skill blurred by noise",
        figure(data, axis("Value"), height_axis(top), labels),
    )


def learnt_rule(section: CrossSection) -> Chart:
    exact, centre = next(iter(section.curves.values())), section.skill.mean[0]
    far = max(section.at[-1] - centre, 1e-12)
    kept = [
        (np.interp(centre + step, section.at, exact) - np.interp(centre, section.at, exact)) / step
        for step in (far / 10, far)
    ]
    title = f"A small signal keeps {percent(kept[0], 0)} of its size, and the largest {percent(kept[1], 0)}"
    return Chart(title, curves(section.at, section.curves, "Record", "Estimate"))


def hit_rate(posterior: Beta) -> Chart:
    def density(beta: Beta, at: Floats) -> Floats:
        return np.exp((beta.a - 1) * np.log(at) + (beta.b - 1) * np.log1p(-at) - betaln(beta.a, beta.b))

    assert posterior.prior is not None
    at = np.union1d(
        np.linspace(0.002, 0.998, 200), np.clip(np.linspace(*posterior.interval(0.9999), 100), 0.002, 0.998)
    )
    after, (low, high) = density(posterior, at), posterior.interval()
    data = [
        area(at[at >= 0.5], after[at >= 0.5], GREY_WASH),
        line(at, density(posterior.prior, at), GREY, 1.5, "dash"),
        line(at, after, ACCENT, 2),
    ]
    title = (
        f"Expect a hit rate of {percent(posterior.mean)} (95% range {percent(low)} to {percent(high)}). "
        f"The chance that it beats a coin is {chance(posterior.prob_above(0.5))}"
    )
    labels = _key([("Solid: after the trades", ACCENT), ("Dashed: prior", GREY)])
    return Chart(title, figure(data, axis("True hit rate", (0, 1), tickformat=".0%"), height_axis(), labels))
