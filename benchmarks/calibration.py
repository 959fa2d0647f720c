"""Whether stated ranges come true, on platforms with a known truth."""

from benchmarks.measuring import print_table
from tests.support.worlds import OTHER_WORLDS, WORLDS, calibration

SEED = 2029  # used for no choice in the method


def interval_row(world: str) -> list[str]:
    full, plain, uncorrected = calibration(world, 1000, SEED)
    held = (f"{share:.1%}" for share in (*full[:2], *plain[:2]))
    return [world, *held, f"{full[2] / plain[2]:.2f}", f"{full[2] / uncorrected[2]:.2f}"]


def run() -> None:
    headers = [
        "World",
        "Held, all",
        "Held, top record",
        "Plain, all",
        "Plain, top",
        "Error over plain",
        "Over uncorrected",
    ]
    print_table(headers, map(interval_row, [*WORLDS, *OTHER_WORLDS]))
