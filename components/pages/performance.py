"""Performance: how did we do, and what changed?"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from components.access.identity import current_user
from components.address import View
from components.figures import performance as figures
from components.history import performance_of
from components.links import link_to
from components.pages import since
from components.shell.grid import column_defs, grid, row_data, search_box, wire_search
from components.shell.notices import redraw
from components.shell.switch import example_link
from components.shell.widgets import (
    chart,
    choice_field,
    download_link,
    finding,
    folded,
    linked,
    linked_finding,
    notes,
    or_reason,
    page_title,
    panel,
    row,
    section,
    small_table,
)
from components.tables import of_performance as tables
from components.tables.table import Table
from components.workspace import Opened, workspace
from core.errors import InputError
from core.performance.benchmarks import NONE, WHOLE_PLATFORM, strategy_key
from core.performance.flags import Flag
from core.performance.performance import Performance
from core.report import performance as words
from core.report.exposures import market_basis, market_finding
from core.report.flags import ABOUT_FLAGS, LABELS, attention_finding, flag_sentence

FLAGS_SHOWN = 8
MOST_STRATEGIES = 24
VIEW = "performance-view"
ALPHA_AGAINST = {"factors": "The factors", "benchmarks": "Each manager's benchmark"}


def flag_list(performance: Performance, flags: list[Flag]) -> html.Ul:
    def item(flag: Flag) -> html.Li:
        named = (performance.roster.names[flag.manager], *[flag.other] * (flag.kind == "twin"))
        return html.Li(
            [html.B(LABELS[flag.kind]), html.Span(linked(flag_sentence(performance, flag), named))]
        )

    return html.Ul([item(flag) for flag in flags], className="flags")


def _listing(id: str, table: Table, download: str = "", **extras: dict[str, Any]) -> list[Any]:
    offer = download_link("Download table", download, grid=id) if download else None
    return [row(search_box(id), offer), grid(id, len(table), column_defs(table, **extras), row_data(table))]


def _benchmark_field(performance: Performance, key: str, label: str) -> html.Label:
    roster, chosen = (
        performance.cast.benchmarks.roster,
        dict(performance.review.assumptions.benchmarks).get(key),
    )
    options = dict(zip(roster.ids, roster.names, strict=True))
    if key != WHOLE_PLATFORM:
        return choice_field(
            {"benchmark": key}, label, {"": "The usual one"} | options, chosen if chosen in options else ""
        )
    return choice_field(
        {"benchmark": key},
        label,
        options,
        None if performance.benchmark == NONE else roster.ids[performance.benchmark],
    )


def _opening(performance: Performance) -> list[Any]:
    has_choice = len(performance.cast.benchmarks) > (performance.benchmark != NONE)
    choice = _benchmark_field(performance, WHOLE_PLATFORM, "Benchmark") if has_choice else None
    return [
        page_title(words.platform_headline(performance), "", choice),
        finding(words.platform_detail(performance)),
        html.P(words.platform_cautions(performance), className="caveats"),
        row(
            chart("growth", figures.platform_growth(performance)),
            small_table(tables.periods_table(performance.platform)),
            kind="lead",
        ),
        notes([words.platform_basis(performance)]),
    ]


def _attention(performance: Performance) -> list[Any]:
    flags = performance.all_flags
    firsts = [each[0] for each in performance.flags.values()]
    shown = flags if len(flags) <= FLAGS_SHOWN else firsts[:FLAGS_SHOWN]
    rest = folded(f"All {len(flags):,} flags", id="all-flags") if len(flags) > len(shown) else None
    return [
        linked_finding(attention_finding(performance), performance.review),
        flag_list(performance, shown),
        rest,
        notes([ABOUT_FLAGS]) if flags else None,
    ]


def _money(performance: Performance) -> list[Any]:
    said = f"{words.contributions_finding(performance)} {words.risk_finding(performance)}"
    risk = chart("risk", figures.risk_chart(performance)) if performance.groups.names else None
    return [
        linked_finding(said, performance.review),
        row(chart("contributions", figures.contributions_chart(performance)), risk, kind="two"),
        folded(
            "Capital and risk, as a table",
            small_table(tables.groups_table(performance)),
            notes([words.risk_basis(performance)]),
        ),
    ]


def _falls_and_overlaps(performance: Performance) -> list[Any]:
    track, worst = performance.platform, tables.worst_months_table(performance)
    falls = row(
        chart("drawdown", figures.drawdown_chart(track)),
        small_table(worst) if len(worst) else None,
        kind="two low",
    )
    said, folds = [words.drawdown_finding(track)], [folded("Falls, and the worst months", falls)]
    if len(performance.roster) > 1:
        pairs = small_table(tables.pairs_table(performance)) if performance.closest_pairs else None
        matrix = (
            small_table(tables.correlations_table(performance)) if len(performance.groups.names) > 1 else None
        )
        said.append(words.likeness_finding(performance))
        folds.append(folded("Who moves together", pairs, matrix, notes([words.likeness_basis(performance)])))
    return [linked_finding(" ".join(said), performance.review), *folds]


def _market_choices(performance: Performance) -> html.Details | None:
    cast, assumed, fields = performance.cast, performance.review.assumptions, []
    if len(cast.factors) and len(cast.benchmarks):
        fields.append(
            choice_field("alpha-against", "Measure alpha against", ALPHA_AGAINST, assumed.alpha_against)
        )
    if len(cast.benchmarks) > 1:
        largest = Counter(filter(None, performance.roster.strategy)).most_common(MOST_STRATEGIES)
        fields += [_benchmark_field(performance, strategy_key(name), name) for name, _ in sorted(largest)]
    in_use = assumed.alpha_against != "factors" or bool(dict(assumed.benchmarks).keys() - {WHOLE_PLATFORM})
    return (
        folded("Choose the benchmarks", row(*fields, kind="controls form"), is_open=in_use)
        if fields
        else None
    )


def _market(performance: Performance) -> list[Any]:
    said = market_finding(performance)
    betas = html.Div(
        [
            small_table(tables.betas_table(performance, performance.pro_forma.returns)),
            notes([market_basis(performance)]),
        ]
    )
    drawn = figures.alphas_chart(performance)
    return [
        linked_finding(said, performance.review),
        folded("Alphas, and the platform's betas", row(drawn and chart("alphas", drawn), betas, kind="two")),
    ]


def _market_section(performance: Performance) -> list[Any]:
    """Shrinking the alphas is a second fit, which the rest of the page does not wait for."""
    each = (
        folded("Each manager's beta and alpha", id="all-alphas") if performance.exposures.measurable else None
    )
    return [panel("market"), each, _market_choices(performance)]


def _all_managers(performance: Performance) -> list[Any]:
    return _listing(
        "returns", tables.returns_table(performance), "returns.csv", return_12m={"initialSort": "desc"}
    )


# Each section's title, what it holds, and the fewest managers for which it says anything.
SECTIONS: list[tuple[str, Callable[[Performance], list[Any]], int]] = [
    ("Needs attention", _attention, 1),
    ("Who made the money, and where the risk is", _money, 2),
    ("Are we paying for the market?", _market_section, 1),
    ("Falls and overlaps", _falls_and_overlaps, 1),
    ("All managers", lambda _: [panel("all-returns")], 1),
]
PANELS: dict[str, Callable[[Performance], list[Any]]] = {"market": _market, "all-returns": _all_managers}
FOLDS: dict[str, Callable[[Performance], list[Any]]] = {
    "all-flags": lambda found: _listing(
        "flags", tables.flags_table(found), reason={"flex": 12}, kind={"flex": 1}
    ),
    "all-alphas": lambda found: _listing(
        "betas", tables.alphas_table(found), "alphas.csv", mean={"initialSort": "desc"}
    ),
}


def layout(opened: Opened) -> list[Any]:
    performance = performance_of(opened)
    try:
        managers = len(performance.roster)
    except InputError as reason:
        to_data = html.A("Go to the Data page", href=link_to("/data"), className="button page-link")
        return [
            page_title("How did we do?"),
            html.P(str(reason), className="reason"),
            row(to_data if current_user().is_analyst else None, example_link("performance")),
            since.layout(opened),
        ]
    return [
        dcc.Store(id=VIEW, data=opened.view),
        html.Div(or_reason(lambda: _opening(performance))),
        html.Div(or_reason(lambda: since.layout(opened))),
        *(
            section(title, html.Div(or_reason(partial(build, performance))))
            for title, build, fewest in SECTIONS
            if managers >= fewest
        ),
    ]


def _register_panel(app: Dash, id: str, build: Callable[[Performance], list[Any]], *click: Input) -> None:
    @app.callback(Output(id, "children"), Input(VIEW, "data"), *click)
    def fill(view: View, clicks: int | None = 1) -> Any:
        return or_reason(lambda: build(performance_of(workspace().open(view)))) if clicks == 1 else no_update


def register(app: Dash) -> None:
    since.register(app)
    for id, build in PANELS.items():
        _register_panel(app, id, build)
    for id, build in FOLDS.items():
        _register_panel(app, id, build, Input(f"{id}-summary", "n_clicks"))
    for id in ("returns", "flags", "betas"):
        wire_search(app, id)

    @app.callback(Input({"benchmark": ALL}, "value"), State(VIEW, "data"), prevent_initial_call=True)
    def choose_benchmark(_: list[str], view: View) -> None:
        if len(ctx.triggered) == 1 and ctx.triggered_id:  # they all report when they first appear
            chosen = {ctx.triggered_id["benchmark"]: ctx.triggered[0]["value"]}
            redraw({**view, "benchmarks": {**view.get("benchmarks", {}), **chosen}}, stay=True)

    @app.callback(Input("alpha-against", "value"), State(VIEW, "data"), prevent_initial_call=True)
    def choose_market(chosen: str, view: View) -> None:
        redraw({**view, "alpha_against": chosen}, stay=True)
