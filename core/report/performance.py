"""How the platform, or one manager, did: in words."""

import math

import numpy as np

from core.errors import InputError
from core.performance.benchmarks import NONE
from core.performance.likeness import CORRELATION_YEARS, FEWEST_SHARED
from core.performance.performance import PLATFORM, Performance
from core.performance.periods import by_month, trailing, unbroken
from core.performance.pro_forma import RISK_YEARS, ProForma
from core.performance.results import Track, drawdowns, growth
from core.phrases import counted, decimal, listed, money, percent, span
from core.report.dates import date_of, period_noun

ADD_A_BENCHMARK = "To compare it with a benchmark, add a column for one on the Data page."
LEVEL = 0.0005  # a return that prints as 0.0%


def _share(value: float) -> str:
    return percent(value, 0 if abs(value) >= 0.1 else 1 if abs(value) >= 0.001 else 3)


def _made(result: float) -> str:
    return f"{'lost' if result <= -LEVEL else 'made'} {percent(abs(result))}"


def subject(track: Track, opening: bool = False) -> str:
    return f"{'The' if opening else 'the'} platform" if track.names[0] == PLATFORM else track.names[0]


def _against(track: Track, results: np.ndarray, each: str = "") -> str:
    known = len(results) > 1 and math.isfinite(results[1])
    return f", while {track.names[1]} {_made(results[1])}{each}" if known else ""


def overall_result(track: Track) -> str:
    """As in "made 4.1% a year from May 2001 to June 2006, while …"."""
    dates = f"from {date_of(track.returns, 0)} to {date_of(track.returns, -1)}"
    each = " a year" * bool(track.results.years[0] >= 1)
    return f"{_made(track.overall[0])}{each} {dates}{_against(track, track.overall, each)}"


def latest_result(track: Track) -> str:
    """Over the last year if it has one, or else over its whole history."""
    year = track.results.return_12m
    if math.isnan(year[0]):
        return overall_result(track)
    return f"{_made(year[0])} in the year to {date_of(track.returns, -1)}{_against(track, year)}"


def platform_headline(performance: Performance) -> str:
    track, saved = performance.platform, performance.pro_forma.saved_from
    is_real = track.names[0] != PLATFORM or (saved is not None and saved <= performance.recent)
    return f"{'' if is_real else 'Pro forma, '}{subject(track, is_real)} {latest_result(track)}."


def platform_detail(performance: Performance) -> str:
    track = performance.platform
    quarter, said = track.results.return_3m, []
    if math.isfinite(quarter[0]):
        said.append(f"In the last three months it {_made(quarter[0])}{_against(track, quarter)}.")
    if math.isfinite(track.results.return_12m[0]) and track.results.years[0] > 1.5:
        said.append(f"It {overall_result(track)}.")
    return " ".join(said)


def platform_cautions(performance: Performance) -> str:
    """What the headline leaves out."""
    said, unusable = [], performance.cast.unusable
    whole, rows = performance.managers.whole, performance.managers.rows
    if rows < len(whole.periods):
        early = counted(int(whole.present[rows:].any(axis=0).sum()), "manager")
        said.append(
            f"Returns after {date_of(whole, rows - 1)} are left out, since only {early} reported any."
        )
    if share := performance.pro_forma.unreported:
        last = date_of(performance.managers.returns, -1)
        said.append(
            f"Managers with {_share(share)} of the capital have not"
            f" reported for {last}, and are left out of it."
        )
    track = performance.platform
    if len(track.names) > 1 and not unbroken(track.returns)[-1, 1]:
        last = date_of(track.returns, -1)
        said.append(f"{track.names[1]} has no return for {last}. Add it on the Data page to compare the two.")
    if unusable:
        said.append(f"Not counted, for the reasons under Excluded on the Review page: {listed(unusable, 3)}.")
    return " ".join(said)


def _holdings_used(pro_forma: ProForma) -> str:
    if pro_forma.equal:
        return (
            "Pro forma: no capital was given, so equal capital is assumed in each manager while it ran. If"
            " managers who closed are missing from the file, this flatters."
        )
    if (row := pro_forma.saved_from) is None:
        return "Pro forma: today's capital is run backward, which is hindsight and omits managers since sold."
    return (
        f"From {date_of(pro_forma.returns, row)}, this is the capital saved at earlier meetings. Before that"
        " it is pro forma: the first meeting's capital run backward, which is hindsight."
    )


def platform_basis(performance: Performance) -> str:
    pro_forma, roster = performance.pro_forma, performance.roster
    said = [_holdings_used(pro_forma)] * (len(roster) > 1)
    if pro_forma.returns.dated and not np.isnat(roster.invested_since).all():
        said.append("A manager counts only from the date invested.")
    first = np.count_nonzero(pro_forma.invested[pro_forma.returns.spans[0][0]])
    if first < np.count_nonzero(pro_forma.today) / 2:
        said.append(f"The history starts with only {counted(int(first), 'manager')}.")
    said.append("No cash is subtracted from these returns.")
    return " ".join(said + [ADD_A_BENCHMARK] * (performance.benchmark == NONE))


def amount(performance: Performance, manager: int, signed: bool = False) -> str:
    """What a manager made or lost: money or, with no capital given, its part of the platform's return."""
    found, equal = performance.contributions, performance.pro_forma.equal
    values = 100 * found.points if equal else found.money
    places = 2 - math.floor(math.log10(np.abs(values).max() or 1))  # three figures of the largest
    value = round(float(values[manager] if signed else abs(values[manager])), places)
    return (
        f"{decimal(value, max(places, 0), signed)} points"
        if equal
        else money(value, performance.roster.money, signed)
    )


def recent_dates(performance: Performance) -> str:
    returns = performance.managers.returns
    return (
        "in the last 12 months"
        if performance.recent == trailing(returns, 12)
        else f"since {date_of(returns, performance.recent)}"
    )


def contributions_finding(performance: Performance) -> str:
    found, names = performance.contributions, performance.roster.names
    values = found.points if performance.pro_forma.equal else found.money
    best, worst, said = int(values.argmax()), int(values.argmin()), []
    if values[best] > 0:
        said.append(f"{names[best]} made the most, {amount(performance, best)}")
    if values[worst] < 0:
        said.append(f"{names[worst]} lost the most, {amount(performance, worst)}")
    if performance.pro_forma.equal:
        whole = f"Of the platform's {percent(found.points.sum())} {recent_dates(performance)}, "
    else:
        total = money(abs(values.sum()), performance.roster.money)
        who = "At today's capital, the" if performance.pro_forma.saved_from is None else "The"
        whole = (
            f"{who} platform {'made' if values.sum() >= 0 else 'lost'} {total} {recent_dates(performance)}. "
        )
    return f"{whole}{', and '.join(said) or 'no manager made or lost anything'}."


def risk_finding(performance: Performance) -> str:
    groups = performance.groups
    if not groups.names or math.isnan(groups.risk[0]):
        return ""
    return (
        f"{groups.names[0]} has {_share(groups.capital[0])} of the capital and"
        f" {_share(groups.risk[0])} of the risk."
    )


def risk_basis(performance: Performance) -> str:
    more = " Give each manager a strategy to see this by strategy." * (not performance.groups.by_strategy)
    return (
        f"Risk is the share of the variance of today's holdings over the last {span(RISK_YEARS)}."
        f" Below zero is a hedge.{more}"
    )


def drawdown_finding(track: Track) -> str:
    path, name = drawdowns(growth(track.returns.total[:, 0])), subject(track, opening=True)
    if path.min() > -LEVEL:
        return f"{name} has never fallen from a peak."
    now = "at its peak" if path[-1] > -LEVEL else f"{percent(-path[-1])} below its peak"
    return (
        f"{name} was {now} at the end of {date_of(track.returns, -1)}. Its worst fall was"
        f" {percent(-path.min())}, to {date_of(track.returns, int(path.argmin()))}."
    )


def likeness_finding(performance: Performance) -> str:
    if not performance.closest_pairs:
        return "No two current managers have a year of returns in common that move together."
    (first, second, correlation), names = performance.closest_pairs[0], performance.roster.names
    return (
        f"{names[first]} and {names[second]} move together the most, with a correlation of"
        f" {decimal(correlation)}."
    )


def likeness_basis(performance: Performance) -> str:
    period = period_noun(by_month(performance.pro_forma.returns))
    return (
        f"Correlations of each {period}'s returns, over the last {span(CORRELATION_YEARS)}. 1 is"
        " moving as one; 0 is unrelated."
    )


def since_invested(performance: Performance, manager: int) -> str:
    track = performance.track(manager).since(performance.roster.invested_since[manager])
    return f"Since it was hired, {track.names[0]} {overall_result(track)}." if track else ""


def closest_finding(performance: Performance, manager: int) -> str:
    names, (rows, alike, shared) = performance.roster.names, performance.closest_to(manager)
    if not rows.size:
        raise InputError(f"No current manager has {FEWEST_SHARED} returns in common with {names[manager]}.")
    return (
        f"{names[manager]} moves most like {names[rows[0]]}, with a correlation of {decimal(alike[0])} over"
        f" {counted(int(shared[0]), period_noun(performance.managers.monthly))}."
    )
