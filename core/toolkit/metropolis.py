"""Random-walk Metropolis, for any density."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats
from core.errors import InputError


@dataclass(frozen=True, eq=False)
class Chain:
    draws: Floats  # (n, *shape of the start)
    acceptance_rate: float


def metropolis(
    logpdf: Callable[[Any], Any], x0: ArrayLike, n: int, step: ArrayLike, rng: np.random.Generator
) -> Chain:
    """`n` draws by normal steps of sd `step`, with no warm-up removed.

    If `logpdf` gives one value for each row of `x0`, the rows run as separate chains.
    """
    position = np.array(x0, dtype=float)
    density = np.asarray(logpdf(position[()]))
    if n < 1 or not np.isfinite(density).all() or not (np.asarray(step) > 0).all():
        raise InputError(
            "Metropolis needs n of 1 or more, a step above zero, and a start where logpdf is finite."
        )
    draws = np.asarray(step) * rng.standard_normal((n, *position.shape))
    thresholds = -rng.standard_exponential((n, *density.shape))
    across = (*density.shape, *[1] * (position.ndim - density.ndim))
    accepted = 0
    for index in range(n):
        proposal = position + draws[index]
        proposed = logpdf(proposal)
        accept = np.asarray(proposed - density > thresholds[index])
        position = draws[index] = np.where(accept.reshape(across), proposal, position)
        density = np.where(accept, proposed, density)
        accepted += int(np.count_nonzero(accept))
    return Chain(draws, accepted / thresholds.size)
