"""A meeting on the Allocation page, at a person's speed."""

import numpy as np
import pandas as pd
from selenium.webdriver import Keys

from components.address import query_of
from components.workspace import Workspace, link_of
from core.report.snapshot import Snapshot
from core.review.dataset import load
from core.review.review import Review
from core.source import Bundle, Source
from core.storage.database import Database
from tests.support.books import varied_returns
from tests.support.reviews import id_of

NAMES = ["Garrick Futures", "Nash Equity", "Alder", "Birch", "Cedar", "Dunmore", "Elm", "Vantage Futures"]
RETURNS = varied_returns(np.random.default_rng(1), months=99).set_axis(NAMES, axis=1).round(4)
FACTS = pd.DataFrame(
    {"Fund": NAMES, "Strategy": ["Macro", "Equity"] * 4, "Capital ($m)": [8, 93, 50, 50, 50, 50, 50, None]}
)


def book(months=96):
    long = RETURNS[:months].stack().rename_axis(["Date", "Fund"]).rename("Return").reset_index()
    return long.merge(FACTS).assign(Cash=0.0).to_csv(index=False).encode()


def amount(name, column):
    return f"#weights [row-id={id_of(name)}] [col-id={column}]"


def with_book(visitor, file):
    visitor.upload(file(book()))
    visitor.sees("8 managers", "#data-name")
    visitor.go("allocation")
    visitor.sees("Shortlist suggests", "#weights-summary")


def press(visitor, button):
    visitor.arrived()
    visitor.click(button)


def say(visitor, words):
    visitor.arrived()
    visitor.write("#instructions", words + Keys.ENTER)


def test_the_seeded_platform(visitor):
    visitor.go("allocation")
    visitor.sees("This is an illustration", "#weights-summary")
    visitor.drawn("trade-bars")
    visitor.sees("Not proven: doubling Manager 19's capital has a 78% chance", "#proposal")
    visitor.type("#set-confidence", "70")
    visitor.sees("Supported", "#proposal")
    press(visitor, "#take-multiplied")
    visitor.sees("Supported: the proposal has a 78% chance", "#verdict-on-proposal")

    visitor.click("#rival-fold summary")
    visitor.choose("#set-rival", "Manager 30")
    visitor.sees("truly better than Manager 30", "#head-to-head")
    visitor.sees("6.0 years", "#time-to-know")
    visitor.click("#ranks-fold summary")
    visitor.drawn("forest")
    visitor.type("#set-false_picks", "1")
    visitor.sees("Shortlist: empty", "#lists")
    visitor.type("#set-cap", "1")
    visitor.sees("places only 50.0%", "#weights-summary")


def test_a_proposal_is_said_edited_and_kept(visitor, file, tmp_path):
    with_book(visitor, file)
    visitor.network(150)
    say(visitor, "redeem Futures")
    visitor.sees("could be Garrick Futures and Vantage Futures", "#notice")
    assert visitor.find("#instructions").get_attribute("value") == "redeem Futures"
    say(visitor, "redeem Garrick, trim Nash by 20m, put 28m into Vantage")
    visitor.sees("the proposal", "#verdict-on-proposal")
    for name, proposed in (
        ("Garrick Futures", "0.00"),
        ("Nash Equity", "73.00"),
        ("Vantage Futures", "28.00"),
    ):
        visitor.until(lambda name=name, proposed=proposed: visitor.text(amount(name, "proposed")) == proposed)
    assert "Garrick" not in visitor.driver.current_url and not visitor.shows("#notice .problem")

    visitor.write("#scenario-name", "Plan 1.0" + Keys.ENTER)
    visitor.sees("Plan 1.0", "#weights-summary table")
    visitor.click(amount("Alder", "proposed"))
    visitor.keys("+10m", Keys.ENTER, Keys.ESCAPE)
    visitor.sees("more than there is", "#verdict-on-proposal")
    visitor.write("#set-flow", "10m" + Keys.ENTER)
    visitor.sees("and placing", "#weights-summary")
    visitor.until(lambda: "more than there is" not in visitor.text("#verdict-on-proposal"))
    visitor.driver.refresh()
    visitor.sees("60.00", amount("Alder", "proposed"))
    press(visitor, "#scenarios button")
    visitor.sees("50.00", amount("Alder", "proposed"))
    assert visitor.find("#set-flow").get_attribute("value") == "0"
    press(visitor, "#download-holdings-csv")
    assert ",93.0," in visitor.downloaded(tmp_path, "holdings.csv")
    press(visitor, "#clear-proposal")
    visitor.sees("Nothing is proposed", "#verdict-on-proposal")


def test_bands_and_a_candidate(visitor, file):
    with_book(visitor, file)
    visitor.click(f"#bands [row-id={id_of('Macro')}] [col-id=band_high]")
    visitor.keys("10%", Keys.ENTER)
    visitor.sees("the band of 0% to 10% on Macro", "#weights-summary")

    visitor.sees("Vantage Futures has a record of", "#candidate")
    visitor.write("#candidate-amount", "28m" + Keys.ENTER)
    visitor.choose("#candidate-source", "Nash Equity")
    visitor.sees("into Vantage Futures from Nash Equity", "#candidate")
    press(visitor, "#hire-candidate")
    visitor.sees("65.00", amount("Nash Equity", "proposed"))


def test_a_decision_is_recorded_and_met_again(visitor, data_folder):
    space = Workspace(Database(data_folder))

    def meeting(months, token=None):
        bundle = Bundle.of(Source("file", "book.csv", book(months), {}))
        snapshot, as_of = Snapshot.of(Review(load(bundle))), str(RETURNS.index[months - 1].date())
        saved = space.reviews.save("Book", bundle, {}, vars(snapshot), "ana", token=token, as_of=as_of)
        visitor.open(f"allocation{query_of(link_of(saved))}").sees("Shortlist suggests", "#weights-summary")
        return saved.token

    token = meeting(96)
    say(visitor, "move 8 from Garrick to Vantage")
    visitor.sees("the proposal", "#verdict-on-proposal")
    visitor.choose("#decision-plan", "Proposed")
    visitor.write("#decision-by", "The committee" + Keys.ENTER)
    visitor.sees("Say why", "#notice")
    visitor.arrived()
    visitor.write("#decision-why", "Key <b>man</b> left" + Keys.ENTER)
    visitor.sees("The committee approved “Proposed”, with 2 trades", "#decision")
    assert "Key <b>man</b> left" in visitor.text("#decision") and "version 2" in visitor.text("#data-name")

    meeting(99, token)
    growth = (1 + RETURNS[96:]).prod()
    assert f"{8 * abs(growth.iloc[-1] - growth.iloc[0]):.3g}" in visitor.text("#hindsight")
    visitor.sees("trades in Garrick Futures and Vantage Futures", "#stale-holdings")
    visitor.redrawn_by(lambda: visitor.click("#use-decision"))
    visitor.sees("$351m in all, against $351m before", "#notice")
    assert not visitor.text("#stale-holdings")
    visitor.run("document.querySelector('#weights').scrollIntoView()")
    visitor.sees("8.00", amount("Vantage Futures", "capital"))
    visitor.sees("0.00", amount("Garrick Futures", "capital"))
