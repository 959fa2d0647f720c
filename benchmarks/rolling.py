"""Rolling a saved book forward, against uploading the same workbook afresh."""

import base64
import subprocess
import time
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from benchmarks.measuring import duration, print_table
from tests.support.quarters import history, workbook
from tests.support.server import Client, serving

RUNS = 3


def quarters(managers: int, seed: int) -> tuple[bytes, bytes]:
    """The later one restates a return, so that its effect needs a second fit."""
    returns, rng = history(managers, 123, seed), np.random.default_rng(seed)
    facts = pd.DataFrame({"Manager": returns.columns[:-1], "Capital": rng.integers(5, 50, managers)})
    facts["Strategy"] = rng.choice(["Macro", "Credit", "Equity", "Trend"], managers)
    before = workbook(Returns=returns.iloc[:-3], Managers=facts).content
    returns.iloc[-6, 0] += 0.02
    return before, workbook(Returns=returns, Managers=facts).content


def one_quarter(analyst: Client, managers: int, seed: int) -> list[float]:
    before, after = quarters(managers, seed)
    marks = [time.perf_counter()]
    analyst.upload(before, "q3.xlsx")
    analyst.headline({"data": analyst.key()})
    afresh = time.perf_counter() - marks[0]
    saved = analyst.saved_view(f"{managers} {seed}")

    files = [{"name": "q4.xlsx", "contents": f",{base64.b64encode(after).decode()}"}]
    marks = [time.perf_counter()]
    sent = analyst.call("file", {"file": {"files": files, "purpose": "roll", "view": saved, "path": "/data"}})
    view = sent.json()["sideUpdate"]["redraw"]["data"]["view"]
    assert "Ash restated 1 return" in analyst.page("data", urlencode(view)).text
    marks.append(time.perf_counter())
    accepted = analyst.press("accept", view=view, fields={"title": "", "as_of": "2026-12-31"})
    marks.append(time.perf_counter())
    view = accepted.json()["sideUpdate"]["redraw"]["data"]["view"]
    assert "Since the last meeting" in analyst.page("performance", urlencode(view)).text
    return [afresh, *np.diff([*marks, time.perf_counter()])]


def run() -> None:
    rows = []
    with serving({}, stderr=subprocess.DEVNULL) as (url, _):
        analyst = Client(url)
        one_quarter(analyst, 10, 0)  # imports
        for managers in (50, 250, 2000):
            times = np.median([one_quarter(analyst, managers, seed) for seed in range(RUNS)], axis=0)
            rows.append([f"{managers:,}", *map(duration, times), f"{times[1] / times[0]:.1f}×"])
    heads = [
        "Fresh upload and verdict",
        "Drop to changes listed",
        "Accept",
        "Performance page",
        "Drop over fresh",
    ]
    print_table(["Managers", *heads], rows)
