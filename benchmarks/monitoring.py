"""How long the Performance page and a manager's page take, from a click to painted figures."""

import os
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measuring import duration, print_table
from tests.support.chromium import new_chromium
from tests.support.performance import market_world
from tests.support.server import serving
from tests.support.visitor import Visitor

RUNS = 3
FOLLOW = """
const [link, parts, done] = arguments;
const start = performance.now();
link.click();
const check = () => parts.every((part) => document.querySelector(part))
  ? requestAnimationFrame(() => done(performance.now() - start)) : setTimeout(check, 20);
check();
"""
# Each page's link, and what must be on the screen for it to be finished.
PAGES = {
    "Performance": ("nav a[href*=performance]", ["#growth .trace", "#alphas .trace", "#returns .ag-row"]),
    "A manager": ("#page a.name", ["#evolution .trace", "#drawdown .trace"]),
    "Review, already fitted": ("nav a", ["#shrinkage .trace", "#managers .ag-row"]),
}


def processor_seconds(visitor: Visitor, server: psutil.Process) -> float:
    """Of the server and the page together. Unlike the clock, it ignores the machine's other work."""
    metrics = visitor.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return sum(server.cpu_times()[:2]) + next(
        each["value"] for each in metrics if each["name"] == "ThreadTime"
    )


def visit(visitor: Visitor, server: psutil.Process, managers: int, seed: int) -> list[tuple[float, float]]:
    """A new file each time, so that only the Review page's own fit is remembered."""
    returns, index, _ = market_world(np.random.default_rng(seed), managers, 120)
    file = Path(os.environ["SHORTLIST_DATA"]) / f"{managers}-{seed}.csv"
    returns.assign(**{"MSCI World": index["Factor 0"], "RF": 0.001}).round(4).to_csv(file)
    visitor.open().upload(file)
    visitor.sees(file.name, "#data-name")
    visitor.sees("Fund", "#managers")
    visitor.driver.execute_cdp_cmd("Performance.enable", {})
    times = []
    for link, parts in PAGES.values():
        time.sleep(2)
        before = processor_seconds(visitor, server)
        clock = visitor.driver.execute_async_script(FOLLOW, visitor.find(link), parts) / 1000
        times.append((clock, processor_seconds(visitor, server) - before))
    return times


def run() -> None:
    with serving() as (url, process), new_chromium() as driver:
        visitor, server = Visitor(driver, url), psutil.Process(process.pid)

        def row(managers: int) -> list[str]:
            medians = np.median([visit(visitor, server, managers, seed) for seed in range(RUNS)], axis=0)
            return [f"{managers:,}", *(f"{duration(used)}; {duration(clock)}" for clock, used in medians)]

        print_table(["Managers", *PAGES], map(row, (250, 5000)))
