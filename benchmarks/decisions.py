"""Whether stated chances come true, what the weights deliver on real returns, and how long they take."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.measuring import duration, print_table
from core.allocation.allocation import Allocation
from core.allocation.risk import RECENT_YEARS
from core.arrays import Floats
from core.evidence.weights import EQUAL, METHODS, OURS, WeightsBacktest, backtest_weights
from tests.support.books import review_with
from tests.support.decisions import outcomes, reversed_share
from tests.support.panels import HEDGE_FUNDS, excess_returns
from tests.support.server import ROOT
from tests.support.worlds import OTHER_WORLDS, WORLDS, returns_in

SEED = 2028  # used for no choice in the method
DATA = ROOT.parent / "shared" / "data"
PLATFORMS = 200
DRAWS, PROGRAMS, MEETINGS = 48, 200, 11  # of the hedge funds
REAL = ("US industries", "EDHEC indices", "Managed futures", "Trend followers")


def chances_row(world: str, found: dict[str, Floats]) -> list[str]:
    mean, traded = {name: values.mean() for name, values in found.items()}, found["traded"] > 0
    pairs = [(found[f"{plan} said"], found[f"{plan} helped"]) for plan in ("doubling", "switch")]
    said, helped = np.hstack(pairs)
    sure = np.abs(said - 0.5) >= 0.4
    pairs.append((found["trades said"][traded], found["trades helped"][traded]))
    return [
        world,
        *(f"{said.mean():.0%} / {helped.mean():.0%}" for said, helped in (pairs[0], pairs[2])),
        f"{np.sum((said[sure] > 0.5) == helped[sure])} of {sure.sum()}",
        f"{found['range held'][traded].mean():.0%}",
        f"{mean['promised']:.2f} / {mean['delivered']:.2f} / {mean['face value']:.2f}",
        f"{mean['false on shortlist']:.1%} / {mean['false on watch list']:.1%}",
        f"{found['past the limit'].sum():.0f} of {found['shortlisted'].sum():.0f};"
        f" {found['watch list past it'].sum():.0f} of {found['watched'].sum():.0f}",
    ]


def chances() -> None:
    headers = [
        "World",
        "Doubling helps: said / true",
        "Suggestion helps: said / true",
        "90% verdicts right",
        "95% range of the gain held",
        "Gain: promised / true / face value's",
        "False picks: shortlist / watch list",
        "Past the 95% limit: shortlists; watch lists",
    ]
    for worlds, drawn in ((("summary", *WORLDS), True), ((*WORLDS, *OTHER_WORLDS), False)):
        print_table(headers, (chances_row(w, outcomes(w, PLATFORMS, SEED, drawn)) for w in worlds))


def mean_risk(allocation: Allocation) -> Floats:
    """skfolio's highest Sharpe ratio, long only under the same cap, with Ledoit and Wolf's covariance."""
    from skfolio.moments import LedoitWolf
    from skfolio.optimization import MeanRisk, ObjectiveFunction
    from skfolio.prior import EmpiricalPrior

    is_open, limits = allocation.portfolio.tradable, allocation.limits
    recent = allocation.review.records.returns.excess[-12 * RECENT_YEARS :, is_open]
    optimiser = MeanRisk(
        objective_function=ObjectiveFunction.MAXIMIZE_RATIO,
        prior_estimator=EmpiricalPrior(covariance_estimator=LedoitWolf()),
        max_weights=limits.cap / limits.total,
    )
    amounts = np.zeros(is_open.size)
    filled = np.where(np.isnan(recent), np.nanmean(recent, axis=0), recent)  # it takes no gaps
    amounts[is_open] = np.maximum(optimiser.fit(filled).weights_, 0)
    return amounts


def unbound(allocation: Allocation) -> Floats:
    """With only the cap, as skfolio has."""
    policy = replace(allocation.review.policy, turnover=100, floor=-100)
    return Allocation(replace(allocation.review, policy=policy)).suggested.amounts


def yearly_sharpe(result: WeightsBacktest) -> Floats:
    """From rolling twelve-month sums, which smoothed returns do not flatter."""
    sums = np.lib.stride_tricks.sliding_window_view(result.returns, 12, axis=0).sum(axis=-1)
    return 12 * result.returns.mean(axis=0) / sums.std(axis=0)


def hedge_fund_platforms() -> Iterator:
    returns, rng = excess_returns(HEDGE_FUNDS, DATA).loc[:"2020-12"], np.random.default_rng(SEED)
    for _ in range(DRAWS):
        yield returns[rng.choice(returns.columns[returns.count() >= 24], PROGRAMS, replace=False)].dropna(
            how="all"
        )


def real_panels() -> None:
    methods = METHODS | {"skfolio": mean_risk, "Shortlist, unbound": unbound}
    ours, equal = list(methods).index(OURS), list(methods).index(EQUAL)
    results = [backtest_weights(review_with(each), methods, MEETINGS) for each in hedge_fund_platforms()]
    delivered = np.array([each.delivered.sharpe for each in results])
    columns = {
        "Promised": (np.mean([each.promised for each in results], axis=0), ".2f"),
        "Delivered": (delivered.mean(axis=0), ".2f"),
        "By yearly returns": (np.mean([yearly_sharpe(each) for each in results], axis=0), ".2f"),
        "Return over cash": (np.mean([each.delivered.annual_return for each in results], axis=0), ".1%"),
        "Moved a year": (np.mean([each.turnover for each in results], axis=0), ".0%"),
        f"Shortlist ahead, of {DRAWS}": ((delivered[:, [ours]] > delivered).sum(axis=0), "d"),
    }
    print_table(
        ["Weights", *columns],
        (
            [name, *(f"{values[at]:{form}}" for values, form in columns.values())]
            for at, name in enumerate(methods)
        ),
    )
    others = {name: backtest_weights(review_with(excess_returns(name, DATA)), methods) for name in REAL}
    print_table(
        ["Panel", *methods, "Gain: promised / delivered"],
        (
            [
                name,
                *(f"{each:.2f}" for each in result.delivered.sharpe),
                " / ".join(
                    f"{each[ours] - each[equal]:+.2f}" for each in (result.promised, result.delivered.sharpe)
                )
                + f" ± {2 * result.error_of_gap(ours, equal):.2f}",
            ]
            for name, result in others.items()
        ),
    )


def reversals() -> None:
    rng = np.random.default_rng(SEED)

    def share(world: str, turnover: float) -> str:
        platforms = (returns_in(world, rng, months=63)[0] for _ in range(40))
        undone, traded = np.sum(
            [reversed_share(each, np.full(50, 20.0), turnover=turnover) for each in platforms], 0
        )
        return f"{undone / traded:.1%}"

    worlds = ("clean", "correlated", "clusters")
    print_table(
        ["Undone a quarter later", *worlds],
        ([f"{most}% may move", *(share(w, most) for w in worlds)] for most in (20, 100)),
    )


def speed_row(managers: int) -> list[str]:
    rng, times = np.random.default_rng(SEED), []
    for _ in range(5 if managers < 1000 else 1):
        facts = {"capital": rng.uniform(5, 90, managers).round(), "open_to_new": rng.random(managers) > 0.1}
        returns = returns_in("clusters", rng, managers, 120)[0] * rng.uniform(0.3, 2, managers)
        start, review = time.process_time(), review_with(returns, facts)
        _ = review.posterior.sd
        fitted = time.process_time()
        _ = Allocation(review).suggested.trades
        times.append([fitted - start, time.process_time() - fitted])
    fit, trades = np.median(times, axis=0)
    return [f"{managers:,}", duration(trades), f"{trades / fit:.1f}"]


def run() -> None:
    print_table(["Managers", "Trades", "Times the reading and fit"], map(speed_row, (50, 250, 5000)))
    reversals()
    if DATA.exists():
        real_panels()
    chances()
