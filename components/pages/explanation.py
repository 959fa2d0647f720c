"""Under the Review page's figures: why that estimate, and what the model assumes."""

from typing import Any

from dash import Dash, html

from components.figures.bridge import bridge
from components.shell.actions import Action, Press
from components.shell.notices import redraw
from components.shell.widgets import (
    chart,
    folded,
    linked_finding,
    notes,
    panel,
    row,
    section,
    setting_field,
    small_table,
)
from components.tables.of_review import strategies_table
from core.report.bridge import bridge_sentence, step_meanings, strategies_finding
from core.report.manager import place_among_peers
from core.review.review import Review

SWITCH = Action("switch-model", "Refitting…")
MOST_UNFOLDED = 8
ABOUT_PLAIN = "The plain model takes all managers as one population, who share nothing but luck."
ABOUT_MARKET = (
    "Whatever the managers' returns have in common is taken to be a market that pays for its risk. These are"
    " what is expected of it before the records are seen; broad markets have earned about 0.4."
)


def _assumptions(review: Review) -> html.Details:
    assumed, usual, plain = review.assumptions, review.usual.assumptions, review.model.plain
    other = "full" if plain else "plain"
    switch = SWITCH.button(
        f"Use the {other} model", None if plain != review.dataset.simulated else other, id="other-model"
    )
    market = [
        setting_field("premium", "premium", "Market's Sharpe ratio", assumed.premium, usual.premium),
        setting_field(
            "premium-spread", "premium_spread", "Give or take", assumed.premium_spread, usual.premium_spread
        ),
    ]
    has_market = review.posterior.market is not None
    return folded(
        "Change the model",
        row(*market * has_market, switch),
        notes([ABOUT_MARKET * has_market, ABOUT_PLAIN]),
        SWITCH.store(),
    )


def layout(review: Review) -> html.Section:
    return section("Why that estimate?", panel("explanation"), _assumptions(review))


def contents(review: Review) -> list[Any]:
    words = html.Div(
        [
            linked_finding(f"{bridge_sentence(review)} {place_among_peers(review)}", review),
            notes(step_meanings(review)),
        ]
    )
    parts: list[Any] = [row(words, chart("bridge", bridge(review)), kind="two")]
    if len(table := strategies_table(review)):
        listed = small_table(table)
        is_short = len(table) <= MOST_UNFOLDED
        parts += [
            html.H3(strategies_finding(review)),
            listed if is_short else folded("Every strategy", listed),
        ]
    return parts


def register(app: Dash) -> None:
    @SWITCH.handler(app)
    def switch(press: Press) -> None:
        """The whole page is built again, since each model has its own sliders at rest."""
        redraw({**press.view, "model": press.choice})
