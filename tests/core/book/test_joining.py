"""Several files and sheets as one platform."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

from components.commands.parser import run
from core import InputError
from core.book.edits import matched
from core.book.kept import kinds_in, lent
from core.reading.readback import ReadBack
from core.review.dataset import load
from core.review.review import Review
from tests.support.quarters import book_of, bundle_of, csv, fact, history, workbook

WHOLE = history()
MANAGERS = pd.DataFrame(
    {
        "Manager": ["ASH", "beech ", "Cedar-Credit", "Elm", "Fir", "Oak"],
        "Strategy": ["Macro", "Macro", "Credit", "Credit", "Macro", "Credit"],
        "Capital ($m)": [10, 20, 30, 40, 0, None],
        "Status": ["Active", "Held", "", "Active", "Terminated 2026-10-31", "Candidate"],
        "Redemption": ["Monthly", "Quarterly", "Annually", "", "", ""],
        "Notice": ["30", "3 months", "2 weeks", "", "", ""],
        "Lock-up ends": ["", "2027-06-30", "", "", "", ""],
        "Open to new money": ["Yes", "No", "", "", "", ""],
        "Max": ["25%", "50", "", "", "", ""],
        "Fee": ["1%", "2%", "", "", "", ""],
    }
)


def sharpe(frame):
    excess = frame.drop(columns="RF").sub(frame.RF, axis=0)
    return (excess.mean() / excess.std() * np.sqrt(12)).to_dict()


def records(dataset):
    return dict(zip(dataset.records.names, dataset.records.raw, strict=True))


def test_a_workbook_is_read_whole_with_no_question():
    references = WHOLE[["RF"]].assign(
        **{"Mkt-RF": WHOLE.Ash[::-1].to_numpy(), "S&P 500": WHOLE.Elm[::-1].to_numpy()}
    )
    book = book_of(workbook(Terms=MANAGERS, Other=references, Data=WHOLE.drop(columns="RF")))
    assert records(book) == pytest.approx(sharpe(WHOLE))
    assert list(fact(book, "standing").values()) == ["held"] * 4 + ["terminated", "candidate"]
    assert list(fact(book, "capital").values())[:5] == [10, 20, 30, 40, 0]
    assert list(fact(book, "notice_days").values())[:3] == [30, 90, 14]
    assert list(fact(book, "dealing").values())[:3] == ["monthly", "quarterly", "annual"]
    assert list(fact(book, "maximum").values())[:2] == [25, 50]
    assert (fact(book, "lock_up_end")["Beech"], fact(book, "open_to_new")["Beech"]) == (
        date(2027, 6, 30),
        False,
    )
    roster = book.platform.roster
    assert (roster.money, roster.other["Fee"][1]) == ("$m", "2%")
    assert roster.kind[6:].tolist() == ["cash", "factor", "benchmark"]
    assert (book.book.unlisted, book.book.absent) == ([], [])


@pytest.mark.parametrize("seed", range(12))
def test_appended_and_spliced_histories_give_the_figures_of_the_whole(seed):
    rng, whole = np.random.default_rng(seed), history(seed=seed)
    whole.iloc[: rng.integers(20), 1] = np.nan
    cut, overlap = len(whole) - rng.integers(1, 14), rng.choice([0, 0, 2, 30])
    later = whole.iloc[cut - overlap :, rng.permutation(whole.shape[1])]
    later = [
        later,
        later.rename(columns=str.upper),
        later.map(lambda value: "" if np.isnan(value) else f"{value:.2%}"),
        later.set_axis(
            pd.Index([day - pd.offsets.BDay(day.weekday() > 4) for day in later.index], name="Date")
        ),
        later.reset_index().melt("Date", var_name="Fund", value_name="Return").dropna(),
        later.rename(columns={"RF": "T-bill"}),
    ][seed % 6]
    joined, single = book_of(csv(whole.iloc[:cut]), csv(later, "later.csv")), book_of(csv(whole))
    assert records(joined) == pytest.approx(sharpe(whole))
    assert Review(joined).posterior.mean == pytest.approx(Review(single).posterior.mean, abs=1e-9)
    assert joined.book.restatements == []


def test_navs_carry_on_across_files():
    navs = 100 * (1 + WHOLE.drop(columns="RF")).cumprod()
    for overlap in (0, 1):
        joined = book_of(csv(navs.iloc[:-4], cash="2.4%"), csv(navs.iloc[-4 - overlap :], "later.csv"))
        assert records(joined) == pytest.approx(sharpe(WHOLE.iloc[1:]))


def test_the_later_file_wins_and_the_command_lists_what_it_restates(tmp_path, capfd):
    restated = WHOLE.copy()
    restated.loc["2026-08-31", "Elm"] = -0.05
    WHOLE.iloc[:-3].to_csv(tmp_path / "q3.csv"), restated.to_csv(tmp_path / "q4.csv")
    assert run(["fit", str(tmp_path / "q3.csv"), str(tmp_path / "q4.csv"), "--json"]) == 0
    found = json.loads(capfd.readouterr().out)
    assert {each["name"]: each["sharpe"] for each in found["managers"]} == pytest.approx(sharpe(restated))
    assert found["restatements"] == [
        {"name": "Elm", "date": "2026-08-31", "was": WHOLE.Elm["2026-08-31"], "now": -0.05}
    ]


def test_rows_of_words_count_and_subtotals_do_not():
    grouped = "Book at Q4\n\nFund,Strategy,Capital\nAsh,Macro,5\nTotal Macro,,5\n"
    grouped += "\nElm,Credit,6\nCredit total,,6\nOak,Credit,\n"
    book = book_of(csv(WHOLE), csv(grouped, "managers.csv"))
    assert (np.nansum(book.platform.roster.capital), fact(book, "strategy")["Oak"], book.book.absent) == (
        11,
        "Credit",
        [],
    )
    words = MANAGERS[["Manager", "Strategy"]]
    for files in ([csv(WHOLE), csv(words, "managers.csv")], [workbook(Returns=WHOLE, Managers=words)]):
        assert list(fact(book_of(*files), "strategy").values()) == words.Strategy.tolist()


def test_a_near_match_is_offered_and_never_assumed():
    bundle = bundle_of(csv(WHOLE), csv(MANAGERS.replace("Cedar-Credit", "Cedar Credit LP"), "managers.csv"))
    book = load(bundle)
    assert (book.book.unlisted, book.book.absent) == (["Cedar Credit"], ["Cedar Credit LP"])
    assert book.book.near == {"Cedar Credit LP": "Cedar Credit"}
    assert np.isnan(fact(book, "capital")["Cedar Credit"]) and np.nansum(book.platform.roster.capital) == 100
    joined = matched(bundle, {"Cedar Credit LP": "Cedar Credit"})
    assert fact(load(joined), "capital")["Cedar Credit"] == 30
    assert matched(joined, {"Cedar Credit LP": None}).key == bundle.key


def test_names_that_only_punctuation_tells_apart_stay_apart():
    returns = WHOLE.rename(columns={"Ash": "A+", "Beech": "A-"})
    book = book_of(csv(returns), csv("Manager,Capital\nA-,5\nA+,7\n", "managers.csv"))
    assert (fact(book, "capital")["A+"], fact(book, "capital")["A-"]) == (7, 5)


def test_a_later_list_of_capital_ends_whom_it_omits_unless_it_is_only_a_few_rows():
    first = csv(WHOLE), csv(MANAGERS, "managers.csv")
    most = book_of(*first, csv("Manager,Capital\nAsh,1\nBeech,2\nElm,3\n", "later.csv"))
    assert (fact(most, "standing")["Cedar Credit"], np.nansum(most.platform.roster.capital)) == (
        "terminated",
        6,
    )
    assert (
        np.nansum(book_of(*first, csv("Manager,Capital\nAsh,1\n", "later.csv")).platform.roster.capital) == 91
    )
    with pytest.raises(InputError, match="one unit"):
        book_of(*first, csv("Manager,Capital ($k)\nAsh,1000\n", "later.csv"))


def test_a_candidate_s_factsheet_does_not_move_the_book_s_date():
    candidate = csv(history(seed=1).Ash.rename("Return"), "candidate_yew_factsheet.csv")
    book = book_of(csv(WHOLE.iloc[:-3]), csv(MANAGERS, "managers.csv"), candidate)
    assert book.platform.returns.period_names[-1] == "2026-09"
    assert fact(book, "standing")["Yew"] == "candidate"
    assert records(book)["Yew"] == pytest.approx(sharpe(history(seed=1).iloc[:-3])["Ash"])


def test_a_refusal_names_the_file_that_causes_it():
    readback = ReadBack()
    with pytest.raises(InputError, match=r"managers\.csv: Rows 2 and 3 are both for Ash"):
        load(bundle_of(csv(WHOLE), csv("Manager,Capital\nAsh,1\nAsh,2\n", "managers.csv")), readback)
    assert readback.failed_part == 1
    with pytest.raises(InputError, match="No file has returns"):
        book_of(csv(MANAGERS, "a.csv"), csv(MANAGERS, "b.csv"))


def test_kept_references_give_only_what_an_upload_lacks():
    kept = csv(
        pd.DataFrame({"T-bill": 0.004, "MSCI World": WHOLE.Ash[::-1].to_numpy()}, WHOLE.index), "kept.csv"
    )
    assert kinds_in(kept) == {"T-bill": "cash", "MSCI World": "benchmark"}
    for returns, cash in ((WHOLE.drop(columns="RF"), 0.004), (WHOLE, 0.002)):
        bundle = bundle_of(csv(returns))
        book = load(lent(bundle, load(bundle).platform, kept))
        assert records(book) == pytest.approx(sharpe(WHOLE.assign(RF=cash)))
        assert "MSCI World" in book.platform.roster.names and book.name == "returns.csv"
    with pytest.raises(InputError, match="more than references"):
        kinds_in(workbook(Returns=WHOLE, Managers=MANAGERS))
