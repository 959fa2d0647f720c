"""Lab: why shrink at all?"""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from dash import Dash, Input, Output, State, html

from components.access.identity import owner_id
from components.address import View
from components.figures import lab as figures
from components.figures.review import later_results
from components.links import link_to
from components.shell.actions import Action, Press
from components.shell.notices import redraw
from components.shell.view import Controls
from components.shell.widgets import (
    chart,
    choice_field,
    finding,
    folded,
    notes,
    number_field,
    or_reason,
    page_title,
    panel,
    row,
    section,
    setting_field,
    slider,
    small_table,
)
from components.tables.table import Column, Table, text
from components.workspace import KEY_LENGTH, Opened, review_of, workspace
from core.errors import InputError
from core.lab.learning import observed_cross_section, simulated_cross_section
from core.lab.winners_curse import RULES, repeat
from core.numerals import typed_number
from core.posterior.prior import FEWEST_TO_LEARN
from core.records.simulate import Simulation, true_family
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
CONTROLS = Controls("lab", {f"lab.{name}": (f"lab-{name}", "value") for name in ("lengths", "family")})
WHY = (
    "Because the best record has had the most luck. These managers are simulated, so their true skill is"
    " known: first one platform, then many like it."
)
ACTIVE_NOTE = (
    "The records are taken after their corrections and net of shared luck, and the curves are for one with a"
    " typical error. Skill is a bell curve whose spread and tails are learnt from them."
)
OPEN = Action("open-recipe", "Opening…")
HIT_RATE = {
    "wins": ("Wins", 110),
    "trades": ("Trades", 200),
    "a": ("Prior wins (Beta a)", 50),
    "b": ("Prior losses (Beta b)", 50),
}


def _recipe(given: Any) -> Simulation:
    """From the view's `lab`, which holds what is off its default."""
    given = given if isinstance(given, Mapping) else {}
    numbers = {
        name: typed_number(given[name], label, "whole" if name in ("managers", "seed") else "plain")
        for name, label in NUMBERS.items()
        if name in given
    }
    family = given.get("family", Simulation.family)
    true_family(family)
    return Simulation(**numbers, unequal=given.get("lengths") == "unequal", family=family)


def _recipe_reader(_: Opened) -> Callable[[str, str], Any]:
    return lambda name, typed: getattr(_recipe({name: typed}), name)


ENTRY_READERS = {"lab": _recipe_reader}


def layout(opened: Opened) -> list[Any]:
    view, usual = opened.view, Simulation()
    try:
        chosen = _recipe(view.get("lab"))
    except InputError:  # from a link that was edited by hand
        chosen, _ = usual, view.pop("lab")
    lengths = {"equal": "Equal", "unequal": "Unequal"}
    recipe = [
        *(
            setting_field(f"lab-{name}", f"lab.{name}", label, getattr(chosen, name), getattr(usual, name))
            for name, label in NUMBERS.items()
        ),
        choice_field("lab-lengths", "Record lengths", lengths, "unequal" if chosen.unequal else "equal"),
        choice_field(
            "lab-family",
            "True family",
            {"normal": "Normal", "student-t": "Student-t (4)", "laplace": "Laplace"},
            chosen.family,
        ),
    ]
    skill = {
        "normal": "Normal skill (simulated)",
        "laplace": "Laplace skill (simulated)",
        "active": "The active data",
    }
    return [
        CONTROLS.stores(view),
        OPEN.store(),
        page_title("Why shrink at all?"),
        panel("simulation"),
        folded(
            "Change the simulated platform",
            row(*recipe, OPEN.button("Open in Review", id="open-simulated")),
            is_open="lab" in view,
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


def _bundle(recipe: Simulation) -> Bundle:
    return Bundle.of(Source("simulated", f"Lab platform, seed {recipe.seed}", options=asdict(recipe)))


def _simulation(recipe: Simulation) -> list[Any]:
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
    return [
        finding(WHY),
        row(one, chart("winners-curse", figures.winners_curse(experiment)), kind="two"),
        folded("Each estimator's error", small_table(errors)),
    ]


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
        notes([ACTIVE_NOTE * (skill == "active"), found.note]),
    ]


def register(app: Dash) -> None:
    CONTROLS.register(app)

    @app.callback(Output("simulation", "children"), CONTROLS.view, running=CONTROLS.while_drawing)
    def simulate(view: View) -> Any:
        return or_reason(lambda: _simulation(_recipe(view.get("lab"))))

    @OPEN.handler(app)
    def open_in_review(press: Press) -> None:
        uploads, recipe = workspace().uploads, press.view.get("lab", {})
        key = uploads.put(owner_id(), _bundle(_recipe(recipe)), readable=True).key
        uploads.activate(owner_id(), key)
        redraw({"data": key[:KEY_LENGTH], "lab": recipe}, path=link_to("/"))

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
