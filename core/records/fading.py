"""Early years flatter, through incubation, backfill and hiring on a good run. This learns by how much.

Returns are regressed on each pattern of flattery, within the manager and net of each period's shared move.
The patterns, and their absence, are then averaged by their evidence.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.arrays import Floats, chunks, normalised
from core.platform.calendar import Days
from core.platform.returns import Returns
from core.records.market import Market

FADING_YEARS = 6  # in which flattery falls to 1/e
INCUBATION_YEARS = 2
YEARS_AHEAD = np.arange(FADING_YEARS) + 0.5
SLOPE_SPREAD = 0.8  # in Sharpe points
# Before the evidence: a slow fade or an incubation, among those who start after the file does; the same among
# everyone, though a file's first row is seldom a launch; and none.
CHANCES_BY_AGE = (0.15, 0.11, 0.02, 0.02, 0.7)
CHANCE_BEFORE_HIRE = 0.5


@dataclass(frozen=True, eq=False)
class Fading:
    """Arrays of shape (k,), in Sharpe points."""

    correction: Floats  # takes a record to what it implies for the years ahead
    doubt: Floats  # its standard error, which all managers share
    explained: float  # the sum of squares, in the residuals' variances


def _by_age(age: Floats) -> Floats:
    return np.array([np.exp(-age / FADING_YEARS), age < INCUBATION_YEARS])


def fading_of(returns: Returns, invested_since: Days, residuals: Floats, market: Market) -> Fading:
    """`residuals` are net of the market and of smoothing, in Sharpe points."""
    (periods, k), first = residuals.shape, returns.spans[0]
    rows, late = np.arange(periods)[:, None], first > first.min()
    hired = np.zeros(k, dtype=int)  # the number of rows before the manager was hired
    if returns.dated:
        hired = np.where(
            np.isnat(invested_since), 0, np.searchsorted(returns.periods, invested_since, "right")
        )
    by_lag = _by_age(np.arange(periods) / returns.per_year)

    size, precision = len(CHANCES_BY_AGE), 1 / (1 - market.correlation**2)
    gram, score, totals, past = (
        np.zeros((size, size)),
        np.zeros(size),
        np.zeros((size, periods)),
        np.empty((size, k)),
    )
    for some in chunks(k, periods, 20_000):
        present, young = market.present[:, some], by_lag.take(rows - first[some], axis=1, mode="clip")
        patterns = np.concatenate([young * late[some], young, [rows < hired[some]]])
        past[:, some] = np.einsum("ptk,tk->pk", patterns, present) / market.counts[some]
        patterns -= past[:, None, some]
        patterns *= present
        weighted = (patterns * precision[some]).reshape(size, -1)
        gram += weighted @ patterns.reshape(size, -1).T
        score += weighted @ residuals[:, some].ravel()
        totals += patterns @ market.weights[some]
    moves = market.moves(totals, market.moves(totals))
    gram, score = (gram - totals @ moves.T) / returns.per_year, score / returns.per_year

    young = _by_age((periods - first) / returns.per_year + YEARS_AHEAD[:, None]).mean(axis=1)
    flattery = past - np.vstack([young * late, young, np.zeros(k)])

    rivals = list(product(range(size), (False, True)))
    included = np.array([[*(np.arange(size - 1) == age), hire] for age, hire in rivals])
    before = [CHANCES_BY_AGE[age] * abs(1 - hire - CHANCE_BEFORE_HIRE) for age, hire in rivals]
    prior = SLOPE_SPREAD**2 * (included[:, :, None] & included[:, None])
    inner = np.eye(size) + prior * (gram + gram.T) / 2
    covariances = prior * np.linalg.inv(inner)
    slopes = covariances @ score
    chances = normalised(np.log(before) + 0.5 * (slopes @ score - np.linalg.slogdet(inner)[1]))[1]
    # A record is never marked up for a poor start.
    errors = np.sqrt(covariances.diagonal(axis1=1, axis2=2)) * (slopes > 0)
    correction = -(chances @ np.maximum(slopes, 0)) @ flattery
    return Fading(correction, chances @ errors @ flattery, float(chances @ slopes @ score))
