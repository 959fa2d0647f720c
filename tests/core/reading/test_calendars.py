"""Each series has its own dates and frequency, and returns are aligned afterwards."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.evidence.backtest import backtest
from tests.support.funds import MONTHS, as_long, assert_reads, grown, returns_read, true_returns
from tests.support.reading import platform_of, reasons, record, records_of
from tests.support.reviews import review_from
from tests.support.spellings import as_text

DAYS = pd.bdate_range("2019-12-31", "2023-12-29", name="Date")
MONTHLY = true_returns()
DAILY = true_returns(1, DAYS, ["Dogwood", "Elm"], 0.006)


def sharpe(returns, per_year):
    return returns.mean() / returns.std() * np.sqrt(per_year)


def compounded(returns, rule="ME"):
    return (1 + returns).resample(rule).prod(min_count=1) - 1


def test_a_gap_that_all_share_is_still_a_gap():
    kept = (DAYS < "2021-03-01") | (DAYS > "2021-05-31")
    expected = DAILY[kept].drop(pd.Timestamp("2021-06-01"))
    assert_reads(grown(DAILY)[kept], expected)
    assert len(platform_of(grown(DAILY)[kept]).returns.periods) == len(DAYS)
    holiday = grown(DAILY)[(DAYS < "2021-02-08") | (DAYS > "2021-02-17")]
    assert_reads(holiday, holiday.pct_change())


@pytest.mark.parametrize("as_navs", [True, False])
@pytest.mark.parametrize(("week", "per_year"), [("1111111", 365), ("1111110", 304), ("1111001", 252)])
def test_each_manager_has_its_own_week(week, per_year, as_navs):
    own = true_returns(2, pd.bdate_range(DAYS[0], DAYS[-1], freq="C", weekmask=week), ["Coin"], 0.02)
    file = pd.concat([grown(each) if as_navs else each for each in (DAILY, own)], axis=1, sort=True)
    assert record(file, "Coin", cash="4%")[0] == pytest.approx(sharpe(own.Coin - 0.04 / per_year, per_year))
    assert record(file, "Elm", cash="4%") == pytest.approx(
        (sharpe(DAILY.Elm - 0.04 / 252, 252), (len(DAYS) - 1) / 252)
    )


def test_two_holiday_calendars_can_be_backtested():
    returns, rng = true_returns(3, DAYS, [*"ABCDEF"], 0.006), np.random.default_rng(0)
    returns.loc[rng.random(len(DAYS)) < 0.035, [*"ABC"]] = returns.loc[
        rng.random(len(DAYS)) < 0.06, [*"DEF"]
    ] = np.nan
    assert records_of(returns).sharpe == pytest.approx(sharpe(returns, 252))
    assert backtest(review_from(returns.to_csv().encode())).trials[0].names == tuple("ABCDEF")


@settings(max_examples=40)
@given(st.integers(0, 60), st.integers(0, 60), st.booleans(), st.booleans())
def test_daily_and_monthly_managers_are_compared_monthly(late, early, as_navs, long):
    daily = DAILY[late : len(DAYS) - early]
    file = pd.concat([grown(each) if as_navs else each for each in (MONTHLY, daily)], axis=1, sort=True)
    # A month counts if all its days do, or all but a holiday at its edge.
    seen = daily.Elm.iloc[int(as_navs) :].notna().resample("ME").sum()
    missing = DAILY.Elm.notna().resample("ME").sum() - seen
    found = returns_read(as_long(Value=file).dropna().reset_index(drop=True) if long else file)
    assert found[MONTHLY.columns].to_numpy() == pytest.approx(MONTHLY[1:].to_numpy(), abs=1e-6)
    assert set(missing.index[(missing == 0) & (seen > 0)]) <= set(found.Elm.dropna().index)
    assert (missing[found.Elm.dropna().index] <= 3).all()
    assert found.Elm.dropna().to_numpy() == pytest.approx(
        compounded(daily.Elm.iloc[int(as_navs) :])[found.Elm.dropna().index], abs=1e-6
    )


def test_a_month_with_a_hole_has_no_return_unless_navs_span_it():
    holed = DAILY[(DAYS < "2021-03-05") | (DAYS > "2021-03-24")]
    expected = compounded(DAILY)
    assert_reads(grown(DAILY).loc[holed.index], expected, frequency="monthly")
    assert_reads(holed, expected.drop(pd.Timestamp("2021-03-31")), frequency="monthly")


def test_weekly_beside_daily_and_monthly_beside_quarterly():
    weekly = compounded(DAILY.Elm, "W-FRI")
    found = returns_read(DAILY[["Dogwood"]].join(weekly))
    assert found.Dogwood.dropna().to_numpy() == pytest.approx(compounded(DAILY.Dogwood, "W-FRI")[1:])
    quarterly = compounded(MONTHLY, "QE")
    mixed = MONTHLY[["Alder", "Birch"]].join(quarterly.Cedar)
    assert (
        "set a slower frequency" in reasons(mixed)["Cedar"]
        and "slower frequency"
        in reasons(grown(MONTHLY)[["Alder", "Birch"]].join(grown(quarterly).Cedar))["Cedar"]
    )
    assert_reads(mixed, quarterly, frequency="quarterly")


def test_a_manager_who_is_left_out_does_not_slow_the_rest():
    file = pd.concat([DAILY, MONTHLY.Alder], axis=1, sort=True)
    assert record(file, "Elm", exclude=["Alder"])[0] == pytest.approx(sharpe(DAILY.Elm, 252))


@pytest.mark.parametrize("as_navs", [True, False])
@pytest.mark.parametrize("daily_first", [True, False])
def test_daily_data_that_turns_monthly(as_navs, daily_first):
    monthly = compounded(DAILY)
    daily, slow = (grown(each) if as_navs else each for each in (DAILY, monthly))
    first, second = (daily, slow) if daily_first else (slow, daily)
    file = pd.concat([first[:"2021-12"], second["2022-01":]])
    assert_reads(file, monthly)
    window = {"end": "2021"} if daily_first else {"start": "2022"}
    assert platform_of(file, **window).returns.per_year == 252


@pytest.mark.parametrize("offset", [pd.offsets.Day(), pd.offsets.BMonthBegin()])
def test_a_nav_of_the_first_closes_the_month_before(offset):
    navs = grown(MONTHLY)
    assert_reads(
        pd.concat([navs[["Alder", "Birch"]], navs.Cedar.set_axis(MONTHS + offset)], axis=1, sort=True),
        MONTHLY,
    )


def test_dates_that_only_label_their_month_stay_in_it():
    starts = MONTHS.to_period().to_timestamp()
    assert_reads(grown(MONTHLY).set_axis(starts), MONTHLY)
    assert_reads(
        pd.concat([MONTHLY[["Alder", "Birch"]], MONTHLY.Cedar.set_axis(starts)], axis=1, sort=True), MONTHLY
    )


@pytest.mark.parametrize("zone", ["Europe/London", "Europe/Zurich", "America/New_York"])
def test_local_midnight_written_in_utc(zone):
    starts = MONTHS.to_period().to_timestamp().tz_localize(zone).tz_convert("UTC")
    for stamps in (starts, starts.as_unit("s").astype("int64")):
        assert_reads(grown(MONTHLY).set_axis(stamps), MONTHLY)


def test_utc_days_in_asia_move_and_closing_times_do_not():
    assert_reads(DAILY.set_axis(DAYS.tz_localize("Asia/Tokyo").tz_convert("UTC")), DAILY)
    assert_reads(
        DAILY.set_axis((DAYS + pd.Timedelta(hours=17)).tz_localize("America/New_York").tz_convert("UTC")),
        DAILY,
    )


HEADINGS = {
    "names over fields": lambda name: [[name, ""], ["Date", "PX_LAST"]],
    "names over values": lambda name: [["", name], ["Date", "Last Price"]],
    "one row": lambda name: [["Date", name]],
    "names over dates": lambda name: [[name, ""]],
}


@settings(max_examples=60)
@given(
    st.sampled_from(list(HEADINGS)),
    st.permutations([0, 5, 15]),
    st.booleans(),
    st.sampled_from([1, -1]),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%b-%y"]),
)
def test_a_column_of_dates_beside_each_fund(heading, launches, spaced, step, pattern):
    blocks, expected = [], MONTHLY.copy()
    for name, launch in zip(MONTHLY, launches, strict=True):
        rows = [[f"{day:{pattern}}", nav] for day, nav in grown(MONTHLY)[name][launch:].items()][::step]
        blocks.append([row + [""] * spaced for row in HEADINGS[heading](name) + rows + [["", ""]] * launch])
        expected.loc[MONTHS[: launch + 1], name] = np.nan
    assert_reads(
        as_text([[cell for part in row for cell in part] for row in zip(*blocks, strict=True)]), expected
    )


@pytest.mark.parametrize("label", ["", "Inception"])
def test_an_undated_base_row(label):
    for table in (
        grown(MONTHLY).to_csv(),
        grown(MONTHLY)[::-1].to_csv(),
        as_long(NAV=grown(MONTHLY)).to_csv(index=False),
    ):
        found = returns_read(table.replace("2019-12-31", label))
        assert found.to_numpy() == pytest.approx(MONTHLY[1:].to_numpy(), abs=1e-6)
    assert_reads(MONTHLY.fillna(0).to_csv().replace("2019-12-31", label), MONTHLY)


def test_a_return_with_no_date_is_still_refused():
    with pytest.raises(InputError, match="the date is blank"):
        returns_read(MONTHLY[1:].to_csv().replace("2020-01-31", ""))


def test_a_launch_in_the_middle_of_a_month():
    assert_reads(grown(MONTHLY).rename(index={MONTHS[0]: pd.Timestamp("2020-01-15")}), MONTHLY[2:])
