"""The platform's own history, from its holdings and its managers' returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.performance.periods import by_month, last_years, rows_from, unbroken
from core.performance.results import growth
from core.performance.series import Group
from core.platform.returns import Returns

RISK_YEARS = 3


@dataclass(frozen=True)
class Holdings:
    """The capital that was saved at a meeting."""

    as_of: str  # an ISO date
    capital: Mapping[str, float]  # by manager id


@dataclass(frozen=True, eq=False)
class Contributions:
    """Of each manager, over some rows."""

    money: Floats  # in the unit of the capital
    points: Floats  # of the platform's compound return, to which they add up


@dataclass(frozen=True, eq=False)
class ProForma:
    managers: Group
    capital: Floats  # today's, (k,); all zero if none is given
    meetings: Sequence[Holdings] = ()  # oldest first

    @property
    def equal(self) -> bool:
        return not self.capital.any()

    @cached_property
    def today(self) -> Floats:
        """Each manager's share of the capital."""
        held = self.managers.roster.standing == "held" if self.equal else self.capital
        return held / (held.sum() or 1)

    @cached_property
    def _saved(self) -> list[tuple[int, Floats]]:
        """The first row after each earlier meeting, and its capital: NaN for anyone it did not list."""
        returns, ids = self.managers.returns, self.managers.roster.ids
        if self.equal or not returns.dated:
            return []
        rows = rows_from(returns, np.array([each.as_of for each in self.meetings], dtype="datetime64[D]"))
        return [
            (int(row), np.array([meeting.capital.get(id, np.nan) for id in ids]))
            for row, meeting in zip(rows, self.meetings, strict=True)
            if row < len(returns.periods)
        ]

    @property
    def saved_from(self) -> int | None:
        """The first row that rests on saved capital. Those before it are hindsight."""
        return self._saved[0][0] if self._saved else None

    def _capital_by_row(self) -> Floats:
        roster, returns = self.managers.roster, self.managers.returns
        if self.equal:  # a fund that has since closed counts while it ran, or only survivors would
            return np.tile(np.isin(roster.standing, ("held", "closed")) * 1.0, (len(returns.periods), 1))
        hired, dated = rows_from(returns, roster.invested_since), ~np.isnat(roster.invested_since)
        capital, held, stop = np.empty(returns.total.shape), self.capital, len(returns.periods)
        for start, saved in reversed(self._saved):
            # One who was hired since, or was too new to be listed, takes the next amount that is known.
            held = np.where(
                dated & (np.isnan(saved) | ((saved == 0) & (hired >= start))), held, np.nan_to_num(saved)
            )
            earned = np.where(np.arange(start, stop)[:, None] >= hired, returns.total[start:stop], np.nan)
            capital[start:stop] = held
            capital[start + 1 : stop] *= growth(earned)[:-1]
            stop = start
        capital[:stop] = held
        return capital

    @property
    def invested(self) -> Floats:
        """The capital with each manager at the start of each row, reported on or not, (periods, k)."""
        returns = self.managers.returns
        first = np.maximum(rows_from(returns, self.managers.roster.invested_since), returns.spans[0])
        return self._capital_by_row() * (np.arange(len(returns.periods))[:, None] >= first)

    @cached_property
    def _reported(self) -> Floats:
        return self.invested * unbroken(self.managers.returns)

    @cached_property
    def gains(self) -> Floats:
        """In money, (periods, k)."""
        return self._reported * np.nan_to_num(self.managers.returns.total)

    @cached_property
    def _assets(self) -> Floats:
        total = self._reported.sum(axis=1)
        return np.where(total > 0, total, np.nan)

    @cached_property
    def returns(self) -> Returns:
        """One series. A manager who did not report is left out of that period."""
        return replace(self.managers.returns, total=(self.gains.sum(axis=1) / self._assets)[:, None])

    @property
    def unreported(self) -> float:
        """The share of today's capital that has no return for the last period."""
        return float(self.today @ ~unbroken(self.managers.returns)[-1])

    def contributions(self, first_row: int) -> Contributions:
        rows = slice(first_row, None)
        before = np.r_[1, growth(self.returns.total[rows, 0])[:-1]]
        return Contributions(
            self.gains[rows].sum(axis=0), np.nan_to_num(before / self._assets[rows]) @ self.gains[rows]
        )

    @cached_property
    def risk_shares(self) -> Floats:
        """Each holding's part of the recent variance of today's platform. A gap moves with the rest."""
        monthly = self.managers.monthly
        total = monthly.total[last_years(monthly, RISK_YEARS)]
        weights = self.today * ~np.isnan(total)
        rows: Bools = weights.sum(axis=1) > 0
        if rows.sum() < 3:
            return np.full(len(self.today), np.nan)
        platform = np.nansum(weights * total, axis=1)[rows] / weights.sum(axis=1)[rows]
        filled = np.where(np.isnan(total[rows]), platform[:, None], total[rows])
        parts = self.today * ((platform - platform.mean()) @ filled)
        return parts / (parts.sum() or np.nan)

    def return_of(self, members: Bools) -> Floats:
        """Of these holdings alone, (periods,)."""
        assets = self._reported @ members
        return self.gains @ members / np.where(assets > 0, assets, np.nan)

    def worst_months(self, count: int) -> tuple[Ints, Ints]:
        """The rows of the monthly returns that lost the most, and who lost the most money in each."""
        monthly = by_month(self.returns)
        rows = np.argsort(monthly.total[:, 0], kind="stable")[:count]
        rows = rows[monthly.total[rows, 0] < 0]
        stops = np.r_[0, np.searchsorted(self.returns.periods, monthly.periods, side="right")]
        return rows, np.array(
            [self.gains[stops[row] : stops[row + 1]].sum(axis=0).argmin() for row in rows], dtype=int
        )
