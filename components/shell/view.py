"""How a page's controls change its view.

Each page has a store, `<page>-view`, that its callbacks draw from. The script copies the controls into it,
but only while no drawing is under way, so a drag repaints as it goes and always ends on the last value.
`<page>-settled` follows once the hand has stopped, for work that is too heavy to do on the way.

A page that `is_drawn` has its view sent to its drawing (drawing.py) by the same rule, and not to that store.

What is typed is not listed as a control. It reaches the view through entries.py, which checks it first.
"""

import secrets
from dataclasses import dataclass
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from components.address import View


@dataclass(frozen=True)
class Controls:
    page: str
    settings: dict[str, tuple[str, str]]  # a choice's setting → its id and property
    is_drawn: bool = False

    @property
    def view(self) -> Input:
        return Input(f"{self.page}-view", "data")

    @property
    def settled(self) -> Input:
        return Input(f"{self.page}-settled", "data")

    @property
    def while_drawing(self) -> list[tuple[Output, bool, bool]]:
        return [(Output(f"{self.page}-busy", "data"), True, False)]

    def stores(self, view: View, stops: dict[str, dict[Any, dict[str, Any]]] | None = None) -> html.Div:
        """`stops` lists a drawing's sliders, by id, with the settings that special values stand for."""
        wiring = {
            "page": self.page,
            "build": secrets.token_hex(4),
            "isDrawn": self.is_drawn,
            "names": list(self.settings),
            "stops": {name: list(each.items()) for name, each in (stops or {}).items()},
        }
        contents: dict[str, Any] = {
            "view": dict(view),
            "settled": dict(view),
            "busy": False,
            "changed": None,
            "wiring": wiring,
        }
        return html.Div([dcc.Store(id=f"{self.page}-{name}", data=data) for name, data in contents.items()])

    def register(self, app: Dash) -> None:
        app.clientside_callback(
            ClientsideFunction("shortlist", "ask"),
            # Never set. Without an output, Dash would not call the script when the page first appears.
            Output(f"{self.page}-wiring", "clear_data"),
            Input(f"{self.page}-busy", "data"),
            Input(f"{self.page}-changed", "data"),
            *(Input(*control) for control in self.settings.values()),
            State(f"{self.page}-wiring", "data"),
            State(f"{self.page}-view", "data"),
        )
