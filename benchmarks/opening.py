"""The server's peak memory when one person opens a large saved review, and when six do together."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from benchmarks.measuring import duration, megabytes, print_table
from tests.support.server import SECURED, Client, serving

SHAPES = {"Daily, 2,500 × 1,000": (2500, 1000), "Daily, 5,000 × 1,200": (5000, 1200)}


def daily_file(days: int, managers: int) -> bytes:
    returns = np.random.default_rng(0).normal(0.0003, 0.01, (days, managers)).round(4)
    dates = pd.bdate_range("2000-01-03", periods=days, name="Date")
    return pd.DataFrame(returns, dates, [f"Fund {n}" for n in range(managers)]).to_csv().encode()


def opening(view: dict, people: int, workers: int) -> tuple[float, float]:
    """Peak megabytes and seconds, on a server that has just started."""
    with serving(SECURED, workers=workers, stderr=subprocess.DEVNULL) as (url, process):
        clients, peak = [Client(url, "member") for _ in range(people)], 0.0
        start = time.perf_counter()
        with ThreadPoolExecutor(people) as pool:
            asked = [pool.submit(client.headline, view) for client in clients]
            while not all(each.done() for each in asked):
                peak = max(peak, megabytes(process.pid))
                time.sleep(0.01)
        assert all("Fund" in each.result() for each in asked)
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
