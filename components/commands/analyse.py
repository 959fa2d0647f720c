"""The commands that work on one data set. Each returns what is to be printed."""

import json
from argparse import Namespace

import numpy as np

from components.commands.inputs import dataset_for, review_for
from components.commands.terminal import titled
from components.tables import of_readback, of_review
from components.tables.of_book import restatements_table
from components.tables.table import as_text
from core.book.sources import label_of
from core.evidence import backtest as backtesting
from core.report.backtest import backtest_design, backtest_finding
from core.report.book import joining_notes
from core.report.bridge import bridge_sentence
from core.report.decision import proposal_line
from core.report.figures import report
from core.report.verdict import verdict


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
    dataset = dataset_for(arguments)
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
