"""Numbers as people write them."""

import re
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats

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
PLACEHOLDERS = (-99.99, -999.0, -9999.0, -999.99)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each text read under both conventions, NaN where it cannot be. Only the likes of 1,250 differ."""

    with_point: Floats
    with_comma: Floats
    percent: Bools
    scaled: Bools  # by a suffix such as m, which only an amount of money may carry


def _plain(digits: str) -> float:
    return float(digits.replace(",", "").replace(" ", "")) if WITH_POINT.fullmatch(digits) else np.nan


def _dressed(text: str) -> tuple[float, float, bool]:
    """A number with brackets, a currency, grouped digits or an unusual minus."""
    match = DRESSED.fullmatch(normalize("NFKC", text).translate(SIGNS).strip()) if len(text) < 40 else None
    if not match or bool(match["close"]) != (bool(match["open"]) or match["late"] == "("):
        return np.nan, np.nan, False
    size = SIZES.get((match["size"] or "").lower().rstrip("."), 1)
    negative = match["close"] or match["late"] or match["trailing"] or match["sign"] == "-"
    scale = (-1 if negative else 1) * size * float("1" + (match["power"] or ""))
    digits = match["digits"].strip()
    return scale * _plain(digits), scale * _plain(digits.translate(SWAP_MARKS)), bool(match["size"])


def stated_size(header: str) -> float:
    """The million of `Capital ($m)`."""
    return next((SIZES[word] for word in re.findall(r"[^\W\d_]+", header.lower()) if word in SIZES), 1)


def parse_numbers(texts: np.ndarray) -> Numbers:
    """`texts` is an array of stripped strings."""
    bare = np.strings.rstrip(texts, "% ")
    comma, point = np.strings.find(bare, ","), np.strings.find(bare, ".")
    pointed = np.strings.replace(bare, ",", ".") if (comma >= 0).any() else bare
    value = pd.to_numeric(pointed.astype(object), errors="coerce").astype(float)
    could_be_grouped = (
        (np.maximum(comma, point) == np.strings.str_len(bare) - 4)
        & (np.abs(value) >= 1)
        & (np.abs(value) < 1000)
    )
    with np.errstate(over="ignore"):
        grouped = np.where(could_be_grouped, np.round(value * 1000), np.nan)
    with_point, with_comma = np.where(comma >= 0, grouped, value), np.where(point >= 0, grouped, value)
    scaled = np.zeros(texts.shape, dtype=bool)
    for index in np.flatnonzero(np.isnan(value)):
        with_point[index], with_comma[index], scaled[index] = _dressed(texts[index])
    return Numbers(with_point, with_comma, np.strings.find(texts, "%") >= 0, scaled)
