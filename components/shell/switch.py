"""The one place that offers all the data that a person can open. Switching loses nothing."""

from typing import Any

from dash import html

from components.access.identity import owner_id
from components.address import View, query_of
from components.links import link_to
from components.shell.widgets import aria, data
from components.workspace import KEY_LENGTH, link_of, workspace
from core.source import SEEDED
from core.storage.reviews import SavedReview
from core.storage.uploads import HOURS_KEPT, Upload


def data_link(label: Any, path: str, view: View, kind: str = "", **more: Any) -> html.A:
    """Opens other data, with the settings that this tab last had for it."""
    address = link_to(f"/{path}") + query_of(view)
    return html.A(label, href=address, className=f"page-link other-data {kind}", **more)


def draft_link(label: Any, key: str) -> html.A:
    """Shows a file that is not read yet on the Data page, and keeps the data in use."""
    query = f"draft={key[:KEY_LENGTH]}"
    return html.A(label, href=f"{link_to('/data')}?{query}", className="page-link", **data(query=query))


def view_of(saved: SavedReview) -> dict[str, Any]:
    return link_of(saved) | {"data": saved.bundle[:KEY_LENGTH], "as_saved": 1}


def layout(path: str, current: View) -> html.Details:
    def entry(name: str, about: str, view: View, id: str | None = None) -> html.A:
        is_open = all(view.get(key) == current.get(key) for key in ("review", "version", "data"))
        marks = aria(current=str(is_open).lower()) | ({"id": id} if id else {})
        return data_link([name, html.Small(about)], path, view, **marks)

    def uploaded(upload: Upload) -> html.A:
        name, when = ", ".join(upload.names), f"{upload.when[11:19]} UTC"
        if upload.readable:
            return entry(name, when, {"data": upload.key[:KEY_LENGTH]})
        return draft_link([name, html.Small(f"{when}, not read yet")], upload.key)

    space = workspace()
    latest: dict[str, SavedReview] = {}
    for saved in space.reviews.every_version():
        latest.setdefault(saved.token, saved)
    groups = {
        f"My uploads, kept for {HOURS_KEPT} hours": [uploaded(each) for each in space.uploads.of(owner_id())],
        "Saved reviews": [
            entry(each.name, f"Version {each.version}, {each.saved_at[:10]}, {each.saved_by}", view_of(each))
            for each in latest.values()
        ],
    }
    menu: list[Any] = [entry("Seeded platform", "Simulated", {"data": SEEDED.key[:KEY_LENGTH]}, "use-seeded")]
    menu += [part for title, links in groups.items() if links for part in (html.H3(title), *links)]
    return html.Details([html.Summary("Switch data"), html.Div(menu, className="menu")])


def remember(view: View) -> None:
    """An address that names no data opens the upload, or the seeded platform, that was last chosen."""
    if "review" not in view:
        space = workspace()
        key = space.key_of(view, None)
        space.uploads.activate(owner_id(), None if key == SEEDED.key else key)
