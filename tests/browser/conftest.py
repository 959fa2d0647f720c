import pytest

from app import create_app
from tests.support.chromium import new_chromium, set_screen
from tests.support.visitor import Visitor


@pytest.fixture
def visitor(dash_duo):
    """On the Review page of a fresh server. No test may leave a console error or call another host."""
    set_screen(dash_duo.driver)
    dash_duo.start_server(create_app(local=True))
    visitor = Visitor(dash_duo.driver, f"{dash_duo.server_url}/")
    visitor.sees("Expect about 1.11", "#verdict")
    yield visitor
    assert visitor.trouble() == []


@pytest.fixture
def other_browser():
    with new_chromium() as driver:
        yield driver


@pytest.fixture
def file(tmp_path):
    def write(content, name="records.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write
