import json
import os
import subprocess
import sys

import pytest

from components.commands.parser import run
from tests.support.reviews import summary_csv
from tests.support.server import ROOT

RETURNS = str(ROOT / "assets" / "examples" / "returns.csv")


@pytest.fixture
def shortlist(capfd):
    def call(*arguments):
        return run([str(each) for each in arguments]), *capfd.readouterr()

    return call


def test_json_for_the_seeded_platform():
    result = json.loads(subprocess.check_output([sys.executable, ROOT / "app.py", "fit", "--json"]))
    best = result["managers"][18]
    expected = {
        "sharpe": 2.407,
        "years": 3,
        "se": 0.577,
        "mean": 1.105,
        "low": 0.402,
        "high": 2.016,
        "eb_mean": 1.145,
    }
    assert {name: best[name] for name in expected} == pytest.approx(expected, abs=1e-3)
    assert (best["name"], round(best["p_best"], 2), result["excluded"], result["notes"]) == (
        "Manager 19",
        0.25,
        [],
        [],
    )
    assert [result["tau"][name] for name in ("mean", "low", "high")] == pytest.approx(
        [0.393, 0.081, 0.661], abs=1e-3
    )


@pytest.mark.parametrize(
    ("flags", "mean"),
    [
        ("--prior student-t --nu 10", 1.168),
        ("--prior laplace", 1.273),
        ("--tau 0.2", 0.712),
        ("--tau 0", 0.509),
        ("--years 10", 2.034),
    ],
)
def test_assumptions(shortlist, flags, mean):
    assert json.loads(shortlist("fit", "--json", *flags.split())[1])["managers"][18]["mean"] == pytest.approx(
        mean, abs=1e-3
    )


def test_overrides_and_focus(shortlist):
    status, out, _ = shortlist(
        "fit",
        RETURNS,
        "--exclude",
        "Example A",
        "--cash",
        "2%",
        "--start",
        "2020",
        "--focus",
        "Example C",
        "--prior",
        "nonparametric",
    )
    assert status == 0
    assert all(
        words in out
        for words in ("Example C has the", "Excluded by the analyst", "Cash: 2% a year", "too confident")
    )


def test_read_and_backtest(shortlist):
    assert "column “Cash”" in shortlist("read", RETURNS)[1]
    assert "Everyone is average" in shortlist("backtest")[1]
    assert json.loads(shortlist("backtest", RETURNS, "--json")[1])["windows"] == 4


def test_a_question_names_its_flag(shortlist, tmp_path):
    (tmp_path / "a.csv").write_text("name,sharpe,length\nA,1,36\nB,0.5,24\n")
    status, out, error = shortlist("fit", tmp_path / "a.csv")
    assert (status, out) == (2, "") and "--role length=months" in error
    assert (
        json.loads(shortlist("fit", tmp_path / "a.csv", "--role", "length=months", "--json")[1])["managers"][
            0
        ]["years"]
        == 3
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "fit nowhere.csv",
        "fit --tau -1",
        "fit --years 0",
        "fit --prior other",
        "fit --focus Nobody",
        "fit --cash 2%",
        "pack --out a.pdf",
        "pack --out /nowhere/a.html",
        "health --port 1",
    ],
)
def test_a_refusal_is_one_line_and_status_2(shortlist, arguments):
    status, out, error = shortlist(*arguments.split())
    assert (status, out, error.count("\n")) == (2, "", 1)


def test_a_name_cannot_command_the_terminal(shortlist, tmp_path):
    (tmp_path / "a.csv").write_text(summary_csv([1, 0.5], ["\x1b[2JA", "B"]))
    assert "?[2JA" in shortlist("fit", tmp_path / "a.csv")[1]


def test_core_needs_no_web_library():
    code = (
        "import pkgutil, sys, core; [__import__(m.name) for m in pkgutil.walk_packages(core.__path__,"
        " 'core.')];print({'dash', 'plotly', 'flask', 'components'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_minus_signs_survive_a_narrow_encoding():
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "−0." in subprocess.check_output([sys.executable, ROOT / "app.py", "fit"], env=narrow).decode()


def test_allocate(shortlist, tmp_path):
    (book := tmp_path / "book.csv").write_text(
        "name,sharpe,years,capital,vol,strategy\n"
        + "".join(f"Fund {n},{n / 4},9,50,10,{'Macro' if n < 4 else 'Equity'}\n" for n in range(8))
    )
    flags = "--flow", "20m", "--band", "macro=45:", "--propose", "redeem Fund 0, put 70m into Fund 7"
    result = json.loads(shortlist("allocate", book, "--json", *flags)[1])
    after = [each["suggested"] for each in result["holdings"]]
    assert sum(after) == pytest.approx(420) and sum(after[:4]) >= 0.45 * 420
    assert sum(each["suggested"] - each["current"] for each in result["trades"]) == pytest.approx(20)
    assert all(each["reason"] and each["notice_by"] is None for each in result["trades"])
    assert result["before"]["volatility"] == pytest.approx(0.1 / 8**0.5)
    assert result["after"]["sharpe"] == pytest.approx(
        result["after"]["return"] / result["after"]["volatility"]
    )
    assert [each["proposed"] for each in result["proposal"]["trades"]] == [0, 120]
    assert (
        "Macro would be 35.7% of the capital, below its band's 45%." in shortlist("allocate", book, *flags)[1]
    )
    status, _, error = shortlist("allocate", book, "--band", "Credit=1:2")
    assert status == 2 and "The data have Equity and Macro" in error
