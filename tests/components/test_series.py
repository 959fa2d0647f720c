"""A series of meetings, through a running server."""

import base64
import json
from urllib.parse import urlencode

import pytest

from app import create_app
from components.commands.parser import run
from components.workspace import link_of, workspace
from core.allocation.allocation import PROPOSED, Allocation
from core.allocation.decision import decision_on
from core.storage.database import Database
from core.storage.decisions import Decisions
from core.storage.reviews import Reviews
from tests.support.quarters import bundle_of, csv, history
from tests.support.reviews import id_of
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


def test_a_candidate_that_was_hired_is_held_at_the_next_meeting(data_folder):
    returns = history()
    book = (
        returns[:-3].drop(columns="RF").stack().rename_axis(["Date", "Fund"]).rename("Return").reset_index()
    )
    book["Capital"] = book.Fund.map({"Ash": 10, "Beech": 10, "Cedar Credit": 10, "Elm": 10})
    app = create_app(local=True)
    with serving({}) as (url, _), app.server.test_request_context():
        analyst, space = Client(url), workspace()
        analyst.upload(book.to_csv(index=False).encode())
        first = analyst.saved_view("Platform", {"data": analyst.key()})
        proposed = space.open(first | {"proposed": {id_of("Ash"): 5, id_of("Oak"): 5}})
        decision = decision_on(Allocation(proposed.review).named(PROPOSED), "", "Hire Oak", "Chair")
        Decisions(space.database).record(proposed.saved, decision, "A")
        view = redrawn(roll(analyst, first, returns[-3:].drop(columns="RF")))
        accept = {"view": view, "fields": {"title": "", "as_of": "2026-12-31"}, "choice": "once"}
        second = redrawn(analyst.press("accept", **accept))
        standings = [
            space.open(each).review.records.roster.standing.tolist()[-2:] for each in (first, second)
        ]
    assert standings == [["candidate", "candidate"], ["candidate", "held"]]


def test_a_stored_review_opens_though_its_files_would_now_be_asked_about():
    whole = history(30)
    to_date = ((1 + whole[-3:]).cumprod() - 1).assign(RF=0.002)
    with create_app(local=True).server.test_request_context():
        bundle = bundle_of(csv(whole[:-3]), csv(to_date, "new.csv"))
        saved = workspace().reviews.save("Platform", bundle, {}, {"headline": {}}, "A")
        platform = workspace().open(link_of(saved)).review.dataset.platform
    assert platform.returns.total[-3:] == pytest.approx(to_date)
    assert "quarter-to-date" in platform.notes[-1]


def test_the_command_line_names_a_slip_in_the_new_months(tmp_path, capsys):
    whole, files = history(), [str(tmp_path / name) for name in ("old.csv", "new.csv")]
    whole[:-3].to_csv(files[0])
    whole[-3:].assign(Elm=[0.01, 0.33, 0.01]).to_csv(files[1])
    assert run(["fit", *files, "--json"]) == 0
    printed = capsys.readouterr()
    assert printed.err.startswith("Check Elm: +33.0% in 2026-11") and len(printed.err.splitlines()) == 1
    assert len(json.loads(printed.out)["managers"]) == 6


def test_the_page_asks_about_a_last_return_of_0_and_takes_the_answer():
    with serving({}) as (url, _):
        analyst, returns = Client(url), history()
        analyst.upload(returns[:-3].to_csv().encode())
        first = analyst.saved_view("Platform", {"data": analyst.key()})
        view = redrawn(roll(analyst, first, returns[-3:].assign(Ash=[0.01, 0.02, 0])))
        assert "The last return of Ash is exactly 0" in analyst.page("data", urlencode(view)).text
        choice = {"draft": view["draft"], "part": view["part"], "changes": {"zeros": "missing"}}
        view = redrawn(analyst.press("answer", view=view, choice=choice))
        assert "late to report" in analyst.page("data", urlencode(view)).text
