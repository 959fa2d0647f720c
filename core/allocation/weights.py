"""The weights with the highest Sharpe ratio, within the committee's limits."""

import numpy as np

from core.allocation.risk import Risk
from core.arrays import Bools, Floats
from core.errors import InputError
from core.phrases import counted, percent

SLACK = 1e-9


class NoPositiveReturn(InputError):
    """With a negative return, more risk makes a better Sharpe ratio, so the best one means nothing."""


def check_limits(current: Floats, cap: float, turnover: float) -> None:
    if current.size * cap < 1 - SLACK:
        raise InputError(
            f"A cap of {cap * 100:g}% on each of {counted(current.size, 'open manager')} places only"
            f" {percent(current.size * cap)} of the capital. Raise the cap to"
            f" {percent(1 / current.size + 5e-5, 2)} or more."
        )
    if (excess := np.maximum(current - cap, 0).sum()) > turnover + SLACK:
        raise InputError(
            f"Meeting the cap of {cap * 100:g}% means moving {percent(excess)} of the capital, but the limit"
            f" on capital moved is {turnover * 100:g}%. Raise one of them."
        )


def best_weights(
    sharpe: Floats, risk: Risk, current: Floats, is_open: Bools, cap: float, turnover: float
) -> Floats:
    """Long only, at most `cap` each, and at most `turnover` of the capital moved from `current`.

    Scaling the weights so that their return is fixed turns the ratio into a quadratic programme (Charnes
    and Cooper, 1962). Its variables are the scaled weights y, the purchases b, the factor exposures f, and
    the scale t.
    """
    import clarabel  # with scipy.sparse, slow to import
    from scipy import sparse

    held = current[is_open]
    check_limits(held, cap, turnover)
    if turnover == 0:
        return current
    volatility = risk.volatility[is_open] / np.median(risk.volatility[is_open])
    k, loadings = held.size, risk.loadings[is_open] * volatility[:, None]
    loadings = loadings[:, loadings.any(axis=0)] / np.sqrt(k)
    returns, factors = sharpe[is_open] * volatility, loadings.shape[1]
    eye, ones = sparse.eye_array(k), np.ones((1, k))
    constraints = sparse.block_array(
        [
            [returns[None] / max(np.abs(returns).sum(), 1e-30), None, None, None],
            [ones / k, None, None, -np.ones((1, 1))],
            [loadings.T, None, -sparse.eye_array(factors), None],
            [-eye, None, None, None],
            [eye, None, None, np.full((k, 1), -cap * k)],
            [None, -eye, None, None],
            [eye, -eye, None, -k * held[:, None]],
            [None, ones / k, None, np.full((1, 1), -turnover)],
        ],
        format="csc",
    )
    variance = np.concatenate([risk.own[is_open] * volatility**2 / k, np.zeros(k), np.ones(factors), [0]])
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.direct_solve_method = False, "qdldl"
    cones = [clarabel.ZeroConeT(2 + factors), clarabel.NonnegativeConeT(4 * k + 1)]
    bounds = np.eye(1, constraints.shape[0])[0]
    objective = sparse.diags_array(variance, format="csc")
    solution = clarabel.DefaultSolver(
        objective, np.zeros(variance.size), constraints, bounds, cones, settings
    ).solve()
    if "Infeasible" in str(solution.status):
        raise NoPositiveReturn(
            "No allocation within these limits is expected to beat cash, or the present one, so none is"
            " suggested."
        )
    if str(solution.status) not in ("Solved", "AlmostSolved"):
        raise InputError(
            "The solver could not settle on weights within these limits. Loosen the cap or the limit on"
            " capital moved."
        )
    scaled = np.array(solution.x[:k])
    scaled[scaled < 1e-6 * scaled.mean()] = 0
    weights = np.zeros(current.size)
    weights[is_open] = scaled / scaled.sum()
    return weights
