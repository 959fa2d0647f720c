"""A review as it stood. It can be shown and compared with no refit, whatever later releases compute."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from core.arrays import Floats
from core.errors import InputError
from core.report.decision import breach_sentences, proposal_line, suggestion_finding
from core.report.figures import finite, headline, manager_figures
from core.report.ranks import list_findings
from core.report.trades import reasons_by_row
from core.review.review import Review

HEADLINE_FIGURES = ("sharpe", "mean", "low", "high")
AMOUNTS = ("capital", "proposed", "suggested")
CHANCE = re.compile(r"[<>]?\d+%(?= chance)")


def _listed(figures: Mapping[str, Floats]) -> dict[str, list[Any]]:
    return {name: [finite(value) for value in values.tolist()] for name, values in figures.items()}


def _same_amounts(then: list[float], now: list[float]) -> bool:
    return len(then) == len(now) and np.allclose(then, now, rtol=0, atol=1e-6 * sum(then))


@dataclass(frozen=True)
class Snapshot:
    """Stored as JSON under these names. Format 1 kept only the headline."""

    headline: dict[str, Any]
    managers: dict[str, list[Any]] = field(default_factory=dict)  # a list for each figure, beside id and name
    findings: list[str] = field(default_factory=list)  # on the capital
    hurdle: float | None = None
    decimals: int = 2

    @classmethod
    def of(cls, review: Review) -> Snapshot:
        roster, findings = review.records.roster, [proposal_line(review)]
        managers = {"id": list(roster.ids), "name": list(roster.names)} | _listed(manager_figures(review))
        if review.records.volatility is not None:
            managers |= _listed({"volatility": review.records.volatility})
        with contextlib.suppress(InputError):  # what does not apply was not on the page either
            allocation = Allocation(review)
            ranking = Ranking(allocation)
            managers |= {"list": ranking.labels}
            findings += list_findings(ranking)
            portfolio, proposed, ranked = allocation.portfolio, allocation.proposed, len(roster)
            managers |= _listed({"capital": portfolio.current[:ranked]})
            if proposed:
                managers |= _listed({"proposed": proposed.amounts[:ranked]})
                findings += breach_sentences(proposed)
            managers |= _listed({"suggested": allocation.suggested.amounts[:ranked]})
            managers |= {"reason": reasons_by_row(allocation.suggested)[:ranked]}
            findings.append(suggestion_finding(allocation))
        return cls(headline(review), managers, list(filter(None, findings)), review.hurdle, review.decimals)

    def same_estimates(self, review: Review) -> bool:
        """To the digits that are shown."""
        close = 10**-review.decimals / 2
        if not self.managers:
            now = headline(review)
            return all(abs(now[name] - self.headline[name]) < close for name in HEADLINE_FIGURES)
        then = [self.managers[name] for name in HEADLINE_FIGURES]
        return self.managers["id"] == list(review.records.roster.ids) and np.allclose(
            then, [review.records.raw, review.posterior.mean, *review.intervals], rtol=0, atol=close
        )

    def same_decisions(self, review: Review) -> bool:
        """The lists, the amounts and the chances that they help, however the findings are worded."""
        now = Snapshot.of(review)
        amounts = [name for name in AMOUNTS if name in self.managers]
        return (
            now.managers.get("list") == self.managers.get("list")
            and amounts == [name for name in AMOUNTS if name in now.managers]
            and all(_same_amounts(self.managers[name], now.managers[name]) for name in amounts)
            and now._chances == self._chances
        )

    @property
    def _chances(self) -> set[str]:
        """They are stored only in the findings."""
        return set(CHANCE.findall(" ".join(self.findings)))
