"""Data: was my file read correctly?"""

from typing import Any

from dash import Dash, html

from components.access.identity import current_user
from components.address import query_of
from components.example import EXAMPLE
from components.links import asset_link, link_to
from components.pages.data import kept, overrides, parts, readback, rolling, saved
from components.shell.files import Taker
from components.shell.widgets import page_title, row, section
from components.workspace import KEY_LENGTH, Opened
from core.reading.limits import MOST_BYTES
from core.storage.uploads import HOURS_KEPT

TAKERS: dict[str, Taker] = {
    "add": parts.add,
    "replace": parts.replace_part,
    "roll": rolling.roll,
    "keep": kept.keep,
}
EXAMPLES = {
    "Book template": "book-2026-q3.xlsx",
    "Its next quarter": "book-2026-q4.xlsx",
    "Example summary": "summary.csv",
    "Example returns": "returns.csv",
}


def _upload_section() -> html.Section:
    book = link_to("/") + query_of({"data": EXAMPLE.key[:KEY_LENGTH]})
    examples = [
        html.A("Open the example book", href=book, className="button", id="open-example"),
        *(
            html.A(label, href=asset_link(f"examples/{file}"), download=file, className="button")
            for label, file in EXAMPLES.items()
        ),
    ]
    return section(
        "Upload",
        row(html.Button("Choose files", id="choose-file", className="primary"), *examples),
        kept.layout(),
        about=(
            f"CSV, TSV or Excel, up to {MOST_BYTES // 10**6} MB: a summary of Sharpe ratios, or returns or"
            " NAVs in wide, long or factsheet form, with any tables of managers and references. An upload is"
            f" private to you on this browser, and is deleted after {HOURS_KEPT} hours unless it is saved."
        ),
    )


def layout(opened: Opened) -> list[Any]:
    upload = _upload_section() if current_user().is_analyst and not rolling.is_rolling(opened) else None
    return [
        page_title("Was the file read correctly?"),
        rolling.layout(opened),
        upload,
        readback.layout(opened),
        saved.layout(opened),
    ]


def register(app: Dash) -> None:
    readback.register(app)
    overrides.register(app)
    for each in (parts, rolling, kept, saved):
        each.register(app)
