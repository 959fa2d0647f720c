"""Array types, and the argument check that every estimator shares."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.errors import InputError

Floats = NDArray[Any]  # float64, or float32 for draws
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def checked_records(x: ArrayLike, se: ArrayLike, at_least: int = 1) -> tuple[Floats, Floats]:
    """Records and their standard errors as two arrays of shape (k,). One error may serve all."""
    try:
        records, errors = np.array(x, dtype=float), np.array(se, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"x and se must hold numbers: {error}") from error
    if records.ndim != 1 or records.size < at_least:
        raise InputError(f"x must be a flat list of {at_least} or more records.")
    if errors.ndim == 0:
        errors = np.full(records.shape, errors)
    if errors.shape != records.shape:
        raise InputError(f"x has {records.size} records but se has {errors.size}. Give one error a record.")
    if not np.isfinite(records).all():
        raise InputError(f"x[{np.isfinite(records).argmin()}] is not a finite number.")
    usable = np.isfinite(errors) & (errors > 0)
    if not usable.all():
        raise InputError(f"se[{usable.argmin()}] must be a finite number above zero.")
    return records, errors


def rows_of(arrays: Any, rows: Ints) -> Any:
    """A dataclass of arrays, cut down to these rows."""
    values = {spec.name: getattr(arrays, spec.name) for spec in fields(arrays)}
    return replace(
        arrays, **{name: each[rows] for name, each in values.items() if isinstance(each, np.ndarray)}
    )


def centred(values: Floats, used: Bools) -> Floats:
    """Each column less its mean over the rows used, and zero in the others."""
    known = np.where(used, values, 0.0)
    known -= known.sum(axis=0) / np.maximum(used.sum(axis=0), 1)
    known *= used
    return known


def chunks(rows: int, cells_per_row: int, cells: int = 40_000) -> list[slice]:
    """Blocks of rows small enough for their working arrays to stay in the processor's cache."""
    size = max(1, cells // max(cells_per_row, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


def stratified_counts(weights: Floats, total: int, rng: np.random.Generator) -> Ints:
    """Whole counts along the last axis that sum to `total`, each with mean `total` × its share."""
    cumulative = np.cumsum(weights, axis=-1)
    offset = 0.999999 * rng.random((*weights.shape[:-1], 1))
    edges = (cumulative / cumulative[..., -1:] * total + offset).astype(np.intp)
    return np.diff(edges, axis=-1, prepend=0)


def normalised(log_odds: Floats) -> tuple[Floats, Floats]:
    """The log of the total along the last axis, and each one's share of it."""
    peak = log_odds.max(axis=-1, keepdims=True)
    odds = np.exp(log_odds - peak)
    total = odds.sum(axis=-1, keepdims=True)
    return (peak + np.log(total))[..., 0], odds / total
