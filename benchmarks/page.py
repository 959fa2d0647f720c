"""From a key on a slider to painted figures, in Chromium, against the same page served a ready answer."""

import logging
import os
import statistics
import threading
import time
from pathlib import Path
from typing import Any

import waitress

from app import create_app
from benchmarks.measuring import duration, print_table, returns_file, summary_file
from components.pages import review
from tests.support.chromium import new_chromium
from tests.support.server import free_port
from tests.support.visitor import FIGURES, Visitor

MOVES = 14
MOVE = """
const [names, key, done] = arguments;
const plots = names.map((name) => document.querySelector(`#${name} .js-plotly-plot`));
const start = performance.now();
Promise.all(plots.map((plot) => new Promise((drawn) => plot.once("plotly_afterplot", drawn))))
  .then(() => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
document.querySelector("#years [role=slider]")
  .dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
"""
DRAWN = """
const [names, done] = arguments;
const check = () => names.every((name) => document.querySelector(`#${name} .scatterlayer .trace`))
  ? requestAnimationFrame(() => done(performance.now())) : setTimeout(check, 10);
check();
"""


def sweep(visitor: Visitor) -> list[float]:
    """Along the slider, through more values than the server remembers, then back to the start."""
    times = []
    for _ in range(MOVES):
        time.sleep(0.6)
        times.append(visitor.driver.execute_async_script(MOVE, FIGURES, "ArrowRight") / 1000)
    visitor.click("#reset")
    visitor.sees("as recorded")
    return times


def slider_row(name: str, content: bytes, visitor: Visitor) -> list[str]:
    (file := Path(os.environ["SHORTLIST_DATA"]) / f"{name}.csv").write_bytes(content)
    visitor.upload(file)
    if "returns" in name:
        visitor.click("#notice .answers > button")  # they are already in excess of cash
    visitor.sees(file.name, "#data-name")
    visitor.sees("Fund", "#managers")
    compute, answers = review.draw, {}

    def live(view: dict[str, Any]) -> Any:
        answers[view.get("years")] = compute(view)
        return answers[view.get("years")]

    times: list[list[float]] = [[], []]
    for turn in range(4):
        review.draw = (lambda view: answers[view.get("years")]) if turn % 2 else live
        times[turn % 2] += sweep(visitor)
    review.draw = compute
    ours, ready = map(statistics.median, times)
    return [name, duration(ours), duration(ready), f"{ours / ready:.2f}×"]


def run() -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    port = free_port()
    server = waitress.create_server(create_app(local=True).server, host="127.0.0.1", port=port, threads=6)
    threading.Thread(target=server.run, daemon=True).start()
    with new_chromium() as driver:
        time.sleep(3)  # the browser's own start-up
        visitor, loads = Visitor(driver, f"http://127.0.0.1:{port}/"), []
        for emptied in (True, True, True, True, False, False, False):
            driver.get("about:blank")
            if emptied:
                driver.execute_cdp_cmd("Network.clearBrowserCache", {})
            time.sleep(1)
            loads.append(visitor.open().driver.execute_async_script(DRAWN, FIGURES) / 1000)
        firsts = {
            "New server and browser": loads[0],
            "Empty browser cache": statistics.median(loads[1:4]),
            "Return visit": statistics.median(loads[4:]),
        }
        print_table(["First page drawn", "Time"], ([name, duration(value)] for name, value in firsts.items()))
        files = {
            "50, summary": summary_file(50),
            "250, returns": returns_file(250),
            "5,000, summary": summary_file(5000),
            "5,000, returns": returns_file(5000),
        }
        print_table(
            ["Managers", "Slider to paint", "With a ready answer", "Ratio"],
            (slider_row(*each, visitor) for each in files.items()),
        )
