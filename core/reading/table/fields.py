"""Wide tables that give more than one figure for a manager, such as a return beside assets or volume."""

import re
from collections import defaultdict

from core.reading.words import plain

# Of one manager's fields, the earliest here is read.
READABLE = (
    r"net (returns?|ror|performance)",
    r"(total |monthly )?(returns?|ret|ror|performance|perf|mtd)",
    r"gross (returns?|ror|performance)",
    r"adj\w* close|adjusted|vami",
    r"nav( per (share|unit))?|close|price",
)
# "Low" and "Capital" also end the names of funds, so they count only beside a readable field.
BESIDE = r"open|high|low|capital|assets|weight|shares|units|flows?|ytd( returns?)?|dividends|stock splits"
AMOUNT = r"aum|volume|net assets|assets under management|shares outstanding|market value"
FIELD = "|".join(f"(?P<rank{rank}>{words})" for rank, words in enumerate((*READABLE, BESIDE, AMOUNT)))
UNIT = r"( (in|pct|percent|usd|eur|gbp|chf|m|mm|mn|bn|millions?))*"
FIELD_LAST = re.compile(rf"(?P<manager>.*?) ?\b({FIELD}){UNIT}")
FIELD_FIRST = re.compile(rf"({FIELD}) (?P<manager>.+)")
ANY_FIELD = re.compile(rf"\b({FIELD})\b")


def _split(header: str) -> tuple[str, int] | None:
    """The manager that a header names, and its field's place in the order above."""
    words = plain(header)
    if not (
        found := ANY_FIELD.search(words) and (FIELD_LAST.fullmatch(words) or FIELD_FIRST.fullmatch(words))
    ):
        return None
    field = next(name for name, text in found.groupdict().items() if text and name != "manager")
    return found["manager"], int(field.removeprefix("rank"))


def with_fields(upper: list[str], lower: list[str]) -> list[str] | None:
    """Two rows of labels as one, if either gives several fields and the other the managers."""

    def gives_fields(row: list[str]) -> bool:
        labels = set(row[1:]) - {""}
        return 1 < len(labels) < 12 and all((found := _split(label)) and not found[0] for label in labels)

    if gives_fields(upper) == gives_fields(lower) or len(set(upper[1:])) < 2 or len(set(lower[1:])) < 2:
        return None
    spanning, joined = "", [lower[0] or upper[0]]
    order = -1 if gives_fields(upper) else 1
    for above, below in zip(upper[1:], lower[1:], strict=True):
        spanning = above or spanning  # a merged cell has its text in its first column
        joined.append(" ".join([spanning, below][::order]).strip() if below else above)
    return joined


def side_figures(headers: dict[int, str]) -> list[int]:
    """Of these columns, those that hold an amount, or a second view of a manager who has a better one."""
    split = {column: found for column, header in headers.items() if (found := _split(header))}
    best: dict[str, int] = defaultdict(lambda: len(READABLE))
    for manager, rank in split.values():
        best[manager] = min(best[manager], rank)
    return [column for column, (manager, rank) in split.items() if rank > best[manager]]
