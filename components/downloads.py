"""The files that a page offers."""

import io

from flask import Flask, Response, abort, request, send_file

from components.address import view_in
from components.pack.forms import FORMS
from components.tables.of_review import managers_table
from components.tables.table import as_csv
from components.workspace import review_of
from core.errors import InputError

MAKERS = {
    **{f"pack{suffix}": make for suffix, make in FORMS.items()},
    "managers.csv": lambda review: as_csv(managers_table(review)).encode("utf-8-sig"),
}


def register(server: Flask, prefix: str) -> None:
    @server.get(f"{prefix}download/<name>")
    def download(name: str) -> Response:
        if name not in MAKERS:
            abort(404)
        try:
            content = MAKERS[name](review_of(view_in(request.args.items())))
        except InputError as error:
            abort(400, str(error))
        return send_file(io.BytesIO(content), as_attachment=True, download_name=f"shortlist-{name}")
