"""Writing the commentary, choosing sections, and what the paper then says of itself."""

from bs4 import BeautifulSoup
from selenium.webdriver import Keys

WORDS = "Trim <b>Alder</b> & wait."


def paper(visitor, folder):
    visitor.tap("#download-pack-html")
    return BeautifulSoup(visitor.downloaded(folder, "pack.html"), "html.parser")


def reload(visitor):
    visitor.driver.refresh()
    visitor.arrived()


def test_a_commentary_outlives_a_reload_and_is_saved_but_is_in_no_link(visitor, tmp_path):
    visitor.go("pack")
    visitor.sees("Not saved", "#pack-standing")
    visitor.find("#commentary").send_keys(WORDS)
    assert paper(visitor, tmp_path).select_one(".commentary").text == WORDS
    reload(visitor)
    assert visitor.value("#commentary") == WORDS and "Alder" not in visitor.driver.current_url

    visitor.go("data")
    visitor.save("Spring")
    link = visitor.driver.current_url.replace("/data", "/pack")
    visitor.driver.switch_to.new_window("tab")
    visitor.driver.get(link)
    visitor.sees("Saved review “Spring”, version 1", "#pack-standing")
    assert visitor.value("#commentary") == WORDS

    visitor.find("#commentary").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE)
    visitor.sees("differs from “Spring”, version 1, in its commentary", "#pack-standing")
    reload(visitor)
    assert not paper(visitor, tmp_path).select(".commentary")
    visitor.redrawn_by(lambda: visitor.click("#discard-commentary"))
    assert visitor.value("#commentary") == WORDS

    visitor.find("#commentary").send_keys(" Or not.")
    visitor.driver.get(link.partition("&version")[0])  # the bare link loses no typing
    visitor.until(lambda: visitor.value("#commentary") == f"{WORDS} Or not.")
    visitor.redrawn_by(lambda: visitor.click("#save-review"))
    visitor.sees("Saved review “Spring”, version 2", "#pack-standing")
    visitor.driver.get(link)
    visitor.sees("There is a later version, 2", "#pack-standing")
    assert visitor.value("#commentary") == WORDS


def test_the_ticked_sections_are_printed(visitor, tmp_path):
    visitor.go("pack")
    for section in ("trades", "changes", "performance", "managers", "statistics"):
        visitor.click(f"#sections label:has([value={section}])")
    visitor.at("sections=strategies%2Clists")
    reload(visitor)
    assert [each["id"] for each in paper(visitor, tmp_path).select("section[id]")] == ["strategies", "lists"]
