"""Array types, and the argument check that every estimator shares."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.errors import InputError

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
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
