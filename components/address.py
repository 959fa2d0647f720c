"""A view as it is written in an address. assets/view.js writes the same form."""

from collections.abc import Iterable, Mapping
from typing import Any

# Which data (`data`, and `review` and `version` for a saved review), and the settings off their defaults.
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
