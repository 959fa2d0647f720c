"""Allocation: what do we do with the capital?"""

from collections.abc import Callable
from typing import Any

import numpy as np
from dash import Dash, Input, Output, html

from components.address import View
from components.figures.allocation import forest
from components.shell.grid import (
    column_defs,
    editable,
    filling,
    filling_of,
    grid,
    row_data,
    search_box,
    wire_filling,
    wire_search,
)
from components.shell.view import Controls
from components.shell.widgets import (
    chart,
    choice_field,
    download_link,
    finding,
    manager_field,
    notes,
    number_field,
    or_reason,
    page_title,
    panel,
    row,
    section,
    setting_field,
)
from components.tables.of_review import weights_table
from components.tables.table import Column, Table, text
from components.workspace import Opened, review_of
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking, score_candidate
from core.errors import InputError
from core.numerals import typed_number
from core.phrases import a_chance, decimal
from core.report.decision import allocation_notes, proposal_detail, proposal_finding, weights_finding
from core.report.ranks import head_to_head, list_findings, time_to_know
from core.review.policy import Policy, read_amount
from core.review.review import Review

CONTROLS = Controls("allocation", {name: (f"set-{name}", "value") for name in ("focus", "rival")})
CANDIDATE = {
    "sharpe": ("Sharpe ratio", 1.5),
    "years": ("Years", 5),
    "mean": ("Prior's mean", 0.2),
    "sd": ("Prior's spread", 0.5),
}


def _given_capital(review: Review) -> dict[str, float]:
    """By manager id: the file's, with the edits over it."""
    roster = review.records.roster
    in_file = {
        id: float(each) for id, each in zip(roster.ids, roster.capital, strict=True) if not np.isnan(each)
    }
    return in_file | dict(review.policy.capital)


def _capital_reader(opened: Opened) -> Callable[[str, str], float]:
    largest = max(_given_capital(opened.review).values(), default=0)
    return lambda _, typed: read_amount(typed, beside=largest)


ENTRY_READERS = {"capital": _capital_reader}


def _limit(policy: Policy, name: str, label: str) -> html.Label:
    return setting_field(
        f"set-{name}", name, label, getattr(policy, name), getattr(Policy(), name) or "automatic"
    )


def _candidate_section() -> html.Section:
    fields = [number_field(f"candidate-{name}", *details) for name, details in CANDIDATE.items()]
    priors = {"platform": "This platform's prior", "own": "A lower, wider prior"}
    return section(
        "Outside candidate",
        row(
            *fields[:2],
            html.Div(choice_field("candidate-prior", "Judged against", priors, "platform"), className="wide"),
            html.Div(fields[2:], id="candidate-own", className="controls"),
        ),
        panel("candidate"),
        about="Scores a manager who is not on the platform. The pool does not change.",
    )


def layout(opened: Opened) -> list[Any]:
    review, policy = opened.review, opened.review.policy
    packs = [
        download_link("Committee pack", "pack.html", primary=True),
        download_link("Workbook", "pack.xlsx"),
    ]
    title = page_title("What do we do with the capital?", review, *packs)
    try:
        allocation = Allocation(review)
    except InputError as reason:
        return [title, html.P(str(reason), className="reason")]
    rival = review.records.roster.position(policy.rival) if policy.rival else None
    return [
        CONTROLS.stores(opened.view),
        title,
        section(
            "Proposal check",
            row(
                manager_field("set-focus", "Manager", review, allocation.manager),
                _limit(policy, "multiple", "Multiply capital by"),
                _limit(policy, "confidence", "Confidence required, %"),
            ),
            panel("proposal"),
        ),
        row(
            section(
                "Head-to-head",
                row(manager_field("set-rival", "Against", review, rival, clearable=True, placeholder="")),
                panel("head-to-head"),
            ),
            section("Time to know", finding(time_to_know(review), "time-to-know")),
            kind="two",
        ),
        section(
            "Suggested weights",
            row(
                _limit(policy, "cap", "Cap per manager, %"),
                _limit(policy, "turnover", "Most capital moved, %"),
                search_box("weights"),
            ),
            panel("weights-summary"),
            grid("weights", len(review.records)),
            about=(
                "Long only, for the best expected platform Sharpe ratio given the doubt in each estimate."
                " Unlike a single proposal, this moves capital from the weak to the strong all at once, so no"
                " one move has to be proven. Click a capital figure to edit it, or paste a column over it,"
                " with or without names."
            ),
        ),
        section(
            "Shortlist and watch list",
            row(
                setting_field("set-hurdle", "hurdle", "Hurdle", review.hurdle, review.usual.hurdle),
                _limit(policy, "false_picks", "False picks allowed, %"),
            ),
            panel("lists"),
        ),
        _candidate_section(),
    ]


def _proposal(allocation: Allocation) -> list[Any]:
    return [finding(proposal_finding(allocation.proposal)), html.P(proposal_detail(allocation.proposal))]


def _weights(allocation: Allocation, with_suggestion: bool) -> Table:
    """Where no one has any capital, the table is still there to give some."""
    try:
        return weights_table(allocation, with_suggestion)
    except InputError:
        names = allocation.review.records.names
        estimates = Column("mean", "Shrunk estimate", allocation.review.posterior.mean)
        capital = Column("capital", "Capital", np.zeros(len(names)))
        return Table("Weights", [text("name", "Manager", names), estimates, capital])


def _lists(ranking: Ranking) -> list[Any]:
    plot = html.Div(chart("forest", forest(ranking)), className="scrolls tall", tabIndex=0)
    return [*map(finding, list_findings(ranking)), plot]


def _candidate(review: Review, own_prior: bool, typed: tuple[str, ...]) -> html.P:
    wanted = list(CANDIDATE.values())[: 4 if own_prior else 2]
    sharpe, years, *prior = (
        typed_number(each, label) for each, (label, _) in zip(typed, wanted, strict=False)
    )
    belief = score_candidate(review, sharpe, years, (prior[0], prior[1]) if prior else None)
    low, high = belief.interval()
    return finding(
        f"Expect about {decimal(belief.mean[0])} (standard deviation {decimal(belief.sd[0])}; 95% range"
        f" {decimal(low[0])} to {decimal(high[0])}), with {a_chance(1 - belief.cdf(review.hurdle)[0])} of"
        f" being truly above {decimal(review.hurdle)}."
    )


def register(app: Dash) -> None:
    CONTROLS.register(app)
    wire_search(app, "weights")
    wire_filling(app, "weights")

    @app.callback(
        Output("proposal", "children"),
        Output("head-to-head", "children"),
        Output("set-rival", "placeholder"),
        Output("lists", "children"),
        CONTROLS.view,
        running=CONTROLS.while_drawing,
    )
    def decide(view: View) -> tuple[Any, ...]:
        ranking = Ranking(Allocation(review_of(view)))
        return (
            or_reason(lambda: _proposal(ranking.allocation)),
            finding(head_to_head(ranking)),
            f"{ranking.review.records.names[ranking.rival]} (automatic)",
            _lists(ranking),
        )

    @app.callback(
        Output("weights-summary", "children"),
        filling_of("weights"),
        CONTROLS.view,
    )
    def suggest(view: View) -> tuple[Any, ...]:
        allocation = Allocation(review_of(view))
        summary = or_reason(
            lambda: [finding(weights_finding(allocation)), notes(allocation_notes(allocation))]
        )
        table = _weights(allocation, with_suggestion=isinstance(summary, list))
        columns = column_defs(
            table, capital=editable("capital", "params.data.open"), mean={"initialSort": "desc"}
        )
        rows = row_data(table, id=allocation.review.records.roster.ids, open=allocation.is_open.tolist())
        return summary, filling(columns, rows)

    @app.callback(
        Output("candidate", "children"),
        Output("candidate-own", "hidden"),
        CONTROLS.view,
        Input("candidate-prior", "value"),
        *(Input(f"candidate-{name}", "value") for name in CANDIDATE),
    )
    def score(view: View, prior: str, *typed: str) -> tuple[Any, bool]:
        review = review_of(view)
        return or_reason(lambda: _candidate(review, prior == "own", typed)), prior != "own"
