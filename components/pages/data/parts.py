"""The files and sheets of the book, and how their names fitted together."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dash import Dash, html

from components.shell.actions import Action, Press
from components.shell.files import parts_in, picker
from components.shell.notices import redraw
from components.shell.upload import READING, Reading, adopt, in_use, shown
from components.shell.widgets import aria, folded, notes, row
from core.book.book import Book
from core.book.edits import matched
from core.book.sources import EDITS, label_of, spliced_in
from core.reading.readback import ReadBack
from core.report.book import joining_notes, part_in_words
from core.source import Bundle, Source

PART = Action("part", READING)
MOST_UNFOLDED = 5


def _adopt(reading: Reading, bundle: Bundle, press: Press) -> None:
    adopt(replace(reading, bundle=bundle, replaces=reading.bundle.key), press, in_place=True)


def add(files: list[Source], press: Press) -> None:
    reading = shown(press.view)
    _adopt(
        reading, spliced_in(reading.bundle, slice(len(reading.bundle.sources), None), parts_in(files)), press
    )


def replace_part(files: list[Source], press: Press) -> None:
    """From a workbook, a sheet is replaced by its namesake alone."""
    reading, at, parts = shown(press.view), int(press.choice), parts_in(files)
    sheet = [each.options.get("sheet") for each in reading.bundle.sources[at : at + 1]]
    namesakes = [part for part in parts if [part.options.get("sheet", "")] == sheet]
    _adopt(reading, spliced_in(reading.bundle, slice(at, at + 1), namesakes or parts), press)


def listing(sources: tuple[Source, ...], readback: ReadBack, chosen: int, can_edit: bool) -> html.Div:
    def entry(at: int, source: Source) -> html.Li:
        label, several = label_of(source), len(sources) > 1
        buttons = [
            PART.button("Check", {"show": at}, **aria(label=f"Check {label}"))
            if several and at != chosen
            else None,
            picker("Replace", "replace", at, False, **aria(label=f"Replace {label}"))
            if can_edit and source.name != EDITS
            else None,
            PART.button("Remove", {"remove": at}, **aria(label=f"Remove {label}"))
            if can_edit and several
            else None,
        ]
        said = html.Div([html.Strong(label), html.P(part_in_words(readback.of_part(at)), className="note")])
        return html.Li([said, row(*buttons)], **aria(current=str(several and at == chosen).lower()))

    return html.Div(
        [html.Ul([entry(at, source) for at, source in enumerate(sources)], id="parts"), PART.store()]
    )


def adder() -> html.Div:
    about = "Later months, a table of managers, references or a candidate. Where two overlap, the later wins."
    return row(picker("Add files", "add"), notes([about]))


def _offer(said: str, label: str, spellings: Mapping[str, str | None], can_edit: bool) -> html.Div:
    button = PART.button(label, {"same": list(spellings.items())}) if can_edit else None
    return row(html.P(said), button, kind="controls match")


def _near_matches(book: Book, can_edit: bool) -> list[html.Div]:
    offers = [
        _offer(f"Is “{name}” the same manager as “{other}”?", "Yes, join them", {name: other}, can_edit)
        for name, other in book.near.items()
    ]
    if len(offers) > 1 and can_edit:
        offers.append(
            _offer("Is every pair above one manager?", f"Yes, join all {len(offers):,}", book.near, True)
        )
    return offers


def names(book: Book, same: dict[str, str], can_edit: bool) -> list[Any]:
    joined = [
        _offer(f"“{name}” is read as “{other}”.", "Undo", {name: None}, can_edit)
        for name, other in same.items()
    ]
    return [
        *(
            html.P(note, className="caveats")
            for note in joining_notes(book, asked={*book.near, *book.near.values()})
        ),
        *_near_matches(book, can_edit),
        *(
            [folded(f"{len(joined):,} names are read as others", *joined)]
            if len(joined) > MOST_UNFOLDED
            else joined
        ),
    ]


def register(app: Dash) -> None:
    @PART.handler(app)
    def change(press: Press) -> None:
        if "show" in press.choice:
            redraw({**press.view, "part": press.choice["show"]}, stay=True)
        elif "same" in press.choice:
            reading = in_use(press.view)
            _adopt(reading, matched(reading.bundle, dict(press.choice["same"])), press)
        else:
            reading, at = shown(press.view), int(press.choice["remove"])
            _adopt(reading, spliced_in(reading.bundle, slice(at, at + 1)), press)
