"""A manager who is estimated beside the platform, and holds none of its capital."""

from dataclasses import dataclass

import numpy as np

from core.allocation.allocation import Allocation, Plan
from core.allocation.trades import closest_holdings
from core.errors import InputError
from core.phrases import money

CLOSEST = 3
EVERYONE, NEW_MONEY = "everyone", "new"  # sources that are not one manager's id


@dataclass(frozen=True, eq=False)
class Candidate:
    allocation: Allocation
    row: int

    @property
    def name(self) -> str:
        return self.allocation.portfolio.roster.names[self.row]

    @property
    def closest(self) -> list[tuple[str, float]]:
        allocation = self.allocation
        return closest_holdings(allocation.outlook, [self.row], allocation.portfolio.current, CLOSEST)[
            self.row
        ]

    @property
    def usual_amount(self) -> float:
        """The median holding to two figures, within the candidate's own minimum and maximum."""
        now, roster = self.allocation.portfolio.current, self.allocation.portfolio.roster
        median = float(f"{np.median(now[now > 0]) if now.any() else 1:.2g}")
        return float(np.fmin(np.fmax(median, roster.minimum[self.row]), roster.maximum[self.row]))

    def funded(self, amount: float, source: str = EVERYONE) -> Plan:
        """From one manager, from new money, or pro rata from everyone who is not locked up."""
        portfolio = self.allocation.portfolio
        roster, amounts = portfolio.roster, portfolio.current.copy()
        if not amount > 0:
            raise InputError(f"Give {self.name} an amount above zero.")
        if source != NEW_MONEY:
            free = portfolio.tradable & ~portfolio.locked
            payers = np.flatnonzero(free) if source == EVERYONE else np.array([roster.position(source)])
            if not portfolio.tradable[payers].all():
                raise InputError(portfolio.why_not_traded(int(payers[0])))
            if amount > (held := amounts[payers].sum()):
                raise InputError(f"That source holds only {money(held, roster.money)}.")
            amounts[payers] *= 1 - amount / held
        amounts[self.row] += amount
        return self.allocation.plan(self.name, amounts, amount * (source == NEW_MONEY))


def candidates_of(allocation: Allocation) -> list[Candidate]:
    """The best estimate first."""
    rows, mean = np.flatnonzero(allocation.portfolio.candidate), allocation.review.posterior.mean
    return [Candidate(allocation, int(row)) for row in rows[np.argsort(-mean[rows], kind="stable")]]
