"""A source once it has been read, with the work that every review of it shares."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from core.caching import cached_property
from core.posterior.noise import Noise, noise_of
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.records.records import Records
from core.records.simulate import Simulation, simulate
from core.source import Source

Result = TypeVar("Result")
LARGE = 5000


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    key: str
    sha256: str | None  # of the file; None for a simulation
    options: dict[str, Any]
    records: Records
    readback: ReadBack
    _lock: Lock = field(default_factory=Lock, repr=False)

    @property
    def simulated(self) -> bool:
        return self.sha256 is None

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name

    @cached_property
    def noise(self) -> Noise:
        return noise_of(self.records.estimate, self.records.se, self.records.corr)

    @cached_property
    def _recent(self) -> LRUCache:
        return LRUCache(4 if len(self.records) > LARGE else 8)

    def remembered(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Spares a refit when only the focus, a hurdle or the page has changed."""
        with self._lock:
            found = self._recent.get(key)
        if found is None:
            found = compute()
            with self._lock:
                self._recent[key] = found
        return found


def load(source: Source, readback: ReadBack | None = None) -> Dataset:
    readback = readback or ReadBack()
    if source.kind == "simulated":
        return Dataset(
            source.name, source.key, None, source.options, simulate(Simulation(**source.options)), readback
        )
    from core.reading.read import read  # pandas is slow to import, and the seeded platform does not need it

    records = read(source.content, ReadOptions(**source.options), readback)
    return Dataset(source.name, source.key, source.sha256, source.options, records, readback)
