"""The server's peak memory when one person opens a large saved review, and when six do together."""

import subprocess
import time
from functools import partial

from benchmarks.measuring import daily_file, duration, peak_megabytes, print_table
from tests.support.server import SECURED, Client, serving

SHAPES = {"Daily, 2,500 × 1,000": (2500, 1000), "Daily, 5,000 × 1,200": (5000, 1200)}


def opening(view: dict, people: int, workers: int) -> tuple[float, float]:
    """Peak megabytes and seconds, on a server that has just started."""
    with serving(SECURED, workers=workers, stderr=subprocess.DEVNULL) as (url, process):
        clients = [Client(url, "member") for _ in range(people)]

        def read(client: Client) -> None:
            assert "Fund" in client.headline(view)

        start = time.perf_counter()
        peak = peak_megabytes(process.pid, *(partial(read, client) for client in clients))
        return peak, time.perf_counter() - start


def run() -> None:
    rows = []
    for name, shape in SHAPES.items():
        content = daily_file(*shape)
        with serving(SECURED, stderr=subprocess.DEVNULL) as (url, _):
            analyst = Client(url, "analyst")
            analyst.upload(content)
            view = analyst.saved_view(name)
        for workers in (1, 2):
            (one, alone), (six, together) = (opening(view, people, workers) for people in (1, 6))
            memory = f"{one:,.0f} MB", f"{six:,.0f} MB", f"{six / one:.2f}×"
            rows.append(
                [
                    f"{name}, {len(content) / 1e6:.0f} MB",
                    workers,
                    *memory,
                    duration(alone),
                    duration(together),
                ]
            )
    print_table(["File", "Workers", "One person", "Six", "Ratio", "Wait, one", "Wait, six"], rows)
