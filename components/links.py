"""Addresses under the serving app's prefix. Dash's own helpers follow whichever app was made last."""

from flask import current_app

from core.platform.roster import spelt_id

PREFIX = "SHORTLIST_PREFIX"
MANAGER = "manager/"


def link_to(path: str) -> str:
    """The address of a page or a download, such as "/data"."""
    return current_app.config[PREFIX] + path.lstrip("/")


def manager_path(name: str) -> str:
    """Of a manager's page. Like every link, it carries no name."""
    return MANAGER + spelt_id(name)


def asset_link(path: str) -> str:
    return link_to(f"assets/{path}")


def page_of(pathname: str | None) -> str:
    """The page that a browser's path names: "data", or "" for the first page."""
    return f"{pathname or ''}/".removeprefix(current_app.config[PREFIX]).strip("/")
