"""The shortlist, the watch list and the ranks, folded away."""

from typing import Any

from dash import Dash, Output, html

from components.address import View
from components.figures.allocation import forest
from components.pages.allocation.settings import CONTROLS, policy_field
from components.shell.widgets import (
    chart,
    finding,
    folded,
    linked_finding,
    manager_field,
    panel,
    row,
    section,
    setting_field,
)
from components.workspace import review_of
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from core.report.ranks import head_to_head, list_findings, time_to_know


def layout(allocation: Allocation) -> html.Section:
    review, policy = allocation.review, allocation.review.policy
    rival = review.records.roster.position(policy.rival) if policy.rival else None
    return section(
        "Shortlist and watch list",
        panel("lists"),
        folded(
            "Change the hurdle",
            row(
                setting_field("set-hurdle", "hurdle", "Hurdle", review.hurdle, review.usual.hurdle),
                policy_field(policy, "false_picks", "False picks allowed, %"),
            ),
        ),
        html.Div(
            folded(
                "Every manager's range and rank", html.Div(id="ranks", className="scrolls tall", tabIndex=0)
            ),
            id="ranks-fold",
        ),
        html.Div(
            folded(
                "Head to head, and the time that it takes to know",
                row(manager_field("set-rival", "Against", review, rival, clearable=True, placeholder="")),
                panel("head-to-head"),
                finding(time_to_know(review), "time-to-know"),
            ),
            id="rival-fold",
        ),
    )


def register(app: Dash) -> None:
    @app.callback(
        Output("lists", "children"),
        Output("ranks", "children"),
        Output("head-to-head", "children"),
        Output("set-rival", "placeholder"),
        CONTROLS.view,
    )
    def rank(view: View) -> tuple[Any, ...]:
        ranking = Ranking(Allocation(review_of(view)))
        return (
            [linked_finding(said, ranking.review) for said in list_findings(ranking)],
            chart("forest", forest(ranking)),
            linked_finding(head_to_head(ranking), ranking.review),
            f"{ranking.review.records.names[ranking.rival]} (automatic)",
        )
