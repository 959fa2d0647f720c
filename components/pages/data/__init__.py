"""Data: was my file read correctly?"""

from typing import Any

from dash import Dash, html

from components.access.identity import current_user
from components.links import asset_link
from components.pages.data import kept, overrides, parts, readback, rolling, saved
from components.shell.files import Taker
from components.shell.switch import example_link
from components.shell.widgets import linked_finding, page_title, row, section
from components.workspace import Opened
from core.reading.limits import MOST_BYTES
from core.report.book import reading_finding
from core.storage.uploads import HOURS_KEPT

TAKERS: dict[str, Taker] = {
    "add": parts.add,
    "replace": parts.replace_part,
    "roll": rolling.roll,
    "keep": kept.keep,
}
EXAMPLES = {
    "a book": "book-2026-q3.xlsx",
    "its next quarter": "book-2026-q4.xlsx",
    "a summary": "summary.csv",
    "returns": "returns.csv",
}


def _upload_section() -> html.Section:
    examples = [
        part
        for label, file in EXAMPLES.items()
        for part in (html.A(label, href=asset_link(f"examples/{file}"), download=file), " · ")
    ]
    return section(
        "Start from other files",
        row(html.Button("Choose files", id="choose-file"), example_link("")),
        html.P(["Files to copy: ", *examples[:-1]], className="note"),
        kept.layout(),
        about=(
            f"Returns, NAVs or a summary of Sharpe ratios, in CSV or Excel of up to {MOST_BYTES // 10**6} MB."
            f" An upload is private to you on this browser, and is deleted after {HOURS_KEPT} hours unless"
            " it is saved."
        ),
    )


def layout(opened: Opened) -> list[Any]:
    title, dataset = page_title("Was the data read correctly?"), opened.review.dataset
    if "draft" in opened.asides:
        return [title, readback.of_draft(opened)]
    top = [title, linked_finding(reading_finding(dataset), opened.review)]
    if not current_user().is_analyst:
        return [*top, readback.layout(opened), saved.layout()]
    if rolling.is_rolling(opened):
        return [*top, rolling.screen(opened), readback.layout(opened), saved.layout()]
    next_steps = row(html.Div(saved.save_form(opened)), rolling.offer(opened), kind="two")
    return [*top, next_steps, readback.layout(opened), saved.layout(), _upload_section()]


def register(app: Dash) -> None:
    readback.register(app)
    overrides.register(app)
    for each in (parts, rolling, kept, saved):
        each.register(app)
