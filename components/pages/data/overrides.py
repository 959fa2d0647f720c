"""The form that overrides the reader's guesses."""

from dataclasses import Field
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, State, ctx, dcc, html

from components.access.identity import owner_id, require_analyst
from components.pages.data.facts import HELD
from components.shell.actions import Action, Press, form
from components.shell.notices import redraw, tell
from components.shell.upload import READING, Reading, adopt, part_in, shown
from components.shell.widgets import choice_field, field, notes, row, text_input
from components.workspace import review_of, workspace
from core.book.edits import with_edited_facts
from core.book.sources import options_of
from core.errors import InputError
from core.numerals import typed_number
from core.reading.options import COLUMN_ROLES, SERIES_ONLY, SINGLE_OPTIONS, SUMMARY_ONLY
from core.reading.readback import ReadBack
from core.records.measurement import MIN_MONTHS

HINTS = {"min_months": str(MIN_MONTHS), "record_years": "from the file"}
ROLE_CHOICES = {"Let the reader choose": None} | {label: role for role, label in COLUMN_ROLES.items()}
OVERRIDE = Action("override", READING, applies=True)
OPTIONS = State({"option": ALL}, "value")  # an action that calls `edited` lists this first among its states


def _option_field(spec: Field, readback: ReadBack, options: dict[str, Any]) -> html.Label | None:
    """Blank leaves the matter to the reader, whose guess shows in grey."""
    name, about, value = spec.name, spec.metadata, options.get(spec.name)
    idle = SERIES_ONLY if readback.facts.get("layout") == "summary" else SUMMARY_ONLY
    choices = readback.sheets if name == "sheet" else about["choices"]
    applies = {
        "sheet": readback.sheets,
        "cash_units": "column" in readback.facts.get("cash", ""),
        "holds": readback.facts.get("holds") in ("returns", "references"),
    }
    if value is None and (name in idle or not applies.get(name, True)):
        return None
    guess = readback.facts.get(name) or HINTS.get(name, "automatic")
    if choices:
        listed = {each: each for each in choices}
        return choice_field(
            {"option": name}, about["label"], listed, value, placeholder=guess, clearable=True
        )
    return field(about["label"], text_input({"option": name}, value, guess), title=about["about"])


def fields(readback: ReadBack, options: dict[str, Any]) -> list[Any]:
    ask = (
        "A summary holds no returns, so give the average correlation between its managers if they share"
        " markets. "
    ) * (readback.facts.get("layout") == "summary")
    offered = list(filter(None, (_option_field(spec, readback, options) for spec in SINGLE_OPTIONS)))
    return [
        notes([f"{ask}Grey text is what the reader chose. Change a setting or a role, then apply."]),
        form("apply-options", *offered, kind="controls form"),
        dcc.Store(id="options-in-use", data=[each.children[1].value for each in offered]),
        OVERRIDE.store(),
    ]


def buttons(is_draft: bool) -> html.Div:
    other = ("Discard this file", "discard") if is_draft else ("Clear all overrides", "clear")
    return row(
        OVERRIDE.button("Apply changes", "apply", id="apply-options"),
        OVERRIDE.button(*other, id="clear-options"),
        html.Span("Not applied yet", id="unapplied", role="status"),
        kind="controls apply" + " pending" * is_draft,
    )


def _typed_changes(options: dict[str, Any]) -> dict[str, Any]:
    typed = {state["id"]["option"]: str(state.get("value") or "") for state in ctx.states_list[0]}
    changes = {}
    for spec in SINGLE_OPTIONS:
        if (value := typed.get(spec.name)) is not None:
            kind, value = spec.metadata["kind"], value if spec.name == "sheet" else value.strip()
            if value and kind is not str:
                value = typed_number(value, spec.metadata["label"], "whole" if kind is int else "plain")
            if value != options.get(spec.name, ""):
                changes[spec.name] = value
    return changes


def _table_changes(options: dict[str, Any], held: dict[str, dict[str, Any]]) -> dict[str, Any]:
    role_of = {label.casefold(): role for label, role in ROLE_CHOICES.items()}
    changes: dict[str, Any] = {}
    for column, label in held.get("roles", {}).items():
        if label.casefold() not in role_of:
            raise InputError(f"“{label}” is not a role for {column}. Choose one from the list.")
        changes.setdefault("roles", {})[column] = role_of[label.casefold()]
    if ticks := held.get("used"):
        before = dict.fromkeys(options.get("include", []), True) | dict.fromkeys(
            options.get("exclude", []), False
        )
        used = before | ticks
        changes["include"] = [name for name, is_used in used.items() if is_used]
        changes["exclude"] = [name for name, is_used in used.items() if not is_used]
    return changes


def edited(press: Press) -> Reading | None:
    """The files on this page with what has been changed on it, if anything has. Only that is passed on."""
    reading = before = shown(press.view)
    part = min(part_in(press.view), len(reading.bundle.sources) - 1)
    options = options_of(reading.bundle, part)
    if changes := _typed_changes(options) | _table_changes(options, press.held):
        reading = reading.changed(changes, part)
    if typed := {
        name.removeprefix(HELD): cells
        for name, cells in press.held.items()
        if name.startswith(HELD) and cells
    }:
        bundle = with_edited_facts(reading.bundle, review_of(press.view).dataset.platform.roster, typed)
        keep = {name: dict(value) if name == "capital" else value for name, value in reading.keep.items()}
        for id in typed.get("capital", {}):  # or capital typed on the Allocation page would hide this
            keep.get("capital", {}).pop(id, None)
        reading = Reading(bundle, keep, before.bundle.key)
    return None if reading is before else reading


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("shortlist", "noteForm"),
        Input({"option": ALL}, "value"),
        Input("options-in-use", "data"),
        prevent_initial_call=True,
    )

    @OVERRIDE.handler(app, OPTIONS)
    def override(press: Press, _: list[Any]) -> None:
        require_analyst()
        if press.choice == "discard":
            workspace().uploads.discard(owner_id(), shown(press.view).bundle.key)
            redraw({name: value for name, value in press.view.items() if name not in ("draft", "part")})
        elif press.choice == "clear":
            adopt(shown(press.view).changed(None, part_in(press.view)), press, in_place=True)
        elif (reading := edited(press)) or "draft" in press.view:
            adopt(reading or shown(press.view).changed({}), press, in_place=True)
        else:
            tell("Nothing has been changed.")
