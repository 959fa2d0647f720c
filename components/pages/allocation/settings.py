"""How this page's fields, cells and buttons change the view."""

from collections.abc import Callable
from typing import Any

from dash import ClientsideFunction, Dash, Input, dcc, html, set_props

from components.shell.entries import EntryReader
from components.shell.view import Controls
from components.shell.widgets import setting_field
from components.workspace import Opened
from core.allocation.portfolio import Portfolio, portfolio_of
from core.review.adjustable import Bounds
from core.review.policy import AMOUNT, BAND, FLOW, PROPOSED_AMOUNT, TICKET, Policy

CONTROLS = Controls("allocation", {name: (f"set-{name}", "value") for name in ("focus", "rival")})


def policy_field(policy: Policy, name: str, label: str, if_blank: str = "automatic") -> html.Label:
    usual = getattr(Policy(), name)
    return setting_field(
        f"set-{name}", name, label, getattr(policy, name), if_blank if usual is None else usual
    )


def in_unit(label: str, portfolio: Portfolio) -> str:
    return ", ".join(filter(None, [label, portfolio.roster.money]))


def _money_reader(bounds: Bounds) -> EntryReader:
    def reader(opened: Opened) -> Callable[[str, str], float]:
        portfolio = portfolio_of(opened.review)

        def read(_: str, typed: str) -> float:
            bounds.check(amount := portfolio.amount(typed, bounds.label))
            return amount

        return read

    return reader


def _proposed_reader(opened: Opened) -> Callable[[str, str], float | None]:
    """With a sign, the amount is a trade; without one, the new holding."""
    portfolio = portfolio_of(opened.review)

    def read(id: str, typed: str) -> float | None:
        held, amount = (
            portfolio.current[portfolio.roster.position(id)],
            portfolio.amount(typed, PROPOSED_AMOUNT.label),
        )
        PROPOSED_AMOUNT.check(amount := amount + held if amount < 0 or typed.startswith("+") else amount)
        return portfolio.changes_in(portfolio.with_amounts([(id, amount)])).get(id)

    return read


def _band_reader(setting: str) -> EntryReader:
    def reader(opened: Opened) -> Callable[[str, str], float]:
        settings = opened.review.policy.changed()

        def read(id: str, typed: str) -> float:
            Policy.parse(settings | {setting: {id: typed}})
            return BAND.parse(typed)

        return read

    return reader


ENTRY_READERS: dict[str, EntryReader] = {
    "capital": _money_reader(AMOUNT),
    "flow": _money_reader(FLOW),
    "ticket": _money_reader(TICKET),
    "proposed": _proposed_reader,
    "band_low": _band_reader("band_low"),
    "band_high": _band_reader("band_high"),
}


def changes_store() -> dcc.Store:
    return dcc.Store(id="allocation-changes")


def change(**settings: Any) -> None:
    """From an action. It replaces these settings in the view, and leaves the page where it is."""
    Policy.parse(settings)
    set_props("notice", {"children": None})  # the refusal of an earlier try
    set_props("allocation-changes", {"data": settings})
    if "flow" in settings:
        set_props("set-flow", {"value": f"{settings['flow'] or 0:.15g}"})


def wire_changes(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "change"),
        Input("allocation-changes", "data"),
        prevent_initial_call=True,
    )
