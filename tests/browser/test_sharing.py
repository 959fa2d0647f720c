import json
import subprocess
import sys

import openpyxl
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.expected_conditions import alert_is_present

from tests.support.server import PASSWORDS, ROOT, SECURED, Client, free_port, serving
from tests.support.visitor import Visitor

RETURNS = ROOT / "assets" / "examples" / "returns.csv"


def test_a_member_opens_the_analysts_link_after_a_restart(new_browser, other_browser):
    environment, port = SECURED | {"SHORTLIST_PREFIX": "/shortlist/"}, free_port()
    with new_browser() as driver:
        with serving(environment, port, workers=2) as (url, _):
            analyst = Visitor(driver, url).open()
            analyst.sign_in(PASSWORDS["analyst"])
            analyst.upload(RETURNS)
            analyst.sees("Example", "#verdict")
            analyst.slide("tau", Keys.RIGHT)
            analyst.sees("fixed at 0.00", "#verdict")
            said = analyst.text("#verdict")
            analyst.go("data")
            analyst.save("First quarter")
            link = analyst.find("#saved-reviews a").get_attribute("href")

        with serving(environment, port, workers=2):
            member = Visitor(other_browser, link).open()
            member.sign_in(PASSWORDS["member"])
            member.sees(said, "#verdict")
            member.click("#reset")
            member.until(
                lambda: "What if" not in member.text("#verdict") and "tau" not in other_browser.current_url
            )
            other_browser.refresh()
            member.sees("learnt from the records")
            member.open().sees(said, "#verdict")
            member.go("data")
            member.sees("First quarter", "#saved-reviews")
            assert not member.find("#upload").is_displayed() and "Delete" not in member.text("#saved-reviews")
            assert member.trouble() == []

            by_hand = Client(url, "member")
            token = link.split("review=")[1].split("&")[0]
            assert (
                by_hand.upload(RETURNS.read_bytes()).status_code == by_hand.delete(token).status_code == 403
            )

            for answer in ("dismiss", "accept"):
                analyst.click("#saved-reviews button")
                alert = analyst.until(lambda: alert_is_present()(driver))
                getattr(alert, answer)()
                analyst.sees("First quarter" if answer == "dismiss" else "Deleted", "body")
            member.open().sees("no saved review")


@pytest.mark.parametrize(
    ("flags", "search"),
    [([], ""), ([RETURNS, "--prior", "student-t", "--years", "5"], "?prior=student-t&years=5")],
)
def test_page_json_pack_and_workbook_agree_twice(visitor, tmp_path, flags, search):
    def command(*words):
        return subprocess.check_output([sys.executable, ROOT / "app.py", *words, *flags], cwd=tmp_path)

    def cells(selector):
        return visitor.run(
            "return [...document.querySelectorAll(arguments[0])].map(row => [...row.querySelectorAll('td, th,"
            " [col-id]')].sort((a, b) => a.ariaColIndex - b.ariaColIndex).map(cell => cell.textContent))",
            selector,
        )

    def by_label(header, rows):
        labels = [
            label.strip().split("  ")[0] for row in cells(header) for label in row
        ]  # less a sort's rank
        return [dict(zip(labels, row, strict=True)) for row in cells(rows) if row]

    if flags:
        visitor.upload(flags[0])
        visitor.sees("Example", "#verdict")
    results = []
    for _ in range(2):
        results.append(json.loads(command("fit", "--json")))
        headline, managers = (
            results[0]["headline"],
            sorted(results[-1]["managers"], key=lambda each: -each["sharpe"]),
        )
        visitor.open(search).sees(headline["verdict"][1], "#verdict")
        visitor.sees(headline["proposal"], "#verdict")
        visitor.sees(managers[0]["name"], visitor.cell("managers", 0, "name"))
        visitor.click("#managers-unfold")
        visitor.find(visitor.cell("managers", 0, "se"))
        on_page = by_label("#managers .ag-header-row", "#managers .ag-row")

        command("pack", "--out", "pack.html")
        visitor.driver.get((tmp_path / "pack.html").as_uri())
        assert headline["verdict"][0] in visitor.text("#first")
        drawn, holders, fetched = visitor.run(
            "return [document.querySelectorAll('.js-plotly-plot').length,"
            " document.querySelectorAll('.plot').length, performance.getEntriesByType('resource').length]"
        )
        assert drawn == holders >= 5 and not fetched
        in_pack = by_label("[aria-label=Managers] thead tr", "[aria-label=Managers] tbody tr")
        assert len(on_page) >= 12  # the page, unfolded, has every column that is printed
        assert all(any(printed.items() <= row.items() for printed in in_pack) for row in on_page)

        command("pack", "--out", "pack.xlsx")
        labels, *rows = openpyxl.load_workbook(tmp_path / "pack.xlsx")["Managers"].values
        for key, label in (
            ("sharpe", "Record"),
            ("mean", "Shrunk estimate"),
            ("low", "95% low"),
            ("high", "95% high"),
        ):
            expected = [each[key] for each in managers]
            assert [row[labels.index(label)] for row in rows] == pytest.approx(expected, abs=1e-12)
            assert [float(row[label].replace("−", "-")) for row in in_pack] == [
                round(each, 2) for each in expected
            ]
    assert results[0] == results[1]
