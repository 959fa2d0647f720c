import threading

import pytest
import waitress

from app import create_app
from tests.support.chromium import new_chromium
from tests.support.firefox import new_firefox
from tests.support.visitor import Visitor


@pytest.fixture(scope="session")
def new_browser(request):
    """`--webdriver` is an option of Dash's plugin."""
    return new_firefox if request.config.getoption("webdriver") == "Firefox" else new_chromium


@pytest.fixture(scope="session")
def browser(new_browser):
    with new_browser() as driver:
        yield driver


@pytest.fixture(scope="session")
def site():
    """One address for every test's app, so that the browser fetches the scripts once."""
    apps = []
    server = waitress.create_server(lambda *request: apps[-1](*request), host="127.0.0.1", port=0, threads=6)
    threading.Thread(target=server.run, daemon=True).start()
    return apps, f"http://127.0.0.1:{server.effective_port}/"


@pytest.fixture
def visitor(browser, site, tmp_path):
    """On the Review page of a fresh app. No test may leave a console error or call another host."""
    apps, url = site
    apps[:] = [create_app(local=True).server]
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    visitor = Visitor(browser, url)
    visitor.screen()
    visitor.browser.download_to(browser, tmp_path)
    visitor.open()
    visitor.sees("Expect about 1.11", "#verdict")
    yield visitor
    trouble = visitor.trouble()
    visitor.network()
    browser.switch_to.window(first)
    for tab in set(browser.window_handles) - {first}:
        visitor.browser.close_tab(browser, tab)
    visitor.until(lambda: browser.window_handles == [first])
    assert trouble == []


@pytest.fixture
def other_browser(new_browser):
    with new_browser() as driver:
        yield driver


@pytest.fixture
def file(tmp_path):
    def write(content, name="records.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write
