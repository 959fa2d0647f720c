"""Simulated returns with a known truth."""

import numpy as np
import pandas as pd

import core
from core.model.model import Model
from core.posterior.families.normal import NormalPrior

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
    return frame(returns), truth


def frame(returns):
    dates = pd.date_range("2010-01-31", periods=len(returns), freq="ME", name="Date")
    return pd.DataFrame(returns, dates, [f"Fund {number}" for number in range(returns.shape[1])])


def earned(truth, luck):
    return frame(VOLATILITY * (luck + truth / np.sqrt(12)))


def ages(rng, managers, months=120):
    """In months, of managers who start at any time up to two years from the end."""
    return np.arange(months)[:, None] - rng.integers(0, months - 24, managers)


def market(rng, managers, low, high, ragged=False):
    """Managers earn a premium through their correlation with it, and a little of their own."""
    months, correlation = 120 if ragged else 60, rng.uniform(low, high, managers)
    rest = np.sqrt(1 - correlation**2)
    truth = correlation * rng.normal(0.4, 0.25) + rest * rng.normal(0.1, 0.3, managers)
    luck = correlation * rng.standard_normal((months, 1)) + rest * rng.standard_normal((months, managers))
    return earned(truth, np.where(ages(rng, managers) < 0, np.nan, luck) if ragged else luck), truth, None


def strategies(rng, managers, labelled):
    """Five, whose means differ more than their managers do, over ten years."""
    group = np.arange(managers) % 5
    truth = rng.normal(0.5, 0.4, 5)[group] + rng.normal(0, 0.25, managers)
    luck = rng.multivariate_normal(
        np.zeros(managers), true_correlation("clusters", managers), 120, method="cholesky"
    )
    returns = earned(truth, luck)
    return returns, truth, pd.Series(group, returns.columns) if labelled else None


def independent(rng, truth):
    return earned(truth, rng.standard_normal((60, truth.size))), truth, None


def share_classes(rng, managers):
    """Three of each fund, whose fees are 0.5% a year apart, with a little noise between them."""
    funds = managers // 3
    truth = (rng.normal(0.5, 0.4, (funds, 1)) - 0.005 * np.arange(3) / (VOLATILITY * np.sqrt(12))).ravel()
    luck = rng.standard_normal((60, funds)).repeat(3, axis=1) + rng.normal(0, 0.02, (60, truth.size))
    return earned(truth, luck), truth, None


def flattered(rng, managers, ragged=True):
    """The first two years run 0.8 above the truth."""
    truth, age = rng.normal(0.5, 0.4, managers), ages(rng, managers) if ragged else np.arange(60)[:, None]
    luck = np.where(age < 0, np.nan, rng.standard_normal((len(age), managers)))
    return earned(truth + 0.8 * (age < 24), luck), truth, None


def drifting(rng, managers, months=96, passing=0.7):
    """Skill has variance 0.3, most of which forgets itself over two years. The truth is what one who knew
    today's skill would expect of the next three years."""
    kept, state = np.exp(-1 / 24), np.empty((months, managers))
    state[0] = rng.standard_normal(managers)
    for month in range(1, months):
        state[month] = kept * state[month - 1] + np.sqrt(1 - kept**2) * rng.standard_normal(managers)
    lasting, state = rng.normal(0.5, np.sqrt(0.3 * (1 - passing)), managers), np.sqrt(0.3 * passing) * state
    truth = lasting + state[-1] * np.mean(kept ** np.arange(1, 37))
    return earned(lasting + state, rng.standard_normal((months, managers))), truth, None


# Worlds whose skill is not one normal population. Each gives returns, the truth, and labels or None.
OTHER_WORLDS = {
    "market": lambda rng, k: market(rng, k, 0.1, 0.85),
    "close market": lambda rng, k: market(rng, k, 0.65, 0.97),
    "close market, ragged": lambda rng, k: market(rng, k, 0.65, 0.97, ragged=True),
    "strategies": lambda rng, k: strategies(rng, k, labelled=False),
    "strategies, labelled": lambda rng, k: strategies(rng, k, labelled=True),
    "Student-t skill": lambda rng, k: independent(rng, 0.5 + 0.4 * rng.standard_t(3, k) / np.sqrt(3)),
    "share classes": share_classes,
    "early years": flattered,
    "early years, one start": lambda rng, k: flattered(rng, k, ragged=False),
    "drifting skill": drifting,
    "skewed skill": lambda rng, k: independent(rng, 0.1 + rng.exponential(0.4, k)),
    "two-point skill": lambda rng, k: independent(rng, np.where(rng.random(k) < 0.1, 1.5, 0.3)),
    "equal skill": lambda rng, k: independent(rng, np.full(k, 0.5)),
    "one star": lambda rng, k: independent(rng, np.where(np.arange(k) == 0, 2.0, 0.3)),
}


def records_in(world, rng, managers=50):
    returns, truth, labels = (
        OTHER_WORLDS[world](rng, managers)
        if world in OTHER_WORLDS
        else (*returns_in(world, rng, managers), None)
    )
    return core.measure(returns, confirmed=returns.columns, strategies=labels), truth


def calibration(world, platforms, seed, managers=50):
    """Coverage over all managers and of the top record, then squared error: of the full model, of the plain
    one, and of the plain one on records with no corrections."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(platforms):
        records, truth = records_in(world, rng, managers)
        plain = Model(NormalPrior(), plain=True).fit(records)
        for post in (core.assess(records), plain, core.fit(records.sharpe, records.years**-0.5)):
            low, high = post.interval()
            held = (low < truth) & (truth < high)
            rows.append([held.mean(), held[records.sharpe.argmax()], np.mean((post.mean - truth) ** 2)])
    return np.reshape(rows, (platforms, 3, 3)).mean(axis=0)
