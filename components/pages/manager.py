"""A manager: who is this, and why that estimate?"""

from functools import partial
from typing import Any

import numpy as np
from dash import html

from components.figures import performance as figures
from components.figures.bridge import bridge
from components.figures.manager import evolution_chart, peers_chart
from components.history import performance_of
from components.links import link_to
from components.pages.performance import flag_list
from components.shell.widgets import (
    chart,
    data,
    finding,
    folded,
    linked_finding,
    notes,
    or_reason,
    page_title,
    row,
    section,
    small_table,
)
from components.tables import of_performance as tables
from components.workspace import Opened
from core.errors import InputError
from core.performance.evolution import evolution_of
from core.performance.performance import Performance
from core.platform.roster import Roster, spelt_id
from core.report import manager as about
from core.report import performance as words
from core.report.bridge import bridge_sentence, step_meanings
from core.report.exposures import manager_market, market_basis, mostly_the_market
from core.report.verdict import verdict
from core.review.review import Review


def _position(roster: Roster, key: str) -> int:
    """By the manager's id, or by the one that a link makes from its name."""
    if key in roster:
        return roster.position(key)
    found = (at for at, name in enumerate(roster.names) if spelt_id(name) == key)
    if (position := next(found, None)) is None:
        raise InputError("That manager is not in this data.")
    return position


def _terms(roster: Roster, at: int, review: Review) -> html.Dl | None:
    capital = dict(review.policy.capital).get(roster.ids[at], roster.capital[at])
    pairs = about.terms(roster, at, capital).items()
    cells = [cell for label, said in pairs for cell in (html.Dt(label), html.Dd(said))]
    return html.Dl(cells, className="terms") if cells else None


def _latest(performance: Performance, manager: int) -> list[Any]:
    track = performance.track(manager)
    said = f"{track.names[0]} {words.latest_result(track)}. {mostly_the_market(performance, manager)}"
    return [finding(said), flag_list(performance, performance.flags.get(manager, []))]


def _evolution(review: Review) -> Any:
    if (returns := review.records.returns) is None:
        raise InputError(about.NEEDS_RETURNS.format(name=review.focus_name))
    if len((evolution := evolution_of(review)).periods) < 2:
        raise InputError(f"{review.focus_name}'s record is too short for its estimate to have a history.")
    return chart(
        "evolution", evolution_chart(review, evolution, returns), notes([about.evolution_basis(evolution)])
    )


def _why(review: Review) -> html.Section:
    place = about.place_among_peers(review)
    peers = chart("peers", peers_chart(review)) if place else None
    said = finding(f"{bridge_sentence(review)} {place}")
    plots = row(chart("bridge", bridge(review)), peers, kind="two")
    return section(
        "Why that estimate?", said, plots, folded("What each step means", notes(step_meanings(review)))
    )


def _returns(performance: Performance, manager: int) -> list[Any]:
    track, since = performance.track(manager), performance.roster.invested_since[manager]
    said = f"{words.drawdown_finding(track)} {words.since_invested(performance, manager)}"
    hired = None if np.isnat(since) or not track.returns.dated else since
    plots = html.Div(
        [
            chart("growth", figures.growth_chart(track, hired, "Hired")),
            chart("drawdown", figures.drawdown_chart(track)),
        ],
        className="stacked",
    )
    return [
        finding(said),
        row(plots, small_table(tables.periods_table(track, track.since(since))), kind="lead"),
        _months(performance, manager),
    ]


def _months(performance: Performance, manager: int) -> html.Details | None:
    if not performance.managers.returns.dated:
        return None
    table = small_table(tables.monthly_table(performance.track(manager)))
    return folded("Month by month", html.Div(table, className="months"))


def _market(performance: Performance, manager: int) -> list[Any]:
    said = manager_market(performance, manager)
    betas = tables.betas_table(performance, performance.managers.returns.select(np.array([manager])))
    return [
        finding(said),
        folded("Every beta", small_table(betas), notes([market_basis(performance, manager)])),
    ]


def _closest(performance: Performance, manager: int) -> list[Any]:
    said = linked_finding(words.closest_finding(performance, manager), performance.review)
    table = row(small_table(tables.closest_table(performance, manager)), kind="two")
    return [said, folded("The closest managers", table)]


SECTIONS = {"Returns": [_returns], "What does it move with?": [_market, _closest]}


def layout(opened: Opened, key: str) -> list[Any]:
    review, performance = opened.review, performance_of(opened)
    everyone = review.dataset.platform.roster
    at = _position(everyone, key)
    id, name = everyone.ids[at], everyone.names[at]
    has_returns = review.records.returns is not None and id in performance.roster
    manager = performance.roster.position(id) if has_returns else None
    terms = _terms(everyone, at, review) if manager is None else _terms(performance.roster, manager, review)
    latest = [] if manager is None else _latest(performance, manager)
    if id in review.records.roster:
        review = review.under(focus=id)
        to_review = html.A(
            "See it on the Review page",
            href=link_to("/"),
            className="button page-link",
            **data(query=f"focus={id}"),
        )
        top = [
            page_title(about.manager_headline(review), verdict(review).caveats, to_review),
            *latest,
            row(or_reason(lambda: _evolution(review)), terms, kind="lead" if terms else "lead alone"),
            _why(review),
        ]
    else:
        top = [
            page_title(f"{name} has no estimate."),
            finding(about.why_unranked(review, name)),
            *latest,
            row(terms, kind="two"),
        ]
    if manager is None:
        return top
    return top + [
        section(title, *(html.Div(or_reason(partial(build, performance, manager))) for build in parts))
        for title, parts in SECTIONS.items()
    ]
