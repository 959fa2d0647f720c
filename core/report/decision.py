"""What a plan is expected to do, in words."""

import math

import numpy as np

from core.allocation.allocation import SUGGESTED, UNSEEN_RETURN, Allocation, Plan
from core.allocation.limits import Breach, moved
from core.allocation.outlook import MATERIAL
from core.allocation.ranking import Ranking
from core.errors import InputError
from core.phrases import a_chance, counted, decimal, listed, money, percent, points
from core.records.records import Records
from core.report.paper import doubtful_purchases, final_sales
from core.review.review import Review

VERBS = {0: "withdrawing", 0.5: "halving", 2: "doubling", 3: "tripling"}
ILLUSTRATION = (
    "This is an illustration: the data give no capital, so each manager starts with 1 unit. Add what each"
    " holds to get trades in money."
)
# From the backtests in docs/allocation.md; a test holds it to their figures.
TRACK_RECORD = "Allow for less: on real hedge funds, suggestions delivered about 80% of the expected gain."
LIFTED = {
    "ticket": "smallest ticket",
    "floor": "floor on expected return",
    "cap": "cap per fund",
    "diligence": "limit on records that need due diligence",
}


def over_cash(review: Review) -> str:
    return " over cash" * review.cash_is_known


def compared(review: Review) -> str:
    return f"Expected of the next year{over_cash(review)}. “Better” means a truly higher Sharpe ratio."


def _no_gain(review: Review) -> str:
    gain = "beat cash" if review.cash_is_known else "make money"
    return f"No allocation within these limits is expected to {gain}."


def multiplying(allocation: Allocation) -> str:
    multiple = allocation.review.policy.multiple
    verb, capital = VERBS.get(multiple), f"{allocation.review.records.names[allocation.manager]}'s capital"
    return f"{verb} {capital}" if verb else f"multiplying {capital} by {multiple:g}"


def tabled(allocation: Allocation) -> str:
    """The words that name the plan on the table."""
    return "the proposal" if allocation.proposed else multiplying(allocation)


def _track_record(plan: Plan) -> str:
    """Trades that are chosen for their expected gain overstate it."""
    promises = plan.name == SUGGESTED and plan.effect.change >= MATERIAL and not plan.effect.judged_on_return
    return f" {TRACK_RECORD}" * promises


def plan_finding(action: str, plan: Plan) -> str:
    effect = plan.effect
    if effect.verdict == "No change":
        return f"{action[0].upper()}{action[1:]} changes nothing."
    broken = f" It breaks {counted(len(plan.breaches), 'limit')}." if plan.breaches else ""
    if effect.verdict == "Immaterial":
        return (
            f"Immaterial: {action} is expected to move the platform's Sharpe ratio by"
            f" {points(effect.change)}, too little to decide on.{broken}"
        )
    lose = "lose to cash" if plan.outlook.review.cash_is_known else "lose money"
    expected = (
        f"This is judged on return: the platform is expected to {lose}, and more risk alone lifts"
        " a negative Sharpe ratio."
        if effect.judged_on_return
        else f"Expect {points(effect.change)} on the platform's Sharpe ratio, where face value promises"
        f" {points(effect.face_change)}."
    )
    return (
        f"{effect.verdict}: {action} has {a_chance(effect.shown_chance)} of helping"
        f" ({effect.confidence * 100:g}% required). {expected}{_track_record(plan)}{broken}"
    )


def _from_to(before: str, after: str) -> str:
    return f"stays at {before}" if before == after else f"goes from {before} to {after}"


def _return_and_risk(plan: Plan) -> str:
    was, will_be, unit = plan.effect.before, plan.effect.after, plan.limits.portfolio.roster.money
    if math.isnan(was.volatility):
        return ""
    rates, risks = (was.expected_return, will_be.expected_return), (was.volatility, will_be.volatility)
    gain = rates[1] - rates[0]
    hidden = percent(rates[0]) == percent(rates[1]) and abs(gain) >= UNSEEN_RETURN
    returns = [percent(rate, 2 if hidden else 1) for rate in rates]
    # After a flow, a higher rate may be less money.
    real_money = math.isclose(was.capital, will_be.capital) and not plan.limits.portfolio.illustration
    in_money = f" ({money(gain * was.capital, unit, signed=True)} a year)" * (
        real_money and returns[0] != returns[1]
    )
    return (
        f" Expected return{over_cash(plan.outlook.review)} {_from_to(*returns)}{in_money}, and volatility"
        f" {_from_to(*map(percent, risks))}."
    )


def plan_detail(plan: Plan) -> str:
    effect = plan.effect
    places = 2 if abs(effect.change) >= MATERIAL else 3
    ratios = (decimal(each.sharpe, places) for each in (effect.before, effect.after))
    return (
        f"The platform's expected Sharpe ratio {_from_to(*ratios)}; the 95% range of the change is"
        f" {points(effect.low)} to {points(effect.high)}.{_return_and_risk(plan)}"
    )


def multiplied_detail(allocation: Allocation) -> str:
    plan, portfolio, row = allocation.multiplied, allocation.portfolio, allocation.manager
    shares = (percent(amounts[row] / portfolio.total) for amounts in (portfolio.current, plan.amounts))
    return (
        f"{plan.name}'s share {_from_to(*shares)}, and the others who can deal change pro rata."
        f" {plan_detail(plan)}"
    )


def proposal_line(review: Review) -> str:
    """Empty where the capital is not known, since a verdict on it would be made up."""
    try:
        allocation = Allocation(review)
        if allocation.portfolio.illustration and not review.dataset.simulated:
            return ""
        return plan_finding(tabled(allocation), allocation.on_the_table)
    except InputError:  # not Sharpe ratios, or a closed manager: the Allocation page gives the reason
        return ""


def suggestion_finding(allocation: Allocation) -> str:
    plan, portfolio = allocation.suggested, allocation.portfolio
    effect, unit, flow = plan.effect, portfolio.roster.money, plan.limits.flow
    if not effect.trades:
        lose = f" {_no_gain(allocation.review)}" * effect.judged_on_return
        return f"Shortlist suggests no trades: within these limits, none gains more than noise.{lose}"
    size = moved(portfolio.current, plan.amounts)
    share = f"{percent(size / portfolio.total, 0)} of the capital"
    does = [f"moving {share}" if portfolio.illustration else f"moving {money(size, unit)} ({share})"] * (
        size > 0
    )
    does += [f"{'placing' if flow > 0 else 'raising'} {money(abs(flow), unit)}"] * (flow != 0)
    opening = f"Shortlist suggests {counted(len(plan.trades), 'trade')}, {' and '.join(does)}."
    if not effect.alters_mix:
        return f"{opening} The mix stays as it is."
    if effect.judged_on_return:
        lose = f"{_no_gain(allocation.review)} " * (effect.after.sharpe <= 0)
        outcome = f"There is {a_chance(effect.shown_chance)} that they raise the return."
        return f"{lose}{opening} {outcome}{_return_and_risk(plan)}"
    ratios = _from_to(decimal(effect.before.sharpe), decimal(effect.after.sharpe))
    short = f": not proven, as {effect.confidence * 100:g}% is required" * (effect.verdict == "Not proven")
    return (
        f"{opening} The expected Sharpe ratio {ratios}, with {a_chance(effect.shown_chance)} that it is"
        f" truly higher{short}.{_return_and_risk(plan)}{_track_record(plan)}"
    )


def breach_sentence(breach: Breach, plan: Plan) -> str:
    portfolio, total, who = plan.limits.portfolio, plan.limits.total, breach.subject
    roster = portfolio.roster
    amount, limit = (money(each, roster.money) for each in (breach.amount, breach.limit))
    share, bound = percent(breach.amount / total), f"{breach.limit / total * 100:.4g}%"
    side = "above" if breach.amount > breach.limit else "below"
    match breach.rule:
        case "lock-up":
            end = roster.lock_up_end[roster.names.index(who)].item()
            return f"{who} is locked up until {end.day} {end:%B %Y}, so {amount} cannot be redeemed."
        case "closed":
            return f"{who} is closed to new money, so {amount} cannot be added."
        case "minimum" | "maximum":
            return f"{who} would hold {amount}, {side} its {breach.rule} of {limit}."
        case "cap":
            return f"{who} would hold {share} of the capital, above the cap of {bound} on a fund."
        case "band":
            return f"{who} would be {share} of the capital, {side} its band's {bound}."
        case "turnover":
            return f"It moves {amount}, above the limit of {limit} on capital moved."
        case "ticket":
            return f"The trade of {amount} in {who} is below the smallest ticket, {limit}."
        case "floor" if plan.outlook.risk.has_scale:
            short = money(breach.limit - breach.amount, roster.money)
            return f"Expected return is {short} a year below the floor, which is {limit} a year."
        case "floor":
            return "Expected return falls below today's."
    gap = money(abs(breach.amount - breach.limit), roster.money)
    if side == "above":
        return f"It spends {gap} more than there is. Sell more, or enter an inflow."
    return f"It leaves {gap} in cash. Place it, or enter an outflow."


def breach_sentences(plan: Plan) -> list[str]:
    return [breach_sentence(breach, plan) for breach in plan.breaches]


def limits_in_force(allocation: Allocation) -> str:
    limits, portfolio = allocation.limits, allocation.portfolio
    names, unit = np.array(portfolio.roster.names, dtype=object), portfolio.roster.money
    floor = allocation.review.policy.floor
    parts = [
        f"at most {limits.cap / limits.total * 100:g}% in one fund",
        f"at most {allocation.review.policy.turnover:g}% of the capital moved",
        f"no ticket under {money(limits.ticket, unit)}",
        "expected return no lower than "
        + ("today's" if floor is None else f"{floor:g}%{over_cash(allocation.review)}"),
        *(
            f"{band.strategy} from {band.low / limits.total * 100:g}% to {band.high / limits.total * 100:g}%"
            for band in limits.bands
        ),
    ]
    terms = {"Locked up": limits.locked, "Closed to new money": limits.closed & portfolio.tradable}
    terms["At most doubled, pending due diligence"] = limits.unchecked & ~limits.closed & (limits.current > 0)
    held_back = [f" {label}: {listed(names[who].tolist(), 8)}." for label, who in terms.items() if who.any()]
    return f"Limits: {'; '.join(parts)}.{''.join(held_back)}"


def dealing_notes(plan: Plan) -> list[str]:
    return ["A purchase deals once sales have paid for it."] * any(each.deals_on for each in plan.trades)


def suggestion_notes(allocation: Allocation) -> list[str]:
    plan, lifted = allocation.suggested, [LIFTED[rule] for rule in allocation.suggestion.lifted]
    notes = [f"The default {listed(lifted)} gave way, so that the other limits could be met."] * bool(lifted)
    stuck = [each for each in plan.breaches if each.rule in ("minimum", "maximum")]
    notes += [f"{breach_sentence(each, plan)} Its terms allow no cure." for each in stuck]
    return list(filter(None, [*notes, doubtful_purchases(plan, Ranking(allocation)), *final_sales(plan)]))


def _risk_notes(records: Records) -> list[str]:
    if records.returns is not None:
        return [
            "Volatility is from each whole record, and is higher than reported where returns are smoothed."
            " Correlation is from the market and styles that managers share. The chances allow for error"
            " in both."
        ]
    unknown, notes = len(records) if records.volatility is None else np.isnan(records.volatility).sum(), []
    if unknown == len(records):
        notes.append("The data give no volatility, so all managers are taken as equally risky.")
    elif unknown:
        notes.append(f"{unknown} managers have no volatility, and are given the median.")
    correlation = records.average_correlation
    alike = f"correlated {correlation:g} with each other" if correlation else "independent"
    return [*notes, f"The data hold no returns, so managers are taken as {alike}."]


def allocation_notes(allocation: Allocation) -> list[str]:
    review, portfolio, notes = allocation.review, allocation.portfolio, []
    roster = portfolio.roster
    if portfolio.illustration:
        notes.append(ILLUSTRATION)
    if edits := review.policy.capital:
        notes.append(f"Capital was edited for {counted(len(edits), 'manager')}.")
    if count := int(portfolio.candidate.sum()):
        notes.append(f"Candidates ({count:,}) hold no capital, and get some only if you propose it.")
    if count := int((~roster.active).sum()):
        notes.append(f"Closed and terminated managers ({count:,}) inform the fit and get no capital.")
    if unranked := roster.names[portfolio.ranked :]:
        held = money(portfolio.current[portfolio.ranked :].sum(), roster.money)
        notes.append(
            f"{held} is with {listed(unranked, 8)}, with no estimate. It counts in the total, is not"
            " traded, and is left out of expected return and risk."
        )
    return [*notes, *_risk_notes(review.records), "Capacity, gates and fees on moving are not modelled."]
