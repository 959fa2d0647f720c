"""Review: what is the best record really worth?"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html

from components.address import View
from components.figures import review as figures
from components.pages import explanation, sliders
from components.shell.drawing import Drawing, serve
from components.shell.grid import (
    column_defs,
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
    aria,
    chart,
    download_link,
    folded,
    linked,
    notes,
    row,
    section,
    setting_field,
)
from components.tables.of_review import excluded_table, managers_table
from components.workspace import Opened, review_of
from core.report.decision import proposal_line
from core.report.verdict import verdict
from core.review.review import Review

CONTROLS = Controls("review", {"later": ("later", "value"), "focus": ("focus", "data")}, is_drawn=True)
FIGURES = ("shrinkage", "tau-posterior", "predictive")


def _verdict() -> html.Div:
    main = [html.H1(id="headline"), html.P(id="detail"), html.P(id="cautions"), html.P(id="what-if")]
    back = html.Button("Back to the best record", id="to-best", hidden=True)
    side = [html.P(id="proposal-line"), folded("How it is worked out", html.P(id="basis")), back]
    return html.Div([html.Div(main), html.Div(side, className="aside")], id="verdict", **aria(live="polite"))


def _excluded(review: Review) -> html.Section | None:
    if not len(table := excluded_table(review)):
        return None
    listing = grid("excluded", len(table), column_defs(table, reason={"flex": 8}), row_data(table))
    return section(
        f"Excluded ({len(table):,})", listing, about="An analyst can bring a manager back on the Data page."
    )


def layout(opened: Opened) -> list[Any]:
    review, usual = opened.review, opened.review.usual
    controls, stops = sliders.layout(review)
    later = dcc.Checklist([{"label": "Show what happened next", "value": "yes"}], [], id="later")
    horizon = setting_field(
        "horizon", "horizon", "Horizon, years", review.assumptions.horizon, usual.assumptions.horizon
    )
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
        controls,
        row(
            *(chart(name, below=below) for name, below in zip(FIGURES, under, strict=True)),
            kind="three figures",
        ),
        explanation.layout(review),
        section(
            "All managers",
            row(
                search_box("managers"),
                setting_field("hurdle", "hurdle", "Hurdle", review.hurdle, usual.hurdle),
                download_link("Download table", "managers.csv", grid="managers"),
            ),
            grid("managers", len(review.records), on=pick),
            notes(review.dataset.platform.notes),
            about="Click a row, or press Enter on it, to put that manager in focus.",
        ),
        _excluded(review),
    ]


def _texts(review: Review) -> dict[str, Any]:
    said = verdict(review)
    naming = {
        "headline": said.headline,
        "detail": said.detail,
        "cautions": " ".join(said.cautions),
        "proposal-line": proposal_line(review),
    }
    return (
        {id: linked(text, review.records.names) for id, text in naming.items()}
        | {"what-if": said.what_if, "basis": said.basis}
        | sliders.readouts(review)
    )


def draw(view: View) -> Drawing:
    review = review_of(view)
    show_later = view.get("later") and review.records.next_period is not None
    charts = [
        (figures.later_results if show_later else figures.shrinkage)(review),
        figures.tau_posterior(review),
        figures.predictive(review),
    ]
    return Drawing(
        dict(zip(FIGURES, charts, strict=True)), _texts(review), {"to-best": review.focus == review.best}
    )


def _managers(review: Review) -> dict[str, Any]:
    table = managers_table(review)
    rows = row_data(table, id=review.records.roster.ids)
    rows[review.focus]["focus"] = True
    return filling(column_defs(table, sharpe={"initialSort": "desc"}, remarks={"flex": 3.4}), rows)


def register(app: Dash) -> None:
    CONTROLS.register(app)
    serve(app, CONTROLS.page, draw)
    sliders.register(app)
    explanation.register(app)
    wire_search(app, "managers")
    wire_filling(app, "managers")

    # One request, since two might go to different workers, and each would fit the model.
    @app.callback(Output("explanation", "children"), filling_of("managers"), CONTROLS.settled)
    def fill_in(view: View) -> tuple[list[Any], dict[str, Any]]:
        review = review_of(view)
        return explanation.contents(review), _managers(review)

    app.clientside_callback(
        ClientsideFunction("shortlist", "pickPoint"),
        Output("focus", "data"),
        Input("shrinkage", "clickData"),
        Input("to-best", "n_clicks"),
        prevent_initial_call=True,
    )
