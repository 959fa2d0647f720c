"""Cash, benchmarks and factors that are kept for everyone's later uploads."""

from dataclasses import dataclass

from core.source import Bundle, Source
from core.storage.database import Database, now
from core.storage.sources import fetch_bundle, keep_bundle, remove_unused


@dataclass(frozen=True)
class Kept:
    source: Source
    by: str
    when: str  # ISO 8601, in UTC


@dataclass(frozen=True)
class References:
    """One file holds them all. An upload takes a copy, so that no saved review changes when they do."""

    database: Database

    def kept(self) -> Kept | None:
        for key, by, when in self.database.select("SELECT bundle, kept_by, kept_at FROM kept_references"):
            return Kept(fetch_bundle(self.database, key).sources[0], by, when)
        return None

    def keep(self, source: Source | None, by: str) -> None:
        """In place of what was kept. None keeps nothing."""
        with self.database.transaction(write=True) as connection:
            connection.execute("DELETE FROM kept_references")
            if source is not None:
                key = keep_bundle(connection, Bundle.of(source)).key
                connection.execute("INSERT INTO kept_references VALUES (?, ?, ?)", (key, by, now()))
            remove_unused(connection)
