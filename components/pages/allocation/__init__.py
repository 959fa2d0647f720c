"""Allocation: what do we trade?"""

from typing import Any

from dash import Dash, html

from components.pages.allocation import candidates, decision, lists, plans, proposal
from components.pages.allocation.settings import CONTROLS, ENTRY_READERS, changes_store, wire_changes
from components.shell.widgets import download_link, page_title
from components.workspace import Opened
from core.allocation.allocation import Allocation
from core.errors import InputError
from core.report.verdict import verdict

__all__ = ["ENTRY_READERS", "layout", "register"]


def layout(opened: Opened) -> list[Any]:
    packs = download_link("Committee pack", "pack.html", primary=True), download_link("Workbook", "pack.xlsx")
    title = page_title("What do we trade?", verdict(opened.review).caveats, *packs)
    try:
        allocation = Allocation(opened.review)
    except InputError as reason:
        return [title, html.P(str(reason), className="reason")]
    return [
        CONTROLS.stores(opened.view),
        changes_store(),
        title,
        decision.warning(),
        plans.answer(),
        decision.last_time(opened),
        proposal.layout(allocation),
        plans.suggested_trades(allocation),
        candidates.layout(allocation),
        decision.layout(opened),
        lists.layout(allocation),
    ]


def register(app: Dash) -> None:
    CONTROLS.register(app)
    wire_changes(app)
    for part in (plans, proposal, candidates, decision, lists):
        part.register(app)
