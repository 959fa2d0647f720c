"""The tables of what has changed between meetings."""

from collections.abc import Sequence

import numpy as np

from components.tables.of_book import restatements_table
from components.tables.table import Column, Table, text
from core.meetings.changes import Changes
from core.meetings.since import Since

CAUSE_LABELS = {
    "new_returns": "From new returns",
    "restated": "From restating",
    "assumptions": "From settings or method",
}
NOW = {
    "held": "Held",
    "candidate": "A candidate",
    "terminated": "Terminated",
    "closed": "Closed, or has stopped reporting",
}


def _of_texts(title: str, labels: dict[str, str], rows: Sequence[Sequence[str]]) -> Table:
    return Table(title, [text(key, labels[key], [row[at] for row in rows]) for at, key in enumerate(labels)])


def comings_table(changes: Changes) -> Table:
    rows = [(name, "Joined", NOW[now]) for name, now in changes.joiners.items()]
    rows += [(name, "Left", NOW.get(now, "In no file")) for name, now in changes.leavers.items()]
    rows += [(name, "Late", f"Last return {last}") for name, last in changes.late.items()]
    labels = {"name": "Manager", "change": "Change", "now": "Now"}
    return _of_texts("Joiners, leavers and late reporters", labels, rows)


def changed_facts_table(changes: Changes) -> Table:
    labels = {"name": "Manager", "fact": "Fact", "was": "Was", "now": "Now"}
    return _of_texts("Facts that changed", labels, changes.facts)


def effects_table(changes: Changes) -> Table:
    """A manager's effects are those of all its restated returns together."""
    table, effects = (
        restatements_table(changes.restated),
        [changes.effects.get(each.name) for each in changes.restated],
    )
    more = [
        Column(
            f"on_{figure}",
            f"Effect on its {figure}",
            [getattr(each, figure, np.nan) for each in effects],
        )
        for figure in ("record", "estimate")
    ]
    return Table(table.title, table.columns + more)


def since_table(since: Since) -> Table:
    review, rows = since.review, since.managers
    places, strategies = review.decimals, review.records.roster.strategy[rows]
    columns = [
        text("name", "Manager", since.names),
        *([text("strategy", "Strategy", strategies.tolist())] if strategies.any() else []),
        Column("then", "Estimate then", since.then("mean"), places=places),
        Column("now", "Estimate now", review.posterior.mean[rows], places=places),
        Column("moved", "Move", since.moved, places=places),
        *(
            Column(cause, CAUSE_LABELS[cause], step, places=places)
            for cause, step in (since.causes or {}).items()
        ),
    ]
    if outturn := since.outturn:
        side = np.where(outturn.delivered < outturn.low, "Below", np.where(outturn.outside, "Above", ""))
        columns += [
            Column("delivered", "Return since", outturn.delivered, "percent", 1),
            Column("low", "Forecast low", outturn.low, "percent", 1),
            Column("high", "Forecast high", outturn.high, "percent", 1),
            text("outside", "Outside its forecast", side.tolist()),
        ]
    return Table("Since the last meeting", columns).rows_at(np.argsort(-np.abs(since.moved), kind="stable"))
