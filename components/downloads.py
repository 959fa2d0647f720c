"""The files that a page offers."""

import io
from collections.abc import Callable

from flask import Flask, Response, abort, request, send_file

from components.address import View, view_in
from components.pack.forms import FORMS
from components.tables.of_review import managers_table
from components.tables.of_snapshot import snapshot_table
from components.tables.table import Table, as_csv
from components.workspace import workspace
from core.errors import InputError
from core.review.review import Review


def _as_csv(table: Table) -> bytes:
    return as_csv(table).encode("utf-8-sig")


def _as_saved(view: View) -> bytes:
    if (saved := workspace().saved(view)) is None:
        raise InputError("This is not a saved review.")
    return _as_csv(snapshot_table(workspace().snapshot(saved)))


def _of_review(make: Callable[[Review], bytes]) -> Callable[[View], bytes]:
    return lambda view: make(workspace().open(view).confirmed)


MAKERS = {
    **{f"pack{suffix}": _of_review(make) for suffix, make in FORMS.items()},
    "managers.csv": _of_review(lambda review: _as_csv(managers_table(review))),
    "as-saved.csv": _as_saved,
}


def register(server: Flask, prefix: str) -> None:
    @server.get(f"{prefix}download/<name>")
    def download(name: str) -> Response:
        if name not in MAKERS:
            abort(404)
        try:
            content = MAKERS[name](view_in(request.args.items()))
        except InputError as error:
            abort(400, str(error))
        return send_file(io.BytesIO(content), as_attachment=True, download_name=f"shortlist-{name}")
