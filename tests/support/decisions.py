"""How allocation decisions turn out when the truth is known."""

import numpy as np

from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from tests.support.books import review_with
from tests.support.reviews import review_from, summary_csv
from tests.support.worlds import OTHER_WORLDS, VOLATILITY, WORLDS, returns_in, true_correlation

MANAGERS = 50


def market(rng, world):
    """That world's first draw is each manager's correlation with the market."""
    seed, (low, high) = rng.integers(2**32), (0.1, 0.85) if world == "market" else (0.65, 0.97)
    loadings = np.random.default_rng(seed).uniform(low, high, MANAGERS)
    correlation = np.where(np.eye(MANAGERS, dtype=bool), 1, np.outer(loadings, loadings))
    return *OTHER_WORLDS[world](np.random.default_rng(seed), MANAGERS), correlation


def platform_in(world, rng):
    """Returns, true Sharpe ratios, labels or None, and the true correlation. All volatilities are equal."""
    if world in WORLDS:
        return *returns_in(world, rng), None, true_correlation(world)
    if "market" in world:
        return market(rng, world)
    returns, truth, labels = OTHER_WORLDS[world](rng, MANAGERS)
    if world == "share classes":
        return returns, truth, labels, np.kron(np.eye(truth.size // 3), np.ones((3, 3)))
    return returns, truth, labels, true_correlation("clusters" if world.startswith("strategies") else "clean")


def _review(world, rng, drawn, settings):
    returns, truth, labels, correlation = platform_in("clean" if world == "summary" else world, rng)
    if drawn:
        usual, truth = truth, rng.normal(rng.random(), rng.random(), MANAGERS)
        returns += VOLATILITY * (truth - usual) / np.sqrt(12)
    if world == "summary":
        return (
            review_from(summary_csv(truth + rng.standard_normal(MANAGERS) / np.sqrt(3)), **settings),
            truth,
            correlation,
        )
    facts = {} if labels is None else {"strategy": labels.astype(str).to_numpy()}
    return review_with(returns, facts, confirmed=True, **settings), truth, correlation


def _outcome(review, truth, correlation, rng):
    allocation, ranking = Allocation(review), Ranking(Allocation(review))
    now = allocation.portfolio.current

    def true_sharpe(amounts):
        return amounts @ truth / np.sqrt(amounts @ correlation @ amounts)

    def helped(plan):
        if plan.effect.judged_on_return:
            return (plan.amounts - now) @ truth > 0
        return true_sharpe(plan.amounts) > true_sharpe(now)

    switched = now.copy()
    switched[rng.choice(np.flatnonzero(now), 2, replace=False)] = 0, 2
    plans = {
        "doubling": allocation.multiplied,
        "switch": allocation.plan("", switched),
        "trades": allocation.suggested,
    }
    top, bottom = truth[ranking.shortlist] <= review.hurdle, truth[ranking.watch_list] > review.hurdle
    effect, gain = allocation.suggested.effect, true_sharpe(allocation.suggested.amounts) - true_sharpe(now)
    return {
        **{f"{name} said": plan.effect.chance_it_helps for name, plan in plans.items()},
        **{f"{name} helped": helped(plan) for name, plan in plans.items()},
        "traded": effect.trades,
        "promised": effect.change,
        "delivered": gain,
        "range held": effect.low <= gain <= effect.high,
        "face value": true_sharpe(allocation.at_face_value.amounts) - true_sharpe(now),
        "said best": review.posterior.p_best[review.best],
        "was best": truth.argmax() == review.best,
        "picks": top.size + bottom.size,
        "false picks": top.sum() + bottom.sum(),
        "false on shortlist": top.sum() / max(top.size, 1),
        "false on watch list": bottom.sum() / max(bottom.size, 1),
        "shortlisted": top.size > 0,
        "watched": bottom.size > 0,
        "past the limit": top.sum() > ranking.false_at_worst(ranking.shortlist, "above"),
        "watch list past it": bottom.sum() > ranking.false_at_worst(ranking.watch_list, "below"),
    }


def outcomes(world, platforms, seed, drawn=False, **settings):
    """A dictionary of arrays, an entry a platform.

    `world` is one of WORLDS or OTHER_WORLDS, or "summary". If `drawn`, skill is normal with a centre and a
    spread that are drawn afresh, evenly from 0 to 1, as flat priors suppose.
    """
    rng = np.random.default_rng(seed)
    rows = [_outcome(*_review(world, rng, drawn, settings), rng) for _ in range(platforms)]
    return {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}


def reversed_share(returns, held, **settings):
    """Of the money in the trades suggested a quarter before the end, how much the next suggestion undoes."""
    facts = {"status": "held"}
    first = Allocation(review_with(returns[:-3], facts | {"capital": held}, confirmed=True, **settings))
    amounts, settings = (
        first.suggested.amounts,
        {"cap": first.limits.cap / first.limits.total * 100} | settings,
    )
    second = Allocation(review_with(returns, facts | {"capital": amounts}, confirmed=True, **settings))
    done, following = amounts - held, second.suggested.amounts - amounts
    return np.minimum(np.abs(done), np.abs(following))[done * following < 0].sum(), np.abs(done).sum()
