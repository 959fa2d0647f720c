"""Puts the dashboard together."""

import importlib
import logging
import weakref

from dash import Dash
from flask import Flask

from components import downloads, frame, links
from components.access import guard
from components.access.passwords import Passwords
from components.access.sign_in import require_sign_in
from components.settings import ASSETS, Settings
from components.shell import notices, upload
from components.tidying import Tidier
from components.workspace import Workspace
from core.reading.limits import MOST_BYTES
from core.storage.database import Database, StorageError

# The command line puts these off. A server loads them now, so that no visitor waits for them.
SLOW_IMPORTS = ("core.reading.read", "scipy.interpolate", "plotly.io.json")


def build(settings: Settings, local: bool) -> Dash:
    _log_to_stderr()
    for module in SLOW_IMPORTS:
        importlib.import_module(module)
    server = Flask("shortlist", static_folder=None)
    server.config[links.PREFIX] = settings.prefix
    server.config["MAX_CONTENT_LENGTH"] = MOST_BYTES * 4 // 3 + 1_000_000  # an upload travels as base64
    server.config.update(COMPRESS_ALGORITHM=["zstd", "gzip"], COMPRESS_LEVEL=1, COMPRESS_ZSTD_LEVEL=1)
    space = server.extensions["shortlist"] = Workspace(Database(settings.data))

    # Before Dash adds its own hooks, so that nothing runs for a request that is refused.
    guard.trust_proxies(server, settings)
    guard.refuse_cross_site_posts(server)
    if local:
        guard.guard_local(server)
    else:
        require_sign_in(server, settings, Passwords(space.database))
    server.register_error_handler(
        StorageError, lambda error: (str(error), 503, {"Content-Type": "text/plain"})
    )

    app = Dash(
        "shortlist",
        server=server,  # type: ignore[arg-type]
        title="Shortlist",
        update_title="",
        assets_folder=str(ASSETS),
        url_base_pathname=settings.prefix,
        suppress_callback_exceptions=True,
        compress=True,
        enable_mcp=False,
        health_endpoint="health",
        on_error=notices.report_error,
        index_string=frame.INDEX,
    )
    app.layout = frame.layout()
    frame.register(app, settings.prefix)
    upload.register(app)
    downloads.register(server, settings.prefix)
    guard.add_headers(server, settings, app.csp_hashes())
    tidier = server.extensions["tidier"] = Tidier(space.datasets.cache.expire, space.uploads.remove_expired)
    tidier.start()
    weakref.finalize(server, tidier.stop)
    return app


def _log_to_stderr() -> None:
    log = logging.getLogger("shortlist")
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
        log.handlers[0].setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.setLevel(logging.INFO)
