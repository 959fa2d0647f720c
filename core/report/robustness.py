"""Whether the answer hangs on a choice, in words."""

from core.evidence.priors import Comparison
from core.evidence.sensitivity import Sensitivity
from core.phrases import ordinal
from core.review.review import Review

SMALLEST_GAP = 4  # below it, the standard error of a gap in scores is itself unreliable


def sensitivity_finding(result: Sensitivity, review: Review) -> str:
    base, name, number = result.base, review.focus_name, review.number
    means, ranks = [each.mean for each in result.variants], [each.rank for each in result.variants]
    if moved := result.moved:
        return (
            f"The conclusion does not survive: “{moved.label}” moves {name} from {number(base.mean)} to"
            f" {number(moved.mean)}."
        )
    if fell := result.reranked:
        return (
            f"The estimate survives, from {number(min(means))} to {number(max(means))}, but the rank does"
            f" not: “{fell.label}” moves {name} from {ordinal(base.rank)} to {ordinal(fell.rank)}."
        )
    places = " to ".join(dict.fromkeys((ordinal(min(ranks)), ordinal(max(ranks)))))
    return (
        f"The conclusion survives: {name} stays between {number(min(means))} and {number(max(means))}, and"
        f" ranks {places}."
    )


def priors_finding(comparison: Comparison) -> str:
    best = min(comparison.scores, key=lambda score: score.behind).prior
    behind = [score for score in comparison.scores if score.behind > SMALLEST_GAP]
    if beaten := [score.prior for score in behind if score.behind > 2 * score.behind_se]:
        return f"The data favour the {best} prior over the {' and '.join(beaten)}."
    if behind:
        return f"The data lean toward the {best} prior, but too few records decide that for it to be sure."
    return "The data cannot tell these priors apart, so where their curves differ, judgement must decide."


def priors_notes(comparison: Comparison) -> list[str]:
    net = "Records here are net of the luck that managers share, which is an approximation."
    return list(filter(None, [net * comparison.approximate, comparison.why_no_tweedie]))
