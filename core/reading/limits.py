"""The largest input that is read."""

from core.errors import InputError
from core.platform.roster import MOST_MANAGERS

MOST_BYTES = 50_000_000
MOST_CELLS = 10_000_000
MOST_UNPACKED_BYTES = 200_000_000
TOO_LARGE = f"The file is larger than the limit of {MOST_BYTES // 10**6} MB. Remove some dates or managers."
SPARE = 100  # rows or columns that may turn out not to be managers


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise InputError(TOO_LARGE)


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(
            f"The table spans more than the limit of {MOST_CELLS:,} cells. Remove some dates or managers."
        )


def check_managers(count: int, exact: bool = True) -> None:
    if count > MOST_MANAGERS + (0 if exact else SPARE):
        raise InputError(
            f"The file has {'' if exact else 'about '}{count:,} managers; the limit is {MOST_MANAGERS:,}."
        )
