"""How long the Performance page and a manager's page take, from a click to painted figures."""

import os
import statistics
from pathlib import Path

import numpy as np

from benchmarks.measuring import duration, print_table
from tests.support.chromium import new_chromium
from tests.support.performance import market_world
from tests.support.server import serving
from tests.support.visitor import Visitor

RUNS = 3
FOLLOW = """
const [link, figures, done] = arguments;
const [start, times] = [performance.now(), []];
link.click();
const check = () => {
  const isDrawn = document.querySelector(`#${figures[times.length]} .scatterlayer .trace`);
  if (isDrawn) times.push(performance.now() - start);
  if (times.length === figures.length) done(times);
  else setTimeout(check, 10);
};
check();
"""


def follow(visitor: Visitor, link: str, *figures: str) -> list[float]:
    return [each / 1000 for each in visitor.driver.execute_async_script(FOLLOW, visitor.find(link), figures)]


def visit(visitor: Visitor, managers: int, seed: int) -> list[float]:
    """A new file each time, so that only the Review page's own fit is remembered."""
    returns, index, _ = market_world(np.random.default_rng(seed), managers, 120)
    file = Path(os.environ["SHORTLIST_DATA"]) / f"{managers}-{seed}.csv"
    returns.assign(**{"MSCI World": index["Factor 0"], "RF": 0.001}).round(4).to_csv(file)
    visitor.open().upload(file)
    visitor.sees(file.name, "#data-name")
    visitor.sees("Fund", "#managers")
    page = follow(visitor, "nav a[href*=performance]", "growth", "alphas")
    visitor.sees("Fund", "#returns")
    return page + follow(visitor, "#page a.name", "evolution")


def run() -> None:
    with serving() as (url, _), new_chromium() as driver:
        visitor = Visitor(driver, url)
        rows = (
            [f"{managers:,}", *(duration(statistics.median(each)) for each in zip(*runs, strict=True))]
            for managers in (50, 250, 5000)
            for runs in [[visit(visitor, managers, seed) for seed in range(RUNS)]]
        )
        print_table(["Managers", "Performance page", "With its shrunk alphas", "A manager's page"], rows)
