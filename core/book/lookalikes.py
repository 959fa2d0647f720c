"""Figures in a few new months that pass for returns and are not. The longer files give them away."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import pdtrc

from core.arrays import Floats
from core.book.continuity import FEW, in_common
from core.phrases import listed
from core.platform.calendar import months_of
from core.reading.assemble import Series
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.history import History
from core.reading.words import plain

SAYS_TO_DATE = re.compile(r"\b([qy]td|(quarter|year) to date|cumulative)\b")
SAYS_MONTHLY = re.compile(r"\b(mtd|month to date|monthly)\b")
CLEAR, FOR_EACH = 4, 0.05  # a log likelihood ratio, and what each further return adds to it
BY_CHANCE = 0.2


def _usual(new: Series, known: Sequence[Series], measure: Callable[[History], Floats]) -> Floats:
    """By entry, a measure of the manager's longest other record. NaN where there is none to speak of."""
    history = new.history
    found = np.full(len(history.names), np.nan)
    for other, own, at in reversed(list(in_common(new, known))):
        alike = (other.counts[at] >= FEW) & (other.per_year[at] == history.per_year[own])
        found[own[alike]] = measure(other)[at[alike]]
    found[[name in new.kinds for name in history.names]] = np.nan
    return history.each(found)


def _builds_up(new: Series, known: Sequence[Series]) -> bool:
    """Whether the steps between a quarter's figures are more like monthly returns than the figures are."""
    history, months = new.history, months_of(new.history.days)
    mean = _usual(new, known, lambda other: other.moments(other.returns)[0])
    spread = _usual(new, known, lambda other: other.moments(other.returns)[1])
    with np.errstate(all="ignore"):
        steps = (1 + history.returns) / (1 + history.before(history.returns)) - 1
        scores = (np.array([history.returns, steps]) - mean) / spread
    used = np.isfinite(scores).all(axis=0) & history.each((history.per_year == 12) & ~history.navs)
    used &= (months % 3 > 0) & (months - np.roll(months, 1) == 1)
    for month in np.unique(months[used]):  # a market that trends is no evidence
        together = used & (months == month)
        scores[:, together] -= scores[:, together].mean(axis=1, keepdims=True)
    # Student's t with four degrees of freedom, so that no one return decides it.
    as_given, as_steps = -2.5 * np.log1p(scores[:, used] ** 2 / 2).sum(axis=1)
    return bool(as_steps - as_given > CLEAR + FOR_EACH * used.sum())


def check_not_to_date(
    new: Series, known: Sequence[Series], title: str, options: ReadOptions, readback: ReadBack
) -> None:
    history = new.history
    if options.units or history.navs.all() or not (history.per_year == 12).all():
        return
    words = plain(title) + " " + " ".join(map(plain, set(history.labels)))
    if (SAYS_TO_DATE.search(words) and not SAYS_MONTHLY.search(words)) or _builds_up(new, known):
        text = (
            "The new figures seem to build up from month to month, as quarter-to-date or year-to-date returns"
            " do. Give each month's own return."
        )
        answers = {"They are each month's own returns": {"units": readback.facts["units"]}}
        options.suspect(Question(text, answers), readback)


def without_placeholders(
    new: Series, known: Sequence[Series], options: ReadOptions, readback: ReadBack
) -> Series:
    """A manager who has not yet reported may be given a 0. One that is followed by a return is real."""
    history = new.history
    moves = np.cumulative_sum(np.abs(history.returns) > 0, include_initial=True)
    last = (history.returns == 0) & (moves[:-1] == history.each(moves[history.edges[1:]]))
    if options.zeros == "real" or not last.any():
        return new
    # Rounding gives some zeros, and the other files show how many.
    rate = _usual(new, known, lambda other: other.total(other.returns == 0) / np.maximum(other.counts, 1))
    last &= ~np.isnan(rate)
    names = [history.names[series] for series in np.unique(history.series[last])]
    if not names or pdtrc(len(names) - 1, np.nansum(rate[history.gaps == 0])) > BY_CHANCE:
        return new
    if options.zeros == "missing":
        history.list_unused(last, "Taken as not yet reported.", readback)
        return replace(new, history=history.keep(~last))
    text = f"The last return of {listed(names, 4)} is exactly 0. Does that stand for one not yet reported?"
    labels = {"missing": "Not yet reported: leave it out", "real": "It is a real return"}
    options.suspect(Question.about("zeros", text, labels), readback, grave=False)
    return new
