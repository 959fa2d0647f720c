"""A review as plain data, which is the command line's JSON."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from core.arrays import Floats
from core.performance.performance import market_figures
from core.posterior.spread import Spread
from core.report.decision import proposal_line
from core.report.verdict import verdict
from core.review.peers import Peers
from core.review.review import Review
from core.version import VERSION


def manager_figures(review: Review) -> dict[str, Floats]:
    """Every figure given for each manager, by its name in the JSON."""
    records, post, (low, high) = review.records, review.posterior, review.intervals
    return {
        "sharpe": records.raw,
        "estimate": records.estimate,
        "years": review.years,
        "se": review.se,
        "mean": post.mean,
        "low": low,
        "high": high,
        "sd": post.sd,
        "own_weight": post.own_weight,
        "anchor": post.anchor,
        "peer_rank": Peers(review).rank,
        "p_above": review.above_hurdle,
        "p_best": post.p_best,
        "eb_mean": review.plug_in.post_mean if review.plug_in else np.full(len(records), np.nan),
    }


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _spread(spread: Spread) -> dict[str, float]:
    return dict(zip(("mean", "low", "high"), (spread.mean, *spread.interval()), strict=True))


def headline(review: Review) -> dict[str, Any]:
    focus, (low, high) = review.focus, review.focus_interval
    return {
        "verdict": verdict(review).sentences(),
        "manager": review.focus_name,
        "sharpe": float(review.records.raw[focus]),
        "mean": float(review.posterior.mean[focus]),
        "low": low,
        "high": high,
        "p_best": float(review.posterior.p_best[focus]),
        "p_loss": review.chance_of_loss,
        "version": VERSION,
    }


def report(review: Review) -> dict[str, Any]:
    records, post = review.records, review.posterior
    market = dict(zip(("beta", "alpha"), market_figures(review), strict=True))
    figures = {name: values.tolist() for name, values in (manager_figures(review) | market).items()}
    roster, bridge = records.roster, {name: step.tolist() for name, step in post.bridge.items()}
    capital, twins = roster.capital.tolist(), records.twin_of.tolist()
    return {
        "data": {
            "name": review.dataset.label,
            "sha256": review.dataset.sha256,
            "files": review.dataset.sha256s,
            "metric": records.metric,
        },
        "assumptions": review.assumptions.as_settings()
        | review.policy.as_settings()
        | {
            "hurdle": review.hurdle,
            "prior": review.prior.family,
            "model": "plain" if review.model.plain else "full",
        },
        "headline": headline(review) | {"proposal": proposal_line(review)},
        "managers": [
            {
                "name": name,
                "id": roster.ids[row],
                "strategy": roster.strategy[row] or None,
                "capital": finite(capital[row]),
                "status": roster.standing[row],
                "class_of": None if twins[row] == row else records.names[twins[row]],
                "bridge": {step: values[row] for step, values in bridge.items()},
            }
            | {key: finite(values[row]) for key, values in figures.items()}
            for row, name in enumerate(records.names)
        ],
        "centre": post.centre,
        "tau": _spread(post.tau) | {"fixed": review.prior.tau is not None},
        "tau_learnt": review.learnt and _spread(review.learnt.tau),
        "market": post.market,
        "heavy_tails": post.heavy_tails,
        "diagnostics": None,
        "restatements": [
            {name: getattr(each, name) for name in ("name", "date", "was", "now")}
            for each in review.dataset.book.restatements
        ],
        "unmatched": {"no_facts": review.dataset.book.unlisted, "no_record": review.dataset.book.absent},
        "excluded": [asdict(each) for each in records.excluded],
        "notes": [*verdict(review).cautions, *review.dataset.platform.notes],
    }
