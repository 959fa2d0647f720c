"""A quarter, as an analyst runs it."""

from selenium.webdriver import Keys

from tests.support.quarters import history
from tests.support.server import ROOT

EXAMPLES = ROOT / "assets" / "examples"


def pick(visitor, purpose, path):
    visitor.redrawn_by(lambda: visitor.find(f".picker.{purpose} input").send_keys(str(path)))


def test_a_saved_book_rolls_forward_and_the_earlier_meeting_stays(visitor):
    visitor.read(EXAMPLES / "book-2026-q3.xlsx")
    september = visitor.until(lambda: visitor.text("#headline"))
    visitor.go("data")
    visitor.save("Platform")
    visitor.find(".picker.roll input").send_keys(str(EXAMPLES / "book-2026-q3.xlsx"))
    visitor.sees("It has no returns after 2026-09-30", "#notice")
    pick(visitor, "roll", EXAMPLES / "book-2026-q4.xlsx")
    changes = (
        "Spruce Credit joined. Fir Trend left. Hazel Macro is late to report. Cedar Credit restated 1 return."
    )
    assert visitor.text("#changes") == changes
    visitor.driver.refresh()
    visitor.type("#meeting-date", "2026-11-30")
    visitor.sees("The returns run to 2026-12-31", "#notice")
    visitor.write("#meeting-title", "Winter")
    visitor.type("#meeting-date", "2026-12-31")
    visitor.sees(f"Since the last meeting (September 2026){changes}")

    visitor.go("data")
    visitor.sees("Winter: Version 2", "#saved-reviews")
    visitor.driver.find_element("link text", "September 2026").click()
    visitor.sees("There is a later meeting, Winter", "#data-name")
    visitor.sees(september, "#headline")
    visitor.go("data")
    visitor.write(visitor.option("min_months"), "24")
    visitor.type("#review-name", "Platform")
    visitor.sees("earlier meetings never change", "#notice")


def test_parts_are_added_matched_edited_and_removed(visitor, file):
    visitor.read(file(history().to_csv()))
    visitor.go("data")
    pick(
        visitor,
        "add",
        file("Manager,Strategy,Capital\nAsh,Macro,5\nCedar Credit LP,Credit,7\n", "managers.csv"),
    )
    visitor.sees("Is “Cedar Credit LP” the same manager as “Cedar Credit”?")
    visitor.redrawn_by(lambda: visitor.click(".match button"))
    visitor.click(visitor.cell("facts", 1, "capital"))
    visitor.keys("lots", Keys.ENTER)
    visitor.click("#apply-options")
    visitor.sees("Beech: “lots” cannot be read as Capital", "#notice")
    visitor.click(visitor.cell("facts", 1, "capital"))
    visitor.run("document.activeElement.select()")
    visitor.keys("6", Keys.ENTER)
    visitor.apply()
    visitor.sees("Facts edited here", "#parts")
    visitor.click("#records-unfold")
    visitor.until(lambda: visitor.column("records", "capital", 3) == ["5.00", "6.00", "7.00"])
    visitor.until(lambda: visitor.shows("#facts-strategy"))
    visitor.redrawn_by(lambda: visitor.click("[aria-label='Remove Facts edited here']"))
    visitor.until(lambda: visitor.column("facts", "capital", 3) == ["5", "", "7"])


def test_names_are_joined_at_once_and_a_role_is_handed_back(visitor, file):
    visitor.read(file(history(3).rename(columns={"Ash": "Ash Return", "Beech": "Beech LP"}).to_csv()))
    visitor.go("data")
    pick(visitor, "add", file("Manager,Capital\nAsh,5\nBeech,6\nCedar Credit,7\n", "managers.csv"))
    visitor.redrawn_by(lambda: visitor.click(".match:not(:has(~ .match)) button"))
    visitor.sees("3 managers, 1 reference", "#data-name")
    for role, managers in (("Ignored", "2 managers"), ("Let the reader choose", "3 managers, 1 reference")):
        visitor.give_role("Cedar Credit", role)
        visitor.apply()
        visitor.sees(managers, "#data-name")


def test_kept_references_serve_a_later_upload(visitor, file):
    visitor.go("data")
    pick(visitor, "keep", file(history()[["RF"]].to_csv(), "cash.csv"))
    visitor.sees("Kept for later uploads: RF (cash)", "#notice")
    visitor.read(file(history().drop(columns="RF").to_csv()))
    visitor.sees("averages 2.40% a year", "#data-name")


def test_the_example_book_opens_in_one_click_with_its_last_meeting(visitor):
    visitor.switch_to("Example book")
    visitor.go("performance")
    visitor.sees("Since the last meeting (September 2026)Spruce Credit joined.")
