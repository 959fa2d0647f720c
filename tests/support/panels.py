"""The public panels of real returns, in excess of Treasury bills, and the walk-forward test on each."""

import io
from itertools import takewhile

import numpy as np
import pandas as pd

from core.evidence.backtest import DESIGNS, Backtest, trial_at, year_ends
from core.records.frames import platform_of
from core.records.measurement import Measurement

HEDGE_FUNDS = "Hedge funds"
DRAWN_FROM, DRAWN = np.datetime64("2009-12-01"), 90


def french(path):
    """The first table of a file from Kenneth French's library."""
    lines = path.read_text().splitlines()
    header = next(row for row, line in enumerate(lines) if line.startswith(","))
    rows = takewhile(lambda line: line.strip()[:6].isdigit(), lines[header + 1 :])
    table = pd.read_csv(io.StringIO("\n".join([lines[header], *rows])), index_col=0)
    table.index = pd.to_datetime(table.index.astype(str), format="%Y%m")
    return (table.where(table > -99) / 100).to_period("M")


def monthly(path, **options):
    return pd.read_csv(path, index_col=0, parse_dates=True, **options).to_period("M")


def hedge_funds(folder):
    """Exact zeros are missing, and a program with a month beyond ±100% is dropped."""
    table = monthly(folder / "hedge_funds_returns.csv")
    return table.where(table != 0).loc[:, ~(table.abs() > 1).any()]


def pensions(folder):
    values = pd.read_csv(folder / "chile_afp_daily_nav.csv", index_col="Fecha", parse_dates=True)
    return values.resample("ME").last().pct_change().to_period("M")


PANELS = {
    HEDGE_FUNDS: hedge_funds,
    "US industries": lambda folder: french(folder / "french_49_industry.CSV").loc["1971":],
    "EDHEC indices": lambda folder: monthly(folder / "edhec_percent_ddmmyyyy.csv", dayfirst=True) / 100,
    "Managed futures": lambda folder: monthly(folder / "cta_altegris_wide_clean.csv"),
    "Trend followers": lambda folder: monthly(folder / "pa_futures_trend.csv").iloc[:, :22],
    "Chilean pensions": pensions,
}


def excess_returns(name, folder):
    table, cash = PANELS[name](folder), french(folder / "french_ff5_factors.csv")["RF"]
    return table.sub(cash.reindex(table.index), axis=0).dropna(how="all")


def walked(name, folder, model, draws=6, seed=0):
    """Every December. The hedge funds are too many for one platform, so each year has `draws` of them."""
    platform, rng = platform_of(excess_returns(name, folder), 12), np.random.default_rng(seed)
    returns, trials = platform.returns, []
    for cut in year_ends(returns, *DESIGNS[0]):
        platforms = [platform]
        if name == HEDGE_FUNDS:
            known = np.flatnonzero(returns.present[:cut].sum(axis=0) >= 24)
            count = draws * (returns.periods[cut - 1] >= DRAWN_FROM)
            platforms = [platform.select(rng.choice(known, DRAWN, replace=False)) for _ in range(count)]
        trials += [trial_at(cut, each, Measurement(), model) for each in platforms]
    return Backtest(list(filter(None, trials)), DESIGNS[0][1])


def figures(result):
    """The model's squared error over that of "everyone is average", its mean error, and its coverage."""
    return result.error[-1] / result.error[1], result.bias[-1], result.coverage[-1]
