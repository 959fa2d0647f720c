"""A platform, and how its files fitted together."""

from dataclasses import dataclass, field

import numpy as np

from core.platform.platform import Platform


@dataclass(frozen=True)
class Restatement:
    name: str
    date: str  # ISO
    was: float
    now: float


@dataclass(frozen=True, eq=False)
class Book:
    platform: Platform
    restatements: list[Restatement] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # have records, and are in no table of managers
    absent: list[str] = field(default_factory=list)  # are in a table of managers, and have no record
    superseded: list[int] = field(default_factory=list)  # the parts that later ones replace in full
    near: dict[str, str] = field(default_factory=dict)  # an unmatched name → the one that it may stand for
    earlier_end: np.datetime64 | None = None  # of the returns, before the files that add the latest
