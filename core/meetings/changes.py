"""What new files change, for the analyst to see before accepting them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.book.book import Restatement
from core.book.edits import FACTS, cells_of, header_of
from core.book.splicing import ROUNDING
from core.meetings.slips import slips
from core.performance.periods import ends, is_late
from core.platform.platform import Platform
from core.platform.roster import ACTIVE
from core.records.measure import records_of, stopped_reporting
from core.review.review import Review


@dataclass(frozen=True)
class Restating:
    """Of all of one manager's restated returns, with the new periods included."""

    record: float
    estimate: float


def _standings(platform: Platform) -> dict[str, str]:
    """By id, with those who have stopped reporting counted as closed."""
    roster = platform.roster
    if platform.returns is not None:
        roster = replace(roster, closed=roster.closed | stopped_reporting(roster, platform.returns))
    return {roster.ids[row]: roster.standing[row] for row in np.flatnonzero(roster.kind == "manager")}


@dataclass(frozen=True, eq=False)
class Changes:
    before: Platform
    after: Review

    @property
    def platform(self) -> Platform:
        return self.after.dataset.platform

    @cached_property
    def _moves(self) -> list[tuple[str, str, str]]:
        """Each name with its standing before and after; blank where it is in no file."""
        was, now = _standings(self.before), _standings(self.platform)
        names = {
            id: name
            for roster in (self.before.roster, self.platform.roster)
            for id, name in zip(roster.ids, roster.names, strict=True)
        }
        return [(names[id], was.get(id, ""), now.get(id, "")) for id in now | was]

    @property
    def joiners(self) -> dict[str, str]:
        """New to the files, or newly held; each with its standing."""
        return {name: now for name, was, now in self._moves if not was or was != now == "held"}

    @property
    def leavers(self) -> dict[str, str]:
        """No longer held, or no longer a candidate; each with its standing."""
        return {name: now for name, was, now in self._moves if was in ACTIVE and now not in (was, "held")}

    @property
    def late(self) -> dict[str, str]:
        """Those whose returns stop short, and who have not left; each with its last period."""
        if (returns := self.platform.returns) is None:
            return {}
        running = {name for name, _, now in self._moves if now in ACTIVE}
        names, periods, last = self.platform.roster.names, returns.period_names, returns.spans[1]
        return {
            names[column]: periods[last[column]]
            for column in np.flatnonzero(is_late(returns))
            if names[column] in running
        }

    @property
    def facts(self) -> list[tuple[str, str, str, str]]:
        """Those that were known and are now otherwise, capital and status apart: name, fact, was and now."""
        old, new = self.before.roster, self.platform.roster
        _, then, now = np.intersect1d(old.ids, new.ids, return_indices=True)
        old, new = old.select(then), new.select(now)
        return sorted(
            (name, header_of(role, new), was, cell)
            for role in FACTS.keys() - {"capital", "closed"}
            for name, was, cell in zip(new.names, cells_of(role, old), cells_of(role, new), strict=True)
            if was not in ("", cell)
        )

    @property
    def doubts(self) -> dict[str, str]:
        """New returns that may be mistyped, by name."""
        old = self.before.returns
        return slips(self.after.dataset, ends(old)[-1] if old and old.dated else None)

    @cached_property
    def _restated_cells(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows and columns in today's returns, and what each was."""
        old, new, roster = self.before.returns, self.platform.returns, self.platform.roster
        if not (old and new and old.dated and new.dated and (old.per_year <= 12) == (new.per_year <= 12)):
            return np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.zeros(0)
        _, rows_then, rows = np.intersect1d(ends(old), ends(new), return_indices=True)
        _, columns_then, columns = np.intersect1d(self.before.roster.ids, roster.ids, return_indices=True)
        was = old.total[np.ix_(rows_then, columns_then)]
        differs = np.abs(new.total[np.ix_(rows, columns)] - was) > ROUNDING
        at_column, at_row = np.nonzero((differs & (roster.kind[columns] == "manager")).T)
        return rows[at_row], columns[at_column], was[at_row, at_column]

    @cached_property
    def restated(self) -> list[Restatement]:
        if (returns := self.platform.returns) is None:
            return []
        names, days = self.platform.roster.names, returns.periods.astype(str)
        found = [
            Restatement(names[column], str(days[row]), float(was), float(returns.total[row, column]))
            for row, column, was in zip(*self._restated_cells, strict=True)
        ]
        return sorted(found, key=lambda each: (each.name, each.date))

    @cached_property
    def effects(self) -> dict[str, Restating]:
        """Against the same review with the old figures put back, by name."""
        review, (rows, columns, was) = self.after, self._restated_cells
        if not rows.size or (returns := self.platform.returns) is None:
            return {}
        total = returns.total.copy()
        total[rows, columns] = was
        measurement = replace(review.dataset.measurement, confirmed=frozenset(review.records.roster.ids))
        old = records_of(replace(self.platform, reported=replace(returns, total=total)), measurement)
        then = dict(zip(old.names, zip(old.raw, review.model.fit(old).mean, strict=True), strict=True))
        now = zip(review.records.names, review.records.raw, review.posterior.mean, strict=True)
        return {
            name: Restating(float(record - then[name][0]), float(mean - then[name][1]))
            for name, record, mean in now
            if name in then
        }
