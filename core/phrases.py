"""Numbers as a committee reads them."""

import math
from collections.abc import Sequence

WORDS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2))


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    if not math.isfinite(value):
        return "–"
    return f"{value:{'+' if signed else ''}z,.{places}f}".replace("-", "−")


def chance(probability: float) -> str:
    """Never 0% or 100%."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def a_chance(probability: float) -> str:
    said = chance(probability)
    return f"{'an' if said.startswith('8') or said in ('11%', '18%') else 'a'} {said} chance"


def percent(share: float, places: int = 1, signed: bool = False) -> str:
    return decimal(100 * share, places, signed) + "%" if math.isfinite(share) else "–"


def span(years: float) -> str:
    """As in "the next three years"."""
    return "year" if years == 1 else f"{WORDS.get(years, f'{years:.3g}')} years"  # type: ignore[call-overload]


def ordinal(number: int) -> str:
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """As in "A, B and C", or "A, B and 7 more"."""
    if most is not None and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
