"""What is typed is kept, on a slow network too, and a refused value harms nothing else."""

import csv
import io

import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.support.reviews import id_of, summary_csv

SLOW = 250


def capital(visitor, row):
    return visitor.cell("weights", row, "capital")


def on_allocation(visitor):
    visitor.go("allocation")
    visitor.find(capital(visitor, 0))


def with_capital(visitor, file, *amounts):
    lines = [f"Fund {n},{1 - n / 10},5,{amount}" for n, amount in enumerate(amounts)]
    visitor.read(file("\n".join(["name,sharpe,years,capital", *lines])))
    on_allocation(visitor)


@pytest.mark.parametrize("by", ["mouse", "touch", "keyboard"])
def test_capital_typed_cell_after_cell(visitor, by):
    on_allocation(visitor)
    visitor.network(SLOW)
    amounts = ["120", "130", "140", "150", "160", "254"]
    for row, amount in enumerate(amounts):
        if by != "keyboard" or row == 0:
            (visitor.tap if by == "touch" else visitor.click)(capital(visitor, row))
            visitor.find(f"{capital(visitor, row)} input:focus")
        visitor.keys(amount, Keys.ENTER * (by == "keyboard" or row == 5))
    shares = ["12.0%", "13.0%", "14.0%", "15.0%", "16.0%", "25.5%"]  # of 998, with 44 others at 1
    visitor.until(lambda: visitor.column("weights", "current", 6) == shares)
    assert visitor.column("weights", "capital", 6) == [f"{amount}.00" for amount in amounts]


def test_an_answer_leaves_the_open_cell_alone(visitor):
    on_allocation(visitor)
    visitor.network(SLOW)
    visitor.click(capital(visitor, 0))
    visitor.keys("51", Keys.ENTER, "2")
    visitor.sees("51.0%", visitor.cell("weights", 0, "current"))
    visitor.keys("01", Keys.ENTER)
    visitor.sees("67.0%", visitor.cell("weights", 1, "current"))


def test_pasting_from_a_spreadsheet(visitor, file):
    with_capital(visitor, file, 10, 10, 10, 10, 10)
    visitor.click(capital(visitor, 1))
    visitor.paste("1,250\r\n$50m\r\nn/a\r\n2,5\r\n99\r\n")
    expected = ["10.00", "1,250.00", "50.00", "n/a", "2.50"]
    visitor.until(lambda: visitor.column("weights", "capital", 5) == expected)
    visitor.sees("Fund 3: Capital must be a number", "#weights-refusals")
    visitor.sees("(1 of 5 lines): 99", "#notice")
    assert (
        visitor.shows(f"{capital(visitor, 3)}.refused") and id_of("Fund 3") not in visitor.driver.current_url
    )

    visitor.click(capital(visitor, 0))
    visitor.paste('Manager\tCapital\nfund 3\t7\n"Fund 0"\t8\nNobody\t9')
    visitor.until(lambda: visitor.column("weights", "capital", 4)[::3] == ["8.00", "7.00"])
    visitor.sees("Nobody 9", "#notice")
    assert visitor.text("#weights-refusals") == ""


def test_hundreds_of_edits_outlive_a_reload_and_reach_the_pack(visitor, file, tmp_path):
    visitor.upload(file(summary_csv(np.linspace(2.5, -1.5, 400).round(3))))
    visitor.sees("400 managers", "#data-name")
    on_allocation(visitor)
    visitor.click(capital(visitor, 0))
    visitor.paste("\n".join(["1197"] + ["3"] * 399))
    visitor.sees("50.00%", visitor.cell("weights", 0, "current"))
    assert len(visitor.driver.current_url.partition("#")[0]) < 100
    visitor.driver.refresh()
    visitor.sees("50.00%", visitor.cell("weights", 0, "current"))
    visitor.click("#download-pack-html")
    assert "1,197.00" in visitor.downloaded(tmp_path, "pack.html")


def test_a_tap_takes_what_is_still_being_typed(visitor, tmp_path):
    visitor.screen(820, 1180)
    visitor.find(visitor.cell("managers", 0, "name"))
    visitor.network(SLOW)
    visitor.write("#hurdle", "0,75")
    visitor.tap("#download-managers-csv")
    assert "Chance above 0.75" in next(csv.reader(io.StringIO(visitor.downloaded(tmp_path, "managers.csv"))))

    visitor.write("#horizon", "2,5")
    visitor.tap("nav a[href*='/allocation']")
    visitor.find(capital(visitor, 0))
    visitor.at("horizon=2.5")
    visitor.write("#set-cap", "17%")
    visitor.tap("#download-pack-html")
    assert "17%" in visitor.downloaded(tmp_path, "pack.html")
    visitor.tap(capital(visitor, 0))
    visitor.find("#weights input:focus")
    visitor.keys("3,21")
    visitor.tap("#download-pack-html")
    assert ">3.21<" in visitor.downloaded(tmp_path, "pack.html")


def test_a_refused_value_stays_in_its_field(visitor):
    visitor.type("#hurdle", "0,8")
    visitor.type("#horizon", "soon")
    visitor.sees("Horizon in years must be a number", ".under .refusal")
    visitor.slide("years", Keys.RIGHT * 2)
    visitor.sees("earned over 4 years", "#verdict")
    assert visitor.find("#horizon").get_attribute("value") == "soon"
    visitor.click("#download-managers-csv")
    visitor.sees("Correct what is marked in red", "#notice")
    visitor.go("allocation")
    visitor.sees("was not used", "#notice")
    assert "horizon" not in visitor.driver.current_url

    visitor.type("#set-cap", "150%")
    visitor.sees("from 0.001 to 100", "[data-setting=cap]")
    visitor.driver.refresh()
    visitor.sees("earned over 4 years")
    assert visitor.find("#set-hurdle").get_attribute("value") == "0.8"

    visitor.open("?years=6&cap=lots&horizon=2,5").sees("over the next 2.5 years", "#verdict")
    visitor.sees("Cap per fund, in percent must be a number", "#notice")
    assert "earned over 6 years" in visitor.text("#verdict") and "cap" not in visitor.driver.current_url


def test_no_capital_at_all_leaves_the_grid_to_give_some(visitor, file):
    with_capital(visitor, file, 40, 0, 0, 0)
    visitor.click(capital(visitor, 0))
    visitor.keys("0", Keys.ENTER)
    visitor.sees("No open manager has any capital", "#weights-summary")
    visitor.driver.refresh()
    visitor.click(capital(visitor, 1))
    visitor.keys("5", Keys.ENTER)
    visitor.sees("100.0%", visitor.cell("weights", 1, "current"))


def test_the_lab_keeps_its_recipe_and_forgets_a_corrected_error(visitor):
    visitor.go("lab")
    visitor.type("#lab-managers", "many")
    visitor.sees("whole number", "[data-setting='lab.managers']")
    visitor.click("#open-simulated")
    visitor.sees("Correct what is marked", "#notice")
    visitor.type("#lab-managers", "60")
    visitor.until(
        lambda: visitor.text("#notice") == visitor.text("[data-setting='lab.managers'] .refusal") == ""
    )
    visitor.choose("#lab-family", "Laplace")
    visitor.network(SLOW)
    visitor.write("#lab-managers", "80")
    visitor.tap("#open-simulated")
    visitor.sees("80 managers", "#data-name")
    visitor.driver.back()
    assert visitor.find("#lab-managers").get_attribute("value") == "80"
    visitor.sees("Laplace", "#lab-family")
