"""Small books, written as files."""

import io

import numpy as np
import pandas as pd

from core.book.sheets import parts_of
from core.review.dataset import load
from core.source import Bundle, Source


def history(managers=6, months=51, seed=0):
    """Rounded as a file would have them, with a cash column."""
    rng = np.random.default_rng(seed)
    values = rng.normal(0.006, 0.02, (months, managers)) + rng.normal(0, 0.01, (months, 1))
    names = [*("Ash", "Beech", "Cedar Credit", "Elm", "Fir", "Oak"), *(f"Fund {n}" for n in range(managers))]
    days = pd.date_range(end="2026-12-31", periods=months, freq="ME", name="Date")
    return pd.DataFrame(values.round(4), days, names[:managers]).assign(RF=0.002)


def csv(table, name="returns.csv", **options):
    text = table if isinstance(table, str) else table.to_csv(index=table.index.name is not None)
    return Source("file", name, text.encode(), options)


def workbook(name="book.xlsx", **sheets):
    out = io.BytesIO()
    with pd.ExcelWriter(out, engine="xlsxwriter") as writer:
        for sheet, table in sheets.items():
            table.to_excel(writer, sheet_name=sheet, index=table.index.name is not None)
    return Source("file", name, out.getvalue())


def bundle_of(*files):
    return Bundle.of(*(part for file in files for part in parts_of(file)))


def book_of(*files):
    return load(bundle_of(*files))


def fact(dataset, name):
    roster = dataset.platform.roster
    values = getattr(roster, name).tolist()
    return {each: values[at] for at, each in enumerate(roster.names) if roster.kind[at] == "manager"}
