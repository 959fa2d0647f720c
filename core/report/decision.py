"""The proposal and the weights, in words."""

import math

import numpy as np

from core.allocation.allocation import Allocation, Proposal
from core.allocation.risk import RECENT_YEARS
from core.errors import InputError
from core.phrases import a_chance, counted, decimal, percent
from core.records.records import Records
from core.review.review import Review

VERBS = {0: "Withdrawing", 0.5: "Halving", 2: "Doubling", 3: "Tripling"}


def _action(proposal: Proposal) -> str:
    verb, capital = VERBS.get(proposal.multiple), f"{proposal.name}'s capital"
    return f"{verb} {capital}" if verb else f"Multiplying {capital} by {proposal.multiple:g}"


def _sized(proposal: Proposal, change: float, base: float) -> str:
    # A share of a Sharpe ratio near or below zero means nothing.
    if min(proposal.sharpe, proposal.face_sharpe) <= 0.1:
        return decimal(change, 3, signed=True)
    widest = max(abs(proposal.low), abs(proposal.high), 1e-8) / proposal.sharpe
    return percent(change / base, min(max(1, -1 - math.floor(math.log10(widest))), 5), signed=True)


def proposal_finding(proposal: Proposal) -> str:
    action = _action(proposal)
    if proposal.decision == "No change":
        return f"{action} changes nothing: its share stays at {percent(proposal.weight_before)}."
    effect = (
        "This is judged on return: the platform is expected to lose to cash, and more risk alone lifts"
        " a negative Sharpe ratio."
        if proposal.judged_on_return
        else f"Expect {_sized(proposal, proposal.change, proposal.sharpe)} on the platform's Sharpe ratio,"
        f" where face value promises {_sized(proposal, proposal.face_change, proposal.face_sharpe)}."
    )
    return (
        f"{proposal.decision}: {action[0].lower()}{action[1:]} has {a_chance(proposal.chance_it_helps)}"
        f" of helping ({proposal.confidence * 100:g}% required). {effect}"
    )


def proposal_detail(proposal: Proposal) -> str:
    low, high = (_sized(proposal, end, proposal.sharpe) for end in (proposal.low, proposal.high))
    places = 2 if abs(proposal.change) >= 0.01 else 4
    return (
        f"Its share goes from {percent(proposal.weight_before)} to {percent(proposal.weight_after)}, with the"
        " others changed pro rata. The platform's expected Sharpe ratio goes from"
        f" {decimal(proposal.sharpe, places)} to {decimal(proposal.sharpe + proposal.change, places)}; the"
        f" 95% range of the change is {low} to {high}."
    )


def proposal_line(review: Review) -> str:
    try:
        return proposal_finding(Allocation(review).proposal)
    except InputError:  # not Sharpe ratios, or a closed manager: the Allocation page gives the reason
        return ""


def weights_finding(allocation: Allocation) -> str:
    current, suggested = allocation.current, allocation.suggested
    moving = f"Moving {percent(np.maximum(suggested - current, 0).sum(), 0)} of the capital"
    capped = f"with no manager above {allocation.cap:g}%"
    returns = allocation.review.posterior.mean * allocation.risk.volatility
    before, after = current @ returns, suggested @ returns
    if before < after <= 0:
        return (
            f"No allocation within these limits is expected to beat cash. {moving} cuts the expected loss"
            f" by {percent(1 - after / before, 0)}, {capped}."
        )
    now, then, face = (
        decimal(allocation.expected_sharpe(each)) for each in (current, suggested, allocation.at_face_value)
    )
    return (
        f"{moving} takes the platform's expected Sharpe ratio from {now} to {then}, {capped}."
        f" Weights that trust the records would be expected to give {face}."
    )


def _risk_notes(records: Records) -> list[str]:
    if records.returns is not None:
        return [f"Volatility is from each whole record, and correlation from the last {RECENT_YEARS} years."]
    unknown, notes = len(records) if records.volatility is None else np.isnan(records.volatility).sum(), []
    if unknown == len(records):
        notes.append("The data give no volatility, so all managers are taken as equally risky.")
    elif unknown:
        notes.append(f"{unknown} managers have no volatility, and are given the median.")
    correlation = records.average_correlation
    alike = f"correlated {correlation:g} with each other" if correlation else "independent"
    return [*notes, f"The data hold no returns, so managers are taken as {alike}."]


def allocation_notes(allocation: Allocation) -> list[str]:
    review, notes = allocation.review, []
    blank = np.isnan(review.records.roster.capital)
    if blank.all():
        notes.append("The data give no capital, so each open manager starts with 1 unit.")
    elif count := int((blank & allocation.is_open).sum()):
        notes.append(f"Capital is blank for {counted(count, 'open manager')}, and taken as none.")
    if edits := review.policy.capital:
        notes.append(f"Capital was edited for {counted(len(edits), 'manager')}.")
    if closed := int((~allocation.is_open).sum()):
        notes.append(f"Closed managers ({closed:,}) inform the fit and get no capital.")
    return [*notes, *_risk_notes(review.records), "Capacity, fees on moving and liquidity are not modelled."]
