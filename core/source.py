"""Where a platform comes from: the form in which it is stored."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Literal

from core.caching import cached_property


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
        """Equal for two sources only when they give the same data set."""
        identity = json.dumps([self.kind, self.name, self.sha256, self.options], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()


SEEDED = Source("simulated", "Seeded platform")
