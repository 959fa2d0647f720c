"""Dates as people write them."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from core.errors import InputError
from core.platform.calendar import Days, last_day
from core.reading.options import Question
from core.reading.words import month_number

NO_DATE = np.datetime64("NaT", "D")
ISO = re.compile(r"\d{4}-\d\d-\d\d")
CLOCK = re.compile(r"[T ,]+\d{1,2}:\d{2}.*$")
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+", re.IGNORECASE)
LOOKS_DATED = re.compile(r"\d\D+\d|[^\W\d]{3}\W*\d\d|\d\W*[^\W\d]{3}")
WORD = re.compile(r"[^\W\d]+")
OTHER_WORDS = re.compile(
    r"[tzqm年月日]|st|nd|rd|th|[ap]m|utc|gmt|(mon|tue|wed|thu|fri|sat|sun)\w*", re.IGNORECASE
)
# Applied once every separator is a space and every month's name is M and its number.
UNAMBIGUOUS = ("%Y %m %d", "%Y %m", "%m %Y", "%d M%m %Y", "M%m %d %Y", "%Y M%m %d", "%d M%m %y", "M%m %d %y")
MONTHS = ("M%m %Y", "%Y M%m", "M%m %y", "%y M%m")
ORDERS = {
    "day-first": ("%d %m %Y", "%d %m %y"),
    "month-first": ("%m %d %Y", "%m %d %y"),
    "year-first": ("%y %m %d",),
}
UNIX_TIME = re.compile(r"([1-9]\d{8}|[12]\d{9})(000)?")
UTC_CLOCK = re.compile(r"[T ](\d\d):\d\d(:00(\.0+)?)? ?(Z|UTC|GMT|\+00(:?00)?)?$")
EXCEL_EPOCH = np.datetime64("1899-12-30")


def _normalised(text: str) -> str:
    if ISO.fullmatch(text):
        return text.replace("-", " ")
    text = WEEKDAY.sub("", CLOCK.sub("", text))
    text = re.sub(r"[年月日]|(?<=\d{4})m(?=\d)", " ", text)
    text = re.sub(
        r"[Qq]([1-4])|(?<!\d)([1-4])[Qq]", lambda found: f" M{int(found[1] or found[2]) * 3:02} ", text
    )
    tokens = re.findall(r"M\d{1,2}|\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    return " ".join(f"M{month:02}" if (month := month_number(token)) else token for token in tokens)


def _parsed(texts: Sequence[str], formats: Sequence[str]) -> Days:
    dates, pending = np.full(len(texts), NO_DATE), np.array(texts, dtype=object)
    for pattern in formats:
        if not (todo := np.flatnonzero(np.isnat(dates) & (pending != ""))).size:
            break
        found = pd.to_datetime(pending[todo], format=pattern, errors="coerce")
        if "%y" in pattern:  # 65 is 1965, not 2065
            found = found.where(found.year <= pd.Timestamp.now().year + 10, found - pd.DateOffset(years=100))
        found = found.where((found.year > 1800) & (found.year < 2200)).to_numpy()
        whole_month = "%m" in pattern and "%d" not in pattern
        dates[todo] = (
            last_day(found.astype("datetime64[M]")) if whole_month else found.astype("datetime64[D]")
        )
    return dates


def _readings(texts: Sequence[str]) -> dict[str, Days]:
    normalised = [_normalised(text) for text in texts]
    certain = _parsed(normalised, UNAMBIGUOUS + MONTHS)
    unsettled = [text if missing else "" for text, missing in zip(normalised, np.isnat(certain), strict=True)]
    return {
        order: np.where(np.isnat(certain), _parsed(unsettled, formats), certain)
        for order, formats in ORDERS.items()
    }


def are_dates(texts: Sequence[str]) -> np.ndarray:
    """Whether each text is a date in some order."""
    is_date_word = cache(lambda word: bool(month_number(word) or OTHER_WORDS.fullmatch(word)))
    answer = np.array(
        [
            len(text) < 40 and all(map(is_date_word, WORD.findall(text))) and bool(LOOKS_DATED.search(text))
            for text in texts
        ],
        dtype=bool,
    )
    if answer.any():
        readings = _readings([text for text, likely in zip(texts, answer, strict=True) if likely])
        answer[answer] = ~np.isnat(np.array(list(readings.values()))).all(axis=0)
    return answer


def from_numbers(texts: Sequence[str]) -> Days:
    """Dates written as 20240131, 202401, 2024.01, 01.2024 or 2024, or counted as Excel or Unix does."""
    dates = np.full(len(texts), NO_DATE)
    if all("-" in text for text in texts):
        return dates
    texts = [re.sub(r"\.0+$", "", text) for text in texts]
    for shape, pattern in (
        (r"\d{8}", "%Y%m%d"),
        (r"\d{6}", "%Y%m"),
        (r"\d{4}\.\d\d", "%Y.%m"),
        (r"\d\d\.\d{4}", "%m.%Y"),
        (r"\d{4}", "%Y"),
    ):
        chosen = [index for index, text in enumerate(texts) if re.fullmatch(shape, text)]
        dates[chosen] = _parsed([texts[index] for index in chosen], [pattern])
    for index, text in enumerate(texts):
        if re.fullmatch(r"[2-6]\d{4}", text):
            dates[index] = EXCEL_EPOCH + np.timedelta64(int(text), "D")
        elif seconds := UNIX_TIME.fullmatch(text):
            dates[index] = np.datetime64(int(seconds[1]), "s")
    return dates


def _is_regular(dates: Days) -> bool:
    gaps = np.diff(np.unique(dates[~np.isnat(dates)])).astype(int)
    return gaps.size > 0 and gaps.max() <= max(8 * np.median(gaps), 15)


def _hour(text: str) -> int:
    """In UTC; 0 if the text gives no time, or gives its own zone."""
    if seconds := UNIX_TIME.fullmatch(text):
        return int(seconds[1]) % 86_400 // 3600
    return int(clock[1]) if (clock := UTC_CLOCK.search(text)) else 0


def _local_days(texts: Sequence[str], dates: Days) -> Days:
    """East of Greenwich, local midnight written in UTC falls on the day before. A closing time does not."""
    known = ~np.isnat(dates)
    hours = np.array([_hour(text) for text in texts], dtype=int)
    moved = dates + (hours >= 11).astype("timedelta64[D]")
    by_summer_time = set(hours[known].tolist()) in ({0, 23}, {22, 23})
    by_weekdays = np.is_busday(moved[known]).all() and not np.is_busday(dates[known]).all()
    return moved if by_summer_time or by_weekdays else dates


def parse_dates(texts: Sequence[str], order: str | None) -> tuple[Days, str]:
    """The dates of a column's distinct texts, NaT where there is none, and the order that they are in."""
    dates, order = _in_order(texts, order)
    return _local_days(texts, dates), order


def _in_order(texts: Sequence[str], order: str | None) -> tuple[Days, str]:
    numeric = from_numbers(texts)
    readings = {name: np.where(np.isnat(numeric), dates, numeric) for name, dates in _readings(texts).items()}
    if all(np.array_equal(dates, readings["day-first"], equal_nan=True) for dates in readings.values()):
        return readings["day-first"], "not needed"
    if order in readings:
        return readings[order], order
    readable = {name: int((~np.isnat(dates)).sum()) for name, dates in readings.items()}
    possible = [name for name in readings if readable[name] == max(readable.values())]
    # Read the wrong way round, monthly dates bunch into a few days of each year.
    likely = [name for name in possible if _is_regular(readings[name])] or possible
    first = readings[likely[0]]
    differing = [np.flatnonzero((readings[name] != first) & ~np.isnat(first)) for name in likely[1:]]
    example = next((texts[int(where[0])] for where in differing if where.size), None)
    if example is None:
        return first, likely[0]
    labels = {name: name.replace("-", " ").capitalize() for name in likely}
    raise Question.about("date_order", f"In dates such as {example}, which part comes first?", labels)


def window_bound(text: str, last: bool) -> np.datetime64:
    """The first or last day of a year, month or day written as 2024, 2024-01 or 2024-01-31."""
    try:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", text.strip()):
            raise ValueError(text)
        start = np.datetime64(text.strip())
    except ValueError as error:
        raise InputError(f"“{text}” is not a date. Write it as 2024, 2024-01 or 2024-01-31.") from error
    return last_day(start) if last else start.astype("datetime64[D]")
