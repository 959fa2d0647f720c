"""The files that a page offers."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from flask import Flask, abort, render_template_string, request, send_file

from components.address import View, view_in
from components.links import asset_link, link_to
from components.meetings import since_of
from components.pack.contents import Pack, pack_of
from components.pack.forms import FORMS
from components.pack.opened import paper_of
from components.pack.sections import sections_in
from components.tables.of_allocation import holdings_table, trades_table
from components.tables.of_book import facts_sheet
from components.tables.of_meetings import since_table
from components.tables.of_performance import alphas_table, returns_table
from components.tables.of_review import managers_table
from components.tables.of_snapshot import snapshot_table
from components.tables.table import Table, as_csv
from components.tables.workbook import as_sheet
from components.workspace import review_of, workspace
from core.allocation.allocation import Allocation
from core.book.edits import managers_of
from core.errors import InputError
from core.performance.performance import Performance
from core.review.review import Review

FAILED = """<!doctype html>
<html lang="en">
<head><title>Shortlist</title><link rel="stylesheet" href="{{ style }}"></head>
<body class="sheet"><section>
<h1>The file could not be made</h1><p class="reason">{{ reason }}</p>
<a href="{{ back }}">Go to the Review page</a>
</section></body>
</html>"""


def _review(view: View) -> Review:
    return workspace().open(view).confirmed


def _pack(view: View) -> Pack:
    opened = workspace().open(view)
    return pack_of(paper_of(replace(opened, review=opened.confirmed)), sections_in(view.get("sections")))


def _as_saved(view: View) -> Table:
    if (saved := workspace().saved(view)) is None:
        raise InputError("This is not a saved review.")
    return snapshot_table(workspace().snapshot(saved))


def _since(view: View) -> Table:
    if (since := since_of(workspace().open(view))) is None:
        raise InputError("This review has no earlier meeting.")
    return since_table(since)


PACKS = {f"pack{suffix}": make for suffix, make in FORMS.items()}
TABLES: dict[str, Callable[[View], Table]] = {
    "managers.csv": lambda view: managers_table(_review(view)),
    "returns.csv": lambda view: returns_table(Performance(_review(view)), in_full=True),
    "alphas.csv": lambda view: alphas_table(Performance(_review(view))),
    "holdings.csv": lambda view: holdings_table(Allocation(_review(view))),
    "trades.csv": lambda view: trades_table(Allocation(_review(view)).suggested),
    "as-saved.csv": _as_saved,
    "since.csv": _since,
    "managers.xlsx": lambda view: facts_sheet(managers_of(review_of(view).dataset.platform.roster)),
}


def _content(name: str, view: View, rows: list[int] | None) -> bytes:
    if name in PACKS:
        return PACKS[name](_pack(view))
    table = TABLES[name](view)
    if name.endswith(".xlsx"):
        return as_sheet(table)
    return as_csv(table if rows is None else table.rows_at(rows)).encode("utf-8-sig")


def register(server: Flask, prefix: str) -> None:
    @server.route(f"{prefix}download/<name>", methods=["GET", "POST"])
    def download(name: str) -> Any:
        """The page posts its view, which may be too long for an address, and the rows that it shows."""
        if name not in PACKS and name not in TABLES:
            abort(404)
        asked: Any = (
            request.get_json() if request.method == "POST" else {"view": view_in(request.args.items())}
        )
        try:
            content = _content(name, asked["view"], asked.get("rows"))
        except InputError as error:
            if "text/html" not in request.headers.get("Accept", ""):
                return str(error), 400, {"Content-Type": "text/plain; charset=utf-8"}
            back = f"{link_to('/')}?{request.query_string.decode(errors='replace')}"
            return render_template_string(
                FAILED, reason=error, back=back, style=asset_link("shortlist.css")
            ), 400
        return send_file(io.BytesIO(content), as_attachment=True, download_name=f"shortlist-{name}")
