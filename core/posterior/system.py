"""The normal part of a model: all that stands between each manager's own skill u and the records.

Record = u + shared skill + luck. Given a normal belief about each u, a system says what follows. With V the
beliefs' variances and N the covariance of all the rest, P = (N + V)⁻¹.
"""

from typing import NamedTuple, Protocol

from core.arrays import Floats, Ints


class Solution(NamedTuple):
    """A row for each value of τ. Arrays are (taus, k) unless marked."""

    log_evidence: Floats  # (taus,)
    pull: Floats  # P times the records' residuals
    precision: Floats  # the diagonal of P
    error: Floats  # the variance of the luck that is left, against which a record is weighed
    shared: Floats  # the mean of shared skill, less what was expected
    shared_variance: Floats
    link: Floats  # the covariance of shared skill with u, over −V
    effects: Floats  # this and the rest are as in `Effects`: the means of what managers share
    covariance: Floats
    between: Floats


class System(Protocol):
    @property
    def x(self) -> Floats: ...

    @property
    def expected(self) -> Floats:
        """Shared skill, before any record is seen. Under a flat prior, any value near the records."""

    @property
    def scale(self) -> Floats:
        """The spread of each u, over τ."""

    @property
    def lasting(self) -> Floats:
        """True value = shared skill + this × u + skill that the record has not seen."""

    @property
    def unseen(self) -> Floats:
        """The variance of that last part, over the variance from which the manager's u is drawn."""

    @property
    def own(self) -> Floats:
        """The variance of the luck that nobody else shares."""

    @property
    def rank(self) -> Ints:
        """Each manager's place in an order that does not depend on the rows'."""

    def log_prior(self, taus: Floats) -> Floats: ...

    def start(self, taus: Floats) -> Solution:
        """The solution for normal skill."""

    def solve(self, taus: Floats, means: Floats, variances: Floats) -> Solution: ...

    def disagreement(self, variances: Floats, between: Floats, managers: slice) -> Floats:
        """The variance that `between` adds to these managers' true values, (taus, managers)."""

    def roots(self, variances: Floats, covariance: Floats) -> tuple[Floats, Floats, Floats]:
        """For each τ, S, F and d: shared skill varies as Sz, and the rest as Fz + dε, for normal z, ε."""
