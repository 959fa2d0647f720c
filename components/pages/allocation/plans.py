"""The answer, the suggested trades and their limits: all that needs the suggestion worked out."""

from typing import Any

from dash import Dash, Output, html

from components.address import View
from components.figures.allocation import trade_bars
from components.pages.allocation.settings import CONTROLS, in_unit, policy_field
from components.shell.grid import column_defs, editable, filling, filling_of, grid, row_data, wire_filling
from components.shell.widgets import (
    chart,
    download_link,
    finding,
    folded,
    linked_finding,
    notes,
    or_reason,
    panel,
    row,
    section,
    small_table,
)
from components.tables import of_allocation as tables
from components.workspace import review_of
from core.allocation.allocation import PROPOSED, Allocation, Plan, judged
from core.report import decision
from core.report.proposal import AS_SUGGESTED, copies_suggestion

MOST_TRADES_SHOWN = 100
WIDE = {"minWidth": 108}  # enough for nine digits, or a heading with its arrow


def answer() -> html.Div:
    return panel("weights-summary")


def suggested_trades(allocation: Allocation) -> html.Section:
    policy, portfolio = allocation.review.policy, allocation.portfolio
    bands = [html.H3("Strategy bands"), grid("bands", len(portfolio.strategies))]
    limits = row(
        policy_field(policy, "cap", "Cap per fund, %"),
        policy_field(policy, "turnover", "Most capital moved, %"),
        policy_field(policy, "ticket", in_unit("Smallest ticket", portfolio)),
        policy_field(policy, "floor", f"Least return{decision.over_cash(allocation.review)}, %", "today's"),
        policy_field(policy, "notice_from", "First day for notice", str(portfolio.start)),
    )
    return section(
        "Suggested trades",
        folded("Change the limits", limits, html.Div(bands, hidden=not portfolio.strategies)),
        panel("trades"),
        row(download_link("Download trades", "trades.csv")),
    )


def _answer(allocation: Allocation, proposed: Plan | None, suggested: Plan | None) -> list[Any]:
    review, verdict = allocation.review, ""
    if proposed and copies_suggestion(allocation, proposed):
        proposed, verdict = None, AS_SUGGESTED
    elif proposed:
        verdict = decision.plan_finding(decision.tabled(allocation), proposed)
    bars = trade_bars(list(filter(None, [proposed, suggested])))
    plans = [each for each in allocation.judged_plans if proposed or each.name != PROPOSED]
    compared = or_reason(lambda: small_table(tables.comparison_table(allocation, plans)))
    doubts = decision.suggestion_notes(allocation) if suggested else []
    return [
        html.P(decision.ILLUSTRATION, className="caveats") if allocation.portfolio.illustration else None,
        linked_finding(verdict, review),
        or_reason(lambda: linked_finding(decision.suggestion_finding(allocation), review)),
        html.P(" ".join(doubts), className="caveats") if doubts else None,
        row(
            bars and chart("trade-bars", bars),
            html.Div([compared, notes([decision.compared(review)])]),
            kind="two",
        ),
    ]


def _trades(allocation: Allocation) -> list[Any]:
    table = tables.trades_table(allocation.suggested)
    more = [f"The first {MOST_TRADES_SHOWN} of {len(table):,}; the download has them all."]
    waits = decision.dealing_notes(allocation.suggested)
    return [
        small_table(table.rows_at(range(min(len(table), MOST_TRADES_SHOWN))))
        if len(table)
        else finding("None."),
        notes(more * (len(table) > MOST_TRADES_SHOWN) + waits + [decision.limits_in_force(allocation)]),
        folded("What the figures assume", notes(decision.allocation_notes(allocation))),
    ]


def _holdings(allocation: Allocation, with_suggestion: bool) -> dict[str, Any]:
    portfolio, table = allocation.portfolio, tables.holdings_table(allocation, with_suggestion)
    columns = column_defs(
        table,
        capital=editable("capital", "params.data.open") | WIDE,
        proposed=editable("proposed", "params.data.open") | WIDE,
        suggested=WIDE,
        mean={"initialSort": "desc"} | WIDE,
    )
    changed = dict(allocation.review.policy.proposed)
    focus = [id in changed for id in portfolio.roster.ids]
    return filling(
        columns, row_data(table, id=portfolio.roster.ids, open=portfolio.tradable.tolist(), focus=focus)
    )


def _bands(allocation: Allocation, plans: list[Plan]) -> dict[str, Any]:
    table = tables.strategy_weights_table(allocation, plans)
    columns = column_defs(table, band_low=editable("band_low"), band_high=editable("band_high"))
    return filling(columns, row_data(table, id=list(allocation.portfolio.strategies)))


def register(app: Dash) -> None:
    wire_filling(app, "weights")
    wire_filling(app, "bands")

    @app.callback(
        Output("weights-summary", "children"),
        Output("trades", "children"),
        filling_of("weights"),
        filling_of("bands"),
        CONTROLS.view,
        running=CONTROLS.while_drawing,
    )
    def draw(view: View) -> tuple[Any, ...]:
        allocation = Allocation(review_of(view))
        proposed, suggested = judged(lambda: allocation.proposed), judged(lambda: allocation.suggested)
        trades = or_reason(lambda: _trades(allocation))
        return (
            _answer(allocation, proposed, suggested),
            trades,
            _holdings(allocation, suggested is not None),
            _bands(allocation, list(filter(None, [proposed, suggested]))),
        )
