"""Edits whose manager cannot be established, shown for someone to confirm."""

from typing import Any

from dash import ALL, Dash, Input, State, ctx, dcc, html

from components.address import View
from components.shell.notices import redraw
from components.shell.widgets import choice_field, row
from components.workspace import Opened, workspace
from core.phrases import ordinal
from core.review.placing import Edit, with_edits

WHAT = {"focus": "The manager in focus", "rival": "The manager compared"}


def _field(number: int, edit: Edit, opened: Opened, names_then: dict[str, str]) -> html.Div:
    roster = opened.review.records.roster
    if isinstance(edit.manager, int):
        was = f"the {ordinal(edit.manager + 1)} of those ranked then"
        guess = roster.ids[edit.manager] if edit.manager < len(roster) else None
    else:
        was, guess = names_then.get(edit.manager, "someone who is not in this data"), None
    what = WHAT.get(edit.setting) or f"Capital of {edit.amount}".removesuffix(".0")
    choices = dict(zip(roster.ids, roster.names, strict=True))
    control = choice_field(
        {"whose": number}, f"{what}: {was}", choices, guess, clearable=True, placeholder="No one"
    )
    return html.Div(control, className="wide")


def layout(opened: Opened) -> html.Div | None:
    if not opened.unplaced:
        return None
    then = workspace().snapshot(opened.saved).managers if opened.saved else {}
    names = dict(zip(then.get("id", []), then.get("name", []), strict=True))
    said = (
        "The managers who are ranked may have changed since these edits were made, so they are not applied."
        " Each name below is a guess. Check it against the file, correct it or clear it, then confirm."
    )
    return html.Div(
        [
            html.P(said),
            row(*(_field(number, edit, opened, names) for number, edit in enumerate(opened.unplaced))),
            row(
                html.Button("Confirm", id="confirm-edits", className="primary"),
                html.Button("Drop these edits", id="drop-edits"),
            ),
            dcc.Store(id="unplaced-edits", data=[[edit.setting, edit.amount] for edit in opened.unplaced]),
        ],
        id="unplaced",
        className="notice problem",
    )


def register(app: Dash) -> None:
    @app.callback(
        Input("confirm-edits", "n_clicks"),
        Input("drop-edits", "n_clicks"),
        State({"whose": ALL}, "value"),
        State("unplaced-edits", "data"),
        State("opened-view", "data"),
        prevent_initial_call=True,
    )
    def settle(_: int, __: int, chosen: list[str | None], pending: list[list[Any]], view: View) -> None:
        edits = [
            Edit(setting, id, amount)
            for (setting, amount), id in zip(pending, chosen, strict=True)
            if id and ctx.triggered_id == "confirm-edits"
        ]
        settled = {name: value for name, value in view.items() if name != "unconfirmed"}
        redraw(
            with_edits(settled, edits), "An analyst can save the review to keep this." * ("review" in view)
        )
