"""How allocation decisions turn out when the truth is known."""

import numpy as np

from core import InputError
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from tests.support.reviews import review_from, summary_csv
from tests.support.worlds import WORLDS, returns_in, true_correlation


def chosen(allocation, rule):
    """Where a rule expects no allocation to beat cash, the capital stays put."""
    try:
        weights = getattr(allocation, rule)
    except InputError:
        return allocation.current
    return allocation.current if np.isnan(weights).any() else weights


def outcomes(world, platforms, seed):
    """A dictionary of arrays, an entry a platform.

    The world "model" is a summary whose centre and τ are drawn afresh, evenly from 0 to 1, as flat priors
    suppose. "summary" always has centre 0.5, which is also the hurdle, and τ = 0.4.
    """
    rng, rows = np.random.default_rng(seed), []
    for _ in range(platforms):
        like = world if world in WORLDS else "clean"
        returns, truth = returns_in(like, rng)
        if world == "model":
            truth = rng.normal(rng.random(), rng.random(), 50)
        text = (
            summary_csv(truth + rng.standard_normal(50) / np.sqrt(3)) if like != world else returns.to_csv()
        )
        review = review_from(text, {"include": list(returns)})
        allocation = Allocation(review)
        correlation = true_correlation(like)

        def true_sharpe(weights, truth=truth, correlation=correlation):
            return weights @ truth / np.sqrt(weights @ correlation @ weights)

        doubled, ranking = allocation.current.copy(), Ranking(allocation)
        doubled[allocation.manager] *= 2
        listed = [*(truth[ranking.shortlist] <= review.hurdle), *(truth[ranking.watch_list] > review.hurdle)]
        rows.append(
            {
                "said helps": allocation.proposal.chance_it_helps,
                "helped": true_sharpe(doubled) > true_sharpe(allocation.current),
                "said best": review.posterior.p_best[review.best],
                "was best": truth.argmax() == review.best,
                "picks": len(listed),
                "false picks": sum(listed),
                "equal": true_sharpe(allocation.current),
                "face value": true_sharpe(chosen(allocation, "at_face_value")),
                "suggested": true_sharpe(chosen(allocation, "suggested")),
            }
        )
    return {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}
