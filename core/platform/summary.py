"""Records that arrive already worked out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.arrays import Floats, Ints, rows_of

SHARPE_RATIO = "Sharpe ratio"


@dataclass(frozen=True, eq=False)
class Summary:
    """Every array has shape (k,), with NaN where the file has no usable value."""

    record: Floats
    se: Floats
    years: Floats  # from an error alone, 1/se² (NaN if not a Sharpe ratio)
    timed: bool = True  # the lengths were given, not implied by the errors
    metric: str = SHARPE_RATIO
    volatility: Floats | None = None  # annual, decimal
    next_period: Floats | None = None
    truth: Floats | None = None  # known only in simulation

    def with_blanks(self, managers: int) -> Summary:
        """Followed by that many who have no record."""
        arrays = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        blanks: Any = {
            name: np.pad(each, (0, managers), constant_values=np.nan) for name, each in arrays.items()
        }
        return replace(self, **blanks)

    def select(self, managers: Ints) -> Summary:
        return rows_of(self, managers)
