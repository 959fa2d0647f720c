"""The Performance page, managers' pages and the command, with no browser."""

import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from components.commands.parser import run
from components.links import manager_path
from components.shell.widgets import linked_finding
from components.tables.of_performance import (
    alphas_table,
    flags_table,
    monthly_table,
    periods_table,
    returns_table,
)
from core.allocation.allocation import Allocation
from core.performance.performance import Performance
from core.platform.roster import Roster
from core.report import decision
from core.report.flags import SENTENCES, flag_sentence
from core.report.manager import terms
from core.report.performance import closest_finding
from tests.support.performance import FAULTS, clean_platform, market_world, performance_of
from tests.support.reviews import AWKWARD_NAMES, id_of, review_from, summary_csv
from tests.support.server import Client, serving, text_of
from tests.support.worlds import returns_in


def with_index(managers=6, months=60, world="clusters"):
    returns, index, _ = market_world(np.random.default_rng(0), managers, months, world=world)
    return returns.assign(**{"MSCI World": index["Factor 0"]}).round(6)


def daily():
    values = np.random.default_rng(0).normal(3e-4, 0.01, (600, 4)).round(6)
    dates = pd.bdate_range("2019-02-11", periods=600, name="Date")
    return pd.DataFrame(values, dates, ["Fund 0", "Fund 1", "Fund 2", "MSCI World"])


def changed(frame, rows, column, value=np.nan):
    frame.iloc[rows, column] = value
    return frame


FILES = {
    "monthly": with_index(),
    "ragged": with_index(14, 120, "ragged"),
    "daily": daily(),
    "one manager": with_index(1),
    "no benchmark": with_index().iloc[:, :-1],
    "a short benchmark": changed(with_index(), slice(0, 55), -1),
    "too new": changed(with_index(), slice(0, 59), 0),
    "just long enough": with_index(6, 12),
    "quarterly": with_index().iloc[2::3],
    "annual": with_index(6, 120).iloc[11::12],
    "never loses": with_index().abs(),
    "a constant": changed(with_index(), slice(None), 0, 0.004),
    "names": with_index().set_axis(["Fund 0", *AWKWARD_NAMES, "MSCI World"], axis=1),
}
PANELS = ("market", "all-returns", "all-alphas", "all-flags")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    environment = {
        "SHORTLIST_DATA": str(tmp_path_factory.mktemp("data")),
        "PYTHONWARNINGS": "error::RuntimeWarning",
    }
    with serving(environment) as (url, _):
        yield url


def figures_in(value):
    if isinstance(value, dict) and "layout" in value:
        return [go.Figure(value)]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [figure for part in parts for figure in figures_in(part)]


def shown(answer, id="page"):
    assert answer.ok and "sideUpdate" not in answer.json()
    children = answer.json()["response"][id]["children"]
    assert {trace.type for figure in figures_in(children) for trace in figure.data} <= {"scatter", "bar"}
    said = text_of(children)
    assert "nan" not in said.replace("inan", "") and "cannot be shown" not in said
    return said


@pytest.mark.parametrize("name", FILES)
def test_both_pages_draw_on_awkward_data(url, name):
    client = Client(url)
    assert "redraw" in client.upload(FILES[name].to_csv().encode()).text
    opening = "Fund 0 made" if name == "one manager" else "equal capital is assumed"
    assert opening in shown(client.page("performance"))
    for panel in PANELS:
        shown(client.call("performance-view", {"performance-view": {}, f"{panel}-summary": 1}, panel), panel)
    for manager in FILES[name].columns[:2]:
        assert manager in shown(client.page(manager_path(manager)))
    assert all(client.session.get(f"{url}download/{each}.csv").ok for each in ("returns", "alphas"))


def test_a_summary_says_what_to_add(url):
    client = Client(url)
    client.upload(summary_csv([0.1, 0.9, 0.4, 0.3, 1.2]).encode())
    assert "Add a file with a date in each row" in shown(client.page("performance"))
    page = shown(client.page(f"manager/{id_of('Fund 1')}"))
    assert "add its returns" in page and "Fund 1's record of 0.90" in page
    assert "not in this data" in client.page(manager_path("Nobody")).text


def test_a_manager_too_new_to_rank_has_a_page(url):
    client, frame = Client(url), changed(with_index(), slice(0, 57), 0)
    client.upload(frame.to_csv().encode())
    page, made = shown(client.page(manager_path("Fund 0"))), (1 + frame["Fund 0"]).prod() - 1
    assert "Fund 0 has no estimate" in page and f"{abs(made):.1%} from October 2014 to December 2014" in page


@pytest.mark.parametrize("fault", FAULTS)
def test_every_flag_names_its_manager_and_gives_a_figure(fault):
    rng, (kinds, spoil), flags = np.random.default_rng(1), FAULTS[fault], []
    while not flags:
        returns, index = clean_platform("clusters", 120)(rng)
        performance = performance_of(spoil(returns.iloc[:, :12].copy(), index, rng), index)
        flags = [flag for flag in performance.flags.get(0, []) if flag.kind in kinds]
    said = flag_sentence(performance, flags[0])
    assert said.startswith("Fund 0 ") and any(map(str.isdigit, said[6:])) and set(kinds) <= set(SENTENCES)


def test_the_monthly_grid_and_results_since_hired_are_those_of_pandas():
    frame = daily()
    track = performance_of(frame.iloc[:, :3], frame.iloc[:, 3:]).track(0)
    cells = {column.label: column.cells for column in monthly_table(track).columns}
    assert cells["Year"] == ["2021", "2020", "2019"] and cells["Jan"][2] is None
    assert cells["Mar"][1] == pytest.approx((1 + frame.loc["2020-03", "Fund 0"]).prod() - 1)
    assert [cells["Total"][1], cells["MSCI World"][1]] == pytest.approx(
        (1 + frame.loc["2020"]).prod().iloc[[0, 3]] - 1
    )
    periods, own, _ = periods_table(track, track.since(np.datetime64("2021-01-01"))).columns
    assert own.cells[periods.cells.index("Since hired")] == pytest.approx(
        (1 + frame.loc["2021", "Fund 0"]).prod() - 1
    )


@pytest.fixture
def command(tmp_path, capfd):
    def call(frame, *flags, name="performance"):
        frame.to_csv(tmp_path / "returns.csv")
        status, said = run([name, str(tmp_path / "returns.csv"), *flags]), capfd.readouterr()
        return json.loads(said.out) if "--json" in flags and not status else said.out + said.err

    return call


def test_the_command_gives_the_promised_keys_before_cash(command):
    frame = with_index()
    result, own = command(frame, "--cash", "6%", "--json"), frame["Fund 0"]
    value, first = (1 + own).cumprod(), result["managers"][0]
    expected = {
        "return_3m": (1 + own[-3:]).prod() - 1,
        "return_ytd": (1 + own["2014"]).prod() - 1,
        "return_12m": (1 + own[-12:]).prod() - 1,
        "annual_return": value.iloc[-1] ** (1 / 5) - 1,
        "volatility": own.std() * 12**0.5,
        "max_drawdown": (value / value.cummax().clip(lower=1)).min() - 1,
        "drawdown": value.iloc[-1] / max(value.max(), 1) - 1,
    }
    assert {key: first[key] for key in expected} == pytest.approx(expected)
    assert (result["as_of"], first["name"], first["flags"]) == ("2014-12-31", "Fund 0", [])
    assert result["platform"]["return_3m"] == pytest.approx((1 + frame.iloc[-3:, :6].mean(axis=1)).prod() - 1)
    beta, alpha = np.polyfit(frame["MSCI World"] - 0.005, own - 0.005, 1)
    fitted = command(frame, "--cash", "6%", "--json", name="fit")["managers"][0]
    assert [fitted["beta"], fitted["alpha"]] == pytest.approx([beta, 12 * alpha], abs=2e-4)


def test_the_command_takes_a_benchmark_and_speaks_plainly(command):
    frame = with_index().assign(
        **{"FTSE 100": returns_in("clean", np.random.default_rng(5), 1, 60)[0]["Fund 0"]}
    )
    assert "while MSCI World" in command(frame) and "while FTSE 100" in command(
        frame, "--benchmark", "FTSE 100"
    )
    assert "is not a benchmark" in command(frame, "--benchmark", "Fund 1")
    assert "no manager has the strategy" in command(frame, "--benchmark", "Macro=FTSE 100")
    summary = pd.DataFrame({"sharpe": [1, 0.2], "years": 3}, pd.Index(["A", "B"], name="name"))
    assert "Add a file" in command(summary, "--json")


@pytest.mark.parametrize(
    ("label", "cells", "shown"),
    [
        ("Mgmt fee", ["0.0175", "0.02", ""], "1.75%"),
        ("Perf fee", ["0.2", "0", "0.3"], "20%"),
        ("Management fee", ["0.5", "0.25", "0.04"], "0.5"),
        ("Management fee (%)", ["0.03", "0.04", "0.05"], "0.03"),
        ("Perf fee", ["20%", "15%", "waived"], "20%"),
    ],
)
def test_fees_that_are_plainly_fractions_show_as_percentages(label, cells, shown):
    roster = Roster.of(["A", "B", "C"], other={label: np.array(cells, dtype=object)})
    assert terms(roster, 0, np.nan) == {label: shown}


def test_terms_are_only_those_that_were_given():
    facts = {
        "capital": [26],
        "notice_days": [90],
        "lock_up_end": [np.datetime64("2007-12-01")],
        "open_to_new": [False],
    }
    roster = Roster.of(["A"], money="$m", other={"Fee": np.array(["2%"])}, **facts)
    assert terms(roster, 0, 26) == {
        "Status": "Held",
        "Capital": "$26m",
        "Open to new money": "No",
        "Lock-up ends": "1 December 2007",
        "Notice": "90 days",
        "Fee": "2%",
    }
    assert terms(Roster.of(["A"]), 0, np.nan) == {}


def test_a_real_book_against_plain_pandas(real_data, capfd):
    book = real_data / "two_quarters" / "platform_2006Q3.xlsx"
    assert run(["performance", str(book), "--json"]) == 0
    result = json.loads(capfd.readouterr().out)
    managers = {each["name"]: each for each in result["managers"]}
    returns, facts, factors = pd.read_excel(book, None, index_col=0, engine="openpyxl").values()

    norland, oakley = managers["Norland Futures"], managers["Oakley Equity"]
    assert norland["return_12m"] == pytest.approx((1 + returns["Norland Futures"][-12:]).prod() - 1)
    assert "Norland Futures lost 20.3% in 12 months" in norland["flags"][0]
    market = factors[["Mkt-RF", "SMB", "HML"]].assign(alpha=1 / 12)
    fit = np.linalg.lstsq(market, returns["Oakley Equity"] - returns["RF"])[0]
    assert [oakley["beta"], oakley["alpha"]] == pytest.approx(fit[[0, 3]])

    invested = (
        returns.index.to_period("M").start_time.to_numpy()[:, None] >= facts["Invested since"].to_numpy()
    )
    capital = returns[facts.index].notna() * invested * facts["Capital ($m)"]
    platform = ((returns[facts.index] * capital).sum(axis=1) / capital.sum(axis=1)).dropna()
    assert result["platform"]["total_return"] == pytest.approx((1 + platform).prod() - 1)


def test_a_benchmark_that_stops_early_is_not_compared_and_says_so(command):
    said = command(changed(with_index(), slice(-3, None), -1))
    assert "while MSCI World" not in said and "MSCI World has no return for December 2014" in said


def test_every_listing_of_managers_can_be_filtered_by_strategy():
    returns = with_index()
    returns["Fund 3"] = returns["Fund 3"].abs()
    found = performance_of(returns.iloc[:, :-1], returns.iloc[:, -1:], strategy=list("ABABAB"))
    for build in (returns_table, alphas_table, flags_table):
        cells = {column.key: list(column.cells) for column in build(found).columns}
        assert "Fund 3" in cells["name"]
        assert cells["strategy"] == ["AB"[int(name[-1]) % 2] for name in cells["name"]]


@pytest.mark.parametrize("cash", [None, "excess"])
def test_nothing_is_said_to_beat_cash_unless_cash_is_known(cash):
    returns = with_index().iloc[:, :-1]
    losing = review_from((returns - 0.03).to_csv(), {"cash": cash} if cash else {})
    steady = Performance(review_from(returns.abs().to_csv(), {"cash": cash} if cash else {}))
    allocation = Allocation(losing)
    sentences = [
        decision.plan_finding("it", allocation.multiplied),
        decision.plan_detail(allocation.multiplied),
        decision.suggestion_finding(allocation),
        decision.compared(losing),
        next(flag_sentence(steady, flag) for flag in steady.all_flags if flag.kind == "steady"),
    ]
    assert ["cash" in each for each in sentences] == [bool(cash)] * 5


def test_a_likeness_says_how_long_it_was_measured_over():
    returns = with_index().iloc[:, :-1]
    returns["Fund 1"] = (returns["Fund 0"] + returns["Fund 1"] / 10).iloc[-14:]
    alike = returns["Fund 0"].corr(returns["Fund 1"])
    said = closest_finding(performance_of(returns), 0)
    assert said.endswith(f"Fund 1, with a correlation of {alike:.2f} over 14 months.")


def test_only_managers_names_lead_to_a_page(monkeypatch):
    monkeypatch.setattr("components.shell.widgets.link_to", str)
    review = review_from(with_index().to_csv())
    parts = linked_finding("Fund 0 trailed MSCI World.", review).children
    assert [part.children for part in parts if not isinstance(part, str)] == ["Fund 0"]
