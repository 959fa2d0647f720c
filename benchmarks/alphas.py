"""Whether the shrunk alphas' ranges hold the truth."""

from benchmarks.measuring import print_table
from tests.support.performance import alpha_coverage

SEED = 2027  # used for no choice in the method
WORLDS = {
    "One factor, 60 months": {},
    "Independent residuals": {"world": "clean"},
    "No alpha on average, correlated residuals": {"world": "correlated", "skill": 0},
    "Three factors, ragged records": {"factors": 3, "months": 120, "world": "ragged"},
    "Eight factors, 24 months": {"factors": 8, "months": 24},
    "A quarter of managers smooth": {"smoothed": 10},
    "Fat tails": {"world": "fat tails"},
}


def row(label: str) -> list[str]:
    held, top, bias, error = alpha_coverage(300, SEED, **WORLDS[label])
    return [label, f"{held:.1%}", f"{top:.0%}", f"{bias:+.1%}", f"{error:.2f}"]


def run() -> None:
    print_table(["World", "Held, all", "Held, top alpha", "Bias a year", "Error over raw"], map(row, WORLDS))
