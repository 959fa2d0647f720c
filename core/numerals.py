"""Numbers as people write them, in a file, a field, a cell of a grid or a flag."""

import math
import re
from typing import Any, Literal
from unicodedata import normalize

from core.errors import InputError

SIGNS = str.maketrans(dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("'’", " "))
MONEY = (
    r"(?:[A-Z]{0,2}[$€£¥₹₩]|USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|SGD|HKD|CNY|INR|BRL|ZAR|kr|[元円])"
)
SIZES = {
    word: size
    for size, words in {
        1e3: "k thousand tsd",
        1e4: "万",
        1e5: "lakh",
        1e6: "m mm mn mil mln mio million millions",
        1e7: "cr crore",
        1e8: "亿 億",
        1e9: "b bn bil bln mrd md billion billions",
        1e12: "tn trillion",
    }.items()
    for word in words.split()
}
DRESSED = re.compile(
    rf"(?P<open>\()? ?(?P<sign>[-+])? ?{MONEY}? ?(?P<late>[-(])? ?(?P<digits>[.,]?\d[\d.,"
    r" ]*?)(?P<power>[eE][-+]?\d+)?"
    rf" ?(?P<size>(?i:{'|'.join(SIZES)})\.?)? ?{MONEY}? ?%?(?P<close>\))?%?(?P<trailing>-)?"
    r"(?i: ?(?:\*+|†|\(e(?:st)?\))|(?: |(?<=%))e(?:st\.?)?)?"  # the mark of an estimate or a footnote
)
# Digits grouped in threes (or in lakhs), then perhaps a fraction.
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}([, ]\d{2,3})*[, ]\d{3})(\.\d*)?")
SWAP_MARKS = str.maketrans(",.", ".,")

Unit = Literal["plain", "whole", "percent", "money"]


def _plain(digits: str) -> float:
    return float(digits.replace(",", "").replace(" ", "")) if WITH_POINT.fullmatch(digits) else math.nan


def dressed(text: str) -> tuple[float, float, bool]:
    """A number with brackets, a currency, grouped digits or an unusual minus.

    Gives its value with a decimal point and with a decimal comma, and whether a suffix such as m scaled it.
    """
    match = DRESSED.fullmatch(normalize("NFKC", text).translate(SIGNS).strip()) if len(text) < 40 else None
    if not match or bool(match["close"]) != (bool(match["open"]) or match["late"] == "("):
        return math.nan, math.nan, False
    size = SIZES.get((match["size"] or "").lower().rstrip("."), 1)
    negative = match["close"] or match["late"] or match["trailing"] or match["sign"] == "-"
    scale = (-1 if negative else 1) * size * float("1" + (match["power"] or ""))
    digits = match["digits"].strip()
    return scale * _plain(digits), scale * _plain(digits.translate(SWAP_MARKS)), bool(match["size"])


def _spelt(text: str) -> tuple[float, bool]:
    try:
        return float(text), False
    except ValueError:
        with_point, with_comma, scaled = dressed(text)
        return with_comma if math.isnan(with_point) else with_point, scaled


def typed_number(typed: Any, label: str, unit: Unit = "plain", in_millions: bool = False) -> Any:
    """Reads 2,5 as 2.5 and 1,250 as 1250. Only a percentage may be 15%, and only money may be $50m.

    `in_millions` says that the amounts beside this one are, so that $50m is 50.
    """
    text = str(typed)
    value, scaled = _spelt(text)
    if not math.isfinite(value) or (unit == "whole" and value % 1):
        raise InputError(f"{label} must be a {'whole ' * (unit == 'whole')}number.")
    if "%" in text and unit != "percent":
        raise InputError(f"{label} must be a number, not a percentage.")
    if unit != "money" and (scaled or re.search(MONEY, text)):
        raise InputError(f"{label} must be a number, not an amount of money.")
    if scaled:
        value = float(f"{value / (1e6 if in_millions else 1):.15g}")  # 4.1 × 10⁶ is not exact in binary
    return int(value) if unit == "whole" else value
