"""Each feature through the command line, and through the requests that a page makes."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.measuring import duration, print_table, returns_file, seconds, summary_file
from components.links import manager_path
from tests.support.server import ROOT, Client, serving

DATA: dict[str, Callable[[], bytes]] = {
    "50, summary": lambda: summary_file(50),
    "50, returns": lambda: returns_file(50),
    "250, returns": lambda: returns_file(250),
    "5,000, summary": lambda: summary_file(5000),
    "5,000, returns": lambda: returns_file(5000),
    "50,000, summary": lambda: summary_file(50_000),
    "50,000, returns": lambda: returns_file(50_000, 72),
}


def command(*words: Any) -> float:
    return seconds(
        lambda: subprocess.run(
            [sys.executable, ROOT / "app.py", *words], check=True, stdout=subprocess.DEVNULL
        )
    )


def measure(content: bytes) -> dict[str, str]:
    folder, found = Path(os.environ["SHORTLIST_DATA"]), {}
    (file := folder / "records.csv").write_bytes(content)
    with serving() as (url, process):
        client, fresh = Client(url), count(1)

        def ask(trigger: str, output: str = "", **view: Any) -> None:
            answer = client.call(
                trigger, {trigger: view, "candidate-sharpe": 1, "candidate-years": 3}, output
            )
            assert answer.ok and b'"sideUpdate"' not in answer.content

        def draw(**view: Any) -> None:
            assert b'"figures"' in client.draw(view).content

        def new_length() -> float:  # never asked before, so no cache can answer
            return 4 + next(fresh) / 100

        client.upload(returns_file(6)), draw(), ask("allocation-view", "weights")  # imports, once
        small = len(content) < 500_000
        steps: dict[str, tuple[Callable[[], Any], int]] = {
            "Upload": (lambda: client.upload(content), 1),
            "Slider, default prior": (lambda: draw(years=new_length()), 21 if small else 3),
            "Slider, Student-t": (
                lambda: draw(years=new_length(), prior="student-t"),
                3 if small else 1,
            ),
            "Table": (lambda: ask("review-settled"), 1),
            "Proposal and lists": (
                lambda: [ask("allocation-view", each) for each in ("proposal", "lists")],
                1,
            ),
            "Weights": (lambda: ask("allocation-view", "weights"), 1),
            "Backtest": (lambda: ask("evidence-view", "backtest"), 1),
            "Backtest of weights": (lambda: ask("evidence-view", "backtest-of-weights"), 1),
            "Sensitivity": (lambda: ask("evidence-view", "sensitivity"), 1),
            "Priors compared": (lambda: ask("evidence-view", "priors"), 1),
            "Performance page": (lambda: client.page("performance"), 1),
            "A manager's page": (lambda: client.page(manager_path("Fund 0-1")), 1),
            "Data page": (lambda: client.page("data"), 1),
        }
        for name, (work, repeats) in steps.items():
            found[name] = duration(seconds(work, repeats))
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
        found["Server's peak memory"] = f"{int(peak) / 1000:,.0f} MB"
    found["`fit --json`"] = duration(command("fit", file, "--json"))
    return found


def run() -> None:
    from core.lab.winners_curse import repeat
    from core.records.simulate import Simulation

    columns = [measure(make()) for make in DATA.values()]
    print_table(["Managers", *DATA], ([step, *(column[step] for column in columns)] for step in columns[0]))
    others = {
        "`python app.py fit`, seeded": sorted(command("fit") for _ in range(3))[1],
        "Lab, 2,000 platforms": seconds(lambda: repeat(Simulation()), 5),
    }
    print_table(["Task", "Time"], ([name, duration(value)] for name, value in others.items()))
