"""The flags that name managers, strategies or money, and so can be read only beside the book."""

from argparse import Namespace
from typing import Any

from core.allocation.instructions import after_instructions
from core.allocation.portfolio import Portfolio, portfolio_of
from core.errors import InputError
from core.phrases import listed
from core.platform.roster import bare_name
from core.review.review import Review

IN_MONEY = ("flow", "ticket")


def add_flags(group: Any) -> None:
    group.add_argument("--propose", metavar="TRADES", help="such as 'redeem A, move 20m from B to C'")
    group.add_argument(
        "--band",
        action="append",
        default=[],
        metavar="STRATEGY=LOW:HIGH",
        help="a strategy's share of the capital, in percent; either end may be blank",
    )


def _bands(typed: list[str], portfolio: Portfolio) -> dict[str, dict[str, str]]:
    ids = {bare_name(name): id for id, name in portfolio.strategies.items()}
    found: dict[str, dict[str, str]] = {"band_low": {}, "band_high": {}}
    for band in typed:
        name, _, ends = band.rpartition("=")
        if not name or ends.count(":") != 1:
            raise InputError("Write --band as STRATEGY=LOW:HIGH, such as --band 'Macro=5:20'.")
        if bare_name(name) not in ids:
            known = listed(list(portfolio.strategies.values()), 8) or "none"
            raise InputError(f"--band: no strategy is called “{name}”. The data have {known}.")
        for side, end in zip(found.values(), ends.split(":"), strict=True):
            side |= {ids[bare_name(name)]: end} if end.strip() else {}
    return found


def with_plans(review: Review, arguments: Namespace) -> Review:
    amounts = {name: typed for name in IN_MONEY if (typed := getattr(arguments, name))}
    if not (amounts or arguments.band or arguments.propose):
        return review
    portfolio = portfolio_of(review)
    settings: dict[str, Any] = {name: portfolio.amount(typed, f"--{name}") for name, typed in amounts.items()}
    if arguments.propose:
        proposed = after_instructions(arguments.propose, portfolio, portfolio.current)
        settings["proposed"] = portfolio.changes_in(proposed)
    return Review.of(review.dataset, review.settings | settings | _bands(arguments.band, portfolio))
