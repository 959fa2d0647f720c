"""The one place that offers all the data that a person can open. Switching loses nothing."""

from typing import Any

from dash import html

from components.access.identity import owner_id
from components.address import View, query_of
from components.example import BUILT_IN, EXAMPLE
from components.links import link_to
from components.shell.notices import notice
from components.shell.widgets import aria, data
from components.workspace import KEY_LENGTH, link_of, workspace
from core.source import SEEDED
from core.storage.reviews import SavedReview
from core.storage.uploads import HOURS_KEPT, Upload


def draft_link(label: Any, key: str) -> html.A:
    """Shows a file that is not read yet on the Data page, and keeps the data in use."""
    query = f"draft={key[:KEY_LENGTH]}"
    return html.A(label, href=f"{link_to('/data')}?{query}", className="page-link", **data(query=query))


def example_link(path: str) -> html.A:
    address = link_to(f"/{path}") + query_of({"data": EXAMPLE.key[:KEY_LENGTH]})
    return html.A("Open the example book", href=address, className="button", id="open-example")


def layout(path: str, current: View) -> html.Details:
    """The script opens each with the settings that this tab last had for it, if it has had any."""

    def entry(name: str, about: str, view: View) -> html.A:
        is_open = all(view.get(key) == current.get(key) for key in ("review", "version", "data"))
        marks = aria(current=str(is_open).lower())
        address = link_to(f"/{path}") + query_of(view)
        return html.A([name, html.Small(about)], href=address, className="page-link other-data", **marks)

    def uploaded(upload: Upload) -> html.A:
        name, when = ", ".join(dict.fromkeys(upload.names)), f"{upload.when[11:19]} UTC"
        if upload.readable:
            return entry(name, when, {"data": upload.key[:KEY_LENGTH]})
        return draft_link([name, html.Small(f"{when}, not read yet")], upload.key)

    def stored(saved: SavedReview) -> html.A:
        view = link_of(saved) | {"data": saved.bundle[:KEY_LENGTH], "as_saved": 1}
        when = saved.title or saved.saved_at[:10]
        return entry(saved.name, f"Version {saved.version}, {when}, {saved.saved_by}", view)

    space = workspace()
    latest: dict[str, SavedReview] = {}
    for saved in space.reviews.every_version():
        latest.setdefault(saved.token, saved)
    groups = {
        f"My uploads, kept for {HOURS_KEPT} hours": [uploaded(each) for each in space.uploads.of(owner_id())],
        "Saved reviews": [stored(each) for each in latest.values()],
    }
    menu: list[Any] = [
        entry("Example book", "Simulated, with two meetings", {"data": EXAMPLE.key[:KEY_LENGTH]}),
        entry("Seeded platform", "Simulated", {"data": SEEDED.key[:KEY_LENGTH]}),
    ]
    menu += [part for title, links in groups.items() if links for part in (html.H2(title), *links)]
    return html.Details([html.Summary("Switch data"), html.Div(menu, className="menu")])


def arrive(path: str, view: View) -> html.Div | None:
    """An upload becomes what a bare address opens, until other data is chosen.

    A saved review that comes back with this tab's own settings gets a notice that says so.
    """
    space = workspace()
    if (saved := space.saved(view)) is None:
        key = space.key_of(view, None)
        space.uploads.activate(owner_id(), None if key in BUILT_IN else key)
    elif "data" in view and not space.is_as_saved(space.open(view)):
        back = html.A(
            "Show it as saved", href=link_to(f"/{path}") + query_of(link_of(saved)), className="button"
        )
        return notice(
            "This has the settings that you left it with, which are not saved.", back, problem=False
        )
    return None
