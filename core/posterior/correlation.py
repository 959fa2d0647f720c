"""How the records' errors move together."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats


@dataclass(frozen=True, eq=False)
class FactorCorrelation:
    """A correlation matrix too large to hold: `loadings @ loadings.T` off the diagonal, ones on it."""

    loadings: Floats  # (k, factors)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        matrix = self.loadings @ self.loadings.T
        np.fill_diagonal(matrix, 1.0)
        return np.asarray(matrix, dtype=dtype)


# None is independence; a number is the same correlation between every pair.
Correlation = Floats | FactorCorrelation | float | None
