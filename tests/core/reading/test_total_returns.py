"""A manager's several figures give one total return."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.reading.readback import ReadBack
from tests.support.funds import as_long, as_wide, assert_reads, grown, paying, returns_read, true_returns
from tests.support.reading import question, reasons

TRUTH = true_returns()
NAVS, PAID = paying(TRUTH)
ALDER = TRUTH[["Alder"]].set_axis(["NAV"], axis=1)
# A price, what it pays out, and the two together.
WORDS = [
    ("NAV", "Distribution", "Total Return Index"),
    ("Close", "Dividends", "Adj. NAV"),
    ("Unit price (USD)", "Dividend per share", "NAV reinvested"),
    ("Rücknahmepreis", "Ausschüttung", "Bereinigter Kurs"),
    ("Valeur liquidative", "Dividende", "VL ajustée"),
    ("单位净值", "分红", "复权净值"),
    ("基準価額(円)", "分配金(円)", "分配金再投資基準価額(円)"),
]
SHAPES = {
    "long": as_long,
    "two rows": as_wide,
    "one row": lambda **figures: as_wide(False, **figures),
    "figures first": lambda **figures: pd.concat(figures, axis=1).round(6),
    "a row a figure": lambda **figures: as_long(**figures).melt(
        ["Date", "Fund"], var_name="Item", value_name="Amount"
    ),
}


@settings(max_examples=150)
@given(st.data())
def test_distributions_in_any_shape_and_language(data):
    def pick(choices):
        return data.draw(st.sampled_from(list(choices)))

    truth = true_returns(pick(range(20)))
    navs, paid = paying(truth, pick([1, 3, 12]))
    price, distribution, total = pick(WORDS)
    figures = {price: navs} | pick(
        [{distribution: paid}, {distribution: paid[paid > 0]}, {total: grown(truth)}]
    )
    figures |= pick([{}, {"AUM": 1e6 * navs * np.linspace(1, 3, 49)[:, None]}])
    shape = pick(SHAPES)
    table = SHAPES[shape](**dict(data.draw(st.permutations(list(figures.items())))))
    found = returns_read(table[:: pick([1, -1])])
    assert found[truth.columns].to_numpy() == pytest.approx(truth[1:].to_numpy(), abs=1e-6)
    assert found.shape[1] == 3


@pytest.mark.parametrize("shape", ["long", "two rows", "one row"])
@pytest.mark.parametrize(
    "other",
    [
        {"Xb": grown(TRUTH)},
        {"Xb": NAVS + PAID.cumsum()},
        {"Xb": 100 * TRUTH},
        {"Xb": NAVS.diff(), "Xc": 100 * NAVS.pct_change(), "Xd": grown(TRUTH, 1000)},
    ],
    ids=["reinvested", "accumulated", "published return", "changes"],
)
def test_figures_are_known_by_arithmetic_under_unknown_headers(shape, other):
    assert_reads(SHAPES[shape](Xa=NAVS, **other), TRUTH)


def test_a_return_that_is_only_the_change_in_price_gives_way():
    assert_reads(as_long(NAV=NAVS, Return=NAVS.pct_change(), Dividend=PAID), TRUTH)
    assert_reads(as_wide(NAV=NAVS, Return=NAVS.pct_change(), TRI=grown(TRUTH)), TRUTH)


def test_distributions_are_never_counted_twice():
    readback = ReadBack()
    assert_reads(as_long(NAV=NAVS, Dividend=PAID, TRI=grown(TRUTH)), TRUTH, readback)
    assert readback.reasons["Dividend"] == "“TRI” already allows for it."
    assert_reads(as_long(Return=TRUTH, Dividend=PAID), TRUTH)
    yahoo = {"Close": grown(TRUTH).Alder, "Dividends": PAID.Alder, "Stock Splits": 0.0}
    assert_reads(pd.DataFrame(yahoo), ALDER.set_axis(["Manager"], axis=1))
    twice = as_long(NAV=NAVS, Dividend=PAID)
    assert_reads(pd.concat([twice, twice], ignore_index=True), TRUTH)


@pytest.mark.parametrize("figures", [(grown(TRUTH), 3 * PAID), (NAVS, 100 * PAID), (NAVS, PAID.cumsum())])
def test_distributions_that_the_navs_do_not_show_are_asked_about(figures):
    table = as_long(NAV=figures[0], Dividend=figures[1]).to_csv(index=False)
    assert question(table) == [{"roles": {"Dividend": role}} for role in ("distribution", "ignore")]


def test_an_index_given_only_for_the_funds_that_pay():
    navs = NAVS.assign(Birch=grown(TRUTH).Birch)
    assert_reads(as_long(NAV=navs, TRI=grown(TRUTH).assign(Birch=np.nan)), TRUTH)


def test_a_distribution_on_a_day_with_no_nav():
    early = PAID[PAID.Alder > 0].shift(-10, freq="D")
    assert_reads(pd.DataFrame({"NAV": NAVS.Alder, "Dividend": early.Alder}), ALDER)


def test_a_bare_distribution_belongs_to_the_fund_on_its_left():
    table = as_wide(False, NAV=NAVS, Paid=PAID)
    assert_reads(table.set_axis([label for name in TRUTH for label in (name, "Dividend")], axis=1), TRUTH)


def test_an_unknown_payment_is_asked_about():
    answer = {"roles": {"Xyz": "distribution"}}
    long = as_long(NAV=NAVS, Xyz=PAID).to_csv(index=False)
    wide = pd.DataFrame({"Alder": NAVS.Alder, "Xyz": PAID.Alder[PAID.Alder > 0], "Birch": grown(TRUTH).Birch})
    assert answer in question(long) and answer in question(wide)
    assert_reads(long, TRUTH, **answer)
    assert_reads(wide, TRUTH[["Alder", "Birch"]], **answer)
    assert_reads(as_long(NAV=grown(TRUTH), Flag=(PAID > 0).astype(int), Fee=0 * NAVS + 1.5), TRUTH)


def test_an_unreadable_distribution_costs_its_period():
    table = as_long(NAV=NAVS, Dividend=PAID).astype({"Dividend": object})
    table.loc[9, "Dividend"] = "tbc"
    assert_reads(table, TRUTH.assign(Alder=TRUTH.Alder.drop(TRUTH.index[3])))


def account(flows):
    values = [np.full(3, 1e6)]
    for growth, flow in zip(1 + TRUTH[1:].to_numpy(), flows[1:].to_numpy(), strict=True):
        values.append(values[-1] * growth + flow)
    return pd.DataFrame(values, TRUTH.index, TRUTH.columns)


def now_and_then(amount, month):
    return 0 * NAVS + amount * (NAVS.index.month == month).astype(int)[:, None]


@pytest.mark.parametrize("shape", ["long", "two rows"])
def test_money_paid_in_or_out_is_no_return(shape):
    paid_in, taken = now_and_then(2e5, 3), now_and_then(1e5, 9)
    values = account(paid_in - taken)
    for flows in (
        {"Subscriptions": paid_in, "Redemptions": taken},
        {"Einzahlungen": paid_in, "Entnahmen": -taken},
        {"Net cash flow": paid_in - taken},
        {"Net cash flow": taken - paid_in},
        {"Flows ($000)": (paid_in - taken) / 1000},
        {"Units": values / grown(TRUTH)},
    ):
        assert_reads(SHAPES[shape](NAV=values, **flows), TRUTH)
    assert_reads(as_long(NAV=grown(TRUTH), Subscriptions=paid_in), TRUTH)  # beside the price of a unit


def test_steady_contributions_need_a_header_or_an_answer():
    flows = 0 * NAVS + 5000
    assert_reads(as_long(**{"Market value": account(flows), "Contributions": flows}), TRUTH)
    unclear = as_long(NAV=account(flows), Contributions=flows).to_csv(index=False)
    assert_reads(unclear, TRUTH, **question(unclear)[0])


def test_a_flow_within_a_period_is_weighted_by_its_days():
    text = "Date,Account value,Deposits\n2020-03-31,1000,\n2020-04-10,,300\n2020-04-30,1360,\n"
    text += "2020-05-31,1400,\n2020-06-30,1390,\n"
    assert returns_read(text).iloc[0, 0] == pytest.approx(60 / (1000 + 300 * 20 / 30))


@pytest.mark.parametrize("shape", ["long", "two rows", "one row"])
def test_a_change_of_currency_is_no_return(shape):
    navs, currencies = grown(TRUTH), pd.DataFrame("USD", TRUTH.index, TRUTH.columns)
    navs.iloc[20:, 0] *= 0.8
    currencies.iloc[20:, 0], currencies.iloc[30:, 1], readback = "GBP", "usd.", ReadBack()
    expected = TRUTH.assign(Alder=TRUTH.Alder.drop(TRUTH.index[20]))
    assert_reads(SHAPES[shape](NAV=navs, Währung=currencies), expected, readback)
    assert readback.currencies["Alder"] == "GBP"


@pytest.mark.parametrize(
    "headers",
    [
        ("NAV", "Daily change", "Daily change %"),
        ("Kurs", "Veränderung", "in %"),
        ("Hinta", "Muutos", "Prosentti"),
    ],
)
def test_one_funds_price_and_changes_are_one_manager(headers):
    price = grown(TRUTH).Alder.round(4)
    figures = [price, price.diff().round(4), (100 * price.pct_change()).round(2)]
    found = returns_read(pd.concat(figures, axis=1, keys=headers))
    assert found.to_numpy() == pytest.approx(ALDER[1:].to_numpy(), abs=1e-5)


def test_a_further_column_beside_one_funds_price_and_change_is_asked_about():
    navs = grown(TRUTH)
    table = pd.DataFrame({"Arvo": navs.Alder, "Muutos": navs.Alder.diff(), "Koko": 1e4 * navs.Birch})
    assert_reads(table, ALDER.set_axis(["Arvo"], axis=1), **question(table)[-1])


def test_many_funds_navs_and_returns_in_separate_blocks():
    truth = true_returns(names=[f"Fund {letter}" for letter in "ABCDEFGHIJKL"])
    assert_reads(grown(truth).add_suffix(" hinta").join((100 * truth).add_suffix(" tuotto")), truth)


def test_funds_that_move_together_stay_apart():
    classes = {
        "Alder C": TRUTH.Alder - 0.0008,
        "Alder Geared": 2 * TRUTH.Alder,
        "Alder Income": TRUTH.Birch / 2,
    }
    assert_reads(grown(TRUTH.assign(**classes)), TRUTH.assign(**classes))
    styles = TRUTH.set_axis(["Total Return", "Value", "Income"], axis=1)
    assert_reads(styles, styles)
    assert_reads(
        TRUTH.assign(**{"Alder Dividend": -TRUTH.Birch}), TRUTH.assign(**{"Alder Dividend": -TRUTH.Birch})
    )


def test_unknown_figures_under_each_name_are_asked_about():
    table = as_wide(Tuotto=TRUTH, Koko=500 + 50 * true_returns(1).cumsum())
    assert_reads(table, TRUTH, **question(table)[0])


def test_a_currency_is_known_by_its_codes_or_signs():
    table = as_long(NAV=grown(TRUTH))
    later = (table.Fund == "Alder") & (table.Date >= TRUTH.index[20])
    table.loc[later, "NAV"] *= 0.8
    expected = TRUTH.assign(Alder=TRUTH.Alder.drop(TRUTH.index[20]))
    assert_reads(table.assign(Mena=np.where(later, "GBP", "USD")), expected)
    assert_reads(table.assign(NAV=np.where(later, "£", "$") + table.NAV.map("{:.6f}".format)), expected)


def test_a_fund_that_pays_every_month():
    navs = paying(TRUTH, 1, 0.005)[0]
    assert_reads(navs.join(grown(TRUTH).add_suffix(" TR")), TRUTH)
    unknown = as_long(NAV=navs, Xyz=grown(TRUTH)).to_csv(index=False)
    assert_reads(unknown, TRUTH, **question(unknown)[0])


def test_open_high_low_and_close_under_unknown_headers():
    close = grown(TRUTH).Alder
    day = pd.concat([close.shift(), close], axis=1)
    table = {
        "Avaus": close.shift(),
        "Ylin": day.max(axis=1) + 0.3,
        "Alin": day.min(axis=1) - 0.2,
        "NAV": close,
    }
    assert_reads(pd.DataFrame(table).rename(columns={"NAV": "Loppu"}), ALDER.set_axis(["Loppu"], axis=1))
    classes = pd.DataFrame({name: TRUTH.Alder - 0.0004 * fee for fee, name in enumerate("ABCD")})
    assert_reads(grown(classes), classes)


@pytest.mark.parametrize("written", [grown, lambda returns: returns])
@pytest.mark.parametrize(
    "names", [["Global Dividend", "Global", "Global Currency"], ["Macro", "Currency", "Volatility"]]
)
def test_funds_that_are_named_like_figures(names, written):
    assert_reads(written(TRUTH.set_axis(names, axis=1)), TRUTH.set_axis(names, axis=1))


def test_a_column_whose_every_number_is_marked_is_listed():
    marked = TRUTH[1:].assign(Cedar=TRUTH.Cedar.map("{} G".format))
    assert reasons(marked) == {"Cedar": "48 of its cells cannot be read as numbers."}
