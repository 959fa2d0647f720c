"""The platform by strategy or, where none is given, by manager."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.performance.likeness import CORRELATION_YEARS, correlation_matrix
from core.performance.periods import by_month, last_years
from core.performance.pro_forma import ProForma
from core.review.peers import UNLABELLED


@dataclass(frozen=True, eq=False)
class Groups:
    pro_forma: ProForma

    @cached_property
    def by_strategy(self) -> bool:
        return len(set(self.pro_forma.managers.roster.strategy[self.pro_forma.today > 0])) > 1

    @cached_property
    def _labelled(self) -> tuple[np.ndarray, Ints]:
        roster = self.pro_forma.managers.roster
        labels = (
            np.where(roster.strategy == "", UNLABELLED, roster.strategy) if self.by_strategy else roster.names
        )
        return np.unique(np.array(labels, dtype=object), return_inverse=True)

    def _sums(self, values: Floats) -> Floats:
        return np.bincount(self._labelled[1], values)

    @cached_property
    def _order(self) -> Ints:
        """Those with capital today, the largest share of risk first."""
        capital, risk = self._sums(self.pro_forma.today), self._sums(self.pro_forma.risk_shares)
        order = np.lexsort((-capital, -np.nan_to_num(risk)))
        return order[capital[order] > 0]

    @property
    def names(self) -> list[str]:
        return self._labelled[0][self._order].tolist()

    def total(self, of_managers: Floats) -> Floats:
        return self._sums(of_managers)[self._order]

    @property
    def capital(self) -> Floats:
        return self.total(self.pro_forma.today)

    @property
    def risk(self) -> Floats:
        return self.total(self.pro_forma.risk_shares)

    def correlations(self, count: int) -> Floats:
        """Between the first groups' recent monthly returns."""
        members = [self._labelled[1] == group for group in self._order[:count]]
        returns = self.pro_forma.managers.returns
        columns = [
            self.pro_forma.return_of(each) if self.by_strategy else returns.total[:, each] for each in members
        ]
        monthly = by_month(replace(returns, total=np.column_stack(columns)))
        return correlation_matrix(monthly.total[last_years(monthly, CORRELATION_YEARS)])
