"""What a person can assume of the records."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.model.model import Model
from core.posterior.families import FAMILIES, prior_named
from core.posterior.prior import USUAL_NU
from core.review.adjustable import Adjustable, manager, number, setting

MARKETS = ("factors", "benchmarks")


def _choices(typed: Any) -> tuple[tuple[str, str], ...]:
    if not isinstance(typed, Mapping):
        raise InputError("Benchmarks must be given as one for each strategy.")
    return tuple(sorted((str(strategy), str(id)) for strategy, id in typed.items() if id))


@dataclass(frozen=True)
class Assumptions(Adjustable):
    """None leaves a value to the data."""

    model: str | None = setting(
        None, "The model: full for a file, plain for a simulation", choices=("full", "plain")
    )
    prior: str | None = setting(None, "The shape of the population of skill", choices=FAMILIES)
    nu: float = number(USUAL_NU, "Degrees of freedom", 2, 1000)
    years: float | None = number(None, "Track-record length", 0.05, 1000)
    tau: float | None = number(None, "Spread of true skill", 0)
    premium: float = number(Model.premium, "Sharpe ratio expected of the shared market", -5, 5)
    premium_spread: float = number(Model.premium_spread, "Doubt in the market's Sharpe ratio", 0, 5)
    horizon: float = number(3, "Horizon in years", 0.05, 100)
    hurdle: float | None = number(None, "Hurdle")
    focus: str | None = manager("Manager in focus")
    alpha_against: str = setting("factors", "What alpha is net of, where there are both", choices=MARKETS)
    benchmarks: tuple[tuple[str, str], ...] = setting((), "Benchmarks, by strategy", _choices, stored=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model not in (None, "full", "plain"):
            raise InputError("The model must be full or plain.")
        if self.alpha_against not in MARKETS:
            raise InputError(f"Alpha can be measured against {' or '.join(MARKETS)}.")
        prior_named(self.prior or "normal", self.nu, self.tau)
