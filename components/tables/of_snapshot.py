"""The managers of a saved review, as they stood."""

import numpy as np

from components.tables.table import Column, Format, Table, text
from core.phrases import decimal
from core.report.snapshot import Snapshot

FOLDED = ("years", "p_above", "p_best")


def snapshot_table(snapshot: Snapshot) -> Table:
    managers, places = snapshot.managers, snapshot.decimals
    shown: dict[str, tuple[str, Format, int]] = {
        "sharpe": ("Record", "number", places),
        "years": ("Years", "number", 1),
        "mean": ("Shrunk estimate", "number", places),
        "low": ("95% low", "number", places),
        "high": ("95% high", "number", places),
        "p_above": (f"Chance above {decimal(snapshot.hurdle or 0, places)}", "chance", 0),
        "p_best": ("Chance truly best", "chance", 0),
        "capital": ("Current", "number", 2),
        "proposed": ("Proposed", "number", 2),
        "suggested": ("Suggested", "number", 2),
    }
    figures = [
        Column(key, label, np.array(managers[key], dtype=float), kind, digits, folded=key in FOLDED)
        for key, (label, kind, digits) in shown.items()
        if key in managers
    ]
    words = [
        Column(key, key.capitalize(), managers[key], "text", folded=True)
        for key in ("reason", "list")
        if key in managers
    ]
    return Table("Managers, as saved", [text("name", "Manager", managers.get("name", [])), *figures, *words])
