"""Naming the limits that cannot all be kept."""

from dataclasses import replace

import numpy as np

from core.allocation.limits import Limits, Rule
from core.allocation.tickets import search
from core.arrays import Bools
from core.errors import InputError
from core.phrases import counted, listed, money, percent

# Lifted in this order, so that the committee's own limits, which it can change, are the last to go.
RULES: tuple[Rule, ...] = ("ticket", "minimum", "maximum", "closed", "lock-up", "floor", "turnover", "cap")


class Conflict(InputError):
    """No allocation keeps every limit."""


def check_cap(limits: Limits) -> None:
    """The two conflicts that are common, and whose cure is plain."""
    portfolio, cap = limits.portfolio, limits.cap / limits.total
    funds = portfolio.open_funds
    if funds * limits.cap < limits.total - limits.slack:
        raise Conflict(
            f"A cap of {cap * 100:g}% on each of {counted(funds, 'open fund')} places only"
            f" {percent(funds * cap)} of the capital. Raise the cap to {percent(1 / funds + 5e-5, 2)} or"
            " more."
        )
    excess = np.maximum(np.bincount(portfolio.funds, limits.current) - limits.cap, 0).sum()
    if (excess := excess + min(limits.flow, 0)) > limits.turnover + limits.slack:
        raise Conflict(
            f"Meeting the cap of {cap * 100:g}% means moving {percent(excess / portfolio.total)} of the"
            f" capital, but the limit on capital moved is {limits.turnover / portfolio.total * 100:g}%."
            " Raise one of them."
        )


def _needed(limits: Limits) -> tuple[Limits, list[Rule]]:
    """Lifts each limit without which the rest still conflict. What is left is the conflict."""
    needed = []
    for rule in RULES:
        if search(limits.without(rule), limits.current) is None:
            limits = limits.without(rule)
        else:
            needed.append(rule)
    for band in limits.bands:
        fewer = replace(limits, bands=tuple(other for other in limits.bands if other is not band))
        limits = fewer if search(fewer, limits.current) is None else limits
    return limits, needed


def conflict_in(limits: Limits) -> Conflict:
    limits, needed = _needed(limits)
    portfolio, total, unit = limits.portfolio, limits.total, limits.portfolio.roster.money
    above_cap = np.bincount(portfolio.funds, limits.current)[portfolio.funds] > limits.cap
    outside = (limits.current > limits.maximum) | ((limits.current > 0) & (limits.current < limits.minimum))
    suspects = np.any([above_cap, outside, *(band.members for band in limits.bands)], axis=0)

    def of(terms: str, among: Bools) -> str:
        rows = np.flatnonzero(among & suspects if (among & suspects).any() else among & portfolio.tradable)
        return f"the {terms} of {listed([portfolio.roster.names[row] for row in rows], 4)}"

    ranked = total - limits.current[portfolio.ranked :].sum()
    words = {
        "ticket": f"the smallest ticket of {money(limits.ticket, unit)}",
        "minimum": of("minimum holding", limits.minimum > 0),
        "maximum": of("maximum holding", np.isfinite(limits.maximum)),
        "closed": of("closure to new money", limits.closed),
        "lock-up": of("lock-up", limits.locked),
        "floor": f"the floor of {percent(limits.floor / ranked, 2)} on expected return",
        "turnover": f"the limit of {limits.turnover / portfolio.total * 100:g}% on capital moved",
        "cap": f"the cap of {limits.cap / total * 100:g}% on a fund",
    }
    named = [words[rule] for rule in reversed(needed)] + [
        f"the band of {band.low / total * 100:g}% to {band.high / total * 100:g}% on {band.strategy}"
        for band in limits.bands
    ]
    if limits.flow:
        named.append(f"the {'in' if limits.flow > 0 else 'out'}flow of {money(abs(limits.flow), unit)}")
    if len(named) == 1:
        return Conflict(f"No trades can meet {named[0]}. Loosen it.")
    return Conflict(f"These limits conflict: {'; '.join(named)}. Loosen one of them.")
