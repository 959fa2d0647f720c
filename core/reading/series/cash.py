"""Which series or rate is cash."""

import re
from collections.abc import Iterable

import numpy as np

from core.arrays import Bools
from core.errors import InputError
from core.platform.calendar import DAILY
from core.reading.columns.not_managers import A_PRODUCT
from core.reading.options import EXCESS, RATE, Question, ReadOptions
from core.reading.series.history import History
from core.reading.series.units import steps_of
from core.reading.words import plain

SOUNDS_LIKE_CASH = re.compile(
    r"\b(treasury|treasuries|tsy|ust|govt|money market|deposits?"
    r"|overnight|repo|interest|rate|yield|cash|bills?"
    r"|[136] ?m(o|onths?)?|[a-z]{1,3}bor|ois|bbsw|corra|tona|cdi|selic"
    r"|cetes|geldmarkt\w*|zins\w*|taux|monetaire)\b"
    r"|利率|国债"
)
QUIET = 0.005  # a year: the noise in cash's returns, apart from the drift of rates
PERSISTENT = 0.7  # a series' steps, as a share of its spread


def annual_rate(text: str) -> float | None:
    """The rate in `4.8%`, `4.8` or `0.048`, or None if the text is no number."""
    found = RATE.fullmatch(text.strip())
    if not found:
        return None
    rate = float(found[1].replace(",", "."))
    if not found[2] and 0.1 <= abs(rate) < 1:
        answers = {f"{value:g}%": f"{value:g}% a year" for value in (rate, rate * 100)}
        raise Question.about("cash", f"What does a cash rate of {text} mean?", answers)
    return rate / 100 if found[2] or abs(rate) >= 1 else rate


def says_excess(labels: Iterable[str]) -> bool:
    return any(re.search(r"\bexcess\b|\w (minus )?rf$", plain(label)) for label in set(labels))


def which_cash(names: list[str]) -> Question:
    answers = {EXCESS: "Nothing: they are already in excess of cash"} | {name: name for name in names}
    return Question.about("cash", "What should be subtracted from the returns as cash?", answers)


def choose_cash(history: History, candidates: list[str], options: ReadOptions) -> str | float | None:
    """A series' name, an annual rate, or None when returns are taken as already in excess of cash."""
    if options.cash is not None:
        if options.cash in history.names:
            return options.cash
        if history.labels.count(options.cash) == 1:
            return history.names[history.labels.index(options.cash)]
        if plain(options.cash) in (EXCESS, "already excess", "none"):
            return None
        if (rate := annual_rate(options.cash)) is None:
            raise InputError(
                f"Cash must be a rate such as 4.8%, a column's name, or “{EXCESS}”, not “{options.cash}”."
            )
        return rate
    candidates = [name for name in candidates if options.roles.get(name) == "cash"] or candidates
    unsettled = candidates and not set(history.names) <= set(options.roles)
    if len(candidates) > 1 or (unsettled and says_excess(set(history.labels) - set(candidates))):
        raise which_cash(candidates)
    return candidates[0] if candidates else None


def sounds_like_cash(name: str) -> bool:
    """Not enough to tell, as a fund may be called "Treasury" too."""
    return SOUNDS_LIKE_CASH.search(plain(name)) is not None


def cash_by_behaviour(history: History, judged: Bools, sounding: Bools, must_ask: bool) -> list[str]:
    """Series that never lose, and barely vary or only drift. Unless the name agrees, it is asked about."""
    returns = history.returns
    losing = history.total(returns < -0.001) > 0
    level = history.moments(history.numbers)[0] if (sounding & history.navs).any() else np.zeros(judged.size)
    rate_among_navs = sounding & history.navs & (level < 20) & (np.nanmedian(level) > 20)
    if not (judged & (~losing | rate_among_navs)).any():
        return []
    spread, steps = history.moments(returns)[1], steps_of(history, returns)
    noise = steps * np.sqrt(history.per_year / 2)
    # A smoothed credit fund can be as quiet as monthly cash, but its returns do not drift as rates do.
    quiet = (noise < QUIET) & (sounding | (history.per_year > DAILY))
    behaves = ~losing & (quiet | (steps < PERSISTENT * spread))
    throughout = history.spans > 0.8 * history.spans.max()
    found = (
        judged
        & (history.counts >= 12)
        & (rate_among_navs | (behaves & (sounding | (throughout & (spread > 1e-9)))))
    )
    if found.sum() > min(judged.sum() / 2, 3):  # a platform of money-market funds
        return []
    names = [history.names[series] for series in np.flatnonzero(found)]
    sure = [
        name
        for name, named in zip(names, (sounding & behaves)[found], strict=True)
        if named and not A_PRODUCT.search(plain(name))
    ]
    if names and must_ask and not sure:
        labels = {"cash": "Cash: subtract it", "manager": "A manager: rank it", "benchmark": "Neither"}
        answers = {label: {"roles": {names[0]: role}} for role, label in labels.items()}
        raise Question(f"“{names[0]}” behaves as cash does. What is it?", answers)
    return sure
