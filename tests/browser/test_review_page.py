from selenium.webdriver import ActionChains, Keys

from tests.support.reviews import AWKWARD_NAMES, summary_csv
from tests.support.visitor import FIGURES, Visitor

GOOD = summary_csv([0.1, 0.2, 0.3, 2.4, 0.5], AWKWARD_NAMES)
MARKS = """
const shape = (mark) => ["d", "transform", "x", "y", "text-anchor"].map((name) => mark.getAttribute(name));
return arguments[0].map((figure) => [...document.querySelectorAll(`#${figure} .scatterlayer :is(path, text)`)]
  .map((mark) => [shape(mark), mark.textContent, mark.style.fill]).join());
"""


def test_each_slider_redraws_everything_and_reset_undoes_it(visitor):
    start = [visitor.drawn(name) for name in FIGURES]
    for slider, keys, said, mean in (
        ("years", Keys.RIGHT * 6, "earned over 6 years", "1.78"),
        ("tau", Keys.RIGHT * 5, "fixed at 0.20", "0.71"),
        ("prior", Keys.RIGHT * 4, "Student-t (4)", "1.28"),
    ):
        visitor.slide(slider, keys)
        visitor.sees(said, "#verdict")
        visitor.sees(f"Expect about {mean}", "#verdict")
        visitor.sees(mean, visitor.cell("managers", 0, "mean"))
        visitor.until(
            lambda: all(visitor.drawn(name) != before for name, before in zip(FIGURES, start, strict=True))
        )
        visitor.click("#reset")
        visitor.until(lambda: [visitor.drawn(name) for name in FIGURES] == start)
    assert "What if" not in visitor.text("#verdict")


def test_moved_figures_are_those_that_a_new_page_draws(visitor):
    def pictures():
        return visitor.run(MARKS, FIGURES)

    visitor.drawn("predictive")
    visitor.slide("tau", Keys.RIGHT * 3)
    visitor.sees("Fixed at 0.10", "#tau-posterior")
    before = pictures()
    visitor.run(
        "document.querySelector('#shrinkage .js-plotly-plot').on('plotly_react', () => (window.whole = true))"
    )
    visitor.slide("tau", Keys.RIGHT * 8)
    visitor.slide("years", Keys.RIGHT * 4)
    visitor.sees("earned over 5 years", "#verdict")
    visitor.at("years=5")
    moved = pictures()
    assert all(map(str.__ne__, moved, before, strict=True)) and not visitor.run("return window.whole")
    visitor.driver.refresh()
    visitor.until(lambda: pictures() == moved)


def test_a_drag_repaints_as_it_goes_and_ends_on_its_last_value(visitor):
    visitor.drawn("predictive")
    visitor.run(
        "window.seen = new Set(); new MutationObserver(() =>"
        " seen.add(headline.textContent)).observe(headline, {subtree: true, characterData: true, childList:"
        " true})"
    )
    drag = ActionChains(visitor.driver, duration=20).click_and_hold(visitor.find("#years [role=slider]"))
    for _ in range(40):
        drag.move_by_offset(6, 0)
    drag.release().perform()
    years = visitor.find("#years [role=slider]").get_attribute("aria-valuenow")
    visitor.sees(f"earned over {years} years", "#verdict")
    assert float(years) > 10 and visitor.run("return seen.size") >= 3

    visitor.until(lambda: f"years={years}" in visitor.driver.current_url)
    visitor.driver.refresh()
    visitor.sees(f"earned over {years} years", "#verdict")
    visitor.go("allocation")
    visitor.sees(f"earned over {years} years")


def test_focus_horizon_search_and_layout(visitor):
    visitor.drawn("predictive")
    assert (
        visitor.run(
            "return Math.max(...arguments[0].map(id =>"
            " document.getElementById(id).getBoundingClientRect().bottom))",
            FIGURES,
        )
        < 900
    )
    point = visitor.find("#shrinkage .point:nth-child(38)")
    ActionChains(visitor.driver).move_to_element(point).pause(0.3).click().perform()
    visitor.sees("Manager 38 has the 2nd best record", "#verdict")
    visitor.click(visitor.cell("managers", 2, "mean"))
    visitor.sees("Manager 30 has the 3rd best", "#verdict")
    visitor.sees("Manager 30", "#managers .in-focus")
    ActionChains(visitor.driver).send_keys(Keys.UP, Keys.UP).pause(0.2).send_keys(Keys.ENTER).perform()
    visitor.sees("Manager 19 has the best", "#verdict")

    visitor.type("#horizon", "soon")
    visitor.sees("must be a number", ".under .refusal")
    visitor.type("#horizon", "1")
    visitor.sees("over the next year", "#verdict")
    assert visitor.text(".under .refusal") == ""
    visitor.click("#later input")
    visitor.sees("next period by 30%", "#shrinkage-title")
    visitor.type("#managers-search", "Manager 42")
    visitor.sees("Manager 42", visitor.cell("managers", 0, "name"))
    assert "Expect about 1.11" in visitor.text("#verdict")

    visitor.screen(768, 1024)
    visitor.until(lambda: visitor.run("return document.documentElement.scrollWidth") <= 768)


def test_uploads(visitor, file, other_browser):
    visitor.upload(file(GOOD))
    visitor.sees("Société <b>A&B</b> has the best record", "#verdict")
    visitor.sees("Société <b>A&B</b>", "#shrinkage")
    visitor.sees("=1+1", visitor.cell("managers", 1, "name"))
    Visitor(other_browser, visitor.url).open().sees("Manager 19", "#verdict")

    for bad, reason in (
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        ("name,sharpe,years\nA,1,3\nB, C,1,3\n", "Row 3"),
        (b"0" * 50_000_100, "limit of 50 MB"),
    ):
        visitor.upload(file(bad, "bad.csv"))
        visitor.sees(reason, "#notice")
        assert "records.csv" in visitor.text("#data-name")
    visitor.driver.refresh()
    visitor.sees("Société", "#verdict")

    for _ in range(2):
        visitor.switch_to("Seeded platform")
        visitor.sees("Manager 19", "#verdict")
        assert "simulated" in visitor.text("#data-name")
        visitor.upload(file(GOOD))
        visitor.sees("Société", "#verdict")
