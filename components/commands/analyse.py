"""The commands that work on one data set. Each returns what is to be printed."""

import json
import re
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from components.commands.plans import with_plans
from components.tables import of_readback, of_review
from components.tables.of_book import restatements_table
from components.tables.table import Table, as_text
from core.book.sources import bundled, label_of, shared_options
from core.errors import InputError
from core.evidence import backtest as backtesting
from core.meetings.slips import slips
from core.reading.limits import MOST_BYTES
from core.reading.options import SINGLE_OPTIONS, merged
from core.report.backtest import backtest_design, backtest_finding
from core.report.book import joining_notes
from core.report.bridge import bridge_sentence
from core.report.decision import proposal_line
from core.report.figures import report
from core.report.verdict import verdict
from core.review.assumptions import Assumptions
from core.review.dataset import Dataset, load
from core.review.policy import Policy
from core.review.review import Review
from core.source import SEEDED, Bundle, Source

FLAGGED = [spec for spec in (*Assumptions.specs(), *Policy.specs()) if "stored" not in spec.metadata]


def printable(text: str) -> str:
    """Control characters in a name would be commands to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def _dataset(arguments: Namespace) -> Dataset:
    if not all("=" in pair for pair in arguments.role):
        raise InputError("Write --role as COLUMN=ROLE, such as --role 'Length=months'.")
    if not all("=" in pair for pair in arguments.same):
        raise InputError("Write --same as NAME=NAME, such as --same 'Alder LP=Alder'.")
    options = {
        name: getattr(arguments, name)
        for name in (*(spec.name for spec in SINGLE_OPTIONS), "include", "exclude")
    }
    pairs = {"roles": arguments.role, "same": arguments.same}
    options = merged(
        {}, options | {name: dict(pair.rsplit("=", 1) for pair in given) for name, given in pairs.items()}
    )
    if not arguments.files:
        if options:
            raise InputError("The flags for reading a file need a FILE.")
        return load(SEEDED)
    from core.book.sheets import parts_of  # pandas is slow to import

    sources = []
    for path in map(Path, arguments.files):
        with path.open("rb") as file:
            source = Source("file", path.name, file.read(MOST_BYTES + 1), options)
        sources += parts_of(source)
    dataset = load(bundled(sources, shared_options(Bundle.of(source))))
    for name, slip in slips(dataset, dataset.book.earlier_end).items():
        print(printable(f"Check {name}: {slip}"), file=sys.stderr)
    return dataset


def review_for(arguments: Namespace) -> Review:
    dataset, settings = _dataset(arguments), dict(vars(arguments))
    for flag in (spec.name for spec in FLAGGED if "names_manager" in spec.metadata):
        if (name := settings.get(flag)) is not None:
            if not (ids := dataset.records.roster.ids_named([name])):
                raise InputError(f"--{flag}: no ranked manager is named “{name}”.")
            (settings[flag],) = ids
    return with_plans(Review.of(dataset, settings), arguments)


def titled(*tables: Table) -> list[str]:
    return [f"{table.title}\n{as_text(table)}" for table in tables if len(table)]


def fit(arguments: Namespace) -> str:
    review = review_for(arguments)
    if arguments.json:
        return json.dumps(report(review), allow_nan=False)
    managers = of_review.managers_table(review).rows_at(np.argsort(-review.records.raw, kind="stable"))
    said = "\n".join(
        filter(None, [*verdict(review).sentences(), bridge_sentence(review), proposal_line(review)])
    )
    return "\n\n".join(
        [
            review.dataset.label,
            said,
            *titled(
                of_review.strategies_table(review),
                managers,
                of_review.excluded_table(review),
                restatements_table(review.dataset.book.restatements),
            ),
            *joining_notes(review.dataset.book, flags=True),
            *review.dataset.platform.notes,
        ]
    )


def read(arguments: Namespace) -> str:
    dataset = _dataset(arguments)
    found, said = dataset.readback, [dataset.label]
    for source, part in zip(dataset.files, found.parts, strict=False):
        tables = (
            of_readback.facts_table(part),
            of_readback.columns_table(part),
            of_readback.skipped_table(part),
        )
        said += [f"== {label_of(source)}", *titled(*tables)]
    whole = [
        of_readback.facts_table(found),
        of_readback.columns_table(found),
        of_readback.records_table(found, dataset.records),
        restatements_table(dataset.book.restatements) if found.parts else of_readback.skipped_table(found),
    ]
    said += ["== Together"] * bool(found.parts)
    return "\n\n".join([*said, *titled(*whole), *joining_notes(dataset.book, flags=True), *found.notes])


def backtest(arguments: Namespace) -> str:
    review = review_for(arguments)
    result = backtesting.backtest(review)
    table, outcome, design = (
        of_review.backtest_table(result),
        backtest_finding(result),
        backtest_design(result),
    )
    if not arguments.json:
        return "\n\n".join([review.dataset.label, outcome, as_text(table), design])
    methods = [{column.key: column.cells[row] for column in table.columns} for row in range(len(table))]
    return json.dumps(
        {
            "outcome": outcome,
            "design": design,
            "windows": len(result.trials),
            "methods": methods,
        }
    )
