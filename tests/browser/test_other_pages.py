import numpy as np
from selenium.webdriver import Keys

from tests.support.server import ROOT
from tests.support.worlds import returns_in


def test_evidence(visitor):
    visitor.go("evidence")
    visitor.sees("went on to deliver 1.69", "#backtest")
    visitor.sees("The conclusion survives: Manager 19", "#sensitivity")
    visitor.click("details:has(#priors) summary")
    visitor.sees("cannot tell these priors apart", "#priors")
    visitor.sees("Nonparametric", "#curves")
    visitor.drawn("by-tau")
    visitor.click("details:has(#mcmc) summary")
    visitor.click("#run-mcmc")
    visitor.sees("Running", "#mcmc-status")
    visitor.choose("#evidence-focus", "Manager 38")
    visitor.sees("Manager 38", "#sensitivity")
    visitor.sees("Pass: every sampler", "#mcmc-status")
    visitor.until(lambda: not visitor.shows("body.drawing"), "“Updating…” goes away")
    for sampler in ("gibbs", "metropolis", "hmc"):
        assert visitor.drawn(f"{sampler}-histogram") != visitor.drawn(f"{sampler}-trace")
    assert visitor.text("#mcmc-results").count("R-hat") == 3

    visitor.upload(ROOT / "assets" / "examples" / "returns.csv")
    visitor.sees("4 windows", "#backtest")
    visitor.drawn("winners")
    visitor.sees("No correction for smoothing", "#sensitivity")


def test_lab(visitor):
    visitor.go("lab")
    visitor.sees("0.109", "#simulation")
    visitor.drawn("winners-curse")
    visitor.sees("53.3%", "#hit-rate")
    visitor.type("#hit-wins", "300")
    visitor.sees("Wins must be", "#hit-rate")

    before = visitor.drawn("tweedie")
    visitor.slide("noise", Keys.END)
    visitor.until(lambda: visitor.drawn("tweedie") != before)
    visitor.choose("#lab-skill", "The active data")
    visitor.sees("50 records are skill", "#learning")

    before = visitor.drawn("lab-platform")
    visitor.type("#lab-managers", "80")
    visitor.until(lambda: visitor.drawn("lab-platform") != before)
    visitor.click("#open-simulated")
    visitor.sees("(simulated) · 80 managers", "#data-name")
    visitor.sees("has the best record", "#verdict")


def test_a_question_then_overrides_on_the_data_page(visitor, file):
    returns = returns_in("clean", np.random.default_rng(0), managers=6)[0].assign(
        A=np.tile([0.03, -0.01], 18)
    )
    visitor.upload(file(returns[["A", *returns.columns[:-1]]].to_csv(index=False)))
    visitor.sees("How long is each period?", "#notice")
    assert "Seeded" in visitor.text("#data-name")
    visitor.click("#notice a")
    visitor.sees("Not read yet")
    visitor.click("#page .notice button:nth-of-type(3)")
    visitor.sees("no cash series")
    visitor.click("#page .answers > button")
    visitor.sees("Read-back: records.csv")
    visitor.sees("1.708", visitor.cell("records", 0, "sharpe"))
    visitor.drawn("coverage")

    visitor.write("""input[id*='"cash"']""", "4.8%")
    visitor.click(visitor.cell("records", 1, "used") + " .ag-checkbox-input-wrapper")
    visitor.click(visitor.cell("columns", 2, "role"))
    visitor.click("#columns .ag-select")
    visitor.click("[role=option][title='Benchmark or total']")
    visitor.until(lambda: visitor.text(visitor.cell("columns", 2, "role")) == "Benchmark or total")
    visitor.click("#apply-options")
    visitor.sees("1.025", visitor.cell("records", 0, "sharpe"))
    visitor.sees("Excluded by the analyst", visitor.cell("records", 1, "reason"))
    visitor.sees("5 managers, 1 excluded, 1 reference", "#data-name")
