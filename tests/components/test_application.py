import pytest

from app import create_app
from components.links import asset_link, link_to, page_of
from components.settings import Settings


def page(server, pathname):
    client = server.test_client()
    callbacks = client.get(f"{pathname.rpartition('/')[0]}/_dash-dependencies").json
    callback = next(each for each in callbacks if "page.children" in each["output"])
    outputs = [each.split(".") for each in callback["output"].strip(".").split("...")]
    body = {
        "output": callback["output"],
        "outputs": [{"id": name, "property": part} for name, part in outputs],
        "inputs": [
            each | {"value": pathname if each["property"] == "pathname" else None}
            for each in callback["inputs"]
        ],
        "state": [each | {"value": None} for each in callback["state"]],
        "changedPropIds": ["url.pathname"],
    }
    return str(client.post(f"{pathname.rpartition('/')[0]}/_dash-update-component", json=body).json)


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
