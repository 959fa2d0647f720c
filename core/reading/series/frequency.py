"""How often each series reports, and the frequency at which all can be compared."""

import numpy as np

from core.arrays import Bools, Floats
from core.platform.calendar import DAILY, FREQUENCIES, Frequency, frequency_of
from core.reading.cells.dates import window_bound
from core.reading.options import Question, ReadOptions
from core.reading.series.history import History

FEWEST_GAPS = 5
SPELL = 4  # gaps in a row
DAYS_A_YEAR = np.array([252] * 6 + [304, 365])  # by the days of the week that are traded
LASTING = 330  # days; a shorter record does not slow the others down


def in_spells(marked: Bools) -> Bools:
    """The entries that end a run of marked ones."""
    found = marked.copy()
    for back in range(1, SPELL):
        found[back:] &= marked[:-back]
        found[:back] = False
    return found


def _inside(history: History, options: ReadOptions) -> Bools:
    inside = history.gaps > 0
    if options.start:
        inside &= history.days - history.gaps >= window_bound(options.start, last=False).astype(int)
    if options.end:
        inside &= history.days <= window_bound(options.end, last=True).astype(int)
    return inside


def _by_own_dates(history: History, inside: Bools) -> Floats:
    """Periods a year; NaN for a series whose dates do not show it. A slower spell sets the pace."""
    gaps, count = np.where(inside, history.gaps, 0), history.total(inside)
    seen = np.bincount(np.minimum(gaps, 400), minlength=401)
    own, spells = np.full(count.size, np.nan), {}
    for frequency in FREQUENCIES.values():
        low, high = map(int, frequency.gap_days)
        if frequency.name != "calendar-daily" and seen[low : high + 1].any():
            usual = (gaps >= low) & (gaps <= high)
            own[(2 * history.total(usual) >= count) & (count >= FEWEST_GAPS) & np.isnan(own)] = (
                frequency.per_year
            )
            spells[frequency.name] = history.total(in_spells(usual)) > 0
    if (daily := own > DAILY).any():
        weekdays = np.bincount(history.series * 7 + history.days % 7, minlength=7 * own.size).reshape(-1, 7)
        own[daily] = DAYS_A_YEAR[(2 * weekdays > weekdays.max(axis=1, keepdims=True)).sum(axis=1)][daily]
    never = np.zeros(own.size, dtype=bool)
    own[daily & spells.get("weekly", never)] = 52
    own[(~(own < 12) & spells.get("monthly", never)) | (daily & spells.get("fortnightly", never))] = 12
    return own


def _median(per_year: Floats, weights: Floats) -> float:
    order = np.argsort(-per_year)
    return float(per_year[order][np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)])


def own_frequencies(history: History, options: ReadOptions) -> Floats:
    """Each series' periods a year. One with too few dates to tell goes with the rest."""
    own = (
        _by_own_dates(history, _inside(history, options))
        if history.dated
        else np.full(len(history.names), np.nan)
    )
    if options.frequency:
        stated = FREQUENCIES[options.frequency].per_year
        return np.where((own > stated) & (stated < DAILY), own, stated)
    if (known := ~np.isnan(own)).any():
        return np.where(known, own, _median(own[known], history.counts[known]))
    if history.dated and (frequency := frequency_of(history.series, history.days.astype("datetime64[D]"))):
        return np.full(own.size, float(frequency.per_year))
    cause = (
        "The dates are too few or too uneven to show a frequency"
        if history.dated
        else "The file has no dates"
    )
    labels = {name: name.capitalize() for name in ("daily", "weekly", "monthly", "quarterly", "annual")}
    raise Question.about("frequency", f"{cause}. How long is each period?", labels)


def shared_frequency(history: History, ranked: Bools, options: ReadOptions) -> Frequency:
    """The slowest manager's. It is slower than monthly only if most of the data is."""
    if options.frequency:
        return FREQUENCIES[options.frequency]
    among, spans = ranked & (history.counts > 0), history.spans
    usual = _median(history.per_year[among], np.minimum(history.counts, spans / 30 + 1)[among])
    per_year = history.per_year[among & (spans >= LASTING) & (history.per_year >= 12)].min(initial=usual)
    if per_year > DAILY:
        most = int(history.per_year[history.counts > 0].max())
        return Frequency("calendar-daily" if most == 365 else "daily", most, (1, 1.5), days=1)
    return next(each for each in FREQUENCIES.values() if each.per_year == per_year)
