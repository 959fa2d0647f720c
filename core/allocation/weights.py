"""The amounts with the highest Sharpe ratio, once each manager's range is settled."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.allocation.limits import Limits
from core.allocation.risk import Risk
from core.arrays import Floats

MOST_REFINED = 500  # managers


@dataclass(frozen=True, eq=False)
class Aim:
    """Maximise (Σ gainᵢ·xᵢ − Σ costᵢ·|xᵢ − currentᵢ|) / risk, over the ranked managers' amounts x."""

    gain: Floats
    cost: Floats
    risk: Risk


def linear_limits(limits: Limits) -> tuple[Any, Floats]:
    """Sparse rows and bounds with rows @ amounts ≤ bounds: the funds' cap, the bands and the floor."""
    from scipy import sparse  # slow to import

    members, low, high = limits.groups
    sums = sparse.lil_array((len(members), len(limits.portfolio)))
    for row, columns in enumerate(members):
        sums[row, columns] = 1
    scale = max(np.abs(limits.returns).max(), 1e-30)
    rows = sparse.vstack([sums, -sums, -limits.returns[None] / scale], format="csr")
    bounds = np.concatenate([high, -low, [-limits.floor / scale]])
    binding = np.concatenate([high < limits.total, low > 0, [np.isfinite(limits.floor)]])
    return rows[binding], bounds[binding]


def most_bought(limits: Limits) -> float:
    return min(limits.turnover + max(limits.flow, 0), limits.total)


def best_amounts(aim: Aim, limits: Limits, low: Floats, high: Floats) -> Floats | None:
    """None if nothing from `low` to `high` keeps the limits and has a gain above its cost.

    Scaling the amounts so that their net gain is fixed turns the ratio into a quadratic programme (Charnes
    and Cooper, 1962). Its variables are the scaled amounts y of those who can move, their purchases b, the
    factor exposures f, and the scale t.
    """
    import clarabel  # with scipy.sparse, slow to import
    from scipy import sparse

    risk, ranked = aim.risk, limits.portfolio.ranked
    unit = limits.total / np.count_nonzero(high)
    free = np.flatnonzero(high > low)
    fixed = np.where(high > low, 0, low) / unit
    now, n = limits.current / unit, free.size
    settled = np.where(high > low, 0, fixed - now)  # trades whose size is already known
    if not n:
        return None
    volatility = risk.volatility / np.median(risk.volatility)
    loadings = risk.loadings[:, risk.loadings.any(axis=0)] * (volatility / np.sqrt(ranked))[:, None]
    factors, own = loadings.shape[1], np.sqrt(risk.own / ranked) * volatility
    by_fund = sparse.csc_array((own, (risk.funds, np.arange(ranked))), shape=(ranked, ranked))
    gain, cost = np.array([aim.gain, aim.cost]) / max(np.abs(aim.gain).sum(), 1e-30)
    fixed_gain = gain @ fixed[:ranked] - cost @ np.abs(settled[:ranked]) - cost[free] @ now[free]
    rows, bounds = linear_limits(limits)
    eye, ones = sparse.eye_array(n), np.ones((1, n))

    def column(values: Any) -> Floats:
        return np.reshape(values, (-1, 1))

    constraints = sparse.block_array(
        [
            # The size of a trade is twice the purchase, less the change.
            [(gain + cost)[free][None], -2 * cost[free][None], None, column(fixed_gain)],
            [ones / n, None, None, column(fixed.sum() - limits.total / unit) / n],
            [loadings[free].T, None, -sparse.eye_array(factors), column(fixed[:ranked] @ loadings)],
            [-eye, None, None, column(low[free] / unit)],
            [eye, None, None, column(-high[free] / unit)],
            [None, -eye, None, None],
            [eye, -eye, None, column(-now[free])],
            [None, ones / n, None, column(np.maximum(settled, 0).sum() - most_bought(limits) / unit) / n],
            [rows[:, free], None, None, column(rows @ fixed - bounds / unit)],
        ],
        format="csc",
    )
    risks = sparse.block_array(
        [
            [by_fund[:, free], sparse.csc_array((ranked, n)), None, column(by_fund @ fixed[:ranked])],
            [None, None, sparse.eye_array(factors), None],
        ]
    )
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.direct_solve_method = False, "qdldl"
    cones = [clarabel.ZeroConeT(2 + factors), clarabel.NonnegativeConeT(4 * n + 1 + bounds.size)]
    objective = sparse.triu(risks.T @ risks, format="csc")
    programme = objective, np.zeros(risks.shape[1]), constraints, np.eye(1, constraints.shape[0])[0], cones
    # Refining each step doubles the time, so a large programme does without unless it fails.
    for refined in (True,) if n <= MOST_REFINED else (False, True):
        settings.iterative_refinement_enable = refined
        if str((solution := clarabel.DefaultSolver(*programme, settings).solve()).status) == "Solved":
            break
    if str(solution.status) not in ("Solved", "AlmostSolved") or solution.x[-1] <= 0:
        return None
    amounts = low.copy()
    amounts[free] = np.clip(np.array(solution.x[:n]) / solution.x[-1] * unit, low[free], high[free])
    return amounts
