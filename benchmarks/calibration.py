"""Whether stated ranges and chances come true, on platforms with a known truth."""

from benchmarks.measuring import print_table
from tests.support.decisions import outcomes
from tests.support.worlds import OTHER_WORLDS, WORLDS, calibration

SEED = 2027  # used for no choice in the method


def interval_row(world: str) -> list[str]:
    full, plain, uncorrected = calibration(world, 1000, SEED)
    held = (f"{share:.1%}" for share in (*full[:2], *plain[:2]))
    return [world, *held, f"{full[2] / plain[2]:.2f}", f"{full[2] / uncorrected[2]:.2f}"]


def decision_row(world: str, drawn: bool) -> list[str]:
    found = outcomes(world, 1000, SEED, drawn)
    mean = {name: values.mean() for name, values in found.items()}
    gains = [f"{mean['suggested'] / mean[other] - 1:+.1%}" for other in ("equal", "face value")]
    pairs = ("said helps", "helped"), ("said best", "was best")
    chances = [f"{mean[said]:.0%} / {mean[happened]:.0%}" for said, happened in pairs]
    supported = found["helped"][found["said helps"] >= 0.9].mean()
    false_picks = [
        f"{mean['false on shortlist']:.1%} / {mean['false on watch list']:.1%}",
        f"{mean['false picks'] / mean['picks']:.1%}",
        f"{mean['past the limit'] / mean['shortlisted']:.1%}",
    ]
    return [f"{world}, {'drawn' if drawn else 'fixed'}", *chances, f"{supported:.0%}", *false_picks, *gains]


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
    headers = [
        "World",
        "Helps: said / true",
        "Best: said / true",
        "“Supported” that helped",
        "False picks: shortlist / watch list",
        "Pooled",
        "Past the 95% limit",
        "Against equal",
        "Against face value",
    ]
    worlds = ("summary", "correlated", "clusters")
    print_table(headers, (decision_row(world, drawn) for drawn in (True, False) for world in worlds))
