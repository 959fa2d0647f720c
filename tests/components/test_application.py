import gc
import inspect
import re
import threading

import pytest
import requests

from app import create_app
from components import tidying
from components.links import asset_link, link_to, page_of
from components.settings import Settings
from core.storage.uploads import Uploads
from tests.support.server import PASSWORDS, ROOT, SECURED, serving


def page(server, pathname):
    client = server.test_client()
    callbacks = client.get(f"{pathname.rpartition('/')[0]}/_dash-dependencies").json
    callback = next(each for each in callbacks if "page.children" in each["output"])
    outputs = [each.split(".") for each in callback["output"].strip(".").split("...")]
    body = {
        "output": callback["output"],
        "outputs": [{"id": name, "property": part} for name, part in outputs],
        "inputs": [each | {"value": {"path": pathname, "query": ""}} for each in callback["inputs"]],
        "state": [each | {"value": None} for each in callback["state"]],
        "changedPropIds": ["asked.data"],
    }
    return str(client.post(f"{pathname.rpartition('/')[0]}/_dash-update-component", json=body).json)


def test_the_factory_can_be_inspected():
    assert list(inspect.signature(create_app).parameters) == ["settings", "local"]


def test_a_second_app_leaves_the_first_ones_links_alone(data_folder):
    first = create_app(Settings(data_folder, prefix="/one/"), local=True).server
    create_app(Settings(data_folder, prefix="/two/"), local=True)
    drawn = page(first, "/one/data")
    assert "'/one/evidence'" in drawn and "'/one/assets/examples/" in drawn and "/two/" not in drawn


@pytest.mark.parametrize("prefix", ["/", "/data/", "/a/b/"])
def test_links_and_pages_are_inverses(data_folder, prefix):
    with create_app(Settings(data_folder, prefix=prefix), local=True).server.app_context():
        assert (link_to("/"), asset_link("a.csv")) == (prefix, f"{prefix}assets/a.csv")
        for path in ("", "data", "download/pack.html"):
            assert page_of(link_to(f"/{path}")) == page_of(link_to(path).rstrip("/")) == path
        assert page_of(None) == ""


def test_expired_uploads_go_unvisited_until_the_thread_is_stopped(data_folder, monkeypatch):
    tidied = threading.Event()
    monkeypatch.setattr(tidying, "TIDY_SECONDS", 0.01)
    monkeypatch.setattr(Uploads, "remove_expired", lambda _: tidied.set())
    before = set(threading.enumerate())
    server = create_app(Settings(data_folder), local=True).server
    assert tidied.wait(30)
    server.extensions["tidier"].stop()
    server.extensions["tidier"].join(30)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("local", [True, False])
def test_a_discarded_app_leaves_no_thread(data_folder, local):
    tidier = create_app(Settings(data_folder), local).server.extensions["tidier"]
    create_app(Settings(data_folder), local)  # Dash itself holds on to the latest app
    gc.collect()
    tidier.join(10)
    assert not tidier.is_alive()


@pytest.mark.parametrize(("proxy", "believed"), [("", False), ("127.0.0.1", True)])
def test_gunicorn_believes_the_scheme_from_a_configured_proxy_alone(proxy, believed):
    with serving(SECURED | {"SHORTLIST_PROXY": proxy}, workers=1) as (url, _):
        answer = requests.post(
            f"{url}sign-in",
            {"name": "Test", "password": PASSWORDS["member"]},
            headers={"X-Forwarded-Proto": "https"},
            allow_redirects=False,
        )
    assert ("Secure" in answer.headers["Set-Cookie"]) == believed


def test_compose_passes_every_setting_and_never_an_empty_number_of_workers():
    documented = set(re.findall(r"`(SHORTLIST_\w+|WEB_\w+)`", (ROOT / "docs/administrators.md").read_text()))
    passed = dict(re.findall(r"^ +- ([A-Z_]+)=?(\S*)", (ROOT / "compose.yaml").read_text(), re.MULTILINE))
    assert documented - set(passed) == {"SHORTLIST_DATA"}
    assert re.fullmatch(r"\$\{WEB_CONCURRENCY:-\d\}", passed["WEB_CONCURRENCY"])
