import hashlib
import html
import logging
import re
import time
from ipaddress import ip_network

import pytest
from flask import g

from app import create_app
from components.access.identity import BROWSER_COOKIE, owner_id
from components.commands.parser import run
from components.settings import Settings
from core import InputError
from core.storage.database import Database
from core.storage.reviews import Reviews
from tests.support.server import PASSWORDS, SECURED, Client, serving
from tests.support.storage import read_only, shared_database


def server_for(data_folder, local=False, **settings):
    return create_app(Settings(data_folder, **settings), local).server


def sign_in(client, password, path="/sign-in", name="Test", **more):
    return client.post(path, data={"name": name, "password": password}, **more)


@pytest.mark.parametrize("prefix", ["/", "/shortlist/"])
def test_no_route_gives_anything_without_sign_in(data_folder, prefix):
    server = server_for(data_folder, prefix=prefix, passwords=PASSWORDS)
    client, open_paths = server.test_client(), set()
    rules = list(server.url_map.iter_rules())
    for rule in rules:
        for filler in ("pack.html", "health", "sign-in", "view.js"):
            path = re.sub(r"<[^>]+>", filler, rule.rule)
            for method in rule.methods:
                answer = client.open(path, method=method, json={})
                if answer.status_code != 401:
                    open_paths.add(path)
                assert b"Manager 19" not in answer.data
    assert len(rules) > 10
    assert open_paths == {f"{prefix}health", f"{prefix}sign-in"}
    assert client.get(f"{prefix}health").text == "OK"
    assert client.get(f"{prefix}data?x=1", headers={"Accept": "text/html"}).location.startswith(
        f"{prefix}sign-in?next="
    )
    assert sign_in(client, PASSWORDS["member"], f"{prefix}sign-in").location == prefix
    assert b"Manager 19" in client.get(f"{prefix}download/managers.csv").data


def test_the_default_app_is_closed():
    assert create_app().server.test_client().get("/_dash-layout").status_code == 401


def test_generated_passwords_are_shown_once_hashed_and_resettable(data_folder, capfd):
    client = server_for(data_folder).test_client()
    password = re.search(r"analyst: (\S+)", capfd.readouterr().err)[1]
    server_for(data_folder)
    assert "analyst" not in capfd.readouterr().err
    assert password.encode() not in (data_folder / "shortlist.db").read_bytes()
    assert sign_in(client, password).status_code == 303 and client.get("/_dash-layout").status_code == 200

    assert run(["reset-passwords"]) == 0
    assert client.get("/_dash-layout").status_code == sign_in(client, password).status_code == 401
    assert sign_in(client, re.search(r"analyst: (\S+)", capfd.readouterr().out)[1]).status_code == 303
    client.post("/sign-out")
    assert client.get("/_dash-layout").status_code == 401


def test_failed_attempts_are_throttled_by_address(data_folder, caplog):
    client = server_for(data_folder, passwords=PASSWORDS).test_client()
    with caplog.at_level(logging.WARNING):
        assert [sign_in(client, "a wrong guess").status_code for _ in range(11)] == [401] * 10 + [429]
    assert sign_in(client, PASSWORDS["member"], headers={"X-Forwarded-For": "127.0.0.9"}).status_code == 429
    assert sign_in(client, PASSWORDS["member"], environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 303
    assert "failed sign-in" in caplog.text and "a wrong guess" not in caplog.text


@pytest.mark.parametrize(
    "target", ["//example.test", "https://example.test", "/\\example.test", "/%09/example.test"]
)
def test_sign_in_never_leads_to_another_site(data_folder, target):
    assert (
        sign_in(
            server_for(data_folder, passwords=PASSWORDS).test_client(),
            PASSWORDS["member"],
            f"/sign-in?next={target}",
        ).location
        == "/"
    )


def test_loopback_refuses_other_hosts_and_sites(data_folder):
    client = server_for(data_folder, local=True).test_client()
    home = client.get("/", headers={"Host": "127.0.0.1:8050"})
    assert home.status_code == 200 and "default-src 'self'" in home.headers["Content-Security-Policy"]
    assert (
        "unsafe-eval" not in home.headers["Content-Security-Policy"]
        and "no-store" in home.headers["Cache-Control"]
    )
    for headers in (
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"X-Forwarded-For": "127.0.0.2"},
    ):
        assert client.get("/", headers=headers).status_code == 403
    for headers in (
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/_dash-update-component", json={}, headers=headers).status_code == 403
    assert not data_folder.exists()


def test_only_the_configured_proxy_may_name_the_user(data_folder):
    settings = {
        "proxies": (ip_network("127.0.0.5"),),
        "user_header": "X-User",
        "role_header": "X-Groups",
        "passwords": PASSWORDS,
    }
    with server_for(data_folder, **settings).test_client() as client:

        def visit(address, **headers):
            return client.get(
                "/_dash-layout", headers=headers, environ_base={"REMOTE_ADDR": address}
            ).status_code

        assert (
            visit("127.0.0.6", **{"X-User": "u1", "X-Forwarded-For": "127.0.0.5"})
            == visit("127.0.0.5")
            == 401
        )
        assert (visit("127.0.0.5", **{"X-User": "u1", "X-Groups": "staff, Analyst"}), g.user.role) == (
            200,
            "analyst",
        )
        assert (visit("127.0.0.5", **{"X-User": "u2", "X-Groups": "ex-analyst"}), g.user.role) == (
            200,
            "member",
        )


@pytest.mark.parametrize(
    "settings",
    [
        {"passwords": {"member": "short"}},
        {"passwords": dict.fromkeys(PASSWORDS, "the same one")},
        {"user_header": "X-User"},
    ],
)
def test_unsafe_settings_are_refused(data_folder, settings):
    with pytest.raises(InputError):
        Settings(data_folder, **settings)


SESSION_COOKIE = "shortlist_session"
PAGE = {"Accept": "text/html"}


def browser(server, role="analyst", name="Ann"):
    client = server.test_client()
    sign_in(client, PASSWORDS[role], name=name)
    client.get("/")
    return client


def copy_of(client, server):
    copy = server.test_client()
    for cookie in (SESSION_COOKIE, BROWSER_COOKIE):
        copy.set_cookie(cookie, client.get_cookie(cookie).value)
    return copy


def is_let_in(client):
    return client.get("/_dash-layout").status_code == 200


def owner(client):
    with client:
        assert is_let_in(client)
        return owner_id()


def test_sign_out_ends_that_session_on_every_worker(data_folder, monkeypatch):
    workers = [server_for(data_folder, passwords=PASSWORDS) for _ in range(2)]
    laptop, tablet = browser(workers[0]), browser(workers[0])
    copies = [copy_of(laptop, worker) for worker in workers]
    assert all(map(is_let_in, copies))
    laptop.post("/sign-out")
    assert not any(map(is_let_in, [laptop, *copies])) and is_let_in(tablet)

    start = time.time()
    for hours in (11.9, 12.1):  # each sign-out clears away the ones that no longer matter
        monkeypatch.setattr(time, "time", lambda hours=hours: start + hours * 3600)
        browser(workers[0]).post("/sign-out")
        assert not any(map(is_let_in, copies))


def test_restoring_does_not_revive_a_session(data_folder, tmp_path):
    server = server_for(data_folder, passwords=PASSWORDS)
    client = browser(server)
    assert run(["backup", str(tmp_path / "copy.db")]) == 0
    copy_of(client, server).post("/sign-out")
    assert run(["restore", str(tmp_path / "copy.db")]) == 0
    assert not is_let_in(copy_of(client, server_for(data_folder, passwords=PASSWORDS)))


def test_uploads_belong_to_one_person_on_one_browser(data_folder):
    server = server_for(data_folder, passwords=PASSWORDS)
    client = browser(server)
    anns = owner(client)

    def after_a_lapse(role, name):
        client.delete_cookie(SESSION_COOKIE)
        sign_in(client, PASSWORDS[role], name=name)
        return owner(client)

    assert owner(browser(server)) != anns
    assert anns not in (after_a_lapse("analyst", "Bob"), after_a_lapse("member", "Ann"))
    assert after_a_lapse("analyst", " ") != after_a_lapse("analyst", " ")
    assert after_a_lapse("analyst", "ann ") == anns
    client.delete_cookie(SESSION_COOKIE)
    assert client.post("/sign-out", headers=PAGE).location == "/sign-in"
    assert after_a_lapse("analyst", "Ann") != anns


def test_a_session_from_release_1_keeps_its_uploads_and_can_be_ended(data_folder):
    server = server_for(data_folder, passwords=PASSWORDS)
    client = browser(server)
    with client.session_transaction() as session:
        del session["id"], session["person"]
    assert owner(client) == hashlib.sha256(f"{client.get_cookie(BROWSER_COOKIE).value} ".encode()).hexdigest()
    copy_of(client, server).post("/sign-out")
    assert not is_let_in(client) and is_let_in(browser(server))


def test_a_read_only_folder_lets_people_in_and_admits_a_sign_out_it_could_not_record():
    with shared_database() as database:
        server = server_for(database.folder, passwords=PASSWORDS)
        browser(server)  # loads what the first request loads, while this user may still read it
        with read_only(database):
            client = browser(server)
            assert is_let_in(client)
            assert "could not record it" in client.post("/sign-out").text and not is_let_in(client)


def test_signing_in_from_a_download_link_leaves_the_form_and_gives_the_file(data_folder):
    client = server_for(data_folder, prefix="/x/", passwords=PASSWORDS).test_client()
    link = "/x/download/managers.csv?tau=0.3&horizon=2"
    page = sign_in(
        client, PASSWORDS["member"], client.get(link, headers=PAGE).location, follow_redirects=True
    )
    assert page.mimetype == "text/html" and "<form" not in page.text
    assert f'content="0; url={link}"' in html.unescape(page.text)
    assert 'href="/x/?tau=0.3&horizon=2"' in html.unescape(page.text)
    assert client.get("/x/signed-in?next=//example.test/x/download/").location == "/x/"


def test_a_name_from_the_proxy_keeps_its_accents(data_folder):
    environment = {"SHORTLIST_PROXY": "127.0.0.1", "SHORTLIST_USER_HEADER": "X-User"}
    with serving(SECURED | environment | {"SHORTLIST_ROLE_HEADER": "X-Groups"}) as (url, _):
        client = Client(url, "member")
        client.session.headers.update({"X-User": "Zoë Łoś".encode(), "X-Groups": "Staff, Analyst"})
        client.save("Q1")
    assert [each.saved_by for each in Reviews(Database(data_folder)).every_version()] == ["Zoë Łoś"]
