"""The choices that turn a platform into records."""

from dataclasses import dataclass

MIN_MONTHS = 12


@dataclass(frozen=True)
class Measurement:
    """A refit changes one of these and keeps the rest."""

    smoothing: bool = True  # correct for it
    shared_luck: bool = True  # allow for it
    correlation: float = 0.0  # between a summary's managers, since it has no returns to show it
    periods: tuple[int | None, int | None] = (None, None)  # the rows of returns used, as in a slice
    min_months: float = MIN_MONTHS
    confirmed: frozenset[str] = frozenset()  # ids that are spared the judgement calls
    excluded: frozenset[str] = frozenset()
