"""A series of meetings, through a running server."""

import base64
from urllib.parse import urlencode

from core.storage.database import Database
from core.storage.reviews import Reviews
from tests.support.quarters import history
from tests.support.server import SECURED, Client, serving


def redrawn(answer):
    return answer.json()["sideUpdate"]["redraw"]["data"]["view"]


def roll(client, view, returns):
    files = [{"name": "next.csv", "contents": "," + base64.b64encode(returns.to_csv().encode()).decode()}]
    return client.call("file", {"file": {"files": files, "purpose": "roll", "view": view, "path": "/data"}})


def test_members_land_on_the_latest_meeting_and_cannot_make_one(data_folder):
    with serving(SECURED) as (url, _):
        analyst, member, returns = Client(url, "analyst"), Client(url, "member"), history()
        analyst.upload(returns.iloc[:-3].to_csv().encode())
        first = analyst.saved_view("Platform", {"data": analyst.key(), "cap": 30, "flow": 1})
        assert roll(member, first, returns).status_code == 403

        view = redrawn(roll(analyst, first, returns.iloc[-3:]))
        assert "September 2026" in member.page().text and "2026-12" not in member.page().text
        private = member.page("", f"data={view['data']}").text
        assert "private to someone else" in private and "September 2026" in private
        assert "Accept it on the Data page first" in analyst.save("Platform", view).text
        accept = {"view": view, "fields": {"title": "Winter", "as_of": "2027-01-15"}, "choice": "once"}
        assert member.press("accept", **accept).status_code == 403
        assert redrawn(analyst.press("accept", **accept)) == redrawn(analyst.press("accept", **accept))
        assert "Since the last meeting (September 2026)" in member.page("performance").text
        assert "Since the last meeting" not in member.page("performance", urlencode(first)).text
    meetings = Reviews(Database(data_folder)).meetings(first["review"])
    assert [(each.as_of, each.settings) for each in meetings] == [
        ("2026-09-30", {"cap": 30, "flow": 1}),
        ("2027-01-15", {"cap": 30}),
    ]


def test_saving_from_an_older_version_asks_first():
    with serving({}) as (url, _):
        analyst = Client(url)
        first = analyst.saved_view("Platform") | {"data": analyst.key()}
        save = {"fields": {"name": "Platform"}, "choice": {"once": "a"}}
        for _ in range(2):  # a request that is sent again is not a colleague's
            assert redrawn(analyst.press("save", view=first | {"cap": 12}, **save))["version"] == 2
        assert "has since saved version 2" in analyst.save("Platform", first | {"tau": 0.2}).text
        assert "changes to its settings, not saved" in analyst.page("", urlencode(first | {"tau": 0.2})).text
        assert "not saved" not in str(analyst.page("", urlencode(first)).json()["response"]["data-name"])
        save["choice"] = {"token": first["review"]}
        assert redrawn(analyst.press("save", view=first | {"tau": 0.2}, **save))["version"] == 3
