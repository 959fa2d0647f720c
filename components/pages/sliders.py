"""The Review page's three sliders."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, html

from components.figures.review import tau_axis_end
from components.shell.widgets import row, slider
from core.review.review import Review

# A slider's special stops, and the settings that each stands for. The first is where Reset puts it.
Stops = dict[Any, dict[str, Any]]

NAMES = ("years", "tau", "prior")
TAU_STEPS = 40
# From left to right, by mark.
PRIOR_STOPS: dict[str, dict[str, Any]] = {
    "learnt": {"prior": "learnt", "nu": None},
    "normal": {"prior": "normal", "nu": None},
    **{f"t {nu}": {"prior": "student-t", "nu": nu} for nu in (30, 10, 6, 4, 3)},
}


def _years(review: Review) -> tuple[html.Div, Stops]:
    recorded, years = review.recorded_years or 1, review.assumptions.years
    as_recorded, longest = max(round(2 * recorded) / 2, 0.5), 5 * max(4, -(-recorded * 1.5 // 5))
    marks = {
        at: f"{at:g}" for at in (1, longest / 4, longest / 2, longest * 0.75, longest) if at * 2 % 1 == 0
    }
    control = slider("years", "Track-record length", years or as_recorded, (0.5, longest, 0.5), marks)
    control.children[1].disabled = review.recorded_years is None
    return control, {as_recorded: {"years": None}}


def _tau(review: Review) -> tuple[html.Div, Stops]:
    end, tau = tau_axis_end(review), review.assumptions.tau
    step = float(f"{end / (24 if end == 1.2 else TAU_STEPS):.3g}")
    marks = {-step: "learnt" if review.can_learn else "stated"} | {
        float(f"{end * share:.3g}"): f"{end * share:.3g}" for share in (0.25, 0.5, 0.75, 1)
    }
    control = slider(
        "tau", "Spread of true skill (τ)", -step if tau is None else tau, (-step, end, step), marks
    )
    return control, {-step: {"tau": None}}


def _mark(review: Review) -> str:
    family = review.model.prior.family
    return f"t {review.assumptions.nu:g}" if family == "student-t" else family.replace("nonparametric", "any")


def _prior(review: Review) -> tuple[html.Div, Stops]:
    """A prior that only a link or a saved review can ask for gets a stop of its own, at the end."""
    stops = dict(PRIOR_STOPS)
    stops.setdefault(_mark(review), {"prior": review.assumptions.prior, "nu": review.assumptions.nu})
    marks = list(stops)
    control = slider(
        "prior", "Prior family", marks.index(_mark(review)), (0, len(marks) - 1, 1), dict(enumerate(marks))
    )
    at_rest = {marks.index(_mark(review.usual)): {"prior": None, "nu": None}}
    return control, at_rest | {at: each for at, each in enumerate(stops.values()) if at not in at_rest}


def layout(review: Review) -> tuple[html.Div, dict[str, Stops]]:
    made = dict(zip(NAMES, (_years(review), _tau(review), _prior(review)), strict=True))
    controls = row(
        *(control for control, _ in made.values()), html.Button("Reset", id="reset"), kind="sliders"
    )
    return controls, {name: stops for name, (_, stops) in made.items()}


def readouts(review: Review) -> dict[str, str]:
    assumptions = review.assumptions
    as_recorded = f"as recorded ({review.recorded_years:.3g} years)" if review.recorded_years else "not given"
    unset_tau = (
        "learnt from the records"
        if review.can_learn
        else f"stated: {review.number(review.posterior.tau.mean)}"
    )
    is_student = assumptions.prior == "student-t"
    return {
        "years-readout": as_recorded if assumptions.years is None else f"{assumptions.years:g} years",
        "tau-readout": unset_tau if assumptions.tau is None else f"fixed at {review.number(assumptions.tau)}",
        "prior-readout": f"Student-t, {assumptions.nu:g} degrees of freedom"
        if is_student
        else review.prior.family,
    }


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "reset"),
        *(Output(name, "value") for name in NAMES),
        Input("reset", "n_clicks"),
        prevent_initial_call=True,
    )
