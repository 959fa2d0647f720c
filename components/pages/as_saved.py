"""A past meeting as it stood, where this release would show something else."""

from typing import Any

from dash import Dash, html

from components.access.identity import current_user
from components.address import query_of
from components.links import MANAGER, link_to
from components.shell.actions import Action, Press
from components.shell.grid import column_defs, grid, row_data, search_box, wire_search
from components.shell.notices import notice
from components.shell.upload import READING, adopt, in_use
from components.shell.widgets import download_link, finding, notes, row, section
from components.tables.of_snapshot import snapshot_table
from components.workspace import NoLongerReads, Opened, link_of, workspace
from core.report.snapshot import Snapshot
from core.storage.reviews import SavedReview

READ_AGAIN = Action("read-afresh", READING)
DIFFERS = "This release computes the review differently."


def _link(label: str, saved: SavedReview, path: str = "", **more: Any) -> html.A:
    return html.A(label, href=link_to(f"/{path}") + query_of(link_of(saved) | more), className="button")


def _page(snapshot: Snapshot, why: html.Div) -> list[Any]:
    (headline, detail, *rest), table = snapshot.headline["verdict"], snapshot_table(snapshot)
    page = [why, html.H1(headline), finding(detail), notes(rest), *map(finding, snapshot.findings)]
    if not len(table):
        return page
    listing = grid("stood", len(table), column_defs(table, mean={"initialSort": "desc"}), row_data(table))
    controls = row(search_box("stood"), download_link("Download table", "as-saved.csv", grid="stood"))
    return [*page, section(table.title, controls, listing)]


def unreadable(error: NoLongerReads) -> list[Any]:
    again = [READ_AGAIN.button("Read its file again", id="read-again"), READ_AGAIN.store()]
    why = notice(f"Shown as it was saved. {error}", *(again if current_user().is_analyst else []))
    return _page(workspace().snapshot(error.saved), why)


def in_place_of(path: str, opened: Opened) -> tuple[list[Any] | None, Any]:
    """The page to show instead of the live one, or else a notice to show above that, if either is needed."""
    space, saved, review = workspace(), opened.saved, opened.review
    if (
        saved is None
        or (path not in ("", "allocation") and not path.startswith(MANAGER))
        or not space.is_as_saved(opened)
    ):
        return None, None
    snapshot = space.snapshot(saved)
    if snapshot.same_estimates(review) and not (
        path == "allocation" and snapshot.managers and not snapshot.same_decisions(review)
    ):
        return None, None
    if path.startswith(MANAGER):
        return None, notice(f"{DIFFERS} The estimates on this page are not the ones that were saved.")
    if snapshot.managers and not opened.recomputed:
        again = _link("Work it out afresh", saved, path, recompute=1)
        return _page(snapshot, notice(f"Shown as it was saved. {DIFFERS}", again, problem=False)), None
    said = " ".join(snapshot.headline["verdict"][:2])
    back = _link("Show it as saved", saved, path) if snapshot.managers else None
    return None, notice(f"{DIFFERS} As saved, it read: “{said}”", back)


def register(app: Dash) -> None:
    wire_search(app, "stood")

    @READ_AGAIN.handler(app)
    def read_again(press: Press) -> None:
        """As the analyst's own upload, where a question can be answered. Saving it adds a version."""
        adopt(in_use(press.view), press)
