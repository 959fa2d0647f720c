"""Platforms with references and facts, built straight from DataFrames."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.book.book import Book
from core.performance.performance import Performance
from core.platform.roster import Roster
from core.reading.readback import ReadBack
from core.records.frames import platform_of
from core.records.measure import records_of
from core.records.measurement import Measurement
from core.review.dataset import Dataset
from core.review.review import Review
from core.source import Source
from tests.support.worlds import returns_in


def review_of(
    managers, benchmarks=None, factors=None, cash=None, settings=None, money="", other=None, **facts
):
    """Each fact is a list, in the order of the managers."""
    parts = {"manager": managers, "benchmark": benchmarks, "factor": factors}
    parts = {kind: pd.DataFrame(part) for kind, part in parts.items() if part is not None}
    platform = platform_of(pd.concat(parts.values(), axis=1, sort=True))
    kinds = [kind for kind, part in parts.items() for _ in part]
    blanks = Roster.of(platform.roster.names[managers.shape[1] :])
    facts = {fact: [*values, *getattr(blanks, fact)] for fact, values in facts.items()}
    returns = platform.reported if cash is None else replace(platform.reported, cash=np.asarray(cash))
    other = {
        label: np.array([*cells, *[""] * len(blanks)], dtype=object) for label, cells in (other or {}).items()
    }
    roster = Roster.of(platform.roster.names, kind=kinds, money=money, other=other, **facts)
    platform = replace(platform, roster=roster, reported=returns, cash="already excess")
    records = records_of(platform, Measurement())
    dataset = Dataset(
        "test", "key", (Source("file", "test"),), {}, ReadBack(), Book(platform), Measurement(), records
    )
    return Review.of(dataset, settings or {})


def performance_of(managers, *references, meetings=(), **more):
    return Performance(review_of(managers, *references, **more), meetings)


def monthly(columns, start="2010-01-31"):
    frame = pd.DataFrame(columns)
    return frame.set_axis(pd.date_range(start, periods=len(frame), freq="ME", name="Date"))


def market_world(rng, managers=40, months=60, factors=1, smoothed=0, world="clusters", skill=0.2):
    """Returns, factors that pay, and each manager's true alpha a year. `skill` is alpha over risk."""
    own, truth = returns_in(world, rng, managers, months)
    own, truth = own + 0.03 * (skill - 0.5) / np.sqrt(12), truth + skill - 0.5
    market = monthly(0.006 + 0.04 * rng.standard_normal((months, factors))).add_prefix("Factor ")
    betas = rng.normal(0, 0.3, (factors, managers)) + 0.6 * np.eye(factors, 1)
    returns = own + market.to_numpy() @ betas
    late = returns.iloc[:, :smoothed]
    returns.iloc[:, :smoothed] = 0.6 * late + 0.4 * late.shift()
    return returns, market, truth * 0.03 * np.sqrt(12)


def alpha_coverage(platforms, seed, **world):
    """Ranges that held, over all managers and for the top raw alpha; squared error over the raw alphas'."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(platforms):
        returns, factors, truth = market_world(rng, **world)
        exposures = performance_of(returns, None, factors).exposures
        raw, shrunk = exposures.regression.alpha, exposures.shrunk
        known = ~np.isnan(shrunk.mean)
        held = (shrunk.low < truth) & (truth < shrunk.high)
        errors = [np.mean((each - truth)[known] ** 2) for each in (shrunk.mean, raw)]
        bias = np.mean((shrunk.mean - truth)[known])
        rows.append([held[known].mean(), held[np.where(known, raw, -np.inf).argmax()], bias, *errors])
    held, top, bias, ours, plain = np.mean(rows, axis=0)
    return held, top, bias, ours / plain


def flag_rates(draw, platforms, seed):
    """The share of active managers given each kind of flag, and any. `draw` gives returns and a benchmark."""
    rng, counts, managers = np.random.default_rng(seed), {"any": 0}, 0
    for _ in range(platforms):
        performance = performance_of(*draw(rng))
        managers += performance.roster.active.sum()
        counts["any"] += len(performance.flags)
        for flag in performance.all_flags:
            counts[flag.kind] = counts.get(flag.kind, 0) + 1
    return {kind: count / managers for kind, count in counts.items()}


def clean_platform(world, months):
    """For `flag_rates`: nothing changes, and nobody smooths."""

    def draw(rng):
        index = monthly({"Index": 0.005 + 0.04 * rng.standard_normal(months)})
        if world == "one market":  # correlations with it of 0.65 to 0.97
            loading = rng.uniform(0.65, 0.97, 50)
            own = returns_in("clean", rng, 50, months)[0]
            return own * np.sqrt(1 - loading**2) + index.to_numpy() * 0.75 * loading, index
        if world == "mixed risk":  # volatilities of 4% to 30%
            return returns_in("clusters", rng, 50, months)[0] * np.geomspace(0.4, 2.9, 50), index
        return returns_in(world, rng, 50, months)[0], index

    return draw


def _changed(returns, rows, values):
    returns.iloc[rows, 0] = values
    return returns


def _put_seller(returns, rng):
    steady = 0.008 + 0.005 * rng.standard_normal(len(returns))
    steady[rng.choice(len(returns), 2, replace=False)] = -0.1
    return _changed(returns, slice(None), steady)


LAST_YEAR, LAST_TWO = slice(-12, None), slice(-24, None)
# What is done to the first manager of a clean platform, and the kinds of flag that should follow.
FAULTS = {
    "Loses 2% a month more for a year": (
        ("loss", "drawdown", "laggard"),
        lambda returns, index, rng: _changed(returns, LAST_YEAR, returns.iloc[LAST_YEAR, 0] - 0.02),
    ),
    "Lost 3% a month more, until a year ago, for 18 months": (
        ("drawdown",),
        lambda returns, index, rng: _changed(returns, slice(-30, -12), returns.iloc[-30:-12, 0] - 0.03),
    ),
    "Volatility goes up 2.5 times": (
        ("volatility",),
        lambda returns, index, rng: _changed(returns, LAST_YEAR, returns.iloc[LAST_YEAR, 0] * 2.5),
    ),
    "Correlation with the index goes from 0 to 0.8": (
        ("correlation",),
        lambda returns, index, rng: _changed(
            returns, LAST_TWO, 0.6 * returns.iloc[LAST_TWO, 0] + 0.6 * index.iloc[LAST_TWO, 0]
        ),
    ),
    "Sells puts, and has crashed twice": (
        ("rare_losses",),
        lambda returns, index, rng: _put_seller(returns, rng),
    ),
    "Reports the average of two months": (
        ("smooth",),
        lambda returns, index, rng: _changed(returns, slice(None), returns.iloc[:, 0].rolling(2).mean()),
    ),
    "Reports 1% a month, give or take 0.4%": (
        ("steady",),
        lambda returns, index, rng: _changed(returns, slice(None), rng.normal(0.01, 0.004, len(returns))),
    ),
    "Is a month late": (("late",), lambda returns, index, rng: _changed(returns, -1, np.nan)),
    "Copies another, at correlation 0.98": (
        ("twin",),
        lambda returns, index, rng: _changed(
            returns, slice(None), returns.iloc[:, 1] + 0.2 * returns.iloc[:, 0]
        ),
    ),
}


def share_caught(fault, platforms, rng):
    (kinds, spoil), caught = FAULTS[fault], 0
    for _ in range(platforms):
        returns, index = clean_platform("clusters", 120)(rng)
        flags = performance_of(spoil(returns.iloc[:, :20].copy(), index, rng), index).flags
        caught += any(flag.kind in kinds for flag in flags.get(0, []))
    return caught / platforms
