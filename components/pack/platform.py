"""The pack's chapters on the whole platform: strategies, the lists, changes and performance."""

from functools import partial

import numpy as np

from components.figures import performance as figures
from components.figures.allocation import forest
from components.pack.blocks import (
    Block,
    Chapter,
    Columns,
    Listing,
    Plot,
    Words,
    finding,
    heading,
    note,
    or_reason,
)
from components.pack.paper import Paper
from components.tables import of_allocation, of_performance, of_review
from components.tables.of_meetings import comings_table, effects_table, since_table
from components.tables.table import Table
from core.performance.performance import Performance
from core.report import performance as words
from core.report.bridge import strategies_finding
from core.report.exposures import market_basis, market_finding
from core.report.flags import ABOUT_FLAGS, attention_finding
from core.report.meetings import BASIS, since_findings, since_title
from core.report.ranks import list_findings

FOREST_ROWS, FOREST_NAME_LENGTH = 45, 48
LIST_COLUMNS = ("name", "strategy", "sharpe", "mean", "low", "high", "p_above", "remarks")


def _risk(performance: Performance) -> list[Block]:
    return [
        heading("Capital and risk"),
        finding(words.risk_finding(performance)),
        Listing(of_performance.groups_table(performance)),
        note(words.risk_basis(performance)),
    ]


def _bands(paper: Paper) -> list[Block]:
    allocation = paper.allocation
    if allocation.portfolio.illustration or not allocation.portfolio.strategies:
        return []
    table = of_allocation.strategy_weights_table(allocation, allocation.judged_plans)
    unset = [each for each in ("band_low", "band_high") if not getattr(paper.review.policy, each)]
    return [heading("Shares of the capital, before and after"), Listing(table.without(*unset))]


def strategies(paper: Paper) -> list[Chapter]:
    if not len(table := of_review.strategies_table(paper.review)):
        return [Chapter("Strategies", [note("The data do not put the managers in two or more strategies.")])]
    blocks = [
        finding(f"{strategies_finding(paper.review)}."),
        Listing(table),
        *or_reason(lambda: _bands(paper)),
    ]
    if paper.has_returns:
        blocks += or_reason(lambda: _risk(paper.performance))
    return [Chapter("Strategies", blocks)]


def _lists(paper: Paper) -> list[Block]:
    ranking, blocks = paper.ranking, list[Block]()
    managers = of_review.managers_table(paper.review)
    managers = managers.without(*(each.key for each in managers.columns if each.key not in LIST_COLUMNS))
    members = {"Shortlist": ranking.shortlist, "Watch list": ranking.watch_list}
    for said, (title, rows) in zip(list_findings(ranking), members.items(), strict=True):
        blocks += [finding(said), Listing(Table(title, managers.rows_at(rows).columns), most=None)]
    return [*blocks, Plot(lambda: forest(ranking, FOREST_ROWS, FOREST_NAME_LENGTH, marked=False))]


def _attention(performance: Performance) -> list[Block]:
    return [
        finding(attention_finding(performance)),
        Listing(of_performance.flags_table(performance), most=None),
        note(ABOUT_FLAGS * bool(performance.flags)),
    ]


def lists(paper: Paper) -> list[Chapter]:
    chapters = [Chapter("Shortlist and watch list", or_reason(lambda: _lists(paper)))]
    if paper.has_returns:
        chapters.append(Chapter("Needs attention", or_reason(lambda: _attention(paper.performance))))
    return chapters


def changes(paper: Paper) -> list[Chapter]:
    if (since := paper.since) is None:
        return []
    tables = [comings_table(since.changes), effects_table(since.changes)] if since.changes else []
    blocks: list[Block] = [Words(" ".join(since_findings(since)))]
    for table in filter(len, tables):
        blocks += [heading(table.title), Listing(table)]
    if len(each := since_table(since)):
        blocks += [heading("Each manager"), Listing(each), note(BASIS)]
    return [Chapter(since_title(since), blocks)]


def _periods(performance: Performance) -> list[Block]:
    track = performance.platform
    return [
        finding(words.platform_headline(performance), words.drawdown_finding(track)),
        Columns(
            [Listing(of_performance.periods_table(track))], [Plot(lambda: figures.drawdown_chart(track))]
        ),
        note(words.platform_basis(performance)),
    ]


def _money(performance: Performance) -> list[Block]:
    return [
        Words(words.contributions_finding(performance)),
        Columns(
            [Plot(lambda: figures.contributions_chart(performance))],
            [Listing(of_performance.worst_months_table(performance))],
        ),
    ]


def _market(performance: Performance) -> list[Block]:
    return [
        Words(market_finding(performance)),
        Listing(of_performance.betas_table(performance, performance.pro_forma.returns)),
        note(market_basis(performance)),
    ]


def _together(performance: Performance) -> list[Block]:
    blocks: list[Block] = [Words(words.likeness_finding(performance))]
    if performance.closest_pairs:
        blocks.append(Listing(of_performance.pairs_table(performance)))
    if len(performance.groups.names) > 1:
        blocks.append(Listing(of_performance.correlations_table(performance)))
    return [*blocks, note(words.likeness_basis(performance))]


def _each_manager(performance: Performance) -> list[Block]:
    order = np.lexsort((-performance.results.return_12m, ~performance.roster.active))
    return [Listing(of_performance.returns_table(performance, in_full=True).rows_at(order))]


# Each part's heading, what it holds, and the fewest managers for which it says anything.
PARTS = [
    ("Who made the money, and the worst periods", _money, 2),
    ("Are we paying for the market?", _market, 1),
    ("Who moves together", _together, 2),
    ("Each manager's returns", _each_manager, 1),
]


def performance(paper: Paper) -> list[Chapter]:
    blocks = or_reason(lambda: _periods(paper.performance))
    for title, build, fewest in PARTS if paper.has_returns else ():
        if len(paper.performance.roster) >= fewest:
            blocks += [heading(title), *or_reason(partial(build, paper.performance))]
    return [Chapter("Performance", blocks)]
