"""Messages at the top of the page."""

import logging
import secrets
from typing import Any

from dash import html, no_update, set_props
from werkzeug.exceptions import HTTPException

from components.address import View
from components.workspace import StaleView
from core.errors import InputError

log = logging.getLogger("shortlist")


def notice(text: str, *actions: Any, problem: bool = True) -> html.Div:
    """Only the one at the top of the page shows its button to close."""
    close = html.Button("Close", className="dismiss")
    return html.Div([html.P(text), *actions, close], className="notice" + " problem" * problem)


def tell(text: str, *actions: Any) -> None:
    set_props("notice", {"children": notice(text, *actions)})


def redraw(
    view: View | None = None,
    message: str = "",
    path: str | None = None,
    problem: str = "",
    stay: bool = False,
) -> None:
    """Builds the page again, for this view or else the data last chosen. A `path` adds a step for Back.

    `stay` keeps the reader's place on the page.
    """
    wanted = {"view": dict(view or {}), "message": message, "problem": problem, "path": path, "stay": stay}
    set_props("redraw", {"data": wanted | {"once": secrets.token_hex(4)}})


def report_error(error: Exception) -> Any:
    """Whatever a callback raises becomes a message. The class `halts` fades the stale figures."""
    if isinstance(error, HTTPException):
        raise error
    if isinstance(error, StaleView):
        redraw(problem=str(error))
    elif isinstance(error, InputError):
        set_props("notice", {"children": html.Div(notice(str(error)), className="halts")})
    else:
        log.error("a callback failed", exc_info=error)
        set_props(
            "notice",
            {
                "children": html.Div(
                    notice("Something went wrong, and the page was not updated. Reload it."),
                    className="halts",
                )
            },
        )
    return no_update
