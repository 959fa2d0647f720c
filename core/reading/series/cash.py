"""The cash return to subtract."""

import re

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.reading.options import EXCESS, RATE, Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.panel import Panel
from core.reading.words import plain

HIGHEST_USUAL_RATE = 0.2
HOLDS = {
    "same": "The same kind of number as the managers",
    "annual-percent": "An annual rate in percent (4.8)",
    "annual-decimal": "An annual rate as a decimal (0.048)",
}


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


def choose_cash(panel: Panel, candidates: list[str], options: ReadOptions) -> str | float | None:
    """A series' name, an annual rate, or None when returns are taken as already in excess of cash."""
    if options.cash is not None:
        if options.cash in panel.names:
            return options.cash
        if plain(options.cash) in (EXCESS, "already excess", "none"):
            return None
        if (rate := annual_rate(options.cash)) is None:
            raise InputError(
                f"Cash must be a rate such as 4.8%, a column's name, or “{EXCESS}”, not “{options.cash}”."
            )
        return rate
    candidates = [name for name in candidates if options.roles.get(name) == "cash"] or candidates
    already = candidates and any(
        re.search(r"\bexcess\b|\w (minus )?rf$", plain(label))
        for label in set(panel.labels) - set(candidates)
    )
    if len(candidates) > 1 or already:
        answers = {EXCESS: "Nothing: they are already in excess of cash"} | {
            name: name for name in candidates
        }
        raise Question.about("cash", "What should be subtracted from the returns as cash?", answers)
    return candidates[0] if candidates else None


def in_words(choice: str | float | None) -> str:
    if choice is None:
        return "none subtracted"
    return f"column “{choice}”" if isinstance(choice, str) else f"{choice * 100:g}% a year"


def cash_returns(
    choice: str | float | None,
    panel: Panel,
    returns: Floats,
    navs: Bools,
    options: ReadOptions,
    readback: ReadBack,
) -> Floats:
    """Shape (periods,)."""
    per_year = panel.frequency.per_year
    if not isinstance(choice, str):
        return np.full(len(returns), (choice or 0) / per_year)
    column = panel.names.index(choice)
    holds, cash = options.cash_units, returns[:, column]
    if holds is None and not np.isnan(cash).all():
        called_annual = re.search(
            r"\b(yield|annual\w*|p a|pa|libor|sofr|sonia|euribor|estr)\b", plain(choice)
        )
        # An index of cash never falls by much, whereas a rate taken for an index does, or stands still.
        like_a_rate = navs[column] and (np.nanmin(cash) < -0.002 or np.nanmedian(cash) == 0)
        if called_annual or like_a_rate or abs(np.nanmean(cash)) * per_year > HIGHEST_USUAL_RATE:
            raise Question.about("cash_units", f"What does the cash column “{choice}” hold?", HOLDS)
    readback.facts["cash_units"] = holds or "same"
    if holds in (None, "same"):
        return cash
    return (
        panel.numbers[:, column]
        / np.where(panel.percent[:, column] | (holds == "annual-percent"), 100, 1)
        / per_year
    )
