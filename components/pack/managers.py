"""A page for each manager who is flagged or traded."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from components.figures.bridge import bridge
from components.figures.manager import evolution_chart
from components.figures.performance import growth_chart
from components.figures.style import Chart
from components.pack.blocks import (
    Block,
    Chapter,
    Columns,
    Listing,
    Plot,
    Words,
    cautions,
    finding,
    heading,
    note,
    or_reason,
)
from components.pack.paper import Paper
from components.tables import of_performance as tables
from components.tables.table import Table, text
from core.performance.evolution import MOST_PEERS, Evolution, evolutions_of
from core.performance.performance import Performance
from core.phrases import counted, money
from core.report import manager as about
from core.report import performance as words
from core.report.bridge import bridge_sentence
from core.report.exposures import manager_market
from core.report.flags import flag_labels, flag_sentences
from core.report.manager import place_among_peers
from core.report.trades import reason_for
from core.review.review import Review

TITLE = "Managers' pages"
MOST_PAGES = 30
YEARS_SHOWN = 5
HISTORY = "In the history of an estimate, each point uses the returns up to that date and nothing later."
SAMPLED = f"Earlier dates use up to {MOST_PEERS} of the other managers."


def _trades(paper: Paper) -> dict[str, tuple[str, str]]:
    """In words, with any reason, by id and the largest first: those approved, or else those asked for."""
    if decision := paper.decision:
        rows = zip(decision.ids, decision.before, decision.after, strict=True)
        trades = [(id, before, after, "") for id, before, after in rows if before != after]
        label, unit = "Approved", decision.money
    elif plan := paper.asked:
        roster, own = plan.limits.portfolio.roster, plan is paper.allocation.proposed
        trades = [
            (roster.ids[each.row], each.current, each.target, "" if own else f"{reason_for(each)}.")
            for each in plan.trades
        ]
        label, unit = plan.name, roster.money
    else:
        return {}
    return {
        id: (
            f"{label}: {'buy' if after > before else 'sell'} {money(abs(after - before), unit)}, from"
            f" {money(before, unit)} to {money(after, unit)}.",
            why,
        )
        for id, before, after, why in sorted(trades, key=lambda trade: -abs(trade[2] - trade[1]))
    }


def _returns(performance: Performance, manager: int) -> list[Block]:
    track, since = performance.track(manager), performance.roster.invested_since[manager]
    hired = None if np.isnat(since) or not track.returns.dated else since
    latest = f"{track.names[0]} {words.latest_result(track)}."
    said = latest, words.since_invested(performance, manager), words.drawdown_finding(track)
    blocks: list[Block] = [
        heading("Returns"),
        Words(" ".join(filter(None, said))),
        Columns(
            [Plot(lambda: growth_chart(track, hired, "Hired"))],
            [Listing(tables.periods_table(track, track.since(since)))],
        ),
    ]
    if track.returns.dated:
        blocks.append(Listing(tables.monthly_table(track), YEARS_SHOWN, "latest"))
    if performance.exposures.measurable:
        blocks += or_reason(lambda: [Words(manager_market(performance, manager))])
    return blocks + or_reason(lambda: [Words(words.closest_finding(performance, manager))])


def _evolution(focused: Review, evolution: Evolution) -> Chart | None:
    returns = focused.records.returns
    return evolution_chart(focused, evolution, returns) if returns and len(evolution.periods) > 1 else None


def _page(paper: Paper, id: str, trade: str, history: Callable[[], dict[str, Evolution]]) -> Chapter:
    review, performance = paper.review, paper.performance
    has_returns = paper.has_returns and id in performance.roster
    roster = performance.roster if has_returns else review.dataset.platform.roster
    at = roster.position(id)
    name, terms = (
        roster.names[at],
        about.terms(roster, at, dict(review.policy.capital).get(id, roster.capital[at])),
    )
    facts = Listing(
        Table("Terms", [text("term", "Terms", list(terms)), text("detail", "", list(terms.values()))]),
        run_on=True,
    )
    why_here = [Words(trade), *cautions(flag_sentences(performance, at) if has_returns else [])]
    if id in review.records.roster:
        focused = review.under(focus=id)
        explained = Words(f"{bridge_sentence(focused)} {place_among_peers(focused)}".strip())
        plots = Columns([Plot(partial(bridge, focused))], [Plot(lambda: _evolution(focused, history()[id]))])
        blocks = [finding(about.manager_headline(focused)), *why_here, facts, explained, plots]
    else:
        blocks = [
            finding(f"{name} has no estimate."),
            note(about.why_unranked(review, name)),
            *why_here,
            facts,
        ]
    if has_returns:
        blocks += or_reason(lambda: _returns(performance, at))
    return Chapter(name, blocks, new_page=has_returns, manager=True)


def chapters(paper: Paper) -> list[Chapter]:
    everyone, trades = paper.review.dataset.platform.roster, _trades(paper)
    flagged = {
        paper.performance.roster.ids[row]: flag_labels(paper.performance, row) for row in paper.flagged
    }
    # Taken in turn, so that a long list of one kind cannot crowd out the other.
    in_turn = sorted([*enumerate(trades), *enumerate(flagged)], key=lambda pair: pair[0])
    wanted = [id for id in dict.fromkeys(id for _, id in in_turn) if id in everyone]
    shown = sorted(wanted[:MOST_PAGES], key=lambda id: everyone.names[everyone.position(id)].casefold())
    if not shown:
        return [Chapter(TITLE, [note("No manager is flagged or traded, so none has a page.")])]
    ranked = [id for id in shown if id in paper.review.records.roster]
    history = cache(partial(evolutions_of, paper.review, ranked))  # the workbook never asks for it
    pages = [_page(paper, id, " ".join(trades.get(id, ())).strip(), history) for id in shown]
    said = f"{counted(len(wanted), 'manager')} {'is' if len(wanted) == 1 else 'are'} flagged or traded."
    if len(wanted) > MOST_PAGES:
        said += f" The {MOST_PAGES} with the largest trades and the most pressing flags have a page."
    index = [
        text("name", "Manager", [each.title for each in pages]),
        text("flags", "Flags", [flagged.get(id, "") for id in shown]),
        text("trade", "Trade", [trades[id][0] if id in trades else "" for id in shown]),
    ]
    basis = note(HISTORY, SAMPLED * (len(everyone) > MOST_PEERS)) if paper.has_returns else note()
    return [Chapter(TITLE, [Words(said), Listing(Table(TITLE, index)), basis]), *pages]
