"""Saved reviews. A version never changes once it is written."""

import json
import secrets
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from core.errors import InputError
from core.source import Source
from core.storage.database import Database
from core.storage.sources import keep_source, remove_unused

LONGEST_NAME = 120
VERSIONS = "SELECT * FROM versions JOIN reviews USING (token)"
NOT_FOUND = "There is no saved review at this link. It may have been deleted."


@dataclass(frozen=True)
class SavedReview:
    token: str
    name: str
    version: int
    source: str  # the key of its data
    assumptions: dict[str, Any]
    results: dict[str, Any]  # the headline figures and words, as they stood
    saved_by: str
    saved_at: str

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "SavedReview":
        return cls(**dict(row) | {name: json.loads(row[name]) for name in ("assumptions", "results")})


@dataclass(frozen=True)
class Reviews:
    database: Database

    def save(
        self, name: str, source: Source, assumptions: dict[str, Any], results: dict[str, Any], by: str
    ) -> SavedReview:
        """A name that is already in use gains a version."""
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"Give the review a name of up to {LONGEST_NAME} characters.")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self.database.transaction(write=True) as connection:
            keep_source(connection, source)
            connection.execute(
                "INSERT OR IGNORE INTO reviews VALUES (?, ?)", (secrets.token_urlsafe(18), name)
            )
            query = (
                "SELECT token, count(version) + 1 FROM reviews LEFT JOIN versions USING (token) WHERE"
                " name = ?"
            )
            token, version = connection.execute(query, (name,)).fetchone()
            row = (token, version, source.key, json.dumps(assumptions), json.dumps(results), by, now)
            connection.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return SavedReview(token, name, version, source.key, assumptions, results, by, now)

    def open(self, token: str, version: int | None = None) -> SavedReview:
        """The latest version, unless one is named."""
        with self.database.transaction() as connection:
            query = (
                f"{VERSIONS} WHERE token = ? AND version = coalesce(?, version) ORDER BY version DESC LIMIT 1"
            )
            row = connection.execute(query, (token, version)).fetchone()
        if row is None:
            raise InputError(NOT_FOUND)
        return SavedReview.from_row(row)

    def every_version(self) -> list[SavedReview]:
        """Newest first."""
        if not self.database.path.exists():
            return []
        with self.database.transaction() as connection:
            return [
                SavedReview.from_row(row)
                for row in connection.execute(f"{VERSIONS} ORDER BY versions.rowid DESC")
            ]

    def delete(self, token: str, browser: str) -> None:
        """Removes every version and its file, along with this browser's own copies of that file."""
        with self.database.transaction(write=True) as connection:
            connection.execute(
                """DELETE FROM uploads WHERE browser = ? AND source IN (
                    SELECT key FROM sources WHERE kind = 'file' AND sha256 IN (
                        SELECT sha256 FROM versions JOIN sources ON key = source WHERE token = ?))""",
                (browser, token),
            )
            if not connection.execute("DELETE FROM reviews WHERE token = ?", (token,)).rowcount:
                raise InputError(NOT_FOUND)
            remove_unused(connection)
