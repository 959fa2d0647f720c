"""Allocation: what do we do with the capital?"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from components.address import View
from components.figures.allocation import forest
from components.shell.grid import column_defs, grid, row_data, search_box, wire_search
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
    typed_number,
)
from components.tables.of_review import weights_table
from components.workspace import Opened, review_of
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking, score_candidate
from core.errors import InputError
from core.phrases import a_chance, decimal
from core.report.decision import allocation_notes, proposal_detail, proposal_finding, weights_finding
from core.report.ranks import head_to_head, list_findings, time_to_know
from core.review.review import Review

CONTROLS = Controls(
    "allocation",
    {
        name: (f"set-{name}", "value")
        for name in ("focus", "multiple", "confidence", "cap", "turnover", "hurdle", "false_picks", "rival")
    }
    | {"capital": ("set-capital", "data")},
)
CANDIDATE = {
    "sharpe": ("Sharpe ratio", 1.5),
    "years": ("Years", 5),
    "mean": ("Prior's mean", 0.2),
    "sd": ("Prior's spread", 0.5),
}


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
    return [
        CONTROLS.stores(opened.view),
        dcc.Store(id="set-capital", data=dict(policy.capital)),
        title,
        section(
            "Proposal check",
            row(
                manager_field("set-focus", "Manager", review, allocation.manager),
                number_field("set-multiple", "Multiply capital by", policy.multiple),
                number_field("set-confidence", "Confidence required, %", policy.confidence),
            ),
            panel("proposal"),
        ),
        row(
            section(
                "Head-to-head",
                row(manager_field("set-rival", "Against", review, Ranking(allocation).rival)),
                panel("head-to-head"),
            ),
            section("Time to know", finding(time_to_know(review), "time-to-know")),
            kind="two",
        ),
        section(
            "Suggested weights",
            row(
                number_field("set-cap", "Cap per manager, %", policy.cap, "automatic"),
                number_field("set-turnover", "Most capital moved, %", policy.turnover),
                search_box("weights"),
            ),
            panel("weights-summary"),
            grid("weights", len(review.records)),
            about=(
                "Long only, for the best expected platform Sharpe ratio given the doubt in each estimate."
                " Unlike a single proposal, this moves capital from the weak to the strong all at once, so no"
                " one move has to be proven. Click a capital figure to edit it."
            ),
        ),
        section(
            "Shortlist and watch list",
            row(
                number_field("set-hurdle", "Hurdle", review.hurdle),
                number_field("set-false_picks", "False picks allowed, %", policy.false_picks),
            ),
            panel("lists"),
        ),
        _candidate_section(),
    ]


def _proposal(allocation: Allocation) -> list[Any]:
    return [finding(proposal_finding(allocation.proposal)), html.P(proposal_detail(allocation.proposal))]


def _lists(ranking: Ranking) -> list[Any]:
    plot = html.Div(chart("forest", forest(ranking)), className="scrolls tall", tabIndex=0)
    return [*map(finding, list_findings(ranking)), plot]


def _candidate(review: Review, own_prior: bool, typed: tuple[str, ...]) -> html.P:
    wanted = list(CANDIDATE.values())[: 4 if own_prior else 2]
    sharpe, years, *prior = (
        typed_number(text, label) for text, (label, _) in zip(typed, wanted, strict=False)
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
    app.clientside_callback(
        ClientsideFunction("shortlist", "editCapital"),
        Output("set-capital", "data"),
        Input("weights", "cellValueChanged"),
        State("set-capital", "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("proposal", "children"),
        Output("head-to-head", "children"),
        Output("lists", "children"),
        CONTROLS.view,
        running=CONTROLS.while_drawing,
    )
    def decide(view: View) -> tuple[Any, ...]:
        ranking = Ranking(Allocation(review_of(view)))
        return (
            or_reason(lambda: _proposal(ranking.allocation)),
            finding(head_to_head(ranking)),
            _lists(ranking),
        )

    @app.callback(
        Output("weights-summary", "children"),
        Output("weights", "columnDefs"),
        Output("weights", "rowData"),
        CONTROLS.view,
    )
    def suggest(view: View) -> tuple[Any, ...]:
        allocation = Allocation(review_of(view))
        summary = or_reason(
            lambda: [finding(weights_finding(allocation)), notes(allocation_notes(allocation))]
        )
        table = weights_table(allocation, with_suggestion=isinstance(summary, list))
        editable = {
            "editable": {"function": "params.data.open"},
            "cellClass": "editable ag-right-aligned-cell",
        }
        columns = column_defs(table, capital=editable, mean={"initialSort": "desc"})
        return (
            summary,
            columns,
            row_data(table, id=allocation.review.records.roster.ids, open=allocation.is_open.tolist()),
        )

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
