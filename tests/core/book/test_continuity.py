"""New months, as administrators send them."""

import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.meetings.changes import Changes
from core.reading.options import Asking, Question
from core.report.meetings import to_check
from core.review.dataset import load
from core.review.review import Review
from tests.support.quarters import book_of, bundle_of, csv, history

WHOLE = history()
WHOLE.loc["2026-12-31", "Oak"] = -0.01


def returns_of(*tables):
    platform = book_of(*(csv(table, f"{at}.csv") for at, table in enumerate(tables))).platform
    return pd.DataFrame(platform.returns.total, columns=platform.roster.names)[WHOLE.columns].to_numpy()


def by_day(months):
    """Each month's return spread over its weekdays."""
    days = pd.bdate_range(months.index[0].replace(day=1), months.index[-1], name="Date")
    each = months.reindex(days, method="bfill")
    noise = each * 0 + np.random.default_rng(0).normal(0, 0.005, each.shape) * (each.columns != "RF")
    monthly = noise.groupby(days.to_period("M"))
    return np.expm1(np.log1p(each) / monthly.transform("count") + noise - monthly.transform("mean"))


def long(months):
    return months.stack().rename("Return").rename_axis(["Date", "Fund"]).reset_index()


def turned(months):
    return months.T.rename_axis("Fund").to_csv(date_format="%b-%y")


@pytest.mark.parametrize("months", [1, 2, 3])
@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("form", [pd.DataFrame.copy, long, turned])
def test_a_few_months_append_in_any_form(form, scale, months):
    assert returns_of(WHOLE[:-months], form(WHOLE[-months:] * scale)) == pytest.approx(WHOLE.to_numpy())


@pytest.mark.parametrize(("written", "meant"), [(0.13, 0.13), (-0.09, -0.09), (-4.5, -0.045)])
def test_one_return_takes_its_units_from_the_managers_history(written, meant):
    lively = WHOLE.assign(Ash=WHOLE.Ash * 3)
    new = lively[-1:][["Ash", "RF"]].assign(Ash=written, RF=0.002 * written / meant)
    assert returns_of(lively[:-1], new)[-1, 0] == pytest.approx(meant)


def test_units_that_the_history_leaves_open_are_asked_about():
    with pytest.raises(Question, match="large for decimals and small for percentages"):
        returns_of(WHOLE[:-3], WHOLE[-3:][["Ash", "RF"]].assign(Ash=[0.15, -0.14, 0.16]))


@pytest.mark.parametrize("daily_first", [True, False])
def test_days_and_months_of_one_manager_are_compared_as_months(daily_first):
    tables = (by_day(WHOLE[:-3]), WHOLE[-3:]) if daily_first else (WHOLE[:-3], by_day(WHOLE[-3:]))
    assert returns_of(*tables)[:, :-1] == pytest.approx(WHOLE.to_numpy()[:, :-1])


@pytest.mark.parametrize("days", [by_day(WHOLE[-3:]), by_day(WHOLE)[["RF"]].rename(columns={"RF": "Cash"})])
def test_a_month_does_not_count_twice_beside_its_own_days(days):
    with pytest.raises(InputError, match="over some of the same dates"):
        returns_of(WHOLE, days)


def test_quarters_do_not_pass_for_months():
    with pytest.raises(Question, match="Ash is quarterly here and monthly in another file"):
        returns_of(WHOLE[:-9], WHOLE[-7::3])


def test_months_that_fall_between_the_files_are_named():
    with pytest.raises(InputError, match="No file has returns for 2026-10 to 2026-11"):
        returns_of(WHOLE[:-3], WHOLE[-1:])
    assert np.isnan(returns_of(WHOLE[:-3].drop(WHOLE.index[9]), WHOLE[-3:])[9]).all()


def test_slips_in_new_months_are_named_before_they_are_accepted():
    new = (
        WHOLE[-3:]
        .rename(columns={"Cedar Credit": "Cedar Credt"})
        .assign(Elm=[0.01, 0.33, 0], Fir=[3.3, 0, 0.01])
    )
    old = csv(WHOLE[:-3])
    said = to_check(Changes(book_of(old).platform, Review.of(book_of(old, csv(new, "new.csv")), {})))
    assert (
        said[0]
        == f"Check Elm: +33.0% in 2026-11, where a usual period moves {WHOLE.Elm[:-3].std(ddof=0):.1%}."
    )
    assert said[1].startswith("Check Fir: +330.0% in 2026-10") and said[1].endswith("It is left out.")
    assert said[2:] == ["“Cedar Credt” may be “Cedar Credit”. If so, join them below before you accept."]


def test_a_summary_may_still_be_headed_by_its_date():
    book = book_of(csv("Manager,2024-12-31\nAsh,0.5\nElm,0.9\nFir,-0.2\nOak,1.3\n", record_years=3))
    assert book.records.raw.tolist() == [0.5, 0.9, -0.2, 1.3]


def to_date(months):
    return ((1 + months).cumprod() - 1).assign(RF=months.RF).round(6)


def test_quarter_to_date_figures_do_not_pass_for_months():
    whole = history(30)
    old, new = csv(whole[:-3]), to_date(whole[-3:])
    with pytest.raises(Question, match="build up from month to month") as asked:
        book_of(old, csv(new, "new.csv"))
    (answer,) = asked.value.answers.values()
    assert book_of(old, csv(new, "new.csv", **answer)).platform.returns.total[-3:] == pytest.approx(new)


@pytest.mark.parametrize(
    "text",
    [
        "Quarter-to-date returns\n\n" + WHOLE[-3:].to_csv(),
        long(WHOLE[-3:]).rename(columns={"Return": "QTD"}).to_csv(index=False),
    ],
)
def test_a_title_or_a_header_may_say_that_they_are_to_date(text):
    with pytest.raises(Question, match="quarter-to-date"):
        returns_of(WHOLE[:-3], text)


@pytest.mark.parametrize("seed", range(10))
def test_a_market_that_falls_all_quarter_is_not_taken_for_one(seed):
    whole = history(30, seed=seed)
    whole.iloc[-3:, :-1] -= 0.04
    read = book_of(csv(whole[:-3]), csv(whole[-3:], "new.csv"))
    assert read.platform.returns.total == pytest.approx(whole.to_numpy())


def test_a_last_return_of_0_may_be_one_that_is_not_yet_reported():
    new = WHOLE[-3:].assign(Ash=[0.01, 0.02, 0], Elm=[0.01, 0, 0.02])

    def read(asking=Asking.ALL, **options):
        return load(bundle_of(csv(WHOLE[:-3]), csv(new, "new.csv", **options)), asking=asking).platform

    with pytest.raises(Question, match="The last return of Ash is exactly 0"):
        read()
    assert read(zeros="real").returns.total[-3:] == pytest.approx(new)
    assert np.argwhere(~read(zeros="missing").returns.present).tolist() == [[50, 0]]
    assert "The last return of Ash is exactly 0" in read(Asking.GRAVE).notes[-1]


def test_zeros_that_rounding_explains_raise_no_question():
    coarse = history(30).round(2).assign(RF=0.002)
    assert (coarse.iloc[-1] == 0).any()
    read = load(bundle_of(csv(coarse[:-3]), csv(coarse[-3:], "new.csv", units="decimal")), asking=Asking.ALL)
    assert read.platform.returns.present.all()


def test_another_files_cash_is_not_taken_from_excess_returns():
    excess, cash = WHOLE.drop(columns="RF").add_suffix(" excess"), csv(WHOLE[["RF"]], "cash.csv")
    with pytest.raises(Question, match="What should be subtracted"):
        book_of(csv(excess), cash)
    assert not book_of(csv(excess, cash="excess"), cash).platform.returns.cash.any()


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ("Manager,Lock-up ends\nAsh,01/06/2027\n", "which part comes first"),
        ("Manager,Maximum holding\nAsh,10%\nElm,20%\n", "need a column of capital"),
    ],
)
def test_a_limit_is_never_dropped_without_a_question(facts, said):
    with pytest.raises(Question, match=said):
        book_of(csv(WHOLE), csv(facts, "managers.csv"))
