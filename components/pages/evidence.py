"""Evidence: can we believe it?"""

from collections.abc import Callable
from typing import Any

from dash import Dash, Input, Output, Patch, State, dcc, html, set_props

from components.address import View
from components.figures import evidence as figures
from components.figures.allocation import weights_delivered
from components.shell.view import Controls
from components.shell.widgets import (
    chart,
    finding,
    folded,
    graph,
    linked_finding,
    manager_field,
    notes,
    or_reason,
    page_title,
    panel,
    row,
    section,
    small_table,
)
from components.tables.of_allocation import weights_backtest_table
from components.tables.of_review import backtest_table, scores_table, sensitivity_table
from components.workspace import Opened, review_of
from core.allocation.allocation import Allocation
from core.evidence.kept import backtest_of, weights_backtest_of
from core.evidence.mcmc_check import Check, run_check, samplers_for
from core.evidence.priors import compare_priors
from core.evidence.sensitivity import sensitivity
from core.phrases import percent
from core.report.backtest import backtest_design, backtest_finding
from core.report.decision import multiplying
from core.report.paper import shortcut_note
from core.report.robustness import mcmc_scope, priors_finding, priors_notes, sensitivity_finding
from core.report.verdict import verdict
from core.report.weights import weights_backtest_design, weights_backtest_finding
from core.review.review import Review

CONTROLS = Controls("evidence", {"focus": ("evidence-focus", "value")})


def _backtest(review: Review) -> list[Any]:
    result = backtest_of(review)
    plot = chart("winners", figures.winners(result)) if len(result.trials) > 1 else None
    scores = small_table(backtest_table(result).without("delivered"))
    return [
        finding(backtest_finding(result)),
        plot,
        folded("Every method's score", scores, notes([backtest_design(result)])),
    ]


def _weights_backtest(review: Review) -> list[Any]:
    result = weights_backtest_of(review)
    scores = small_table(weights_backtest_table(result))
    return [
        finding(weights_backtest_finding(result)),
        chart("weights-earned", weights_delivered(result)),
        folded("What each promised and delivered", scores, notes([weights_backtest_design(result)])),
    ]


def _sensitivity(review: Review) -> list[Any]:
    result = sensitivity(review)
    plot = chart("by-tau", figures.by_tau(review)) if review.can_learn else None
    is_shortcut = result.base.proposal and not Allocation(review).proposed
    note = notes([shortcut_note(multiplying(Allocation(review)))]) if is_shortcut else None
    table = html.Div([small_table(sensitivity_table(result, review).without("among")), note])
    return [
        linked_finding(sensitivity_finding(result, review), review),
        folded("Every choice that was tried", row(table, plot, kind="lead")),
    ]


def _priors(review: Review) -> list[Any]:
    comparison = review.dataset.results.get((compare_priors, review.model), lambda: compare_priors(review))
    scores = html.Div([small_table(scores_table(comparison)), notes(priors_notes(comparison))])
    return [
        finding(priors_finding(comparison, review)),
        row(scores, chart("curves", figures.priors_compared(comparison, review)), kind="two"),
    ]


PANELS: dict[str, Callable[[Review], list[Any]]] = {
    "backtest": _backtest,
    "backtest-of-weights": _weights_backtest,
    "sensitivity": _sensitivity,
    "priors": _priors,
}


def _mcmc_controls(review: Review) -> list[Any]:
    samplers = samplers_for(review)
    progress = html.Progress(id="mcmc-progress", value="0", max=str(len(samplers)), hidden=True)
    return [
        dcc.Store(id="mcmc-next"),
        row(
            html.Button("Run the check", id="run-mcmc", className="primary"),
            progress,
            html.Span(id="mcmc-status", role="status"),
        ),
        html.Div([], id="mcmc-results", className="three"),
    ]


def layout(opened: Opened) -> list[Any]:
    review = opened.review
    return [
        CONTROLS.stores(opened.view),
        page_title("Can we believe it?", verdict(review).what_if),
        row(
            section("Backtest of forecasts", panel("backtest")),
            section("Backtest of weights", panel("backtest-of-weights")),
            kind="two opening",
        ),
        section(
            "Sensitivity",
            row(manager_field("evidence-focus", "Manager", review, review.focus)),
            panel("sensitivity"),
        ),
        section(
            "For statisticians",
            folded("Priors compared", panel("priors")),
            folded(
                "Is the computation right?",
                notes([mcmc_scope(review)]),
                html.Div(or_reason(lambda: _mcmc_controls(review)), id="mcmc"),
            ),
        ),
    ]


def _check_card(check: Check) -> html.Div:
    outcome = f"Fail: {check.failure}" if check.failure else "Pass"
    facts = f"{check.scope}; {check.diagnostics}; {percent(check.acceptance_rate, 0)} accepted"
    name = check.sampler.lower().replace(" ", "-")
    return html.Div(
        [
            html.H3(f"{check.sampler}: {outcome}"),
            notes([facts + (f"; {check.divergences} divergences." if check.sampler == "HMC" else ".")]),
            graph(f"{name}-histogram", figures.sampled_tau(check), "short"),
            graph(f"{name}-trace", figures.traces(check), "short"),
        ]
    )


def _register_panel(app: Dash, name: str) -> None:
    running = CONTROLS.while_drawing if name == "sensitivity" else None  # the one that follows the manager

    @app.callback(Output(name, "children"), CONTROLS.view, running=running)
    def fill(view: View) -> Any:
        review = review_of(view)
        return or_reason(lambda: PANELS[name](review))


def register(app: Dash) -> None:
    CONTROLS.register(app)
    for name in PANELS:
        _register_panel(app, name)

    @app.callback(Input("run-mcmc", "n_clicks"), prevent_initial_call=True)
    def start(clicks: int) -> None:
        set_props("mcmc-results", {"children": []})
        _progress({"run": clicks, "done": 0, "failed": 0}, "Running Gibbs…", finished=False)

    # One sampler a request, so that progress shows and no worker is held for long.
    @app.callback(
        Output("mcmc-results", "children"),
        Input("mcmc-next", "data"),
        State("evidence-view", "data"),
        prevent_initial_call=True,
    )
    def run_next(state: dict[str, int], view: View) -> Patch:
        review = review_of(view)
        samplers = samplers_for(review)
        check = run_check(review, samplers[state["done"]])
        state = state | {"done": state["done"] + 1, "failed": state["failed"] + bool(check.failure)}
        if state["done"] < len(samplers):
            _progress(state, f"Running {samplers[state['done']]}…", finished=False)
        else:
            verdict = (
                f"Fail: {state['failed']} of the samplers did not confirm the computed figures."
                if state["failed"]
                else "Pass: every sampler agrees with the computed figures."
            )
            _progress(state, verdict, finished=True)
        cards = Patch()
        cards.append(_check_card(check))
        return cards


def _progress(state: dict[str, int], status: str, finished: bool) -> None:
    set_props("mcmc-status", {"children": status})
    set_props("mcmc-progress", {"value": str(state["done"]), "hidden": finished})
    set_props("run-mcmc", {"disabled": not finished})
    if not finished:
        set_props("mcmc-next", {"data": state})
