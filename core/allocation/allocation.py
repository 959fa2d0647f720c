"""What a review means for the capital: as it is held, as proposed, and as suggested."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from core.allocation.limits import Breach, Limits, Rule, limits_of
from core.allocation.outlook import Effect, Outlook
from core.allocation.portfolio import Portfolio, portfolio_of
from core.allocation.suggestion import Suggestion, suggest
from core.allocation.trades import Trade, trades_to
from core.arrays import Floats
from core.errors import InputError
from core.review.policy import Scenario
from core.review.review import Review

DRAW_CELLS = 1_000_000
FEWEST_DRAWS = 500
UNSEEN_RETURN = 0.0005  # a year
OWN_NAMES = CURRENT, PROPOSED, SUGGESTED = "Current", "Proposed", "Suggested"


@dataclass(frozen=True, eq=False)
class Plan:
    """An amount for each of the holdings, set against what is held now."""

    name: str
    amounts: Floats
    limits: Limits
    outlook: Outlook

    @property
    def cash(self) -> float:
        """What is left unplaced."""
        return max(self.limits.total - float(self.amounts.sum()), 0)

    @cached_property
    def effect(self) -> Effect:
        ranked = self.limits.portfolio.ranked
        if not self.amounts[:ranked].any():
            raise InputError(f"“{self.name}” leaves no manager with any capital, so it cannot be judged.")
        return self.outlook.effect(self.limits.current[:ranked], self.amounts[:ranked], self.cash)

    @property
    def bad_year(self) -> float:
        return self.outlook.bad_year(self.amounts[: self.limits.portfolio.ranked])

    @property
    def beta(self) -> float:
        """NaN unless every manager who is held has one."""
        held = np.flatnonzero(self.amounts[: self.limits.portfolio.ranked])
        return float(self.amounts[held] @ self.outlook.betas[held] / self.effect.after.capital)

    @cached_property
    def breaches(self) -> list[Breach]:
        return self.limits.breaches(self.amounts)

    @cached_property
    def trades(self) -> list[Trade]:
        return trades_to(self.amounts, self.limits, self.outlook)


def judged(choose: Callable[[], Plan | None]) -> Plan | None:
    """None if the plan cannot be made or judged. Whatever shows that plan alone gives the reason."""
    with contextlib.suppress(InputError):
        return plan if (plan := choose()) and plan.effect else None
    return None


@dataclass(frozen=True, eq=False)
class Allocation:
    review: Review

    def __post_init__(self) -> None:
        if not self.review.records.is_sharpe:
            raise InputError(
                f"Allocation needs Sharpe ratios, and these records are “{self.review.records.metric}”."
            )
        if not self.review.records.roster.active.any():
            raise InputError("Every manager has closed, so there is no capital to allocate.")

    @cached_property
    def portfolio(self) -> Portfolio:
        return portfolio_of(self.review)

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.review)

    @cached_property
    def current(self) -> Plan:
        return self.plan(CURRENT, self.portfolio.current)

    @cached_property
    def draws(self) -> Floats:
        count = DRAW_CELLS // len(self.review.records)
        return self.review.posterior.draws(int(np.clip(count, FEWEST_DRAWS, 10_000)))

    def _limits(self, flow: float) -> Limits:
        if self.review.policy.floor is not None and not self.outlook.risk.has_scale:
            raise InputError("A floor on expected return needs volatilities, and the data give none.")
        return limits_of(self.portfolio, self.review.policy, self.outlook.returns, flow)

    @cached_property
    def limits(self) -> Limits:
        unchecked = np.pad(self.review.exceptional, (0, len(self.portfolio) - self.portfolio.ranked))
        return replace(self._limits(self.review.policy.flow), unchecked=unchecked)

    def plan(self, name: str, amounts: Floats, flow: float = 0) -> Plan:
        """One of the committee's own. No default ticket binds it, nor a fall in return too small to show."""
        limits, policy = self._limits(flow), self.review.policy
        if policy.ticket is None:
            limits = limits.without("ticket")
        if policy.floor is None and limits.floor - limits.returns @ amounts < UNSEEN_RETURN * limits.total:
            limits = limits.without("floor")
        return Plan(name, amounts, limits, self.outlook)

    def plan_of(self, scenario: Scenario) -> Plan:
        return self.plan(scenario.name, self.portfolio.with_amounts(scenario.amounts), scenario.flow)

    @cached_property
    def proposed(self) -> Plan | None:
        """None until the committee changes a holding."""
        policy = self.review.policy
        if not self.portfolio.changes_in(self.portfolio.with_amounts(policy.proposed)):
            return None
        return self.plan_of(Scenario(PROPOSED, policy.proposed, policy.flow))

    @cached_property
    def scenarios(self) -> list[Plan]:
        return [self.plan_of(scenario) for scenario in self.review.policy.scenarios]

    @property
    def manager(self) -> int:
        """The manager in focus or, if none was chosen, the best record that is held and takes more."""
        if self.review.assumptions.focus is not None:
            return self.review.focus
        roster = self.review.records.roster
        takes_more = roster.active & roster.open_to_new
        standing = roster.active.astype(int) + takes_more + 2 * (self.portfolio.current[: len(roster)] > 0)
        return int(np.where(standing == standing.max(), self.review.records.sharpe, -np.inf).argmax())

    @cached_property
    def multiplied(self) -> Plan:
        """The shortcut: multiply one manager's capital, then scale all who can deal to the same total."""
        portfolio, manager, multiple = self.portfolio, self.manager, self.review.policy.multiple
        name, amounts = portfolio.roster.names[manager], portfolio.current.copy()
        if not portfolio.tradable[manager]:
            raise InputError(portfolio.why_not_traded(manager))
        if not amounts[manager]:
            raise InputError(f"{name} holds no capital to multiply. Propose an amount for it instead.")
        deals = portfolio.tradable & (~portfolio.locked if multiple > 1 else portfolio.roster.open_to_new)
        deals[manager] = False
        if not amounts[deals].any():
            raise InputError(f"No other manager can deal, so {name}'s capital cannot be changed.")
        deals[manager] = True
        amounts[manager] *= multiple
        amounts[deals] *= portfolio.current[deals].sum() / amounts[deals].sum()
        return self.plan(name, amounts)

    @property
    def on_the_table(self) -> Plan:
        """The committee's proposal or, until it has one, the shortcut."""
        return self.proposed or self.multiplied

    @property
    def _defaults(self) -> tuple[Rule, ...]:
        rules: tuple[Rule, ...] = ("ticket", "floor", "cap")
        return tuple(rule for rule in rules if getattr(self.review.policy, rule) is None)

    @cached_property
    def suggestion(self) -> Suggestion:
        post, defaults = self.review.posterior, self._defaults
        if self.review.exceptional.any():
            defaults += ("diligence",)
        return suggest(post.mean, post.sd, self.outlook.risk, self.limits, defaults)

    @cached_property
    def suggested(self) -> Plan:
        return Plan(SUGGESTED, self.suggestion.amounts, self.limits, self.outlook)

    def named(self, name: str) -> Plan:
        """One of OWN_NAMES, or a scenario's."""
        if name in (CURRENT, SUGGESTED):
            return self.current if name == CURRENT else self.suggested
        if name == PROPOSED and self.proposed:
            return self.proposed
        for scenario in self.review.policy.scenarios:
            if scenario.name == name:
                return self.plan_of(scenario)
        raise InputError("Choose what was approved: the proposal, a scenario, the suggestion or no trades.")

    @cached_property
    def judged_plans(self) -> list[Plan]:
        """The proposal, the scenarios and the suggestion, without any that cannot be made or judged."""
        names = (PROPOSED, *(each.name for each in self.review.policy.scenarios), SUGGESTED)
        return list(filter(None, (judged(partial(self.named, name)) for name in names)))

    @cached_property
    def at_face_value(self) -> Plan:
        """What the same limits would give if the records were believed."""
        risk, sharpe, limits = self.outlook.risk, self.review.records.sharpe, self.limits
        believed = limits_of(self.portfolio, self.review.policy, sharpe * risk.volatility, limits.flow)
        found = suggest(sharpe, np.zeros(sharpe.size), risk, believed, (*self._defaults, "floor"))
        return Plan("At face value", found.amounts, self.limits, self.outlook)
