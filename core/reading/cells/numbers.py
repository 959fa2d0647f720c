"""A file's cells as numbers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats
from core.numerals import SIZES, dressed

LARGEST_NUMBER = 1e15
PLACEHOLDERS = (-99.99, -999.0, -9999.0, -999.99)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each text read under both conventions, NaN where it cannot be. Only the likes of 1,250 differ."""

    with_point: Floats
    with_comma: Floats
    percent: Bools
    scaled: Bools  # by a suffix such as m, which only an amount of money may carry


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
    others = np.flatnonzero(np.isnan(value))
    for index, text in zip(others.tolist(), texts[others].tolist(), strict=True):
        if not text[:4].isalpha():  # a name, since no currency is so long
            with_point[index], with_comma[index], scaled[index] = dressed(text)
    return Numbers(with_point, with_comma, np.strings.find(texts, "%") >= 0, scaled)
