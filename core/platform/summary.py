"""Records that arrive already worked out."""

from dataclasses import dataclass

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

    def select(self, managers: Ints) -> "Summary":
        return rows_of(self, managers)
