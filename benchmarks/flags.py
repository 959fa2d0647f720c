"""How often each flag speaks when nothing is wrong, and when something is."""

import numpy as np

from benchmarks.measuring import print_table
from tests.support.performance import FAULTS, clean_platform, flag_rates, share_caught

SEED = 2027  # used for no choice in the method
PLATFORMS = 100
KINDS = (
    "loss",
    "laggard",
    "drawdown",
    "volatility",
    "correlation",
    "rare_losses",
    "smooth",
    "steady",
    "late",
    "twin",
    "any",
)
CLEAN = [
    ("clean", 36),
    ("clean", 120),
    ("clusters", 120),
    ("ragged", 120),
    ("fat tails", 120),
    ("mixed risk", 120),
    ("one market", 120),
]


def run() -> None:
    rates = [flag_rates(clean_platform(*world), PLATFORMS, SEED) for world in CLEAN]
    headers = ["Flag", *(f"{world}, {months} months" for world, months in CLEAN)]
    print_table(headers, ([kind, *(f"{each.get(kind, 0):.1%}" for each in rates)] for kind in KINDS))
    rng = np.random.default_rng(SEED)
    print_table(["Fault", "Caught"], ([fault, f"{share_caught(fault, 200, rng):.0%}"] for fault in FAULTS))
