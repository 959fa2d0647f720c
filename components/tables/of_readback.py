"""The read-back's tables, for the Data page and the command line."""

import numpy as np

from components.tables.table import Column, Table, text
from core.arrays import Floats
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.platform.summary import Summary
from core.reading.options import COLUMN_ROLES, SINGLE_OPTIONS
from core.reading.readback import ReadBack
from core.records.records import Records


def facts_table(readback: ReadBack) -> Table:
    facts = {
        spec.metadata["label"]: readback.facts[spec.name]
        for spec in SINGLE_OPTIONS
        if spec.name in readback.facts
    }
    return Table(
        "How the file was read",
        [text("what", "Setting", list(facts)), text("value", "Used", list(facts.values()))],
    )


def columns_table(readback: ReadBack) -> Table:
    names = list(readback.roles)
    return Table(
        "Columns",
        [
            text("name", "Column", names),
            text("example", "First value", [readback.examples[name] for name in names]),
            text("role", "Role", [COLUMN_ROLES[role] for role in readback.roles.values()]),
            text("reason", "Why not used", [readback.reasons.get(name, "") for name in names]),
        ],
    )


def _cash_subtracted(returns: Returns) -> Floats:
    """Over each manager's own dates."""
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(returns.cash) @ returns.present / returns.present.sum(axis=0) * returns.per_year


def _known(readback: ReadBack, roster: Roster) -> list[Column]:
    """Only the facts that the file gives. A mix of figures or of currencies shows without being asked for."""
    texts = {
        "Figure used": [readback.figures.get(name, "") for name in roster.names],
        "Currency": [readback.currencies.get(name, "") for name in roster.names],
        "Strategy": roster.strategy.tolist(),
    }
    columns = [
        Column(label.split()[0].lower(), label, values, "text", folded=label == "Strategy" or len(kinds) == 1)
        for label, values in texts.items()
        if (kinds := set(values) - {""})
    ]
    return columns + [Column("capital", "Capital", roster.capital, folded=True)] * bool(
        np.isfinite(roster.capital).any()
    )


def _of_returns(returns: Returns) -> list[Column]:
    raw, periods = returns.raw, returns.period_names
    ends = [
        text(
            label.lower(),
            label,
            [periods[row] if count else "" for row, count in zip(rows, raw.count, strict=True)],
        )
        for label, rows in zip(("From", "To"), returns.spans, strict=True)
    ]
    return [
        *ends,
        Column("count", "Returns", raw.count, places=0, folded=True),
        *(
            [Column("cash", "Cash a year", _cash_subtracted(returns), "percent", folded=True)]
            if returns.cash.any()
            else []
        ),
        Column("return", "Annual excess return", raw.annual_return, "percent"),
        Column("volatility", "Volatility", raw.volatility, "percent"),
        Column("sharpe", "Sharpe ratio", raw.sharpe, places=3),
    ]


def _of_summary(summary: Summary) -> list[Column]:
    return [
        Column("sharpe", "Record", summary.record, places=3),
        Column("years", "Years", summary.years),
        Column("se", "Standard error", summary.se, places=3),
    ]


def records_table(readback: ReadBack, records: Records | None) -> Table:
    """Everyone in the file, with the figures that tie to a factsheet."""
    reasons = {each.name: each.reason for each in records.excluded} if records else {}
    names, columns = [], []
    if (platform := readback.platform) is not None:
        names, reported = list(platform.roster.names), platform.reported
        columns = _of_returns(reported) if isinstance(reported, Returns) else _of_summary(reported)
        columns = _known(readback, platform.roster) + columns
    why = text("reason", "Why excluded", [reasons.get(name, "") for name in names])
    return Table("Managers", [text("name", "Manager", names), *columns, why])


def skipped_table(readback: ReadBack) -> Table:
    skipped = readback.skipped
    labels = {"column": "Column", "text": "Content", "reason": "Reason"}
    rows = text("row", "Row", [str(each.row) for each in skipped])
    return Table(
        "Rows and cells not used",
        [
            rows,
            *(text(key, label, [getattr(each, key) for each in skipped]) for key, label in labels.items()),
        ],
    )
