"""How funds' returns will move together: the model's market and styles, and the pairs that those miss."""

import numpy as np

from core.arrays import Floats, Ints
from core.platform.returns import Returns
from core.records.records import Records
from core.records.smoothing import unit_deviations
from core.records.traits import traits_of

MOST_COMPARED = 1000  # the best records, where purchases go
MOST_PAIRED = 60  # funds; the solver's time grows with the square of the factors
LEAST_OWN_SHARE = 0.02  # of what the factors leave


def _factors(records: Records, returns: Returns, funds: Ints) -> Floats:
    """Risk is shared even by funds that the model does not pool, or whose luck it takes to be apart."""
    as_modelled = records.corr is not None and records.pooled.size == funds.size
    since = records.roster.invested_since[funds]
    traits = (as_modelled and records.traits) or traits_of(returns, since, smoothing=False, shared=True)
    return np.column_stack([traits.market, traits.styles])


def _missed(returns: Returns, factors: Floats, worth: float) -> Floats:
    """What each pair's correlation has beyond the factors', shrunk as far as luck explains such gaps.

    A pair that luck cannot explain, even among so many, keeps more (Breiman's garrote, 1995).
    """
    deviations, present = unit_deviations(returns), returns.present.astype(float)
    squares = (deviations**2).T @ present
    seen = deviations.T @ deviations / np.sqrt(squares * squares.T + 1e-300)
    implied = factors @ factors.T
    apart = np.arctanh(np.clip(seen, -0.9999, 0.9999)) - np.arctanh(implied)
    precision = np.maximum(worth * (present.T @ present) - 3, 0)
    np.fill_diagonal(precision, 0)
    surprise, bar = apart**2 * precision, 4 * np.log(len(factors) + 1)
    spread = max(surprise.sum() - np.count_nonzero(precision), 0) / max(precision.sum(), 1)
    return (seen - implied) * (1 - bar / np.maximum(surprise, bar) / (1 + spread * precision))


def _pair_loadings(missed: Floats, own: Floats) -> Floats:
    """A root of the matrix that the closest pairs add, made possible if it is not."""
    size = np.abs(missed).max(axis=1)
    paired = np.argsort(-size)[: min(np.count_nonzero(size), MOST_PAIRED)]
    room = (1 - LEAST_OWN_SHARE) * own[paired]
    values, vectors = np.linalg.eigh(missed[np.ix_(paired, paired)] + np.diag(room))
    root, loadings = vectors * np.sqrt(np.maximum(values, 0)), np.zeros((own.size, paired.size))
    loadings[paired] = root * np.sqrt(room / np.vecdot(root, root))[:, None]
    return loadings


def return_loadings(records: Records, worth: float) -> Floats:
    """(managers, factors). A return is `worth` so many normal ones. Share classes get their fund's."""
    assert records.returns is not None
    funds = records.one_a_fund
    returns = records.returns.select(funds)
    factors = _factors(records, returns, funds)
    best = np.argsort(-returns.raw.sharpe)[:MOST_COMPARED]
    missed = _missed(returns.select(best), factors[best], worth)
    pairs = _pair_loadings(missed, 1 - np.vecdot(factors[best], factors[best]))
    loadings = np.zeros((len(records), factors.shape[1] + pairs.shape[1]))
    loadings[funds, : factors.shape[1]], loadings[funds[best], factors.shape[1] :] = factors, pairs
    return loadings[records.twin_of]
