"""A dropped request, a failed download and a lapsed session each have a way on."""

from selenium.webdriver import Keys

from tests.support.reviews import summary_csv
from tests.support.server import PASSWORDS, SECURED, serving
from tests.support.visitor import Visitor


def test_the_page_catches_up_after_the_network_drops(visitor, file):
    visitor.drawn("predictive")
    visitor.network(offline=True)
    visitor.slide("years", Keys.RIGHT * 2)
    visitor.until(lambda: visitor.shows("#connection"))
    visitor.slide("years", Keys.RIGHT * 4)
    visitor.type("#horizon", "1")
    assert visitor.shows("#connection")
    visitor.network()
    visitor.sees("earned over 6 years", "#verdict")
    visitor.sees("over the next year", "#verdict")
    visitor.until(lambda: visitor.run("return document.body.className") == "")

    visitor.network(offline=True)
    visitor.upload(file(summary_csv([0.1, 0.9, 0.4, 0.6])))
    visitor.until(lambda: visitor.shows("#connection"))
    assert not visitor.shows("#working")
    visitor.network()
    visitor.sees("records.csv", "#data-name")
    assert not visitor.shows("#working") and not visitor.shows("#connection")
    assert all("ERR_INTERNET_DISCONNECTED" in each for each in visitor.trouble())


def test_a_download_that_fails_says_why(visitor):
    visitor.open("?focus=mgone").click("#download-managers-csv")
    visitor.sees("could not be made. Some edits are waiting", "#notice")
    visitor.open("download/pack.html?cap=lots&years=6").sees("must be a number", "body")
    visitor.click("a")
    visitor.sees("earned over 6 years", "#verdict")
    assert all("400" in each for each in visitor.trouble())


def test_signing_in_from_a_download_link_and_signing_out(visitor, file, tmp_path):
    with serving(SECURED) as (url, _):
        first = Visitor(visitor.driver, url).open("download/managers.csv?hurdle=0.7")
        first.sign_in(PASSWORDS["analyst"])
        assert "Chance above 0.70" in first.downloaded(tmp_path, "managers.csv")
        assert not first.shows("[name=password]")
        first.open().read(file(summary_csv([0.1, 0.9, 0.4, 0.6]), "private.csv"))
        address, cookies = visitor.driver.current_url, visitor.driver.get_cookies()
        first.click("#account button")
        first.sign_in(PASSWORDS["analyst"])
        first.arrived()
        visitor.driver.get(address)
        first.sees("private to someone else", "#notice")
        assert "private.csv" not in first.text("body")

        for cookie in cookies:
            visitor.driver.add_cookie(cookie)
        visitor.driver.get(address)
        first.find("[name=password]")
        visitor.trouble()  # the requests that signing out cut short


def test_a_lapsed_single_sign_on_leads_to_the_proxys_page(visitor, site):
    def proxy(environ, start_response):
        if environ["PATH_INFO"] == "/sign-on":
            start_response("200 OK", [("Content-Type", "text/html")])
            return [b"<link rel=icon href=data:,><h1>Sign on</h1>"]
        start_response("302 Found", [("Location", "/sign-on")])
        return []

    visitor.drawn("predictive")
    site[0].append(proxy)
    visitor.slide("years", Keys.RIGHT)
    visitor.sees("Sign on", "h1")
    visitor.trouble()  # the requests that the reload cut short


def test_a_grid_that_misses_its_columns_is_sent_them_again(visitor):
    visitor.go("lab")
    visitor.run(
        "const send = dash_clientside.set_props;"
        " dash_clientside.set_props = (id, props) =>"
        " props.columnDefs && !window.missed ? (window.missed = true) : send(id, props)"
    )
    visitor.go("")
    visitor.until(lambda: visitor.column("managers", "name", 1) == ["Manager 19"])
    assert visitor.run("return window.missed")
