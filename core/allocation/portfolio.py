"""What is held, and on what terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.numerals import MONEY, dressed, typed_number
from core.platform.roster import Roster, bare_name, ids_of
from core.review.review import Review

MOST_MILLIONS = 10_000


def no_estimate(name: str) -> str:
    return f"{name} has no estimate, so a trade in it cannot be judged. The Data page says why."


@dataclass(frozen=True, eq=False)
class Portfolio:
    """The ranked managers, in the records' order, and then those who hold capital but cannot be ranked."""

    roster: Roster
    ranked: int  # how many
    current: Floats  # money
    funds: Ints  # the position of the manager that stands for each one's fund
    stand_in: Bools  # where no capital is given, and one unit takes its place
    start: np.datetime64  # the first day on which notice can be given
    unranked_candidates: tuple[str, ...]  # by name; they hold nothing, so they are not in the roster

    def __len__(self) -> int:
        return len(self.roster)

    @property
    def total(self) -> float:
        return float(self.current.sum())

    @property
    def illustration(self) -> bool:
        return bool(self.stand_in.any())

    @cached_property
    def is_ranked(self) -> Bools:
        return np.arange(len(self)) < self.ranked

    @cached_property
    def tradable(self) -> Bools:
        return self.is_ranked & self.roster.active

    @cached_property
    def candidate(self) -> Bools:
        """As in a file, so once its capital is edited to nothing: only a proposal may hire it back."""
        return self.roster.active & (self.roster.status != "held") & (self.current == 0)

    @cached_property
    def locked(self) -> Bools:
        return (self.roster.lock_up_end >= self.start) & (self.current > 0)

    @cached_property
    def fund_names(self) -> list[str]:
        roster, classes = self.roster, np.bincount(self.funds)
        return [
            f"{roster.fund[fund] or roster.names[fund]}, with its share classes,"
            if classes[fund] > 1
            else name
            for name, fund in zip(roster.names, self.funds, strict=True)
        ]

    @property
    def open_funds(self) -> int:
        return np.unique(self.funds[self.roster.active & ~self.candidate]).size

    @cached_property
    def strategies(self) -> dict[str, str]:
        """Each strategy's name by its id, which keeps names out of links."""
        names = sorted(set(self.roster.strategy[self.roster.active]) - {""})
        return dict(zip(ids_of(names), names, strict=True))

    def amount(self, typed: Any, label: str) -> float:
        """In the unit of the capital, so "20m" may be 20. Small amounts with no unit are millions."""
        value = typed_number(typed, label, "money")
        if not dressed(str(typed))[2]:
            return value
        size = dressed("1" + re.sub(MONEY, "", self.roster.money).strip())[0]
        if not self.roster.money or np.isnan(size):
            size = 1e6 if 0 < self.current[~self.stand_in].max(initial=0) < MOST_MILLIONS else 1
        return float(f"{value / size:.15g}")

    def with_amounts(self, amounts: Iterable[tuple[str, float]]) -> Floats:
        """The current holdings, but for these."""
        changed = self.current.copy()
        for id, amount in amounts:
            if id not in self.roster:
                raise InputError("A proposed manager is not in the data. Clear that proposal.")
            changed[row := self.roster.position(id)] = amount
            if not self.tradable[row] and amount != self.current[row]:
                raise InputError(self.why_not_traded(row))
        return changed

    def changes_in(self, amounts: Floats) -> dict[str, float]:
        """The amounts that are not the current ones, by id, without the last digits of binary arithmetic."""
        rows = np.flatnonzero(~np.isclose(amounts, self.current, rtol=1e-12, atol=0))
        return {self.roster.ids[row]: float(f"{amounts[row]:.15g}") for row in rows}

    def why_not_traded(self, row: int) -> str:
        name = self.roster.names[row]
        if not self.is_ranked[row]:
            return no_estimate(name)
        gone = "has closed" if self.roster.standing[row] == "closed" else "was terminated"
        return f"{name} {gone}, so it cannot be traded."


def _first_day(review: Review) -> np.datetime64:
    returns = review.records.returns
    if review.policy.notice_from:
        return np.datetime64(review.policy.notice_from, "D")
    if returns is not None and returns.dated:
        return returns.periods[-1] + np.timedelta64(1, "D")
    return np.datetime64("today", "D")


def _funds(roster: Roster, twin_of: Ints) -> Ints:
    """A class that is too new to be ranked belongs to the fund that it names."""
    funds = np.append(twin_of, np.arange(twin_of.size, len(roster)))
    for row in range(twin_of.size, len(roster)):
        if fund := bare_name(roster.fund[row]):
            labels = zip(roster.names, roster.fund, strict=True)
            funds[row] = funds[next(at for at, both in enumerate(labels) if fund in map(bare_name, both))]
    return funds


def portfolio_of(review: Review) -> Portfolio:
    ranked, everyone = review.records.roster, review.dataset.platform.roster
    holds = (everyone.kind == "manager") & everyone.active & (everyone.capital > 0)
    rows = everyone.positions(ranked.ids)
    holds[rows] = False
    roster = everyone.select(np.append(rows, np.flatnonzero(holds)))
    # The records also know who has stopped reporting.
    roster = replace(roster, closed=np.append(ranked.closed, roster.closed[len(ranked) :]))
    stand_in = (roster.standing == "held") & np.isnan(roster.capital).all()
    current = np.where(stand_in, 1, np.nan_to_num(roster.capital))
    for id, amount in review.policy.capital:
        current[row := roster.position(id)], stand_in[row] = amount, False
    funds = _funds(roster, review.records.twin_of)
    hopefuls = np.flatnonzero((everyone.kind == "manager") & (everyone.standing == "candidate"))
    waiting = tuple(everyone.names[row] for row in hopefuls if everyone.ids[row] not in roster)
    return Portfolio(
        roster, len(ranked), current * roster.active, funds, stand_in, _first_day(review), waiting
    )
