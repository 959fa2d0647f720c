"""The tables of the platform's performance, and of one manager's."""

import calendar
from collections.abc import Sequence

import numpy as np

from components.tables.table import Column, Table, text
from core.arrays import Floats, Ints
from core.performance.exposures import betas_of
from core.performance.performance import FEW, Performance
from core.performance.periods import by_month, by_year
from core.performance.results import Track
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.report.dates import date_of, period_noun
from core.report.flags import LABELS, flag_labels, flag_sentence

PERIODS = {
    "return_3m": "3 months",
    "return_ytd": "Year to date",
    "return_12m": "1 year",
    "return_3y": "3 years, a year",
    "return_5y": "5 years, a year",
}
MOST_GROUPS = 12
MOST_CORRELATED = 8


def _percent(key: str, label: str, values: Floats | list[float], places: int = 1) -> Column:
    return Column(key, label, values, "percent", places)


def _managers(roster: Roster, rows: Sequence[int] | Ints | None = None) -> list[Column]:
    """Names, and strategies where there are any, by which a grid can be filtered."""
    at = np.arange(len(roster)) if rows is None else np.asarray(rows, dtype=int)
    strategies = [text("strategy", "Strategy", roster.strategy[at].tolist())] * any(roster.strategy)
    return [text("name", "Manager", [roster.names[row] for row in at]), *strategies]


def periods_table(track: Track, invested: Track | None = None) -> Table:
    """A row a period, and a column a series."""
    results = track.results
    rows = {label: getattr(results, key) for key, label in PERIODS.items()}
    if np.array_equal(results.return_ytd, results.return_12m, equal_nan=True):  # as in every December
        del rows[PERIODS["return_ytd"]]
    for label, each in (("Since hired", invested), (f"Since {date_of(track.returns, 0)}", track)):
        if each:
            rows[label + ", a year" * bool(each.results.years[0] >= 1)] = each.overall
    covered = np.where(np.isnan(track.overall), np.nan, 1)
    rows |= {"Volatility": results.volatility * covered, "Worst fall": results.max_drawdown * covered}
    rows = {label: values for label, values in rows.items() if not np.isnan(values[0])}
    series = [
        _percent(f"series{at}", name, [each[at] for each in rows.values()])
        for at, name in enumerate(track.names)
    ]
    return Table("Returns", [text("period", "Period", list(rows)), *series])


def returns_table(performance: Performance, in_full: bool = False) -> Table:
    results, roster = performance.results, performance.roster
    labels = PERIODS | {
        "annual_return": "Whole record, a year",
        "volatility": "Volatility",
        "max_drawdown": "Worst fall",
        "drawdown": "Below peak",
    }
    figures = {key: getattr(results, key) for key in labels}
    figures["annual_return"] = np.where(results.years >= 1, results.annual_return, np.nan)
    shown = labels if in_full else ("return_3m", "return_ytd", "return_12m", "return_3y", "drawdown")
    remarks = [
        flag_labels(performance, row) if is_active else roster.standing[row].capitalize()
        for row, is_active in enumerate(roster.active)
    ]
    return Table(
        "Each manager's returns",
        [
            *_managers(roster),
            *(_percent(key, labels[key], figures[key]) for key in shown),
            text("remarks", "Remarks", remarks),
        ],
    )


def flags_table(performance: Performance) -> Table:
    flags = performance.all_flags
    return Table(
        "Needs attention",
        [
            *_managers(performance.roster, [flag.manager for flag in flags]),
            text("kind", "Flag", [LABELS[flag.kind] for flag in flags]),
            text("reason", "Why", [flag_sentence(performance, flag) for flag in flags]),
        ],
    )


def groups_table(performance: Performance) -> Table:
    groups, pro_forma, unit = performance.groups, performance.pro_forma, performance.roster.money
    columns = [
        text("strategy", "Strategy", groups.names)
        if groups.by_strategy
        else text("name", "Manager", groups.names)
    ]
    if not pro_forma.equal:
        columns.append(
            Column(
                "capital",
                f"Capital, {unit}" if unit else "Capital",
                groups.total(pro_forma.capital),
                places=1,
            )
        )
    columns += [
        _percent("weight", "Share of capital", groups.capital),
        _percent("risk", "Share of risk", groups.risk),
        _percent("points", "Added to the return", groups.total(performance.contributions.points), 2),
    ]
    return Table("Capital and risk", columns).rows_at(range(min(len(groups.names), MOST_GROUPS)))


def worst_months_table(performance: Performance) -> Table:
    rows, losers = performance.pro_forma.worst_months(FEW)
    monthly = by_month(performance.pro_forma.returns)
    columns = [
        text("month", f"Worst {period_noun(monthly)}s", [date_of(monthly, row) for row in rows]),
        _percent("platform", performance.platform.names[0], monthly.total[rows, 0]),
    ]
    if benchmark := performance.platform.names[1:]:
        columns.append(
            _percent(
                "benchmark",
                benchmark[0],
                performance.cast.benchmarks.monthly.total[rows, performance.benchmark],
            )
        )
    if len(performance.roster) > 1:
        columns.append(text("name", "Lost the most", [performance.roster.names[row] for row in losers]))
    return Table("Worst periods", columns)


def correlations_table(performance: Performance) -> Table:
    groups = performance.groups
    names, matrix = groups.names[:MOST_CORRELATED], groups.correlations(MOST_CORRELATED)
    below = np.where(np.tri(len(names), k=-1, dtype=bool), matrix, np.nan)
    first = text("strategy", "Strategy", names) if groups.by_strategy else text("name", "Manager", names)
    columns = [Column(f"with{at}", name, below[:, at]) for at, name in enumerate(names[:-1])]
    return Table("Correlations", [first, *columns]).rows_at(range(1, len(names)))


def pairs_table(performance: Performance) -> Table:
    names, pairs = performance.roster.names, performance.closest_pairs
    return Table(
        "Closest pairs",
        [
            text("name", "Manager", [names[pair[0]] for pair in pairs]),
            text("other_name", "Moves with", [names[pair[1]] for pair in pairs]),
            Column("correlation", "Correlation", [pair[2] for pair in pairs]),
        ],
    )


def closest_table(performance: Performance, manager: int) -> Table:
    roster, (rows, alike, shared) = performance.roster, performance.closest_to(manager)
    period = period_noun(performance.managers.monthly)
    return Table(
        "Closest managers",
        [
            *_managers(roster, rows),
            Column("correlation", "Correlation", alike),
            Column("shared", f"{period.capitalize()}s in common", shared, places=0),
        ],
    )


def betas_table(performance: Performance, returns: Returns) -> Table:
    """Of one series. Factors are fitted together, so they share one alpha."""
    rows = [
        (name + ", with the other factors" * (len(names) > 1), fit.betas[0, at], fit.beta_se[0, at], *shared)
        for names, fit in betas_of(performance.cast, returns)
        for at, name in enumerate(names)
        for shared in [(np.nan, np.nan) if at else (fit.explained[0], fit.alpha[0])]
    ]
    names, beta, se, explained, alpha = zip(*rows, strict=True)
    return Table(
        "Betas",
        [
            text("market", "Against", names),
            Column("beta", "Beta", beta),
            Column("se", "Standard error", se),
            _percent("explained", "Risk explained", list(explained), 0),
            _percent("alpha", "Alpha a year", list(alpha)),
        ],
    )


def alphas_table(performance: Performance) -> Table:
    exposures, roster = performance.exposures, performance.roster
    fit, shrunk, markets = (
        exposures.regression,
        exposures.shrunk,
        [exposures.market_name(row) for row in range(len(roster))],
    )
    return Table(
        "Beta and alpha",
        [
            *_managers(roster),
            *[text("market", "Against", markets)] * (len(set(markets)) > 1),
            Column("beta", "Beta", exposures.beta),
            _percent("explained", "Risk explained", fit.explained, 0),
            _percent("alpha", "Alpha a year", fit.alpha),
            _percent("mean", "Shrunk alpha", shrunk.mean),
            _percent("low", "95% low", shrunk.low),
            _percent("high", "95% high", shrunk.high),
        ],
    )


def monthly_table(track: Track) -> Table:
    """A row a year, the latest first, for dated returns."""
    monthly = by_month(track.returns)
    yearly, months = by_year(monthly), monthly.periods.astype("datetime64[M]").astype(int)
    years = yearly.periods.astype("datetime64[Y]").astype(int)
    cells = np.full((len(years), 12), np.nan)
    cells[np.searchsorted(years, months // 12), months % 12] = monthly.total[:, 0]
    shown = range(12) if monthly.per_year == 12 else np.unique(months % 12).tolist()
    columns = [
        text("year", "Year", [str(1970 + year) for year in years]),
        *(_percent(f"month{month}", calendar.month_abbr[month + 1], cells[:, month]) for month in shown),
        _percent("whole", "Total", yearly.total[:, 0]),
        *(_percent("benchmark", name, yearly.total[:, 1]) for name in track.names[1:]),
    ]
    return Table("Returns by month", columns).rows_at(range(len(years) - 1, -1, -1))
