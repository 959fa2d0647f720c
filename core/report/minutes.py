"""A recorded decision, and how it has done, in words."""

import math
from datetime import datetime

from core.allocation.decision import Decision, Hindsight, approved_amounts, not_yet_traded
from core.allocation.portfolio import Portfolio
from core.phrases import counted, listed, money


def decision_finding(decision: Decision) -> str:
    trades = sum(before != after for before, after in zip(decision.before, decision.after, strict=True))
    what = f"“{decision.plan}”, with {counted(trades, 'trade')}" if trades else "making no trades"
    day = datetime.fromisoformat(decision.recorded_at)
    recorded = f"Recorded by {decision.recorded_by} on {day.day} {day:%B %Y}."
    return f"{decision.approved_by} approved {what}. {recorded}"


def hindsight_finding(decision: Decision, since: Hindsight) -> str:
    def amount(value: float, signed: bool = False) -> str:
        return money(value, decision.money, signed)

    months = since.years * 12
    time = counted(round(months), "month") if months >= 1 else counted(round(since.years * 365), "day")
    if decision.before == decision.after:
        return f"The last decision was to make no trades. The {time} since made {amount(since.approved)}."
    side = "ahead of" if since.gain >= 0 else "behind"
    said = (
        f"In the {time} since, the last decision, if dealt at once, is {amount(abs(since.gain))} {side}"
        f" doing nothing: {amount(since.approved, True)} against {amount(since.untraded, True)}."
    )
    if math.isnan(since.luck):
        return said
    within = abs(since.gain - since.expected) <= 2 * since.luck
    judged = "That proves little" if within else "That is more than luck usually explains"
    wait = "over 100 years" if since.years_to_know > 100 else counted(math.ceil(since.years_to_know), "year")
    expected = round(
        since.expected, 2 - math.floor(math.log10(2 * since.luck or 1))
    )  # no finer than its doubt
    return (
        f"{said} {judged}: {amount(expected, True)} was expected, give or take"
        f" {amount(2 * since.luck)}. Telling the expected difference from luck would take {wait}."
    )


def hindsight_notes(since: Hindsight) -> list[str]:
    missing = [f"Where {listed(since.unreported, 8)} reported no return, cash's is used."] * bool(
        since.unreported
    )
    return ["Trades are counted from the meeting's date, as if no notice were needed.", *missing]


def stale_holdings(decision: Decision, portfolio: Portfolio) -> str:
    if not (names := not_yet_traded(decision, portfolio)):
        return ""
    return (
        f"The current holdings do not show the last decision's trades in {listed(names, 4)}. If those were"
        " made, bring the holdings up to date before you trade again."
    )


def adoption(decision: Decision, portfolio: Portfolio) -> str:
    """`portfolio` is the book before the decision's amounts replace it."""
    amounts, roster = approved_amounts(decision, portfolio), portfolio.roster
    was, now = (money(total, roster.money) for total in (portfolio.total, amounts.sum()))
    taken = dict(zip(roster.ids, amounts, strict=True))
    unplaced = [
        f"{name} ({money(amount, decision.money)})"
        for id, name, amount in zip(decision.ids, decision.names, decision.after, strict=True)
        if not math.isclose(taken.get(id, 0), amount)
    ]
    emptied = [
        f"{name} ({money(held, roster.money)})"
        for id, name, held in zip(roster.ids, roster.names, portfolio.current, strict=True)
        if held and not taken[id] and id not in decision.ids
    ]
    return (
        f"The holdings are now those approved, without the returns since: {now} in all, against {was} before."
        + f" Not in the decision, and so set to nothing: {listed(emptied, 8)}." * bool(emptied)
        + f" Approved, but now closed or not ranked, and so not set: {listed(unplaced, 8)}." * bool(unplaced)
    )
