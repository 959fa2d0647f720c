"""Whether the answer hangs on a choice, in words."""

from core.allocation.allocation import Allocation
from core.allocation.outlook import Effect
from core.evidence.priors import Comparison
from core.evidence.sensitivity import Sensitivity
from core.phrases import a_chance, chance, ordinal
from core.report.decision import tabled
from core.review.review import Review

SMALLEST_GAP = 4  # below it, the standard error of a gap in scores is itself unreliable


def _judged(effect: Effect) -> str:
    return f"“{effect.verdict}” ({chance(effect.shown_chance)})"


def verdict_under_others(result: Sensitivity, decision: str, action: str) -> str:
    base = getattr(result.base, decision)
    if not (others := result.differing(decision)):
        return f"The verdict on {action} stays “{base.verdict}”."
    was, now = _judged(base), _judged(getattr(others[0], decision))
    if not result.overturns(decision):
        return f"The verdict on {action} is {was}; with “{others[0].label}” it would be {now}."
    more = f" It changes in {len(others)} rows in all." * (len(others) > 1)
    return f"“{others[0].label}” changes the verdict on {action} from {was} to {now}.{more}"


def _on_estimate(result: Sensitivity, review: Review, decision_falls: bool) -> str:
    base, name, number = result.base, review.focus_name, review.number
    means, ranks = [each.mean for each in result.variants], [each.rank for each in result.variants]
    low, high = number(min(means)), number(max(means))
    if moved := result.moved:
        return (
            f"The conclusion does not survive: “{moved.label}” moves {name} from {number(base.mean)} to"
            f" {number(moved.mean)}."
        )
    if fell := result.reranked:
        return (
            f"The estimate survives, from {low} to {high}, but the rank does not: “{fell.label}” moves {name}"
            f" from {ordinal(base.rank)} to {ordinal(fell.rank)}."
        )
    if decision_falls:
        return f"The estimate for {name} survives, from {low} to {high}, but the decision does not."
    places = " to ".join(dict.fromkeys((ordinal(min(ranks)), ordinal(max(ranks)))))
    return f"The conclusion survives: {name} stays between {low} and {high}, and ranks {places}."


def sensitivity_finding(result: Sensitivity, review: Review) -> str:
    """The conclusion is the estimate, the rank, and the verdicts on the proposal and the suggested trades."""
    actions = {"proposal": tabled(Allocation(review))} if result.base.proposal else {}
    actions |= {"suggestion": "the suggested trades"} if result.base.suggestion else {}
    estimate = _on_estimate(result, review, any(map(result.overturns, actions)))
    verdicts = [verdict_under_others(result, *each) for each in actions.items()]
    if actions and Allocation(review).portfolio.illustration:
        verdicts.append("The data give no capital, so these trades are an illustration on equal holdings.")
    return " ".join([estimate, *verdicts])


def _by_scores(comparison: Comparison) -> str:
    best = min(comparison.scores, key=lambda score: score.behind).prior
    behind = [score for score in comparison.scores if score.behind > SMALLEST_GAP]
    if beaten := [score.prior for score in behind if score.behind > 2 * score.behind_se]:
        return f"The data favour the {best} prior over the {' and '.join(beaten)}."
    if behind:
        return f"The data favour the {best} prior, on the strength of a few records."
    return "The data cannot tell these priors apart."


def priors_finding(comparison: Comparison, review: Review) -> str:
    if (heavy := review.posterior.heavy_tails) is None:
        in_use = f"The review uses the {review.prior.name} prior, which is a judgement."
    else:
        in_use = (
            "The review does not choose: it blends the normal prior with a heavy-tailed one, to which the"
            f" records give {a_chance(heavy)}."
        )
    return f"{_by_scores(comparison)} {in_use}"


def priors_notes(comparison: Comparison) -> list[str]:
    net = (
        "Each prior is fitted here to one population of corrected records, net of what the managers share."
        " That is an approximation, so the curves do not give the review's estimates: Sensitivity does."
    )
    score = (
        "The score is how well each prior predicts a manager who was left out of the fit. Higher is better."
    )
    return list(filter(None, [score, net * comparison.approximate, comparison.why_no_tweedie]))


def mcmc_scope(review: Review) -> str:
    learnt = " It learns the spread (τ), though you have fixed it." * (review.assumptions.tau is not None)
    return (
        "The estimates come from numerical integration. This check reaches them, and the spread of skill, by"
        " another road: random sampling (MCMC) of the same model. It tests the arithmetic of the shrinking,"
        f" not the corrections to the records or whether the model is right.{learnt}"
    )
