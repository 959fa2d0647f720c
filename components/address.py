"""A view as it is written in an address. assets/view.js writes the same form."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlencode

# Which data, and the settings off their defaults. `data` is the start of a bundle's key. With `review` and
# `version` it is that saved review's, or an upload that is to become its next version.
View = Mapping[str, Any]


def view_in(query: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A setting with a value for each manager is written `capital.ID=25`."""
    plain: dict[str, Any] = {}
    by_manager: dict[str, dict[str, str]] = {}
    for key, value in query:
        name, dot, id = key.partition(".")
        if dot:
            by_manager.setdefault(name, {})[id] = value
        else:
            plain[key] = value
    return plain | by_manager


def query_of(view: View) -> str:
    """For a view with no setting by manager."""
    return f"?{urlencode(view)}"
