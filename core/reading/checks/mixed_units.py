"""Returns that change from decimals to percentages, or back, part of the way down."""

import numpy as np

from core.arrays import Bools, Floats, Ints, chunks
from core.errors import InputError

AS_IF_MIXED = "The size of returns changes at row {}, as if decimals and percentages were mixed."
# The two differ 100-fold. Markets do not move the size of returns this much.
STEP = 20
# A few returns can all be tiny by chance, but not all huge.
FEWEST_SMALL, FEWEST_LARGE = 5, 3
FEWEST_IN_A_ROW = 3
# One row's leap may be a crash, unless it is larger than this, or the others' annual size is smaller.
LARGEST_CRASH, SMALLEST_RISK = 0.25, 0.004


def _sides(values: Floats) -> Floats:
    """Sums up to each period, and after it: (2, periods, series)."""
    before = values.cumsum(axis=0)
    return np.array([before, before[-1] - before])


def steps_in_size(returns: Floats) -> Ints:
    """For each series, the period from which its returns seem to be in other units, or 0."""
    steps = np.zeros(returns.shape[1], dtype=int)
    for columns in chunks(returns.shape[1], len(returns)):
        sizes = np.nan_to_num(np.abs(returns[:, columns]))
        counts = _sides(sizes > 0)
        with np.errstate(invalid="ignore", divide="ignore"):
            # One tiny return cannot drag a plain mean down, nor one huge return a geometric mean up.
            plain, logs = _sides(sizes) / counts, _sides(np.log(np.where(sizes > 0, sizes, 1))) / counts
            enough = (counts >= FEWEST_SMALL) & (counts[::-1] >= FEWEST_LARGE)
            found = (enough & (np.exp(logs[::-1]) > STEP * plain)).any(axis=0)
            clarity = np.where(found, np.abs(logs[0] - logs[1]) / np.sqrt((1 / counts).sum(axis=0)), 0)
        last = np.take_along_axis(counts[0], clarity.argmax(axis=0)[None], axis=0)
        steps[columns] = np.where(found.any(axis=0), (counts[0] > last).argmax(axis=0), 0)
    return steps


def refuse_mixed_rows(returns: Floats, rows: Ints, among: Bools, periods_per_year: float) -> None:
    """Whole rows in other units, as when a new quarter is pasted under the old ones."""
    sizes = np.abs(returns[:, among])
    sizes[sizes == 0] = np.nan
    sizes.sort(axis=1)
    counts = (~np.isnan(sizes)).sum(axis=1)
    if not (periods := np.flatnonzero(counts >= FEWEST_IN_A_ROW)).size:
        return
    usual = (sizes[periods, (counts[periods] - 1) // 2] + sizes[periods, counts[periods] // 2]) / 2
    typical = np.median(usual)
    odd = (usual > STEP * typical) & (
        (usual > LARGEST_CRASH) | (typical * periods_per_year**0.5 < SMALLEST_RISK)
    )
    if step := steps_in_size(usual[:, None])[0]:
        odd[step] = True
    if odd.any():
        raise InputError(
            f"{AS_IF_MIXED.format(rows[periods[odd.argmax()], among].max())} Write every row the same"
            " way or, if they are right, set the units."
        )
