"""Where a platform comes from: the form in which it is stored."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal


@dataclass(frozen=True)
class Source:
    """A file with the overrides for reading it, or the recipe of a simulation."""

    kind: Literal["file", "simulated"]
    name: str
    content: bytes = b""
    options: dict[str, Any] = field(default_factory=dict)  # JSON: the fields of ReadOptions or Simulation

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @cached_property
    def key(self) -> str:
        """Equal for two sources only when they say the same. What is stored goes by `Bundle.key`."""
        identity = json.dumps([self.kind, self.name, self.sha256, self.options], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()


@dataclass(frozen=True)
class Bundle:
    """The sources of one data set, in order.

    Links and saved reviews refer to it by `key`. Once stored, that is only a name: an upgrade may rewrite
    the options under it, so it is never worked out again.
    """

    sources: tuple[Source, ...]
    key: str

    @classmethod
    def of(cls, first: Source, *others: Source) -> Bundle:
        key = first.key  # alone, the key that links of format 1 carry
        for source in others:
            key = hashlib.sha256(f"{key} {source.key}".encode()).hexdigest()
        return cls((first, *others), key)


SEEDED = Bundle.of(Source("simulated", "Seeded platform"))
