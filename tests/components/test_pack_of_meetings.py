"""The pack of a saved review: which version it names, and what it says of earlier meetings."""

import pytest
from bs4 import BeautifulSoup

from core.storage.database import Database
from tests.support.server import ROOT, Client, serving
from tests.support.storage import sql

EXAMPLES = ROOT / "assets" / "examples"


@pytest.fixture
def client():
    with serving() as (url, _):
        yield Client(url)


def front(client, view):
    answer = client.session.post(
        f"{client.url}download/pack.html", json={"view": view | {"sections": "none"}}
    )
    return " ".join(BeautifulSoup(answer.content, "html.parser").select_one("#first").text.split())


def next_view(answer):
    return answer.json()["sideUpdate"]["redraw"]["data"]["view"]


def uploaded(client, name):
    return next_view(client.upload((EXAMPLES / name).read_bytes(), name))


def test_a_series_of_meetings(client):
    first = client.saved_view(
        "Platform", uploaded(client, "book-2026-q3.xlsx") | {"commentary": "A calm autumn."}
    )
    said = front(client, first)
    assert said.startswith("Platform: September 2026 As of 30 September 2026")
    assert "Saved review “Platform”, version 1" in said and "A calm autumn." in said
    assert "Approve or refuse Shortlist's suggestion" in said and "No earlier meeting" in said
    changed = front(client, first | {"cap": 12, "commentary": "Less calm."})
    assert (
        "Not as saved: this paper differs from “Platform”, version 1, in its settings and commentary"
        in changed
    )

    press = {"view": first, "fields": {"by": "The chair", "why": "It spreads the risk."}, "choice": "once"}
    client.call("record", {"record": press, "decision-plan": "Suggested"})
    said = front(client, first)
    assert "The decision taken The chair approved “Suggested”" in said and "Approve or refuse" not in said

    rolling = first | uploaded(client, "book-2026-q4.xlsx")
    said = front(client, rolling)
    assert said.startswith("Platform: December 2026") and "version 1, in its data" in said
    assert "A calm autumn." not in said

    fields = {"title": "Winter", "as_of": "2027-01-12"}
    second = next_view(
        client.press("accept", view=rolling | {"commentary": "Cold."}, fields=fields, choice="two")
    )
    said = front(client, second)
    assert (
        said.startswith("Platform: Winter As of 12 January 2027")
        and "Saved review “Platform”, version 2" in said
    )
    assert "Since the last meeting (September 2026) Spruce Credit joined. Fir Trend left." in said
    assert "The current holdings do not show the last decision's trades" in said
    assert "In the 3 months since, the last decision" in said and "Cold." in said
    assert "later version" not in front(client, first)  # a later meeting does not replace its paper


def test_figures_that_this_release_computes_differently_are_not_passed_off_as_saved(client, data_folder):
    view = client.saved_view("Seeded")
    assert "Not as saved" not in front(client, view)
    change = "UPDATE snapshots SET content = json_set(content, '$.managers.mean[0]', 9)"
    sql(Database(data_folder).path, change)
    assert "in its figures. This release computes" in front(client, view)
