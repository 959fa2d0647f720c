"""What a control shows is what the figures use."""

import csv
import io

import numpy as np
import openpyxl
import pytest
from selenium.webdriver import Keys

from tests.support.worlds import returns_in

RETURNS = returns_in("clean", np.random.default_rng(0), managers=6)[0].round(4)


def test_a_role_outranks_an_earlier_tick(visitor, file):
    visitor.read(file(RETURNS.rename(columns={"Fund 5": "SP500 TR"}).assign(Cash=0.001).to_csv()))
    visitor.go("data")
    visitor.sees("5 managers", "#data-name")
    visitor.tick("SP500 TR")
    visitor.apply()
    visitor.sees("6 managers", "#data-name")
    visitor.give_role("SP500 TR", "Benchmark or total")
    visitor.apply()
    visitor.sees("5 managers", "#data-name")


def test_a_new_column_outranks_an_answer_and_a_length_outranks_a_column(visitor, file):
    rows = "".join(f"F{n},0.{n}1,1.{n}2,4\n" for n in range(5))
    visitor.go("data")
    visitor.upload(file(f"Fund,Sharpe gross,Sharpe net,Years\n{rows}"))
    visitor.click("#notice [data-action]")
    visitor.sees("0.010", visitor.cell("records", 0, "sharpe"))
    visitor.give_role("Sharpe net", "Annual Sharpe ratio")
    visitor.write(visitor.option("record_years"), "7,5")
    visitor.apply()
    visitor.sees("1.020", visitor.cell("records", 0, "sharpe"))
    visitor.sees("7.50", visitor.cell("records", 0, "years"))


def test_another_sheet_drops_the_old_ones_ticks(visitor, tmp_path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, count in (("Long", 7), ("Short", 5)):
        sheet = book.create_sheet(title)
        for row in [("name", "sharpe", "years"), *((f"{title} {n}", n / 5, 4) for n in range(count))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    visitor.go("data")
    visitor.upload(tmp_path / "book.xlsx")
    visitor.until(lambda: "book.xlsx" in visitor.text("header"))
    if visitor.shows("#notice [data-action]"):
        visitor.click("#notice [data-action]")
    visitor.tick("Long 1")
    visitor.apply()
    visitor.choose(visitor.option("sheet"), "Short")
    visitor.apply()
    visitor.sees("book.xlsx · 5 managers", "#data-name")


def test_cash_is_asked_for_once(visitor, file):
    visitor.upload(file(RETURNS.to_csv()))
    visitor.type("#cash-rate-notice", "a bit")
    visitor.sees("The rate must be a number", "#notice")
    visitor.type("#cash-rate-notice", "4,8%")
    visitor.sees("cash: 4.8% a year", "#data-name")
    visitor.go("data")
    visitor.tick("Fund 0")
    visitor.apply()
    visitor.sees("5 managers, 1 excluded", "#data-name")

    visitor.upload(file(RETURNS.assign(Desk=0.0015, Vault=0.001).iloc[1:].to_csv(), "two.csv"))
    visitor.find("#cash-series-notice").send_keys("Desk")
    visitor.tap("#use-series-notice")
    visitor.sees("cash: column “Desk”", "#data-name")
    visitor.give_role("Vault", "Cash return")
    visitor.apply()
    visitor.sees("cash: column “Vault”", "#data-name")


def test_against_names_the_manager_in_the_answer(visitor):
    visitor.go("allocation")
    visitor.sees("Manager 38", "#set-rival")
    visitor.choose("#set-focus", "Manager 38")
    visitor.sees("Manager 38 is truly better than Manager 19", "#head-to-head")
    visitor.sees("Manager 19", "#set-rival")


def test_the_table_downloads_as_searched_and_sorted(visitor, tmp_path):
    visitor.type("#managers-search", "9")
    visitor.click("#managers .ag-header-cell[col-id=name]")
    names = [f"Manager {number}" for number in (9, 19, 29, 39, 49)]
    visitor.until(lambda: visitor.column("managers", "name", 5) == names)
    visitor.click("#download-managers-csv")
    _, *rows = csv.reader(io.StringIO(visitor.downloaded(tmp_path, "managers.csv")))
    assert [row[0] for row in rows] == names and float(rows[1][1]) == pytest.approx(2.41, abs=0.005)


def test_a_links_prior_has_a_stop_and_reset_clears_every_slider(visitor):
    visitor.open("?prior=laplace&years=3").sees("laplace", "#prior-readout")
    thumb = visitor.find("#prior [role=slider]")
    assert thumb.get_attribute("aria-valuenow") == thumb.get_attribute("aria-valuemax")
    assert visitor.text("#prior").endswith("laplace")
    visitor.click("#reset")
    visitor.sees("normal", "#prior-readout")
    visitor.sees("as recorded", "#years-readout")
    visitor.slide("prior", Keys.HOME)
    visitor.at("prior=learnt")


def test_the_way_back_to_the_best_record(visitor):
    assert not visitor.shows("#to-best")
    visitor.click(visitor.cell("managers", 2, "name"))
    visitor.sees("Manager 30 has", "#verdict")
    visitor.click("#to-best")
    visitor.sees("Manager 19 has the best", "#verdict")
    visitor.until(lambda: "focus" not in visitor.driver.current_url and not visitor.shows("#to-best"))
