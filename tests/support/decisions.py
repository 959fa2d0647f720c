"""How allocation decisions turn out when the truth is known."""

import numpy as np

from core import InputError
from core.allocation.allocation import Allocation
from core.allocation.ranking import Ranking
from tests.support.reviews import review_from, summary_csv
from tests.support.worlds import VOLATILITY, WORLDS, returns_in, true_correlation


def chosen(allocation, rule):
    """Where a rule suggests nothing, the capital stays put."""
    try:
        weights = getattr(allocation, rule)
    except InputError:
        return allocation.current
    return allocation.current if np.isnan(weights).any() else weights


def outcomes(world, platforms, seed, drawn=False):
    """A dictionary of arrays, an entry a platform.

    `world` is one of WORLDS, or "summary". The centre is 0.5, which is also the hurdle, and τ is 0.4, unless
    both are `drawn` afresh, evenly from 0 to 1, as flat priors suppose.
    """
    rng, rows = np.random.default_rng(seed), []
    for _ in range(platforms):
        like = world if world in WORLDS else "clean"
        returns, truth = returns_in(like, rng)
        if drawn:
            usual, truth = truth, rng.normal(rng.random(), rng.random(), 50)
            returns += VOLATILITY * (truth - usual) / np.sqrt(12)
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
        top, bottom = truth[ranking.shortlist] <= review.hurdle, truth[ranking.watch_list] > review.hurdle
        rows.append(
            {
                "said helps": allocation.proposal.chance_it_helps,
                "helped": truth[allocation.manager] > truth.mean()
                if allocation.proposal.judged_on_return
                else true_sharpe(doubled) > true_sharpe(allocation.current),
                "said best": review.posterior.p_best[review.best],
                "was best": truth.argmax() == review.best,
                "picks": top.size + bottom.size,
                "false picks": top.sum() + bottom.sum(),
                "false on shortlist": top.sum() / max(top.size, 1),
                "false on watch list": bottom.sum() / max(bottom.size, 1),
                "shortlisted": top.size > 0,
                "past the limit": top.sum() > ranking.false_at_worst(ranking.shortlist, "above"),
                "equal": true_sharpe(allocation.current),
                "face value": true_sharpe(chosen(allocation, "at_face_value")),
                "suggested": true_sharpe(chosen(allocation, "suggested")),
            }
        )
    return {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}
