"""Clocks, inputs and tables that the benchmarks share."""

import statistics
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import psutil

from tests.support.reviews import summary_csv
from tests.support.worlds import returns_in


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def _with_children(pid: int) -> list[psutil.Process]:
    return [process := psutil.Process(pid), *process.children(recursive=True)]


def megabytes(pid: int) -> float:
    """Resident memory of a process and its children."""
    return sum(each.memory_info().rss for each in _with_children(pid)) / 1e6


def processor_seconds(pid: int) -> float:
    """Used so far by a process and its children."""
    return sum(sum(each.cpu_times()[:2]) for each in _with_children(pid))


def peak_megabytes(pid: int, *together: Callable[[], Any]) -> float:
    """Of a process and its children, while this work is done."""
    with ThreadPoolExecutor(len(together)) as pool:
        jobs, peak = list(map(pool.submit, together)), 0.0
        while not all(each.done() for each in jobs):
            peak = max(peak, megabytes(pid))
            time.sleep(0.01)
    for each in jobs:
        each.result()
    return peak


def print_table(headers: list[str], rows: Iterable[Iterable[Any]]) -> None:
    print(f"\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def records(managers: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Records of one to nine years, and their errors."""
    rng = np.random.default_rng([managers, seed])
    se = (3 * 3 ** rng.uniform(-1, 1, managers)) ** -0.5
    return rng.normal(0.5, 0.4, managers) + se * rng.standard_normal(managers), se


def summary_file(managers: int, seed: int = 0) -> bytes:
    return summary_csv(
        records(managers, seed)[0].round(4), [f"Fund {seed}-{n}" for n in range(managers)]
    ).encode()


def returns_file(managers: int, months: int = 120, long: bool = False, seed: int = 0) -> bytes:
    returns = returns_in("clusters", np.random.default_rng([managers, seed]), managers, months)[0].round(4)
    returns.columns = [f"Fund {seed}-{n}" for n in range(managers)]
    return (
        (returns.stack().rename_axis(["date", "fund"]).rename("return") if long else returns)
        .to_csv()
        .encode()
    )


def daily_file(days: int, managers: int) -> bytes:
    returns = np.random.default_rng(0).normal(0.0003, 0.01, (days, managers)).round(4)
    dates = pd.bdate_range("2000-01-03", periods=days, name="Date")
    return pd.DataFrame(returns, dates, [f"Fund {n}" for n in range(managers)]).to_csv().encode()
