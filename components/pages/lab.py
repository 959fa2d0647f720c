"""Lab: why shrink at all?"""

from dataclasses import asdict
from typing import Any

from dash import Dash, Input, Output, State, html, set_props

from components.access.identity import owner_id
from components.address import View
from components.figures import lab as figures
from components.figures.review import later_results
from components.links import link_to
from components.shell.widgets import (
    chart,
    choice_field,
    notes,
    number_field,
    or_reason,
    page_title,
    panel,
    row,
    section,
    slider,
    small_table,
    typed_number,
)
from components.tables.table import Column, Table, text
from components.workspace import Opened, review_of, workspace
from core.errors import InputError
from core.lab.learning import observed_cross_section, simulated_cross_section
from core.lab.winners_curse import RULES, repeat
from core.posterior.prior import FEWEST_TO_LEARN
from core.records.simulate import Simulation
from core.review.dataset import load
from core.review.review import Review
from core.source import Bundle, Source
from core.toolkit.conjugate import beta_binomial

NUMBERS = {
    "managers": "Managers",
    "years": "Years of record",
    "mean": "True mean",
    "tau": "True spread (τ)",
    "seed": "Seed",
}
RECIPE = [f"lab-{name}" for name in (*NUMBERS, "unequal", "family")]
HIT_RATE = {
    "wins": ("Wins", 110),
    "trades": ("Trades", 200),
    "a": ("Prior wins (Beta a)", 50),
    "b": ("Prior losses (Beta b)", 50),
}


def layout(opened: Opened) -> list[Any]:
    default = Simulation()
    recipe = [
        *(number_field(f"lab-{name}", label, getattr(default, name)) for name, label in NUMBERS.items()),
        choice_field("lab-unequal", "Record lengths", {"equal": "Equal", "unequal": "Unequal"}, "equal"),
        choice_field(
            "lab-family",
            "True family",
            {"normal": "Normal", "student-t": "Student-t (4)", "laplace": "Laplace"},
            "normal",
        ),
    ]
    skill = {
        "normal": "Normal skill (simulated)",
        "laplace": "Laplace skill (simulated)",
        "active": "The active data",
    }
    return [
        page_title("Why shrink at all?"),
        section(
            "Simulate a platform",
            row(*recipe, html.Button("Open in Review", id="open-simulated", className="primary")),
            panel("simulation"),
            about=(
                "Here the truth is known. On the left is one simulated platform; on the right, many from the"
                " same recipe."
            ),
        ),
        section(
            "Learning the prior from the cross-section",
            row(
                html.Div(choice_field("lab-skill", "Records", skill, "laplace"), className="wide"),
                slider(
                    "noise",
                    "Noise, against a skill spread of 1",
                    1,
                    (0.25, 2, 0.25),
                    {0.5: "0.5", 1: "1", 1.5: "1.5", 2: "2"},
                ),
            ),
            panel("learning"),
            about=(
                "With thousands of records, their histogram alone shows how to shrink. Under heavy tails,"
                " small signals are nearly ignored and large ones kept."
            ),
        ),
        section(
            "Hit rate",
            row(*(number_field(f"hit-{name}", *details) for name, details in HIT_RATE.items())),
            panel("hit-rate"),
        ),
    ]


def _recipe(values: tuple[Any, ...]) -> Simulation:
    *typed, lengths, family = values
    numbers = {
        name: typed_number(each, label, whole=name in ("managers", "seed"))
        for (name, label), each in zip(NUMBERS.items(), typed, strict=True)
    }
    return Simulation(**numbers, unequal=lengths == "unequal", family=family)


def _bundle(recipe: Simulation) -> Bundle:
    return Bundle.of(Source("simulated", f"Lab platform, seed {recipe.seed}", options=asdict(recipe)))


def _simulation(recipe: Simulation) -> html.Div:
    experiment = repeat(recipe)
    errors = Table(
        "Squared error",
        [
            text(
                "rule", f"Squared error over {len(experiment.winners['Record']):,} simulated platforms", RULES
            ),
            Column("truth", "Against the truth", experiment.against_truth, places=3),
            Column("next", "Against the next period", experiment.against_next, places=3),
        ],
    )
    one = chart("lab-platform", later_results(Review(load(_bundle(recipe)))))
    return row(
        one,
        html.Div([chart("winners-curse", figures.winners_curse(experiment)), small_table(errors)]),
        kind="two",
    )


def _learning(skill: Any, noise: float, view: View) -> list[Any]:
    if skill == "active":
        review = review_of(view)
        if not review.can_learn:
            raise InputError(f"A prior can be learnt only from {FEWEST_TO_LEARN} or more managers.")
        found = observed_cross_section(*Review(review.dataset).posterior.net_records)
    else:
        found = simulated_cross_section(skill, noise)
    return [
        row(
            chart("distributions", figures.distributions(found)),
            chart("tweedie", figures.learnt_rule(found)),
            kind="two",
        ),
        notes([found.note]),
    ]


def register(app: Dash) -> None:
    @app.callback(Output("simulation", "children"), *(Input(name, "value") for name in RECIPE))
    def simulate(*values: Any) -> Any:
        return or_reason(lambda: _simulation(_recipe(values)))

    @app.callback(
        Input("open-simulated", "n_clicks"),
        *(State(name, "value") for name in RECIPE),
        prevent_initial_call=True,
    )
    def open_in_review(_: int, *values: Any) -> None:
        uploads = workspace().uploads
        uploads.activate(owner_id(), uploads.put(owner_id(), _bundle(_recipe(values)), readable=True).key)
        set_props("url", {"pathname": link_to("/"), "search": ""})

    @app.callback(
        Output("learning", "children"),
        Output("noise", "disabled"),
        Output("noise-readout", "children"),
        Input("lab-skill", "value"),
        Input("noise", "value"),
        State("opened-view", "data"),
    )
    def learn(skill: str, noise: float, view: View) -> tuple[Any, bool, str]:
        return (
            or_reason(lambda: _learning(skill, noise, view)),
            skill == "active",
            "as recorded" if skill == "active" else f"{noise:g}",
        )

    @app.callback(Output("hit-rate", "children"), *(Input(f"hit-{name}", "value") for name in HIT_RATE))
    def update_hit_rate(*typed: str) -> Any:
        numbers = (
            typed_number(each, label) for each, (label, _) in zip(typed, HIT_RATE.values(), strict=True)
        )
        return or_reason(lambda: chart("hit-rate-figure", figures.hit_rate(beta_binomial(*numbers))))
