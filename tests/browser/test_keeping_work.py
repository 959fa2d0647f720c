"""Applying, saving and switching data destroy nothing."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.expected_conditions import alert_is_present

from tests.support.reviews import id_of, summary_csv
from tests.support.server import ROOT

SUMMARY = ROOT / "assets" / "examples" / "summary.csv"
UNDATED = "A,B\n" + "0.01,0.02\n-0.01,0.01\n0.03,-0.02\n" * 8


def with_settings(visitor, **settings):
    visitor.at("data=")
    query = "".join(f"&{name}={value}" for name, value in settings.items())
    visitor.open(f"data?{visitor.driver.current_url.partition('?')[2]}{query}").arrived()


def test_save_takes_unapplied_changes_and_apply_keeps_the_review(visitor):
    visitor.screen(1280, 800)
    visitor.read(SUMMARY)
    with_settings(visitor, tau=0.3, cap=25, **{f"capital.{id_of('Example B')}": 77})
    visitor.network(200)
    visitor.tick("Example C")
    visitor.until(lambda: visitor.shows("#unapplied"))
    visitor.click("nav a")
    visitor.until(lambda: alert_is_present()(visitor.driver)).dismiss()
    visitor.write("#review-name", "Q1")
    ActionChains(visitor.driver).double_click(visitor.find("#save-review")).perform()
    visitor.sees("Saved “Q1”, version 1", "#notice")
    assert "11 managers, 1 excluded" in visitor.text("#data-name")
    visitor.save("Q1")
    visitor.sees("Nothing has changed since version 1", "#notice")

    visitor.write(visitor.option("correlation"), "0,3")
    visitor.redrawn_by(lambda: visitor.keys(Keys.ENTER))
    assert "Q1 · version 1" in visitor.text("#data-name") and "not saved" in visitor.text("#data-name")
    visitor.until(lambda: visitor.shows(visitor.option("correlation")), "the settings stay unfolded")
    visitor.tick("Example C")
    visitor.until(lambda: visitor.shows("#unapplied"))
    for at in (0, 400):  # with the "Read…" notice up
        assert visitor.run(
            "scrollTo(0, arguments[0]); const button = document.getElementById('apply-options');"
            " const box = button.getBoundingClientRect();"
            " return document.elementFromPoint(box.x + 5, box.y + 5) === button",
            at,
        )
    visitor.save("Q1")
    visitor.sees("Q1 · version 2", "#data-name")
    assert visitor.value(visitor.option("correlation")) == "0.3"
    for setting in ("tau=0.3", "cap=25", f"{id_of('Example B')}=77"):
        visitor.at(setting)

    visitor.click("#saved-reviews .note a")
    visitor.click("#later-version")
    visitor.sees("Q1 · version 2", "#data-name")
    assert not visitor.shows("#later-version")


def test_a_taken_name_is_asked_about(visitor):
    visitor.go("data")
    visitor.save("Board")
    visitor.read(SUMMARY)
    visitor.type("#review-name", "board")
    visitor.sees("already a review called “Board”", "#notice")
    assert "version 2" not in visitor.text("#saved-reviews").lower()
    visitor.click("#save-next")
    visitor.sees("Board · version 2", "#data-name")


def test_edits_for_a_manager_who_is_unticked_wait_and_come_back(visitor):
    visitor.read(SUMMARY)
    with_settings(visitor, focus=id_of("Example B"), **{f"capital.{id_of('Example B')}": 77})
    visitor.tick("Example B")
    visitor.save("Q1")
    visitor.sees("Not saved yet", "#notice")
    assert visitor.value("#review-name") == "Q1"
    visitor.go("")
    visitor.sees("Capital of 77: Example B, who is not ranked", "#unplaced")
    visitor.sees("has the best record", "#verdict")
    visitor.go("data")
    visitor.tick("Example B")
    visitor.apply()
    assert not visitor.shows("#unplaced")
    visitor.at(f"{id_of('Example B')}=77")
    visitor.tick("Example B")
    visitor.apply()
    visitor.redrawn_by(lambda: visitor.click("#drop-edits"))
    assert not visitor.shows("#unplaced") and id_of("Example B") not in visitor.driver.current_url


def test_switching_loses_neither_an_upload_nor_its_settings(visitor):
    visitor.read(SUMMARY)
    visitor.type("#hurdle", "0.9")
    visitor.go("data")
    visitor.save("Q1")
    visitor.go("")
    visitor.type("#hurdle", "0.2")
    visitor.switch_to("Seeded platform")
    assert visitor.value("#hurdle") == "0.5"
    visitor.switch_to("Q1")
    visitor.sees("settings that you left it with", "#notice")
    assert visitor.value("#hurdle") == "0.2"
    visitor.go("data")
    visitor.click("#saved-reviews button")
    visitor.until(lambda: alert_is_present()(visitor.driver)).accept()
    visitor.sees("Deleted", "#notice")
    visitor.go("lab")
    visitor.click("#open-simulated")
    visitor.sees("Lab platform", "#data-name")
    visitor.switch_to("summary.csv")
    assert visitor.value("#hurdle") == "0.2"


def test_two_tabs_and_a_refused_file_never_cross(visitor, file):
    visitor.read(SUMMARY)
    visitor.go("data")
    visitor.save("Q1")
    first = visitor.driver.current_window_handle
    visitor.driver.switch_to.new_window("tab")
    visitor.open().read(file(summary_csv([0.1, 0.9, 0.4, 0.6]), "other.csv"))
    visitor.upload(file(UNDATED, "undated.csv"))
    visitor.click("#notice a")
    visitor.sees("Not read yet: undated.csv")
    visitor.driver.refresh()
    visitor.sees("Not read yet: undated.csv")

    visitor.driver.switch_to.window(first)
    visitor.driver.refresh()
    visitor.sees("Read-back: summary.csv")
    visitor.tick("Example A")
    visitor.apply()
    visitor.sees("summary.csv · 11 managers", "#data-name")
    assert all(name in visitor.text("#switch") for name in ("other.csv", "undated.csv", "Q1"))


def test_back_changes_the_page_and_undoes_nothing(visitor):
    visitor.go("allocation")
    visitor.click(visitor.cell("weights", 0, "capital"))
    visitor.keys("51", Keys.ENTER)
    visitor.write("#set-hurdle", "0,9")
    visitor.redrawn_by(visitor.driver.back)
    assert visitor.value("#hurdle") == "0.9"
    visitor.go("allocation")
    visitor.sees("51.0%", visitor.cell("weights", 0, "current"))


def test_a_reload_keeps_what_is_still_being_typed(visitor):
    visitor.go("allocation")
    visitor.click(visitor.cell("weights", 0, "capital"))
    visitor.keys("51")
    visitor.driver.refresh()
    visitor.at(f"capital.{id_of('Manager 19')}=51")
    visitor.arrived()
    visitor.write("#set-confidence", "most")
    visitor.driver.refresh()
    visitor.sees("What you were typing was not used", "#notice")
    visitor.until(lambda: visitor.unfolded("#weights").location_once_scrolled_into_view)
    visitor.sees("51.0%", visitor.cell("weights", 0, "current"))


def test_deleting_a_review_asks_before_it_drops_unapplied_changes(visitor):
    visitor.read(SUMMARY)
    visitor.go("data")
    visitor.save("Q1")
    visitor.tick("Example C")
    visitor.click("#saved-reviews button")
    visitor.until(lambda: alert_is_present()(visitor.driver)).accept()
    second = visitor.until(lambda: alert_is_present()(visitor.driver))
    assert "not applied yet" in second.text
    second.dismiss()
    visitor.apply()
    visitor.sees("It leaves out Example C.")
    assert "Q1" in visitor.text("#saved-reviews")


def test_nothing_drops_unapplied_changes_without_asking(visitor, file):
    other = file(summary_csv([0.1, 0.9, 0.4, 0.6]), "other.csv")
    visitor.read(SUMMARY)
    visitor.go("data")
    visitor.redrawn_by(lambda: visitor.find(".picker.add input").send_keys(str(other)))
    visitor.write(visitor.option("correlation"), "0,3")
    visitor.until(lambda: visitor.shows("#unapplied"))
    address = visitor.driver.current_url
    for leave in (
        lambda: visitor.run("history.back()"),
        lambda: visitor.upload(other),
        lambda: visitor.click("#parts [data-action]"),
    ):
        leave()
        visitor.until(lambda: alert_is_present()(visitor.driver)).dismiss()
        visitor.until(lambda: visitor.driver.current_url == address)
        assert visitor.value(visitor.option("correlation")) == "0,3"
    visitor.run("history.back()")
    visitor.until(lambda: alert_is_present()(visitor.driver)).accept()
    visitor.sees("summary.csv · 12 managers", "#data-name")
    assert not visitor.shows("#unapplied")
