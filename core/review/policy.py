"""The committee's limits, its capital and its proposals."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from core.errors import InputError
from core.review.adjustable import Adjustable, Bounds, manager, number, setting

AMOUNT = Bounds("Capital", 0, unit="money")
PROPOSED_AMOUNT = Bounds("A proposed holding", 0, unit="money")
FLOW = Bounds("Inflow, or outflow if negative", unit="money")
TICKET = Bounds("Smallest ticket", 0, unit="money")
BAND = Bounds("A strategy's band, in percent", 0, 100, "percent")
MOST_SCENARIOS, LONGEST_SCENARIO_NAME = 6, 40
Amounts = tuple[tuple[str, float], ...]  # by id


@dataclass(frozen=True)
class Scenario:
    """A proposal that was kept under a name."""

    name: str
    amounts: Amounts = ()  # the holdings that it changes
    flow: float = 0

    def __post_init__(self) -> None:
        if not 0 < len(self.name) <= LONGEST_SCENARIO_NAME:
            raise InputError(f"Give the scenario a name of up to {LONGEST_SCENARIO_NAME} characters.")
        for _, amount in self.amounts:
            PROPOSED_AMOUNT.check(amount)


def _amounts(typed: Any, bounds: Bounds) -> Amounts:
    if not isinstance(typed, Mapping):
        raise InputError(f"{bounds.label} must be given for each manager or strategy.")
    return tuple(sorted((str(id), bounds.parse(amount)) for id, amount in typed.items()))


def _by_id(label: str, bounds: Bounds) -> Any:
    return setting((), label, lambda typed: _amounts(typed, bounds), stored=dict, each=bounds)


def _scenarios(typed: Any) -> tuple[Scenario, ...]:
    """A link holds one value under each key, so the keys are NAME.ID and NAME.flow."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for key, amount in _amounts(typed, Bounds("A scenario's amount", unit="money")):
        name, _, id = key.rpartition(".")
        found[name][id] = amount
    flows = {name: amounts.pop("flow", 0) for name, amounts in found.items()}
    return tuple(Scenario(name, tuple(found[name].items()), flows[name]) for name in sorted(found))


def _flattened(scenarios: tuple[Scenario, ...]) -> dict[str, float]:
    return {
        f"{each.name}.{id}": amount
        for each in scenarios
        for id, amount in (*each.amounts, ("flow", each.flow))
    }


def _day(typed: Any) -> str:
    try:
        return date.fromisoformat(str(typed).strip()).isoformat()
    except ValueError as error:
        raise InputError(
            "Write the first day for notice as year, month and day, such as 2006-10-16."
        ) from error


@dataclass(frozen=True)
class Policy(Adjustable):
    """None leaves a limit to the book."""

    multiple: float = number(2, "Multiple of capital", 0, 100)
    confidence: float = number(90, "Confidence required, in percent", 50, 99.9, "percent")
    cap: float | None = number(None, "Cap per fund, in percent", 0.001, 100, "percent")
    turnover: float = number(20, "Capital moved per review, in percent", 0, 100, "percent")
    false_picks: float = number(10, "Share of false picks, in percent", 0.1, 50, "percent")
    rival: str | None = manager("Manager compared")
    floor: float | None = number(None, "Floor on expected return over cash, in percent", -100, 100, "percent")
    ticket: float | None = number(None, TICKET.label, 0, unit="money")
    flow: float = number(0, FLOW.label, unit="money")
    notice_from: str | None = setting(None, "First day on which notice can be given", _day, metavar="DATE")
    capital: Amounts = _by_id("Capital, where it is not the file's", AMOUNT)
    proposed: Amounts = _by_id("Proposed holdings, where they are not the current ones", PROPOSED_AMOUNT)
    band_low: Amounts = _by_id("Least in each strategy, in percent", BAND)
    band_high: Amounts = _by_id("Most in each strategy, in percent", BAND)
    scenarios: tuple[Scenario, ...] = setting((), "Scenarios", _scenarios, stored=_flattened)

    def __post_init__(self) -> None:
        super().__post_init__()
        for spec in self.specs():
            for _, amount in getattr(self, spec.name) if "each" in spec.metadata else ():
                spec.metadata["each"].check(amount)
        if any(low > dict(self.band_high).get(id, 100) for id, low in self.band_low):
            raise InputError("The least in a strategy cannot be above the most.")
        if len(self.scenarios) > MOST_SCENARIOS:
            raise InputError(f"A review keeps up to {MOST_SCENARIOS} scenarios. Remove one first.")
