"""Made-up funds whose true returns are known, and the figures that vendors print for them."""

import numpy as np
import pandas as pd
import pytest

from tests.support.reading import platform_of

NAMES = ["Alder", "Birch", "Cedar"]
MONTHS = pd.date_range("2019-12-31", periods=49, freq="ME", name="Date")


def true_returns(seed=0, dates=MONTHS, names=NAMES, volatility=0.02):
    """The first row is the launch, and has none."""
    draws = np.random.default_rng(seed).normal(volatility / 5, volatility, (len(dates), len(names)))
    return pd.DataFrame(draws.round(4), dates, names).mask(
        lambda frame: frame.index.to_series().eq(dates[0]), axis=0
    )


def grown(returns, start=100):
    return start * (1 + returns.fillna(0)).cumprod()


def paying(returns, every=3, share=0.015):
    """NAVs that fall by a distribution every few periods, and those distributions."""
    paid = share * (np.arange(len(returns)) % every == 0)[:, None] * returns.notna()
    navs = 100 * ((1 + returns.fillna(0)) * (1 - paid)).cumprod()
    return navs, navs * paid / (1 - paid)


def as_long(**figures):
    """A row for each date and fund, and a column for each figure."""
    columns = {header: frame.stack() for header, frame in figures.items()}
    return pd.DataFrame(columns).rename_axis(["Date", "Fund"]).round(6).reset_index()


def as_wide(stacked=True, **figures):
    """Each fund's figures side by side, under two rows of headers or one."""
    names = next(iter(figures.values())).columns
    table = pd.DataFrame({(name, label): frame[name] for name in names for label, frame in figures.items()})
    return (table if stacked else table.set_axis(map(" ".join, table.columns), axis=1)).round(6)


def returns_read(content, readback=None, **options):
    """Of the managers, before cash."""
    if isinstance(content, pd.DataFrame) and isinstance(content.index, pd.RangeIndex):
        content = content.to_csv(index=False)
    platform = platform_of(content, readback, **options)
    frame = pd.DataFrame(platform.returns.total, platform.returns.periods, platform.roster.names)
    return frame.loc[:, platform.roster.kind == "manager"].dropna(how="all")


def assert_reads(content, expected, readback=None, tolerance=1e-6, **options):
    found, expected = returns_read(content, readback, **options), expected.dropna(how="all")
    assert list(found.columns) == list(expected.columns)
    assert list(found.index) == list(expected.index)
    assert found.to_numpy() == pytest.approx(expected.to_numpy(), abs=tolerance, nan_ok=True)
