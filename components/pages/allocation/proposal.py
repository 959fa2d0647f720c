"""The committee's own proposal: said in words, typed in the table, or kept as a scenario."""

from typing import Any

from dash import Dash, Output, html, set_props

from components.address import View
from components.pages.allocation.settings import CONTROLS, change, in_unit, policy_field
from components.shell.actions import Action, Press, form
from components.shell.grid import grid, search_box, wire_search
from components.shell.widgets import (
    aria,
    download_link,
    field,
    finding,
    folded,
    linked_finding,
    manager_field,
    notes,
    or_reason,
    panel,
    row,
    section,
    small_table,
    text_input,
)
from components.tables.of_allocation import trades_table
from components.workspace import review_of
from core.allocation.allocation import OWN_NAMES, Allocation, Plan
from core.allocation.instructions import after_instructions
from core.errors import InputError
from core.report import decision
from core.report.paper import final_sales
from core.report.proposal import judgement
from core.review.policy import Policy, Scenario

PROPOSE = Action("propose", "Updating…")
KEEP = Action("scenario", "Updating…")
MOST_SHOWN = 12


def layout(allocation: Allocation) -> html.Section:
    review, policy, portfolio = allocation.review, allocation.review.policy, allocation.portfolio
    size = "m" * (not portfolio.illustration)
    example = f"redeem A, trim B by 20{size}, put 28{size} into C"
    said = text_input("instructions", "", example, name="said")
    name = text_input("scenario-name", "", "It shows in links", name="name")
    return section(
        "Your proposal",
        row(
            form(
                "follow",
                html.Div(field("Say what you propose", said), className="widest"),
                PROPOSE.button("Add to the proposal", "said", id="follow", className="primary"),
            ),
            PROPOSE.button("Start from the suggestion", "suggested", id="take-suggested"),
            PROPOSE.button("Clear", "nothing", id="clear-proposal"),
        ),
        panel("verdict-on-proposal"),
        row(
            policy_field(policy, "flow", in_unit("Inflow (− outflow)", portfolio)),
            policy_field(policy, "confidence", "Confidence required, %"),
            search_box("weights"),
            download_link("Download table", "holdings.csv", grid="weights"),
        ),
        grid("weights", len(portfolio)),
        notes(
            [
                "Click a current or proposed amount to edit it, or paste a column."
                " In Proposed, +20 and −20 are trades."
            ]
        ),
        folded(
            "Keep it as a scenario, to compare with others",
            row(
                form(
                    "keep-scenario",
                    field("Scenario's name", name),
                    KEEP.button("Keep as a scenario", {}, id="keep-scenario"),
                ),
                html.Div(id="scenarios", className="controls"),
            ),
            is_open=bool(policy.scenarios),
        ),
        folded(
            "What if we doubled one manager?",
            row(
                manager_field("set-focus", "Manager", review, allocation.manager),
                policy_field(policy, "multiple", "Multiply capital by"),
                PROPOSE.button("Make this the proposal", "multiplied", id="take-multiplied"),
            ),
            panel("proposal"),
        ),
        PROPOSE.store(),
        KEEP.store(),
    )


def cautions_on(plan: Plan) -> html.Ul:
    said = decision.breach_sentences(plan)
    more = [f"And {len(said) - MOST_SHOWN:,} more."] * (len(said) > MOST_SHOWN)
    return html.Ul(
        [html.Li(each) for each in [*said[:MOST_SHOWN], *more, *final_sales(plan)]], className="caveats"
    )


def _verdict(allocation: Allocation) -> list[Any]:
    if (plan := allocation.proposed) is None:
        return [notes(["Nothing is proposed yet."])]
    table = trades_table(plan, reasons=False)
    return [
        finding(judgement(allocation, decision.tabled(allocation), plan)),
        cautions_on(plan),
        folded(
            "Its effect, its trades and their dates",
            html.P(decision.plan_detail(plan)),
            small_table(table),
            is_open=len(table) <= MOST_SHOWN,
        ),
    ]


def _shortcut(allocation: Allocation) -> list[Any]:
    plan = allocation.multiplied
    said = decision.plan_finding(decision.multiplying(allocation), plan)
    return [
        linked_finding(said, allocation.review),
        html.P(decision.multiplied_detail(allocation)),
        cautions_on(plan),
    ]


def _scenario_buttons(allocation: Allocation) -> list[Any]:
    buttons = []
    for scenario in allocation.review.policy.scenarios:
        name = scenario.name
        buttons += [
            KEEP.button(f"Open “{name}”", {"open": name}),
            KEEP.button("Remove", {"remove": name}, **aria(label=f"Remove {name}")),
        ]
    return buttons


def _chosen(allocation: Allocation, press: Press) -> dict[str, float]:
    portfolio = allocation.portfolio
    if press.choice == "nothing":
        return {}
    if press.choice != "said":
        plan = allocation.suggested if press.choice == "suggested" else allocation.multiplied
        return portfolio.changes_in(plan.amounts)
    so_far = portfolio.with_amounts(allocation.review.policy.proposed)
    return portfolio.changes_in(after_instructions(press.fields["said"], portfolio, so_far))


def _kept(allocation: Allocation, name: str) -> Scenario:
    policy = allocation.review.policy
    if allocation.proposed is None:
        raise InputError("Propose some trades first, then keep them as a scenario.")
    if name.casefold() in (
        each.casefold() for each in (*OWN_NAMES, *(kept.name for kept in policy.scenarios))
    ):
        raise InputError(f"The name “{name}” is taken. Choose another, or remove that scenario first.")
    return Scenario(name, policy.proposed, policy.flow)


def register(app: Dash) -> None:
    wire_search(app, "weights")

    @app.callback(
        Output("proposal", "children"),
        Output("verdict-on-proposal", "children"),
        Output("scenarios", "children"),
        CONTROLS.view,
    )
    def judge(view: View) -> tuple[Any, ...]:
        allocation = Allocation(review_of(view))
        return (
            or_reason(lambda: _shortcut(allocation)),
            or_reason(lambda: _verdict(allocation)),
            _scenario_buttons(allocation),
        )

    @PROPOSE.handler(app)
    def propose(press: Press) -> None:
        change(proposed=_chosen(Allocation(review_of(press.view)), press))
        if press.choice == "said":
            set_props("instructions", {"value": ""})

    @KEEP.handler(app)
    def keep(press: Press) -> None:
        allocation = Allocation(review_of(press.view))
        scenarios = allocation.review.policy.scenarios
        if opened := next((each for each in scenarios if each.name == press.choice.get("open")), None):
            change(proposed=dict(opened.amounts), flow=opened.flow or None)
            return
        kept = [each for each in scenarios if each.name != press.choice.get("remove")]
        if not press.choice:
            kept.append(_kept(allocation, " ".join(press.fields["name"].split())))
            set_props("scenario-name", {"value": ""})
        change(scenarios=Policy(scenarios=tuple(kept)).as_settings()["scenarios"])
