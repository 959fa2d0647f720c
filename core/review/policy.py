"""The committee's limits, its capital and its proposal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.numerals import typed_number
from core.review.adjustable import Adjustable, Bounds, manager, number, setting

AMOUNT = Bounds("Capital", 0, unit="money")
MOST_MILLIONS = 10_000
Amounts = tuple[tuple[str, float], ...]  # by manager id


def read_amount(typed: str, beside: float) -> float:
    """`beside` is the largest amount already given. If that is 60, say, the amounts are in millions."""
    amount = typed_number(typed, AMOUNT.label, "money", in_millions=0 < beside < MOST_MILLIONS)
    AMOUNT.check(amount)
    return amount


def _amounts(typed: Any) -> Amounts:
    if not isinstance(typed, Mapping):
        raise InputError("Capital must be given as an amount for each manager.")
    return tuple(sorted((str(id), AMOUNT.parse(amount)) for id, amount in typed.items()))


@dataclass(frozen=True)
class Policy(Adjustable):
    multiple: float = number(2, "Multiple of capital", 0, 100)
    confidence: float = number(90, "Confidence required, in percent", 50, 99.9, "percent")
    cap: float | None = number(None, "Cap per manager, in percent", 0.001, 100, "percent")
    turnover: float = number(20, "Capital moved per review, in percent", 0, 100, "percent")
    false_picks: float = number(10, "Share of false picks, in percent", 0.1, 50, "percent")
    rival: str | None = manager("Manager compared")
    capital: Amounts = setting((), "Capital, where it is not the file's", _amounts, stored=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for _, amount in self.capital:
            AMOUNT.check(amount)
