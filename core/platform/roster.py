"""Who is on the platform, and the facts about each."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints, rows_of
from core.errors import InputError
from core.platform.calendar import Days

MOST_MANAGERS = 50_000
Texts = NDArray[np.object_]
# What each fact is where the files do not give it.
NOT_GIVEN: dict[str, Any] = {
    "kind": "manager",
    "capital": np.nan,
    "closed": False,
    "strategy": "",
    "fund": "",
    "invested_since": np.datetime64("NaT", "D"),
    "unpooled": False,
    "status": "",
    "open_to_new": True,
    "lock_up_end": np.datetime64("NaT", "D"),
    "dealing": "",
    "notice_days": np.nan,
    "minimum": np.nan,
    "maximum": np.nan,
}
ACTIVE = ("held", "candidate")
STATUSES = (*ACTIVE, "terminated")


def bare_name(name: str) -> str:
    """Without case, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def _digest(text: str) -> str:
    return "m" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def spelt_id(name: str) -> str:
    """Of this exact spelling, so it needs no other names to tell it from."""
    return _digest(f"={name}")


def ids_of(names: Sequence[str]) -> tuple[str, ...]:
    """A name gives the same id in any file and any order. Saved reviews hold ids, so the rule is fixed.

    Names that differ only in case or punctuation, as "A+" and "A-" do, are told apart by their spelling.
    """
    ids = [_digest(bare_name(name)) for name in names]
    counts = Counter(ids)
    return tuple(id if counts[id] == 1 else spelt_id(name) for id, name in zip(ids, names, strict=True))


@dataclass(frozen=True, eq=False)
class Roster:
    """Every array has shape (k,). Names are unique, and in the order of the files."""

    names: tuple[str, ...]
    ids: tuple[str, ...]
    kind: Texts  # "manager", "benchmark", "cash", or "factor", whose returns are already excess
    capital: Floats
    closed: Bools  # it no longer runs
    strategy: Texts
    fund: Texts  # that it is a share class of
    invested_since: Days
    unpooled: Bools  # not to be pulled toward the others
    status: Texts  # one of STATUSES, if the files say; `standing` fills in the rest
    open_to_new: Bools  # takes more money
    lock_up_end: Days
    dealing: Texts  # how often money can be taken out: a key of FREQUENCIES
    notice_days: Floats
    minimum: Floats  # holding, in the unit of `capital`, like the maximum
    maximum: Floats
    other: Mapping[str, Texts] = field(default_factory=dict)  # columns that are only kept and shown
    money: str = ""  # the unit of `capital` as its header gives it, such as "$m"
    stated: frozenset[str] = frozenset()  # the facts that the files give

    @classmethod
    def of(cls, names: Sequence[str], **facts: Any) -> Roster:
        """A fact that is left out, or is None, takes its value from NOT_GIVEN."""
        arrays: dict[str, Any] = {}
        stated = frozenset(fact for fact in NOT_GIVEN if facts.get(fact) is not None)
        for fact, blank in NOT_GIVEN.items():
            dtype = object if isinstance(blank, str) else np.asarray(blank).dtype
            given = facts.pop(fact, None)
            arrays[fact] = np.full(len(names), blank if given is None else given, dtype=dtype)
        return cls(tuple(names), ids_of(names), **arrays, **facts, stated=stated)

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, id: object) -> bool:
        return id in self._positions

    @property
    def has_capital(self) -> bool:
        return bool((self.capital > 0).any())

    @cached_property
    def standing(self) -> Texts:
        """One of STATUSES, or "closed". Capital tells the held from the candidates, where anyone has it."""
        presumed = np.where((self.capital > 0) | (not self.has_capital), "held", "candidate")
        hired = (self.status == "candidate") & (self.capital > 0)
        given = np.where((self.status == "") | hired, presumed, self.status)
        return np.where(self.closed & (given != "terminated"), "closed", given).astype(object)

    @cached_property
    def active(self) -> Bools:
        """The others only inform the fit."""
        return np.isin(self.standing, ACTIVE)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    @cached_property
    def by_id(self) -> Ints:
        """An order that says nothing of the managers, so its first few are a fair sample."""
        return np.argsort(self.ids)

    def position(self, id: str) -> int:
        if id not in self:
            raise InputError("The chosen manager is not in this data set.")
        return self._positions[id]

    def positions(self, ids: Sequence[str]) -> Ints:
        """−1 for one who is not here."""
        if ids == self.ids:
            return np.arange(len(self))
        return np.array([self._positions.get(id, -1) for id in ids], dtype=int)

    def ids_named(self, names: Collection[str]) -> frozenset[str]:
        wanted = set(names)
        return frozenset(id for id, name in zip(self.ids, self.names, strict=True) if name in wanted)

    def select(self, managers: Ints) -> Roster:
        rows = managers.tolist()
        return replace(
            rows_of(self, managers),
            names=tuple(map(self.names.__getitem__, rows)),
            ids=tuple(map(self.ids.__getitem__, rows)),
            other={label: values[managers] for label, values in self.other.items()},
        )
