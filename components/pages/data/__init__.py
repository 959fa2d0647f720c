"""Data: was my file read correctly?"""

from typing import Any

from dash import Dash, html

from components.access.identity import current_user
from components.links import asset_link
from components.pages.data import overrides, readback, saved
from components.shell.widgets import page_title, row, section
from components.workspace import Opened
from core.reading.limits import MOST_BYTES
from core.storage.uploads import HOURS_KEPT


def _upload_section() -> html.Section:
    examples = [
        html.A(
            f"Example {kind}",
            href=asset_link(f"examples/{kind}.csv"),
            download=f"{kind}.csv",
            className="button",
        )
        for kind in ("summary", "returns")
    ]
    return section(
        "Upload",
        row(html.Button("Choose a file", id="choose-file", className="primary"), *examples),
        about=(
            f"CSV, TSV or Excel, up to {MOST_BYTES // 10**6} MB: a summary of Sharpe ratios, or returns or"
            " NAVs in wide, long or factsheet form. An upload is private to you on this browser, and is"
            f" deleted after {HOURS_KEPT} hours unless it is saved."
        ),
    )


def layout(opened: Opened) -> list[Any]:
    upload = _upload_section() if current_user().is_analyst else None
    return [
        page_title("Was the file read correctly?"),
        upload,
        readback.layout(opened),
        saved.layout(opened),
    ]


def register(app: Dash) -> None:
    readback.register(app)
    overrides.register(app)
    saved.register(app)
