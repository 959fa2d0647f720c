"""Each manager's excess returns regressed on the market's, all at once and over ragged histories."""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.special import fdtrc

from core.arrays import Bools, Floats
from core.performance.likeness import correlations

FEWEST_PERIODS = 12
PERIODS_PER_COEFFICIENT = 8  # with fewer, the coefficients after the first are shrunk toward zero
# Lags are kept where chance would seldom fit them so well. Smooth returns need less proof.
LAGS_BY_CHANCE, LAGS_IF_SMOOTH, SMOOTH = 0.001, 0.05, 0.25


@dataclass(frozen=True, eq=False)
class Regression:
    """The first axis is the manager. NaN where fewer than FEWEST_PERIODS overlap."""

    betas: Floats  # (k, factors), each with its lags added in (Dimson, 1979)
    beta_se: Floats
    alpha: Floats  # a year, like its error
    alpha_se: Floats
    explained: Floats  # the share of variance: R², adjusted for the coefficients fitted
    inflation: Floats  # the variance of alpha, over what it would be if the betas were known
    periods: Floats
    unlagged_beta: Floats  # on the first factor, as a plain regression gives it
    lagged: Bools
    hedged: Floats  # (k, periods): the returns less what the factors explain, so their mean is alpha

    @classmethod
    def unknown(cls, periods: int, managers: int) -> Regression:
        betas, blank = np.full((managers, 1), np.nan), np.full(managers, np.nan)
        hedged = np.full((managers, periods), np.nan)
        return cls(
            betas, betas, blank, blank, blank, blank, blank, blank, np.zeros(managers, dtype=bool), hedged
        )

    def replaced(self, rows: np.ndarray, other: Regression) -> Regression:
        """`other` holds only those rows."""
        parts = {spec.name: getattr(self, spec.name).copy() for spec in fields(self)}
        for name, values in parts.items():
            values[rows] = getattr(other, name)
        return Regression(**parts)


def _with_lags(factors: Floats, lags: int) -> Floats:
    """A lag from before the factor's first value is taken at its mean, so that no period is lost."""
    mean = np.nanmean(factors, axis=0)
    earlier = np.vstack([np.tile(mean, (lags, 1)), np.where(np.isnan(factors), mean, factors)])
    return np.hstack([factors, *(earlier[lags - lag : -lag] for lag in range(1, lags + 1))])


def _fit(excess: Floats, factors: Floats, per_year: float, lags: int) -> tuple[Regression, Floats, Floats]:
    """Also the residual sum of squares, and its degrees of freedom."""
    columns = _with_lags(factors, lags)
    scale, size = np.nanstd(columns, axis=0), columns.shape[1]
    scale[scale == 0] = 1
    used = ~np.isnan(excess) & ~np.isnan(factors.sum(axis=1, keepdims=True))
    used &= used.sum(axis=0) >= FEWEST_PERIODS
    count = np.where(used.any(axis=0), used.sum(axis=0), np.nan)
    x, y = np.column_stack([np.ones(len(columns)), np.nan_to_num(columns / scale)]), np.where(used, excess, 0)
    gram = (used.T @ (x[:, :, None] * x[:, None, :]).reshape(len(x), -1)).reshape(-1, size + 1, size + 1)

    # On a short record, the prior is that the lesser coefficients together explain as much as is left over.
    penalty = np.outer(count < PERIODS_PER_COEFFICIENT * size, np.r_[0, 0, np.full(size - 1, size - 1)])
    penalised = gram + (penalty[:, :, None] + 1e-9) * np.eye(size + 1)
    inverse = np.linalg.inv(penalised)
    coefficients = np.einsum("kij,kj->ki", inverse, y.T @ x)
    hedged = np.where(used, y - x[:, 1:] @ coefficients[:, 1:].T, np.nan)
    squares = np.nansum((hedged - coefficients[:, 0]) ** 2, axis=0)
    hat = inverse @ gram
    freedom = count - np.trace(2 * hat - hat @ hat, axis1=1, axis2=2)
    variance = squares / freedom

    sums = np.vstack(
        [np.zeros(factors.shape[1]), np.tile(np.eye(factors.shape[1]), (lags + 1, 1)) / scale[:, None]]
    )
    total = np.sum((y - y.sum(axis=0) / count) ** 2, axis=0, where=used) / (count - 1)
    known = count / count
    with np.errstate(divide="ignore", invalid="ignore"):
        explained = np.clip(1 - variance / total, 0, 1)
    regression = Regression(
        betas=coefficients @ sums * known[:, None],
        beta_se=np.sqrt(variance[:, None] * np.einsum("kif,if->kf", inverse @ sums, sums)),
        alpha=coefficients[:, 0] * per_year * known,
        alpha_se=np.sqrt(variance * inverse[:, 0, 0]) * per_year,
        explained=explained,
        inflation=count * inverse[:, 0, 0] * (count - 1) / freedom,
        periods=count,
        unlagged_beta=coefficients[:, 1] / scale[0] * known,
        lagged=np.full(len(count), lags > 0),
        hedged=hedged.T,
    )
    return regression, squares, freedom


def regress(excess: Floats, factors: Floats, per_year: float) -> Regression:
    """`excess` is (periods, k) and `factors` is (periods, factors), with the market first.

    A manager who prices late seems to have little beta. Where the market's last two periods (or its last
    quarter) help to explain a manager's returns, every factor's lags are added for that manager.
    """
    lags = 2 if per_year >= 12 else 1
    plain = _fit(excess, factors, per_year, 0)[0]
    market = factors[:, :1]
    (_, without, more), (_, squares, freedom) = (_fit(excess, market, per_year, each) for each in (0, lags))
    with np.errstate(divide="ignore", invalid="ignore"):
        gain = (without - squares) / (more - freedom) / (squares / freedom)
    smooth = correlations(excess[1:], excess[:-1])[0] > SMOOTH
    late = fdtrc(more - freedom, freedom, gain) < np.where(smooth, LAGS_IF_SMOOTH, LAGS_BY_CHANCE)
    if not late.any():
        return plain
    lagged = plain.replaced(late, _fit(excess[:, late], factors, per_year, lags)[0])
    return replace(lagged, unlagged_beta=plain.unlagged_beta)
