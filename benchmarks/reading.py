"""Reading files, each in a process of its own so that its peak memory can be seen."""

import io
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import duration, print_table, returns_file, summary_file
from tests.support.spellings import as_workbook

READER = """
import re, sys, time
import pandas
from core import InputError
import core.reading.read
from core.review.dataset import load
from core.source import Bundle, Source
content = open(sys.argv[1], "rb").read()
start = time.process_time()
try:
    outcome = f"{len(load(Bundle.of(Source('file', '', content))).records)} managers"
except InputError:
    outcome = "refused"
elapsed = time.process_time() - start
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
start = time.process_time()
if outcome != "refused":
    path = sys.argv[1]
    pandas.read_excel(path, engine="calamine") if content[:2] == b"PK" else pandas.read_csv(path)
print(elapsed, peak, time.process_time() - start, outcome)
"""


def workbook(managers: int) -> bytes:
    header, *rows = (line.split(",") for line in returns_file(managers).decode().splitlines())
    return as_workbook(Returns=[header, *([date, *map(float, values)] for date, *values in rows)])


def daily() -> bytes:
    """Nine million percentages, which just fit the limit on size."""
    returns = np.random.default_rng(0).normal(0.03, 0.8, (10_000, 900)).round(2)
    frame = pd.DataFrame(returns, pd.bdate_range("1985-01-01", periods=10_000)).add_prefix("Fund ")
    return frame.to_csv().encode()


def vast_workbook() -> bytes:
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(5))) as small,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as vast,
    ):
        for name in small.namelist():
            row = b"<row>" + b'<c t="n"><v>0.01</v></c>' * 1000 + b"</row>"
            vast.writestr(name, small.read(name).replace(b"<sheetData>", b"<sheetData>" + row * 10_001))
    return out.getvalue()


FILES: dict[str, Callable[[], bytes]] = {
    "Wide, 500 × 120": lambda: returns_file(500),
    "Wide, 5,000 × 120": lambda: returns_file(5000),
    "Wide, 50,000 × 120": lambda: returns_file(50_000),
    "Wide, 5,000 × 120, semicolons and decimal commas": (
        lambda: returns_file(5000).replace(b",", b";").replace(b".", b",")
    ),
    "Daily, 900 × 10,000": daily,
    "Long, 500 × 120": lambda: returns_file(500, long=True),
    "Long, 5,000 × 120": lambda: returns_file(5000, long=True),
    "Workbook, 5,000 × 120": lambda: workbook(5000),
    "Summary, 50,000": lambda: summary_file(50_000),
    "Over 50 MB": lambda: b"0.01," * 10_000_001,
    "Over 10 million cells": lambda: (b"1," * 1000 + b"1\n") * 10_001,
    "Over 10 million cells, workbook": vast_workbook,
    "60,000 managers, wide": lambda: returns_file(60_000, 60),
    "60,000 managers, long": lambda: returns_file(60_000, 12, long=True),
    "A million managers, summary": lambda: summary_file(1_000_000),
}


def row(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        size = (path := Path(folder) / "file").write_bytes(FILES[name]())
        ours, peak, plain, outcome = (
            subprocess.check_output([sys.executable, "-c", READER, path], text=True).strip().split(" ", 3)
        )
    ratio = "" if outcome == "refused" else f"{float(ours) / float(plain):.1f}×"
    return [
        name,
        f"{size / 1e6:.1f} MB",
        outcome,
        duration(float(ours)),
        ratio,
        f"{int(peak) / 1000:,.0f} MB",
    ]


def run() -> None:
    print_table(
        ["File", "Size", "Outcome", "Time", "Against pandas' bare read", "Peak memory"], map(row, FILES)
    )
