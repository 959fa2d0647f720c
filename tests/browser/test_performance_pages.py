import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.support.performance import market_world


@pytest.fixture
def visitor(visitor, file):
    """On the Review page of a file with two benchmarks, where Fund 3 has had a disastrous year."""
    returns, indices, _ = market_world(np.random.default_rng(0), 8, 60, 2)
    returns.iloc[-12:, 3] -= 0.05
    frame = returns.join(indices.set_axis(["MSCI World", "FTSE 100"], axis=1)).assign(RF=0.001)
    visitor.upload(file(frame.round(5).to_csv()))
    visitor.sees("Fund", "#headline")
    return visitor


def test_from_the_platform_to_a_flagged_manager_and_back(visitor):
    visitor.go("performance")
    visitor.sees("in the year to December 2014, while MSCI World", "h1")
    assert all(visitor.drawn(figure) for figure in ("growth", "contributions", "risk", "alphas", "drawdown"))
    visitor.sees("Fund 3 lost", ".flags")
    visitor.click(".flags a")
    visitor.sees("Fund 3 has a record", "h1")
    assert all(visitor.drawn(figure) for figure in ("evolution", "bridge", "peers", "growth"))
    assert "Fund" not in visitor.driver.current_url
    estimate = visitor.text("h1").partition("Expect")[2]
    visitor.driver.refresh()
    visitor.sees("Fund 3 has a record", "h1")
    visitor.click(".page-title a.button")
    visitor.sees("Fund 3", "#headline")
    assert estimate in visitor.text("#headline")
    visitor.driver.back()
    visitor.sees("Fund 3 has a record", "h1")


def test_a_chosen_benchmark_is_used_and_kept(visitor):
    visitor.go("performance")
    visitor.choose(".page-title .dash-dropdown", "FTSE 100")
    visitor.sees("while FTSE 100", "h1")
    visitor.sees("to FTSE 100", "#market")
    visitor.click("#all-alphas-summary")
    visitor.click(visitor.cell("betas", 0, "name") + " a")
    visitor.sees("has a record", "h1")
    visitor.driver.refresh()
    visitor.sees("to FTSE 100")


def test_names_lead_to_their_pages_by_mouse_keyboard_and_touch(visitor):
    name = visitor.text("#headline a")
    visitor.click("#headline a")
    visitor.sees(f"{name} has a record", "h1")
    visitor.go("")
    visitor.tap(visitor.cell("managers", 0, "name") + " a")
    visitor.sees(f"{name} has a record", "h1")
    visitor.go("performance")
    visitor.sees("Fund 3", visitor.cell("returns", 7, "name"))  # the worst year is last
    visitor.click(visitor.cell("returns", 7, "return_3m"))
    visitor.keys(Keys.ARROW_LEFT, Keys.ENTER)
    visitor.sees("Fund 3 has a record", "h1")


def test_neither_page_scrolls_sideways_on_a_tablet(visitor):
    visitor.screen(768, 1024)
    visitor.go("performance")
    for figure in ("alphas", "evolution"):
        visitor.drawn(figure)
        assert visitor.run("return document.documentElement.scrollWidth <= innerWidth")
        visitor.click("#page a.name")
