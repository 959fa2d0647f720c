"""Edits whose manager cannot be established, shown for someone to confirm."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, State, dcc, html

from components.shell.actions import Action, Press
from components.shell.notices import redraw
from components.shell.widgets import choice_field, row
from components.workspace import Opened, workspace
from core.phrases import ordinal
from core.review.placing import Edit, with_edits

SETTLE = Action("settle", "Updating…")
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
    everyone = opened.review.dataset.platform.roster
    names |= {id: f"{name}, who is not ranked" for id, name in zip(everyone.ids, everyone.names, strict=True)}
    has_guesses = any(isinstance(edit.manager, int) for edit in opened.unplaced)
    said = (
        "The managers who are ranked may have changed since these edits were made, so they are not applied."
        " Each name below is a guess. Check it against the file, correct it or clear it, then confirm."
        if has_guesses
        else "These edits are for managers who are not ranked, so they are not applied. Give them to someone"
        " else or drop them. They come back if the manager is ranked again."
    )
    return html.Div(
        [
            html.P(said),
            row(*(_field(number, edit, opened, names) for number, edit in enumerate(opened.unplaced))),
            row(
                SETTLE.button("Confirm", True, id="confirm-edits", className="primary"),
                SETTLE.button("Drop these edits", False, id="drop-edits"),
            ),
            SETTLE.store(),
            dcc.Store(id="unplaced-edits", data=[[edit.setting, edit.amount] for edit in opened.unplaced]),
        ],
        id="unplaced",
        className="notice problem",
    )


def register(app: Dash) -> None:
    @SETTLE.handler(app, State({"whose": ALL}, "value"), State("unplaced-edits", "data"))
    def settle(press: Press, chosen: list[str | None], pending: list[list[Any]]) -> None:
        edits = [
            Edit(setting, id, amount)
            for (setting, amount), id in zip(pending, chosen, strict=True)
            if id and press.choice
        ]
        settled = replace(workspace().open(press.view), unplaced=[]).view
        redraw(
            with_edits(settled, edits), "An analyst can save the review to keep this." * ("review" in settled)
        )
