"""The cash and benchmarks that are kept on the server."""

from dash import Dash, html

from components.access.identity import require_analyst
from components.shell.actions import Action, Press
from components.shell.files import picker
from components.shell.notices import redraw
from components.shell.widgets import folded, notes, row
from components.workspace import workspace
from core.phrases import listed
from core.source import Source
from core.storage.references import References

FORGET = Action("forget-references", "Removing…")
ABOUT = (
    "Anyone's later upload of dated returns takes from this file the cash, benchmarks or factors that it"
    " lacks. Saved meetings keep the copy that they took."
)


def keep(files: list[Source], press: Press) -> None:
    from core.book.kept import kinds_in  # pandas is slow to import

    named = [f"{name} ({kind})" for name, kind in kinds_in(files[0]).items()]
    References(workspace().database).keep(files[0], require_analyst().name)
    redraw(press.view, f"Kept for later uploads: {listed(named, 12)}.")


def layout() -> html.Details:
    if (kept := References(workspace().database).kept()) is None:
        return folded(
            "Cash and benchmarks kept on the server: none",
            notes([ABOUT]),
            row(picker("Keep a file", "keep", several=False)),
        )
    return folded(
        f"Cash and benchmarks kept on the server: {kept.source.name}",
        notes([f"Kept on {kept.when[:10]} by {kept.by}.", ABOUT]),
        row(
            picker("Replace it", "keep", several=False),
            FORGET.button("Stop keeping it", id="forget"),
            FORGET.store(),
        ),
    )


def register(app: Dash) -> None:
    @FORGET.handler(app)
    def forget(press: Press) -> None:
        References(workspace().database).keep(None, require_analyst().name)
        redraw(press.view, "No references are kept now.")
