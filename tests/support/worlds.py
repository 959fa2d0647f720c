"""Simulated returns with a known truth."""

import numpy as np
import pandas as pd

import core

# Each world's correlation between all managers, and the further correlation within each of five clusters.
WORLDS = {
    "clean": (0, 0),
    "correlated": (0.4, 0),
    "clusters": (0.1, 0.5),
    "smoothed": (0, 0),
    "ragged": (0.1, 0.5),
    "fat tails": (0.4, 0),
}
RUN_IN = 20
VOLATILITY = 0.03  # monthly


def true_correlation(world, managers=50):
    common, cluster = WORLDS[world]
    group = np.arange(managers) % 5
    return np.where(np.eye(managers, dtype=bool), 1, common + cluster * (group[:, None] == group))


def returns_in(world, rng, managers=50, months=None):
    """Monthly returns, and the true Sharpe ratios, which are N(0.5, 0.4²)."""
    months = months or (120 if world == "ragged" else 36)
    common, cluster = WORLDS[world]
    truth, rows = 0.5 + 0.4 * rng.standard_normal(managers), months + RUN_IN
    luck = np.sqrt(1 - common - cluster) * rng.standard_normal((rows, managers))
    luck += np.sqrt(common) * rng.standard_normal((rows, 1))
    luck += np.sqrt(cluster) * rng.standard_normal((rows, 5))[:, np.arange(managers) % 5]
    if world == "fat tails":
        luck *= np.sqrt(2 / rng.chisquare(4, (rows, 1)))
    returns = VOLATILITY * (luck + truth / np.sqrt(12))
    if world == "smoothed":
        for month in range(1, rows):
            returns[month, : managers // 5] = returns[month - 1 : month + 1, : managers // 5].mean(axis=0)
    returns = returns[RUN_IN:]
    if world == "ragged":
        length = rng.integers(12, months + 1, managers)
        end = np.where(rng.random(managers) < 0.7, months, rng.integers(length, months + 1))
        month = np.arange(months)[:, None]
        returns[(month < end - length) | (month >= end)] = np.nan
    dates = pd.date_range("2010-01-31", periods=months, freq="ME", name="Date")
    return pd.DataFrame(returns, dates, [f"Fund {number}" for number in range(managers)]), truth


def calibration(world, platforms, seed):
    """Coverage over all managers and of the top record, then squared error: ours, then uncorrected."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(platforms):
        returns, truth = returns_in(world, rng)
        records = core.measure(returns, confirmed=returns.columns)
        fits = (
            core.fit(records.estimate, records.se, corr=records.corr),
            core.fit(records.sharpe, records.years**-0.5),
        )
        for post in fits:
            low, high = post.interval()
            held = (low < truth) & (truth < high)
            rows.append([held.mean(), held[records.sharpe.argmax()], np.mean((post.mean - truth) ** 2)])
    return np.mean(rows[::2], axis=0), np.mean(rows[1::2], axis=0)
