"""What has changed since the last meeting, and why."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.meetings.changes import Changes
from core.performance.periods import ends
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.records.measure import records_of
from core.review.review import Review

CAUSES = ("new_returns", "restated", "assumptions")


@dataclass(frozen=True, eq=False)
class Meeting:
    """An earlier meeting. Its figures are those that were saved, never a refit."""

    title: str
    managers: dict[str, list[Any]]  # as a Snapshot holds them; format 1 kept none
    platform: Platform | None  # None if this release cannot read its files


@dataclass(frozen=True, eq=False)
class Outturn:
    """Returns since the meeting, in excess of cash and summed, beside the 95% range that it forecast."""

    delivered: Floats  # NaN for a manager who has not reported since
    low: Floats
    high: Floats

    @property
    def outside(self) -> Bools:
        return (self.delivered < self.low) | (self.delivered > self.high)


def _rows_known(today: Returns, then: Returns) -> int:
    return int(np.searchsorted(ends(today), ends(then)[-1], side="right"))


@dataclass(frozen=True, eq=False)
class Since:
    """Arrays are over `managers`: the positions, in today's records, of those who were ranked then too."""

    last: Meeting
    review: Review

    @cached_property
    def changes(self) -> Changes | None:
        return Changes(self.last.platform, self.review) if self.last.platform else None

    @cached_property
    def _rows_then(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.last.managers.get("id", ()))}

    @cached_property
    def managers(self) -> Ints:
        return np.flatnonzero([id in self._rows_then for id in self.review.records.roster.ids])

    @cached_property
    def _ids(self) -> list[str]:
        return [self.review.records.roster.ids[manager] for manager in self.managers]

    @property
    def names(self) -> list[str]:
        return [self.review.records.names[manager] for manager in self.managers]

    def then(self, figure: str) -> Floats:
        saved = self.last.managers.get(figure)
        return np.array([saved and saved[self._rows_then[id]] for id in self._ids], dtype=float)

    @property
    def moved(self) -> Floats:
        return self.review.posterior.mean[self.managers] - self.then("mean")

    def list_moves(self, labels: list[str]) -> list[tuple[str, str, str]]:
        """Given today's, each name whose list has changed, with its list then and now."""
        saved, roster = self.last.managers, self.review.records.roster
        if "list" not in saved:
            return []
        names = dict(zip(saved["id"], saved["name"], strict=True)) | dict(
            zip(roster.ids, roster.names, strict=True)
        )
        then, now = (
            dict(zip(saved["id"], saved["list"], strict=True)),
            dict(zip(roster.ids, labels, strict=True)),
        )
        moves = [(name, then.get(id, ""), now.get(id, "")) for id, name in names.items()]
        return [move for move in moves if move[1] != move[2]]

    def _refit(self, platform: Platform, otherwise: Floats) -> Floats:
        """Today's measurement and model on earlier data."""
        measurement = replace(self.review.dataset.measurement, confirmed=frozenset(platform.roster.ids))
        try:
            records = records_of(platform, measurement)
            means = dict(zip(records.roster.ids, self.review.model.fit(records).mean, strict=True))
        except InputError:
            means = {}
        return np.array([means.get(id, fallback) for id, fallback in zip(self._ids, otherwise, strict=True)])

    @property
    def _histories(self) -> tuple[Returns, Returns] | None:
        """Then and now, where both are dated."""
        then, now = self.last.platform and self.last.platform.returns, self.review.dataset.platform.returns
        return (then, now) if then and now and then.dated and now.dated and self.managers.size else None

    @cached_property
    def causes(self) -> dict[str, Floats] | None:
        """Steps that add up to `moved`. In turn: today's assumptions, facts and method on the data as it was;
        that data as it is now restated; the returns and the managers that are new.
        """
        if (before := self.last.platform) is None or not (histories := self._histories):
            return None
        today, saved = self.review.dataset.platform, self.then("mean")
        ids = [id for id in self._rows_then if id in before.roster and id in today.roster]
        same = today.select(np.array([today.roster.position(id) for id in ids], dtype=int))
        as_it_was = histories[0].select(np.array([before.roster.position(id) for id in ids], dtype=int))
        reassumed = self._refit(replace(same, reported=as_it_was), saved)
        restated = self._refit(same.window(slice(_rows_known(histories[1], as_it_was))), reassumed)
        steps = self.review.posterior.mean[self.managers] - restated, restated - reassumed, reassumed - saved
        return dict(zip(CAUSES, steps, strict=True))

    @cached_property
    def outturn(self) -> Outturn | None:
        if (returns := self.review.records.returns) is None or not (histories := self._histories):
            return None
        later = returns.select(self.managers).window(slice(_rows_known(returns, histories[0]), None))
        if not later.present.any():
            return None
        years = np.where(later.present.any(axis=0), later.present.sum(axis=0) / later.own_per_year, np.nan)
        volatility = self.then("volatility")
        expected = volatility * self.then("mean") * years
        reach = ndtri(0.975) * volatility * np.sqrt(years + (self.then("sd") * years) ** 2)
        delivered = np.where(np.isnan(years), np.nan, np.nansum(later.excess, axis=0))
        return Outturn(delivered, expected - reach, expected + reach)
