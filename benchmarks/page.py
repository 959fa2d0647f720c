"""From a key on a slider to painted figures, in Chromium, side by side with the first release.

That release comes from this repository's history, or from a folder: python -m benchmarks.page FOLDER.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import duration, print_table, returns_file, summary_file
from tests.support.chromium import new_chromium
from tests.support.server import ROOT, serving
from tests.support.visitor import FIGURES, Visitor

FIRST_RELEASE = "448a418"
MOVES, TURNS = 14, 2
MOVE = """
const [names, key, done] = arguments;
const plots = names.map((name) => document.querySelector(`#${name} .scatterlayer`));
const start = performance.now();
const changes = {subtree: true, attributes: true, childList: true};
Promise.all(plots.map((plot) => new Promise((drawn) => {
  new MutationObserver((_, observer) => drawn(observer.disconnect())).observe(plot, changes);
})))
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


def first_release_in(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE)
    subprocess.run(["tar", "-x"], cwd=folder, check=True, input=archive.stdout)
    return folder


def first_pages(visitor: Visitor) -> dict[str, float]:
    driver, loads = visitor.driver, []
    for emptied in (True, True, True, True, False, False, False):
        driver.get("about:blank")
        if emptied:
            driver.execute_cdp_cmd("Network.clearBrowserCache", {})
        time.sleep(1)
        loads.append(visitor.open().driver.execute_async_script(DRAWN, FIGURES) / 1000)
    return {
        "New server and browser": loads[0],
        "Empty browser cache": statistics.median(loads[1:4]),
        "Return visit": statistics.median(loads[4:]),
    }


def uploaded(visitor: Visitor, file: Path, asks_about_cash: bool) -> str:
    """The address of its Review page."""
    visitor.open().upload(file)
    if asks_about_cash:
        visitor.click("#notice .answers > button")  # they are already in excess of it
    visitor.sees(file.name, "#data-name")
    visitor.sees("Fund", "#managers")
    return visitor.driver.current_url


def sweep(visitor: Visitor, address: str) -> list[float]:
    """Along the slider, through more values than the server remembers."""
    visitor.driver.get(address)
    visitor.sees("Fund", "#managers")
    times = []
    for _ in range(MOVES):
        time.sleep(0.6)
        times.append(visitor.driver.execute_async_script(MOVE, FIGURES, "ArrowRight") / 1000)
    return times


def slider_row(file: Path, ours: Visitor, first: Visitor) -> list[str]:
    addresses = {
        each: uploaded(each, file, each is ours and "returns" in file.stem) for each in (ours, first)
    }
    times: dict[Visitor, list[float]] = {ours: [], first: []}
    for visitor in (ours, first) * TURNS:
        times[visitor] += sweep(visitor, addresses[visitor])
    now, before = map(statistics.median, times.values())
    return [file.stem, duration(now), duration(before), f"{now / before:.2f}×"]


def run(checkout: str | None = None) -> None:
    files = {
        "50, summary": summary_file(50),
        "50, returns": returns_file(50),
        "250, returns": returns_file(250),
        "5,000, summary": summary_file(5000),
        "5,000, returns": returns_file(5000),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, content in files.items():
            (folder / f"{name}.csv").write_bytes(content)
        release = checkout or first_release_in(folder)
        with (
            serving({"SHORTLIST_DATA": str(folder / "ours")}) as (url, _),
            serving({"SHORTLIST_DATA": str(folder / "first")}, checkout=release) as (first_url, _),
            new_chromium() as driver,
        ):
            time.sleep(3)  # the browser's own start-up
            ours, first = Visitor(driver, url), Visitor(driver, first_url)
            print_table(
                ["First page drawn", "Time"],
                ([name, duration(value)] for name, value in first_pages(ours).items()),
            )
            print_table(
                ["Managers", "Slider to paint", "First release", "Ratio"],
                (slider_row(folder / f"{name}.csv", ours, first) for name in files),
            )


if __name__ == "__main__":
    run(*sys.argv[1:])
