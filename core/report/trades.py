"""Trades and candidates, in words and as plain data."""

import math
from datetime import date
from typing import Any

from core.allocation.allocation import Allocation, Plan
from core.allocation.candidates import EVERYONE, NEW_MONEY, Candidate, candidates_of
from core.allocation.trades import Trade
from core.phrases import a_chance, decimal, listed, money, percent
from core.report.decision import (
    allocation_notes,
    breach_sentences,
    plan_finding,
    suggestion_finding,
    suggestion_notes,
)
from core.report.figures import finite

MOST_DESCRIBED = 10  # candidates
OVERLAP = 0.4  # the least correlation for which one manager is named
CURES = {
    "cap": "Above the cap on a fund",
    "maximum": "Above its maximum",
    "minimum": "Below its minimum",
    "band": "Brings {} toward its band",
}


def reason_for(trade: Trade) -> str:
    estimate, usual, alike = map(decimal, (trade.estimate, trade.usual_estimate, trade.correlation))
    against = f"{estimate} against {usual} for the holdings"
    if trade.cures:
        return CURES[trade.cures.rule].format(trade.cures.subject)
    if trade.closest and trade.closest[1] >= OVERLAP:
        return f"Overlaps with {trade.closest[0]}: correlation {decimal(trade.closest[1])}"
    pays = f"{percent(trade.expected_return)} expected, against {percent(trade.usual_return)}"
    pays = against if math.isnan(trade.expected_return) else pays
    return {
        "more skill": f"More skill: {against}",
        "diversifies": f"Diversifies: correlation {alike} with the rest; estimate {estimate}",
        "return": f"Keeps up the floor on return: {pays}",
        "placed": f"The best home left within the limits: estimate {estimate}",
        "less skill": f"Less skill: {against}",
        "weak evidence": f"Weak evidence: a record of {decimal(trade.record)} is worth {estimate}",
        "overlaps": f"Overlaps with the rest: correlation {alike}",
        "concentrated": f"Too large: it carries {percent(trade.risk_share, 0)} of the platform's risk",
        "low return": f"Earns too little for the floor on return: {pays}",
        "raised": f"The cheapest source of money within the limits: estimate {estimate}",
    }[trade.motive]


def reasons_by_row(plan: Plan) -> list[str]:
    """One for each of the holdings; empty where there is no trade."""
    reasons = {trade.row: reason_for(trade) for trade in plan.trades}
    return [reasons.get(row, "") for row in range(plan.amounts.size)]


def candidate_finding(candidate: Candidate) -> str:
    review, row = candidate.allocation.review, candidate.row
    low, high = (decimal(end[0]) for end in review.posterior.marginals[[row]].interval())
    closest = [f"{name} ({decimal(correlation)})" for name, correlation in candidate.closest]
    labelled = review.records.roster.strategy != ""
    return (
        f"{candidate.name} has a record of {decimal(review.records.raw[row])} over"
        f" {decimal(review.records.years[row], 1)} years. Expect about {decimal(review.posterior.mean[row])}"
        f" (95% range {low} to {high}), with {a_chance(review.above_hurdle[row])} of being truly above"
        f" {decimal(review.hurdle)}."
        + " Give it a strategy, to set it against its peers." * bool(labelled.any() and not labelled[row])
        + f" Its closest holdings, by correlation, are {listed(closest)}." * bool(closest)
    )


def candidate_findings(allocation: Allocation) -> list[str]:
    candidates = candidates_of(allocation)
    more = [f"These are {MOST_DESCRIBED} of {len(candidates):,} candidates."] * (
        len(candidates) > MOST_DESCRIBED
    )
    return [*map(candidate_finding, candidates[:MOST_DESCRIBED]), *more]


def unranked_candidates(allocation: Allocation) -> str:
    names = allocation.portfolio.unranked_candidates
    return f"Candidates with no estimate yet: {listed(names, 8)}. The Data page says why." * bool(names)


def funding_finding(candidate: Candidate, amount: float, source: str = EVERYONE) -> str:
    plan, roster = candidate.funded(amount, source), candidate.allocation.portfolio.roster
    sources = {EVERYONE: "all who can deal, pro rata,", NEW_MONEY: "new money"}
    payer = sources.get(source) or roster.names[roster.position(source)]
    return plan_finding(f"putting {money(amount, roster.money)} into {candidate.name} from {payer}", plan)


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _prospects(plan: Plan) -> dict[str, float | None]:
    prospects = plan.effect.after
    return {
        "return": finite(prospects.expected_return),
        "volatility": finite(prospects.volatility),
        "sharpe": prospects.sharpe,
        "beta": finite(plan.beta),
        "bad_year": finite(plan.bad_year),
    }


def _plan(plan: Plan, target: str) -> dict[str, Any]:
    effect = plan.effect
    return {
        "trades": [
            {"name": trade.name, "id": plan.limits.portfolio.roster.ids[trade.row], "current": trade.current}
            | {target: trade.target, "reason": reason_for(trade)}
            | {"notice_by": _day(trade.notice_by), "deals_on": _day(trade.deals_on)}
            for trade in plan.trades
        ],
        "after": _prospects(plan),
        "change": {"mean": effect.change, "low": effect.low, "high": effect.high},
        "p_better": effect.chance_it_helps if effect.alters_mix else None,
        "verdict": effect.verdict,
        "broken": breach_sentences(plan),
    }


def allocation_report(allocation: Allocation) -> dict[str, Any]:
    """The JSON of `allocate`."""
    portfolio, suggested, proposed = allocation.portfolio, allocation.suggested, allocation.proposed
    return {
        "finding": suggestion_finding(allocation),
        "money": portfolio.roster.money,
        "illustration": portfolio.illustration,
        "before": _prospects(allocation.current),
        **_plan(suggested, "suggested"),
        "holdings": [
            {"name": name, "current": now, "suggested": then}
            for name, now, then in zip(
                portfolio.roster.names, portfolio.current.tolist(), suggested.amounts.tolist(), strict=True
            )
        ],
        "proposal": proposed
        and {"finding": plan_finding("the proposal", proposed), **_plan(proposed, "proposed")},
        "notes": [*suggestion_notes(allocation), *allocation_notes(allocation)],
    }
