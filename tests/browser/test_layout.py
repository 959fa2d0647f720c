"""Nothing moves under the hand, hides, or prints over something else."""

import pytest
from selenium.webdriver import Keys

from tests.support.reviews import id_of
from tests.support.visitor import FIGURES

OVERPRINTED = """
return arguments[0].flatMap((figure) => {
  const labels = [...document.querySelectorAll(`#${figure} .textpoint text`)];
  return labels.flatMap((one, index) => labels.slice(index + 1).filter((other) => {
    const [a, b] = [one, other].map((each) => each.getBoundingClientRect());
    return a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  }).map((other) => [one.textContent, other.textContent]));
});
"""


def top(visitor, selector):
    return visitor.run("return arguments[0].getBoundingClientRect().top", visitor.find(selector))


@pytest.mark.parametrize("screen", [(1280, 800), (768, 1024)])
def test_sliders_hold_still_and_labels_stay_apart(visitor, screen):
    visitor.screen(*screen)
    # This manager's label falls on that of the platform's mean.
    visitor.open(f"?focus={id_of('Manager 34')}&tau=0.5").sees("Fixed at", "#tau-posterior")
    visitor.sees("Record", "#predictive")
    visitor.sees("Manager 34", "#shrinkage")
    assert visitor.run(OVERPRINTED, FIGURES) == []

    visitor.open().sees("Expect about 1.11", "#verdict")
    visitor.run("document.getElementById('what-if').style.maxWidth = '20em'")  # so that it must wrap
    start, height = top(visitor, ".sliders"), visitor.find("#verdict").size["height"]
    for slider, key, said in (
        ("years", Keys.END, "20 years"),
        ("prior", Keys.END, "(3)"),
        ("tau", Keys.RIGHT, "0.00"),
    ):
        visitor.slide(slider, key)
        visitor.sees(said, "#what-if")
    assert visitor.find("#verdict").size["height"] > height
    visitor.until(lambda: abs(top(visitor, ".sliders") - start) <= 1)


def test_the_manager_column_is_pinned_on_a_tablet(visitor):
    visitor.screen(768, 1024)
    name = visitor.cell("managers", 0, "name")
    visitor.sees("Manager 19", name)
    visitor.click("#managers-unfold")
    visitor.run("dash_ag_grid.getApi('managers').ensureColumnVisible('p_best')")
    visitor.until(lambda: visitor.find(visitor.cell("managers", 0, "p_best")).rect["x"] < 700)
    visitor.until(lambda: visitor.find(name).rect["x"] >= 0 and visitor.find(name).is_displayed())
