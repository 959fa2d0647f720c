"""python -m benchmarks [SECTION ...] prints the tables of docs/performance.md."""

import importlib
import os
import sys
import tempfile

import app  # noqa: F401 (sets the BLAS threads as the product does)

SECTIONS = (
    "peers",
    "samplers",
    "reading",
    "interfaces",
    "page",
    "load",
    "opening",
    "uploads",
    "rolling",
    "durability",
    "calibration",
    "decisions",
    "flags",
    "alphas",
    "monitoring",
    "pack",
    "panels",
)

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"Unknown section {min(unknown)}. Choose from: {', '.join(SECTIONS)}.")
for section in sys.argv[1:] or SECTIONS:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SHORTLIST_DATA=folder, SE_OFFLINE="true", SE_AVOID_STATS="true")
        print(f"\n## {section}", flush=True)
        importlib.import_module(f"benchmarks.{section}").run()
