"""From the best amounts to trades that can be dealt: round, and none too small."""

import math
from typing import Any

import numpy as np

from core.allocation.limits import Limits
from core.allocation.weights import Aim, best_amounts, linear_limits, most_bought
from core.arrays import Bools, Floats, Ints

MOST_NODES = 200  # of the search. It never looks at a clock, so any machine gives the same trades.
MOST_SEARCHED = 30  # managers
STEPS_IN_A_HOLDING = 30  # at least, in an average one


def _distances(limits: Limits, amounts: Floats) -> Floats:
    """From each of a manager's choices, (4, managers). Staying put wins a near tie."""
    low, high = limits.choices
    gap = np.abs(np.clip(amounts, low, high) - amounts) + np.array([[0], [10], [20], [20]]) * limits.slack
    return np.where(low <= high, gap, np.inf)


def _ranges(limits: Limits, chosen: Ints) -> tuple[Floats, Floats]:
    low, high = (np.take_along_axis(end, chosen[None], axis=0)[0] for end in limits.choices)
    return low, high


def search(limits: Limits, near: Floats) -> tuple[Ints, Floats] | None:
    """A choice for each manager, and amounts, that keep every limit. None if none are found.

    A mixed-integer programme in the amounts, the purchases, and whether each choice is made. Its linear
    relaxation settles all but a few managers' choices, and only the closest calls are searched.
    """
    from scipy import optimize, sparse  # slow to import

    n, unit = len(limits.portfolio), limits.total / len(limits.portfolio)
    low, high = (end / unit for end in limits.choices)
    allowed, (rows, bounds) = low <= high, linear_limits(limits)
    eye, ones = sparse.eye_array(n), np.ones((1, n))

    def by_choice(values: Floats) -> sparse.sparray:
        return sparse.hstack([sparse.diags_array(row) for row in values * allowed])

    blocks: list[tuple[list, Any, Any]] = [
        ([None, None, by_choice(np.ones((4, n)))], np.ones(n), np.ones(n)),
        ([eye, None, -by_choice(low)], np.zeros(n), np.inf),
        ([eye, None, -by_choice(high)], -np.inf, np.zeros(n)),
        ([eye, -eye, None], -np.inf, limits.current / unit),
        ([None, -eye, by_choice(np.maximum(low - limits.current / unit, 0))], -np.inf, np.zeros(n)),
        ([ones, None, None], [n], [n]),
        ([None, ones, None], [0], [most_bought(limits) / unit]),
        ([rows, None, None], -np.inf, bounds / unit),
    ]
    least, most = np.concatenate([np.broadcast_arrays(*ends) for _, *ends in blocks], axis=1)
    matrix = sparse.block_array([row for row, *_ in blocks], format="csc")
    distances = _distances(limits, near) / unit

    def solved(open_choices: Bools, whole: Bools) -> Floats | None:
        return optimize.milp(
            np.append(np.zeros(2 * n), np.where(allowed, distances, 0)),
            integrality=np.append(np.zeros(2 * n), whole),
            bounds=optimize.Bounds(0, np.append(np.full(2 * n, n), open_choices)),
            constraints=(matrix, least, most),
            options={"node_limit": MOST_NODES, "mip_rel_gap": 0.2, "presolve": False},
        ).x

    if (relaxed := solved(allowed, np.zeros_like(allowed))) is None:
        return None
    shares = relaxed[2 * n :].reshape(4, n)
    regret = np.where(shares.max(axis=0) < 1 - 1e-6, -1, np.diff(np.sort(distances, axis=0)[:2], axis=0)[0])
    searched = allowed & np.isin(np.arange(n), np.argsort(regret, kind="stable")[:MOST_SEARCHED])
    if (found := solved(searched | (np.arange(4)[:, None] == shares.argmax(axis=0)), searched)) is None:
        return None
    chosen = found[2 * n :].reshape(4, n).argmax(axis=0)
    return chosen, np.clip(found[:n] * unit, *_ranges(limits, chosen))


def _spread(amounts: Floats, rising: Bools, total: float, step: float, order: Ints) -> Floats:
    """Adds a step to each that may rise, in this order, until they reach the total."""
    room, amounts = step * rising[order], amounts.copy()
    amounts[order] += np.clip(total - amounts.sum() - (room.cumsum() - room), 0, room)
    return amounts


def _rounded(amounts: Floats, limits: Limits, low: Floats, high: Floats) -> Floats:
    """In the largest round steps that break no further limit."""
    now, portfolio = limits.current, limits.portfolio
    trade, broken = amounts - now, {(each.rule, each.subject) for each in limits.breaches(amounts)}
    power = math.floor(math.log10(portfolio.total / np.count_nonzero(now) / STEPS_IN_A_HOLDING))
    for step in 10.0 ** np.arange(power, power - 3, -1):
        steps = trade / step + 1e-4  # a solver's 19.99999 is 20
        down = np.clip(now + np.floor(steps) * step, low, high)
        rising = (amounts > 0) & (down + step <= high + limits.slack)
        bought = max(math.floor(steps[trade > 0].sum()) * step, limits.flow)
        for first in (steps % 1, limits.returns):  # the nearest or, to keep the floor, the best paid
            result = now.copy()
            for side, change in ((trade > 0, bought), (trade < 0, limits.flow - bought)):
                order = np.argsort(-first[side])
                result[side] = _spread(down[side], rising[side], now[side].sum() + change, step, order)
            if {(each.rule, each.subject) for each in limits.breaches(result)} <= broken:
                return np.where(result == now, now, result.round(9 - power))
    return amounts


def _is_sound(amounts: Floats | None, limits: Limits) -> bool:
    """The choices have kept each manager's own limits, as far as its terms allow."""
    return amounts is not None and all(
        each.rule in ("minimum", "maximum") for each in limits.breaches(amounts)
    )


def dealable(aim: Aim, limits: Limits) -> Floats | None:
    """The best amounts that can be dealt. None if no amounts within the limits have a net gain."""
    low, high = limits.choices
    allowed = low <= high
    if not allowed.any(axis=0).all():
        return None
    widest = np.where(allowed, low, np.inf).min(axis=0), np.where(allowed, high, 0).max(axis=0)
    if (ideal := best_amounts(aim, limits, *widest)) is None:
        return None
    ranges = _ranges(limits, _distances(limits, ideal).argmin(axis=0))
    if not _is_sound(amounts := best_amounts(aim, limits, *ranges), limits):
        if (found := search(limits, ideal)) is None:
            return None
        ranges = _ranges(limits, found[0])
        if not _is_sound(amounts := best_amounts(aim, limits, *ranges), limits):
            amounts = found[1]
    assert amounts is not None
    return _rounded(amounts, limits, *ranges)


def least_change(limits: Limits) -> Floats | None:
    """Amounts that keep the limits by trading few managers, whatever they gain. None if there are none."""
    if (found := search(limits, limits.current)) is None:
        return None
    return _rounded(found[1], limits, *_ranges(limits, found[0]))
