"""James and Stein's estimator."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records
from core.errors import InputError

Target = Literal["mean", "zero"]


def stein_rule(x: Floats, se: Floats, toward: Target = "mean") -> tuple[Floats, Floats]:
    """The centre, and the share of each distance from it that is kept. `x` may hold a platform a row."""
    precision, estimated = se**-2.0, toward == "mean"
    centre = (x @ precision / precision.sum())[..., None] * estimated
    distance = ((x - centre) ** 2 @ precision)[..., None]
    return centre, np.maximum(1 - max(se.size - 2 - estimated, 0) / np.maximum(distance, 1e-300), 0)


def james_stein(x: ArrayLike, se: ArrayLike, toward: Target = "mean") -> Floats:
    """Positive-part estimates: c + max(0, 1 − (k − 3)/Σ((x − c)/se)²)·(x − c), with k − 2 toward zero."""
    x, se = checked_records(x, se)
    if toward not in ("mean", "zero"):
        raise InputError('toward must be "mean" or "zero".')
    centre, factor = stein_rule(x, se, toward)
    return centre + factor * (x - centre)
