"""The server's peak memory while an analyst uploads ten large files in turn, and looks at each."""

import subprocess
import time
from itertools import cycle, islice

from benchmarks.measuring import (
    daily_file,
    duration,
    megabytes,
    peak_megabytes,
    print_table,
    returns_file,
    summary_file,
)
from tests.support.server import SECURED, Client, serving

UPLOADS = 10


def files() -> list[bytes]:
    """Each is as large as one of the limits allows. New names make each upload a new file."""
    kinds = returns_file(50_000), daily_file(5000, 1200), summary_file(50_000)
    return [each.replace(b"Fund ", b"Fund %d" % at) for at, each in enumerate(islice(cycle(kinds), UPLOADS))]


def visit(analyst: Client, contents: list[bytes]) -> None:
    analyst.session.headers["Connection"] = "close"  # or one worker would take every request
    for content in contents:
        assert analyst.upload(content).ok
        assert "Fund" in analyst.headline() and analyst.call("review-settled", {"review-settled": {}}).ok
        assert analyst.page("performance").ok


def row(contents: list[bytes], workers: int | None) -> list[str]:
    with serving(SECURED, workers=workers, stderr=subprocess.DEVNULL) as (url, process):
        start = time.perf_counter()
        peak = peak_megabytes(process.pid, lambda: visit(Client(url, "analyst"), contents))
        left, each = megabytes(process.pid), (time.perf_counter() - start) / UPLOADS
    server = f"gunicorn, {workers} workers" if workers else "`serve`"
    return [server, f"{peak:,.0f} MB", f"{left:,.0f} MB", duration(each)]


def run() -> None:
    contents = files()
    print_table(
        ["Server", "Peak", "Afterwards", "Time for each"], (row(contents, each) for each in (None, 2))
    )
