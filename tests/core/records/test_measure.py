import tracemalloc

import numpy as np
import pandas as pd
import pytest

import core
from core.records import shared_luck
from tests.support.worlds import WORLDS, calibration, returns_in


@pytest.mark.parametrize("world", WORLDS)
def test_intervals_hold(world):
    """A guard on 300 platforms; benchmarks/calibration.py measures 2,000."""
    _, (everyone, top, error), (_, _, uncorrected_error) = calibration(world, 300, seed=1)
    assert 0.93 <= everyone <= 0.97
    assert top >= 0.91
    assert error < 1.03 * uncorrected_error


def test_raw_sharpe_is_a_spreadsheets():
    returns, _ = returns_in("ragged", np.random.default_rng(0))
    records = core.measure(returns[::-1])
    assert records.sharpe == pytest.approx(returns.mean() / returns.std() * np.sqrt(12))
    assert records.years == pytest.approx(returns.count() / 12)
    assert list(records.roster.closed) == list(returns[-4:].isna().all())


@pytest.mark.parametrize(
    ("freq", "per_year"),
    [("B", 252), ("D", 365), ("W-FRI", 52), ("BME", 12), ("MS", 12), ("QE", 4), ("YE", 1)],
)
def test_the_error_follows_years_not_rows(freq, per_year):
    dates = pd.date_range("1990-01-01", periods=20 * per_year, freq=freq)
    records = core.measure(pd.DataFrame(np.random.default_rng(0).normal(0, 0.01, (dates.size, 6)), dates))
    assert records.years == pytest.approx(20)
    assert records.se == pytest.approx(20**-0.5, rel=0.2)


def test_smoothing_is_found_and_undone():
    returns, _ = returns_in("smoothed", np.random.default_rng(0), months=600)
    records = core.measure(returns)
    assert records.autocorrelation[:10] == pytest.approx(0.5, abs=0.1)
    assert (records.estimate / records.sharpe)[:10].mean() == pytest.approx(np.sqrt(1 / 3), abs=0.04)
    assert records.estimate[10:] == pytest.approx(records.sharpe[10:], abs=0.03)


def test_errors_are_correlated_only_through_shared_months():
    returns, _ = returns_in("correlated", np.random.default_rng(0), managers=20, months=600)
    returns.iloc[:300, 0] = returns.iloc[300:, 1] = np.nan
    corr = core.measure(returns).corr
    assert corr[0, 1] == pytest.approx(0, abs=0.03)
    assert corr[0, 2:].mean() / corr[2, 3:].mean() == pytest.approx(np.sqrt(0.5), abs=0.08)


def test_the_factor_form_gives_the_full_matrixs_answer(monkeypatch):
    returns, _ = returns_in("clusters", np.random.default_rng(0), managers=300, months=60)
    full = core.measure(returns)
    monkeypatch.setattr(shared_luck, "MOST_FOR_FULL_MATRIX", 100)
    factored = core.measure(returns)
    first, second = (core.fit(each.estimate, each.se, corr=each.corr) for each in (full, factored))
    assert not isinstance(factored.corr, np.ndarray)
    assert np.std(first.mean - second.mean) < 0.15 * first.sd.mean()
    assert second.sd == pytest.approx(first.sd, rel=0.1)


def test_no_square_matrix_is_built_for_a_large_platform():
    returns, _ = returns_in("clusters", np.random.default_rng(0), managers=12_000)
    tracemalloc.start()
    records = core.measure(returns)
    assert core.fit(records.estimate, records.se, corr=records.corr).p_best.sum() == pytest.approx(1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000**2 * 8 / 5


def test_unusable_input_is_named():
    returns, _ = returns_in("clean", np.random.default_rng(0), managers=6)
    with pytest.raises(core.InputError, match="DatetimeIndex"):
        core.measure(returns.reset_index(drop=True))
    with pytest.raises(core.InputError, match="dates as the index"):
        core.measure(returns.assign(note="text"))
    returns.iloc[:30, 2] = np.nan
    assert [each.name for each in core.measure(returns).excluded] == ["Fund 2"]
