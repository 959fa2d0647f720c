"""From one manager's record to its estimate, in steps that add up as they are printed."""

from dataclasses import dataclass

import numpy as np

from core.phrases import chance, decimal, listed
from core.review.peers import Peers
from core.review.review import Review

STEPS = {
    "smoothing": "Smoothing",
    "early_years": "Early years",
    "shared_luck": "Shared luck",
    "peers": "Pull toward peers",
}

MEANINGS = {
    "Smoothing": "returns that follow on from each other hide some of their risk.",
    "Early years": "a fund's first years, and those before it was hired, tend to flatter.",
    "Shared luck": "the good or bad fortune that those who trade alike had together is taken out.",
    "Pull toward peers": "what is left is part luck or may not last, so it is blended with its peers.",
}


@dataclass(frozen=True)
class Step:
    label: str
    start: float
    end: float


def steps(review: Review) -> list[Step]:
    """For the manager in focus. The levels are rounded, not the steps, and a step of nothing is left out."""
    bridge, focus = review.posterior.bridge, review.focus
    levels = np.cumsum([review.records.raw[focus], *(bridge[name][focus] for name in STEPS)])
    shown = [float(f"{level:.{review.decimals}f}") for level in levels]
    found = [Step(*each) for each in zip(STEPS.values(), shown, shown[1:], strict=False)]
    return [step for step in found[:-1] if step.start != step.end] + found[-1:]


def step_meanings(review: Review) -> list[str]:
    return [f"{step.label}: {MEANINGS[step.label]}" for step in steps(review)]


def bridge_sentence(review: Review) -> str:
    post, focus, number = review.posterior, review.focus, review.number
    *corrections, pull = steps(review)
    said = f"{review.focus_name}'s record of {number(review.records.raw[focus])}"
    if corrections:
        moves = [
            f"{step.label.lower()} ({decimal(step.end - step.start, review.decimals, signed=True)})"
            for step in corrections
        ]
        said += f" is {number(pull.start)} after {listed(moves)}; that"
    if review.records.unpooled[focus] and not review.model.plain:
        return f"{said} stands as the estimate, since this manager is not pooled with the others."
    return (
        f"{said} counts for {chance(post.own_weight[focus])}, and the {number(post.anchor[focus])} expected"
        f" of a manager like it counts for the rest, which gives {number(pull.end)}."
    )


def strategies_finding(review: Review) -> str:
    peers = Peers(review)
    means = peers.average(review.posterior.mean)
    best, worst = (
        f"{peers.strategies[at]} ({review.number(means[at])})"
        for at in (np.nanargmax(means), np.nanargmin(means))
    )
    return f"By strategy, expect most of {best} and least of {worst}"
