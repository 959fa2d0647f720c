"""Numbers as a committee reads them."""

import math
import re
from collections.abc import Sequence

WORDS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2))
SYMBOL = r"[A-Z]{0,2}[$€£¥₹₩]"


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    if not math.isfinite(value):
        return "–"
    return f"{value:{'+' if signed else ''}z,.{places}f}".replace("-", "−")


def points(change: float) -> str:
    """A change in a Sharpe ratio. Only one that would round to nothing gets a third place."""
    return decimal(change, 2 if abs(change) >= 0.01 else 3, signed=True)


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


def money(amount: float, unit: str = "", signed: bool = False) -> str:
    """To three figures or a whole unit, as in "−$12.5m". Millions of a bare currency are said as millions."""
    if not math.isfinite(amount):
        return "–"
    size = "m" if abs(amount) >= 1e6 and re.fullmatch(rf"{SYMBOL}|[A-Z]{{3}}|", unit) else ""
    amount /= 1e6 if size else 1
    places = min(max(2 - math.floor(math.log10(abs(amount) or 1)), 0), 4)
    digits = f"{abs(amount):,.{places}f}"
    digits = digits.rstrip("0").rstrip(".") if places else digits
    sign = "" if digits == "0" else "−" if amount < 0 else "+" * signed
    if symbol := re.fullmatch(rf"({SYMBOL}) ?([a-z]*)", unit):
        return f"{sign}{symbol[1]}{digits}{size}{symbol[2]}"
    return f"{sign}{digits}{size} {unit}".rstrip()
