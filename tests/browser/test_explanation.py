import numpy as np
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from tests.support.visitor import FIGURES
from tests.support.worlds import returns_in


def test_the_bridge_follows_the_focus_and_the_model(visitor, file):
    visitor.sees("Manager 19's record of 2.41 counts for", "#explanation")
    returns = returns_in("correlated", np.random.default_rng(0), managers=8)[0]
    visitor.upload(file(returns.assign(Cash=0.001).to_csv()))
    visitor.sees("prior 0.40 ± 0.25", "#basis")
    visitor.click(visitor.cell("managers", 3, "mean"))
    visitor.sees(f"{visitor.text(visitor.cell('managers', 3, 'name'))}'s record of", "#explanation")
    assert visitor.text("#bridge-title").endswith(visitor.text(visitor.cell("managers", 3, "mean")))

    for slider in ("years", "tau", "prior"):
        before = [visitor.drawn(name) for name in FIGURES]
        visitor.slide(slider, Keys.RIGHT * 5)
        visitor.until(
            lambda before=before: all(map(str.__ne__, map(visitor.drawn, FIGURES), before, strict=True)),
            slider,
        )
        visitor.click("#reset")
        visitor.until(lambda before=before: [visitor.drawn(name) for name in FIGURES] == before)

    visitor.type("#premium", "0")
    visitor.sees("shared market expected to earn 0.00", "#what-if")
    visitor.click("#other-model")
    visitor.sees("the plain model", "#what-if")
    visitor.sees("normal", "#prior-readout")
    visitor.redrawn_by(lambda: visitor.click("#other-model"))
    visitor.sees("prior 0.00 ± 0.25", "#basis")
    assert "model" not in visitor.driver.current_url


def test_a_table_can_be_cut_to_one_strategy(visitor, file):
    rows = "".join(f"F{n},{'Macro' if n % 3 else '<b>Credit'},{n / 10},5\n" for n in range(9))
    visitor.upload(file(f"Manager,Strategy,Sharpe,Years\n{rows}"))
    visitor.sees("expect most of Macro", "#explanation")
    visitor.sees("F8", visitor.cell("managers", 0, "name"))
    Select(visitor.find("#managers-strategy")).select_by_visible_text("<b>Credit")
    visitor.until(lambda: visitor.column("managers", "name", 4) == ["F6", "F3", "F0", ""])
