"""Review: what is the best record really worth?"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from components.address import View
from components.figures import review as figures
from components.shell.grid import column_defs, grid, row_data, search_box, wire_search
from components.shell.view import Controls
from components.shell.widgets import aria, chart, download_link, notes, number_field, row, section, slider
from components.tables.of_review import excluded_table, managers_table
from components.workspace import Opened, review_of
from core.report.decision import proposal_line
from core.report.verdict import verdict
from core.review.review import Review

CONTROLS = Controls(
    "review",
    {name: (name, "value") for name in ("years", "tau", "prior", "horizon", "hurdle", "later")}
    | {"focus": ("focus", "data")},
)
NUS = (None, 30, 10, 6, 4, 3)  # the stops of the prior slider; None is the normal
TAU_STEPS = 40
FIGURES = ("shrinkage", "tau-posterior", "predictive")
TEXTS = (
    "headline",
    "detail",
    "cautions",
    "proposal-line",
    "what-if",
    "basis",
    "years-readout",
    "tau-readout",
    "prior-readout",
)


def _sliders(review: Review) -> tuple[list[Any], dict[str, dict[Any, dict[str, Any]]]]:
    """The three sliders, and what their special stops mean. Each one's first such stop is its default."""
    assumptions, recorded = review.assumptions, review.recorded_years or 1
    as_recorded, longest = max(round(2 * recorded) / 2, 0.5), 5 * max(4, -(-recorded * 1.5 // 5))
    year_marks = {
        at: f"{at:g}" for at in (1, longest / 4, longest / 2, longest * 0.75, longest) if at * 2 % 1 == 0
    }
    years = slider(
        "years", "Track-record length", assumptions.years or as_recorded, (0.5, longest, 0.5), year_marks
    )
    years.children[1].disabled = review.recorded_years is None

    end = figures.tau_axis_end(review)
    step = float(f"{end / (24 if end == 1.2 else TAU_STEPS):.3g}")
    marks = {-step: "learnt" if review.can_learn else "stated"} | {
        float(f"{end * share:.3g}"): f"{end * share:.3g}" for share in (0.25, 0.5, 0.75, 1)
    }
    tau = slider(
        "tau",
        "Spread of true skill (τ)",
        -step if assumptions.tau is None else assumptions.tau,
        (-step, end, step),
        marks,
    )

    position = NUS.index(assumptions.nu) if assumptions.prior == "student-t" and assumptions.nu in NUS else 0
    prior = slider(
        "prior",
        "Prior family",
        position,
        (0, len(NUS) - 1, 1),
        {at: f"t {nu}" if nu else "normal" for at, nu in enumerate(NUS)},
    )
    stops: dict[str, dict[Any, dict[str, Any]]] = {
        "years": {as_recorded: {"years": None}},
        "tau": {-step: {"tau": None}},
        "prior": {at: {"prior": nu and "student-t", "nu": nu} for at, nu in enumerate(NUS)},
    }
    return [years, tau, prior], stops


def _verdict() -> html.Div:
    main = [html.H1(id="headline"), html.P(id="detail"), html.P(id="cautions"), html.P(id="what-if")]
    side = [html.P(id="proposal-line"), html.P(id="basis")]
    return html.Div([html.Div(main), html.Div(side, className="aside")], id="verdict", **aria(live="polite"))


def _excluded(review: Review) -> html.Section | None:
    if not len(table := excluded_table(review)):
        return None
    listing = grid("excluded", len(table), column_defs(table, reason={"flex": 8}), row_data(table))
    return section(
        f"Excluded ({len(table):,})", listing, about="An analyst can bring a manager back on the Data page."
    )


def layout(opened: Opened) -> list[Any]:
    review = opened.review
    sliders, stops = _sliders(review)
    later = dcc.Checklist([{"label": "Show what happened next", "value": "yes"}], [], id="later")
    horizon = number_field("horizon", "Horizon, years", review.assumptions.horizon)
    under = [
        html.Div(later, className="under", hidden=review.records.next_period is None),
        None,
        html.Div(horizon, className="under", hidden=review.recorded_years is None),
    ]
    pick = {event: ["pickManager(params)"] for event in ("cellClicked", "cellKeyDown")}
    return [
        CONTROLS.stores(opened.view, stops),
        dcc.Store(id="focus", data=review.assumptions.focus),
        _verdict(),
        row(*sliders, html.Button("Reset", id="reset"), kind="sliders"),
        row(
            *(chart(name, below=below) for name, below in zip(FIGURES, under, strict=True)),
            kind="three figures",
        ),
        section(
            "All managers",
            row(
                search_box("managers"),
                number_field("hurdle", "Hurdle", review.hurdle),
                download_link("Download table", "managers.csv"),
            ),
            grid("managers", len(review.records), eventListeners=pick),
            notes(review.dataset.platform.notes),
            about="Click a row, or press Enter on it, to put that manager in focus.",
        ),
        _excluded(review),
    ]


def _texts(review: Review) -> list[str]:
    said, assumptions = verdict(review), review.assumptions
    as_recorded = f"as recorded ({review.recorded_years:.3g} years)" if review.recorded_years else "not given"
    unset_tau = (
        "learnt from the records"
        if review.can_learn
        else f"stated: {review.number(review.posterior.tau.mean)}"
    )
    return [
        said.headline,
        said.detail,
        " ".join(said.cautions),
        proposal_line(review),
        said.what_if,
        said.basis,
        as_recorded if assumptions.years is None else f"{assumptions.years:g} years",
        unset_tau if assumptions.tau is None else f"fixed at {review.number(assumptions.tau)}",
        (
            f"Student-t, {assumptions.nu:g} degrees of freedom"
            if assumptions.prior == "student-t"
            else review.prior.family
        ),
    ]


def draw(view: View) -> list[Any]:
    review = review_of(view)
    show_later = view.get("later") and review.records.next_period is not None
    charts = [
        (figures.later_results if show_later else figures.shrinkage)(review),
        figures.tau_posterior(review),
        figures.predictive(review),
    ]
    return [*(each.figure for each in charts), *(each.title for each in charts), *_texts(review)]


def register(app: Dash) -> None:
    CONTROLS.register(app)
    wire_search(app, "managers")

    @app.callback(
        *(Output(name, "figure") for name in FIGURES),
        *(Output(f"{name}-title", "children") for name in FIGURES),
        *(Output(name, "children") for name in TEXTS),
        CONTROLS.view,
        running=CONTROLS.while_drawing,
    )
    def draw_review(view: View) -> list[Any]:
        return draw(view)

    @app.callback(Output("managers", "columnDefs"), Output("managers", "rowData"), CONTROLS.settled)
    def fill_table(view: View) -> tuple[Any, Any]:
        review = review_of(view)
        table = managers_table(review)
        rows = row_data(table, id=review.records.roster.ids)
        rows[review.focus]["focus"] = True
        return column_defs(table, sharpe={"initialSort": "desc"}, remarks={"flex": 3.4}), rows

    app.clientside_callback(
        ClientsideFunction("shortlist", "pickPoint"),
        Output("focus", "data"),
        Input("shrinkage", "clickData"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        ClientsideFunction("shortlist", "reset"),
        *(Output(name, "value") for name in ("years", "tau", "prior")),
        Input("reset", "n_clicks"),
        State("review-wiring", "data"),
        prevent_initial_call=True,
    )
