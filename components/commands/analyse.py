"""The commands that work on one data set. Each returns what is to be printed."""

import json
import re
from argparse import Namespace
from pathlib import Path

import numpy as np

from components.tables import of_readback, of_review
from components.tables.table import Table, as_text
from core.errors import InputError
from core.evidence import backtest as backtesting
from core.reading.limits import MOST_BYTES
from core.reading.options import SINGLE_OPTIONS, merged
from core.review.assumptions import Assumptions
from core.review.dataset import Dataset, load
from core.review.report import proposal_line, report
from core.review.review import Review
from core.review.verdict import verdict
from core.source import SEEDED, Source


def printable(text: str) -> str:
    """Control characters in a name would be commands to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def _dataset(arguments: Namespace) -> Dataset:
    if not all("=" in pair for pair in arguments.role):
        raise InputError("Write --role as COLUMN=ROLE, such as --role 'Length=months'.")
    options = {
        name: getattr(arguments, name)
        for name in (*(spec.name for spec in SINGLE_OPTIONS), "include", "exclude")
    }
    options = merged({}, options | {"roles": dict(pair.rsplit("=", 1) for pair in arguments.role)})
    if arguments.file is None:
        if options:
            raise InputError("The flags for reading a file need a FILE.")
        return load(SEEDED)
    path = Path(arguments.file)
    with path.open("rb") as file:
        return load(Source("file", path.name, file.read(MOST_BYTES + 1), options))


def _review(arguments: Namespace) -> Review:
    dataset, settings = _dataset(arguments), vars(arguments)
    for role in ("focus", "rival"):
        if (name := settings[role]) is not None:
            if name not in dataset.records.names:
                raise InputError(f"--{role}: no ranked manager is named “{name}”.")
            settings = settings | {role: dataset.records.names.index(name)}
    return Review(dataset, Assumptions.parse(settings))


def _titled(*tables: Table) -> list[str]:
    return [f"{table.title}\n{as_text(table)}" for table in tables if len(table)]


def fit(arguments: Namespace) -> str:
    review = _review(arguments)
    if arguments.json:
        return json.dumps(report(review), allow_nan=False)
    managers = of_review.managers_table(review).rows_at(np.argsort(-review.records.sharpe, kind="stable"))
    said = "\n".join(filter(None, [*verdict(review).sentences(), proposal_line(review)]))
    return "\n\n".join(
        [
            review.dataset.label,
            said,
            *_titled(managers, of_review.excluded_table(review)),
            *review.records.notes,
        ]
    )


def read(arguments: Namespace) -> str:
    dataset = _dataset(arguments)
    found = dataset.readback
    tables = (
        of_readback.facts_table(found),
        of_readback.columns_table(found),
        of_readback.records_table(found, dataset.records),
        of_readback.skipped_table(found),
    )
    return "\n\n".join([dataset.label, *_titled(*tables), *found.notes])


def backtest(arguments: Namespace) -> str:
    dataset = _dataset(arguments)
    result = backtesting.backtest(dataset.records)
    table = of_review.backtest_table(result)
    if not arguments.json:
        return "\n\n".join([dataset.label, result.outcome, as_text(table), result.design])
    methods = [{column.key: column.cells[row] for column in table.columns} for row in range(len(table))]
    return json.dumps(
        {
            "outcome": result.outcome,
            "design": result.design,
            "windows": len(result.trials),
            "methods": methods,
        }
    )


def pack(arguments: Namespace) -> str:
    from components.pack.forms import FORMS  # Plotly and the rest are slow to import

    out = Path(arguments.out)
    if out.suffix.lower() not in FORMS:
        raise InputError("--out must end in .html or .xlsx.")
    if arguments.file and out.exists() and out.samefile(arguments.file):
        raise InputError("--out is the file being read. Choose another name.")
    out.write_bytes(FORMS[out.suffix.lower()](_review(arguments)))
    return f"Wrote {out}"
