"""Unsaved data, private to its owner."""

import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from core.errors import InputError
from core.source import Bundle
from core.storage.database import Database
from core.storage.sources import keep_bundle, remove_unused

HOURS_KEPT = 24
MOST_KEPT = 20  # for one owner


@dataclass(frozen=True)
class Upload:
    key: str  # of its bundle
    names: tuple[str, ...]  # of its files
    readable: bool  # False while it awaits an answer or a correction
    when: str  # ISO 8601, in UTC


def _earliest_kept() -> float:
    return time.time() - HOURS_KEPT * 3600


def tidy(connection: sqlite3.Connection) -> None:
    """Removes expired uploads, and then every file that nothing uses."""
    connection.execute("DELETE FROM uploads WHERE uploaded < ?", (_earliest_kept(),))
    remove_unused(connection)


@dataclass(frozen=True)
class Uploads:
    database: Database

    def put(self, owner: str, bundle: Bundle, readable: bool) -> Bundle:
        """Adds or renews an upload, without making it active. Use the key of the bundle that it returns.

        Past the limit the owner's oldest goes, unless it is the active one.
        """
        with self.database.transaction(write=True) as connection:
            bundle = keep_bundle(connection, bundle)
            mine = "FROM uploads WHERE owner = ? AND bundle = ?"
            was_active = connection.execute(f"SELECT 1 {mine} AND active", (owner, bundle.key)).fetchone()
            connection.execute(f"DELETE {mine}", (owner, bundle.key))
            connection.execute(
                "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?)",
                (owner, bundle.key, readable, bool(was_active), time.time()),
            )
            connection.execute(
                "DELETE FROM uploads WHERE id IN"
                " (SELECT id FROM uploads WHERE owner = ? ORDER BY active DESC, id DESC LIMIT -1 OFFSET ?)",
                (owner, MOST_KEPT),
            )
            tidy(connection)
        return bundle

    def of(self, owner: str) -> list[Upload]:
        """Newest first."""
        rows = self.database.select(
            "SELECT name, bundle, readable, uploaded FROM uploads JOIN sources USING (bundle)"
            " WHERE owner = ? AND uploaded >= ? ORDER BY id DESC, position",
            owner,
            _earliest_kept(),
        )
        return [
            Upload(
                key,
                tuple(file["name"] for file in files),
                bool(readable),
                datetime.fromtimestamp(uploaded, UTC).isoformat(timespec="seconds"),
            )
            for (key, readable, uploaded), files in groupby(rows, lambda row: row[1:])
        ]

    def find(self, owner: str, key_prefix: str) -> Upload | None:
        """None unless exactly one of the owner's uploads has such a key."""
        matches = [each for each in self.of(owner) if key_prefix and each.key.startswith(key_prefix)]
        return matches[0] if len(matches) == 1 else None

    def discard(self, owner: str, key: str) -> None:
        with self.database.transaction(write=True) as connection:
            connection.execute("DELETE FROM uploads WHERE owner = ? AND bundle = ?", (owner, key))
            tidy(connection)

    def activate(self, owner: str, key: str | None) -> None:
        """Sets which of the owner's uploads, if any, a bare address opens."""
        if key is None and self.active(owner) is None:
            return
        with self.database.transaction(write=True) as connection:
            query = "SELECT 1 FROM uploads WHERE owner = ? AND bundle = ? AND uploaded >= ?"
            if key is not None and not connection.execute(query, (owner, key, _earliest_kept())).fetchone():
                raise InputError("That upload has expired. Upload it again.")
            connection.execute("UPDATE uploads SET active = bundle IS ? WHERE owner = ?", (key, owner))

    def active(self, owner: str) -> str | None:
        query = "SELECT bundle FROM uploads WHERE owner = ? AND active AND uploaded >= ?"
        rows = self.database.select(query, owner, _earliest_kept())
        return rows[0]["bundle"] if rows else None

    def remove_expired(self) -> None:
        if self.database.select("SELECT 1 FROM uploads WHERE uploaded < ?", _earliest_kept()):
            with self.database.transaction(write=True) as connection:
                tidy(connection)
