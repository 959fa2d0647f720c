"""The SQLite file: its format, and one transaction at a time."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError

FILE_NAME = "shortlist.db"
# Entry n takes a database from format n to n + 1. Released entries never change.
MIGRATIONS = [
    """
    CREATE TABLE files (sha256 TEXT PRIMARY KEY, content BLOB NOT NULL);
    CREATE TABLE sources (
        key TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, options TEXT NOT NULL,
        sha256 TEXT NOT NULL REFERENCES files);
    CREATE TABLE uploads (
        browser TEXT NOT NULL, slot TEXT NOT NULL, source TEXT NOT NULL REFERENCES sources,
        expires REAL NOT NULL, PRIMARY KEY (browser, slot));
    CREATE TABLE reviews (token TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE versions (
        token TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE, version INTEGER NOT NULL,
        source TEXT NOT NULL REFERENCES sources, assumptions TEXT NOT NULL, results TEXT NOT NULL,
        saved_by TEXT NOT NULL, saved_at TEXT NOT NULL, PRIMARY KEY (token, version));
    CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL)
    """
]
FORMAT = len(MIGRATIONS)


class StorageError(InputError):
    """The data folder cannot be used. Nothing was changed."""


@dataclass(frozen=True)
class Database:
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / FILE_NAME

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        connection = sqlite3.connect(self.path, timeout=30, isolation_level=None)
        connection.row_factory = sqlite3.Row
        return connection

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Committed, and on the disk, when the block ends; rolled back if it raises."""
        try:
            with closing(self._connect()) as connection:
                if write:
                    # The rollback journal, unlike a write-ahead log, leaves no copy of what was deleted.
                    connection.executescript(
                        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA"
                    )
                if connection.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
                    self._migrate(connection)
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
                connection.execute("COMMIT")
        except (sqlite3.DatabaseError, OSError) as error:
            raise StorageError(
                f"The data folder {_trouble(error)}. Nothing was changed. Tell the administrator."
            ) from error

    def _migrate(self, connection: sqlite3.Connection) -> None:
        connection.execute("BEGIN IMMEDIATE")
        found = connection.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise StorageError(
                f"The data folder is in format {found}, from a later release. Upgrade Shortlist to open it."
            )
        for statement in ";".join(MIGRATIONS[found:]).split(";"):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {FORMAT}")
        connection.execute("COMMIT")

    def back_up(self, target: Path) -> None:
        """A consistent copy, safe to take while the server runs."""
        if not self.path.exists():
            raise InputError(f"There is nothing to back up in {self.folder}.")
        os.close(os.open(target, os.O_CREAT | os.O_EXCL, 0o600))
        with self.transaction() as connection, closing(sqlite3.connect(target)) as copy:
            connection.backup(copy)

    def restore(self, backup: Path) -> None:
        """Replaces everything with the backup's contents."""
        try:
            with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as source:
                source.execute("SELECT token FROM versions LIMIT 1")
                found = source.execute("PRAGMA user_version").fetchone()[0]
                if source.execute("PRAGMA integrity_check").fetchone()[0] != "ok" or not 1 <= found <= FORMAT:
                    raise sqlite3.DatabaseError("it is damaged, or from a later release")
                with closing(self._connect()) as connection:
                    source.backup(connection)
        except sqlite3.DatabaseError as error:
            raise InputError(f"{backup} could not be restored: {error}.") from error


def _trouble(error: Exception) -> str:
    text = str(error).lower()
    if "full" in text or "no space" in text:
        return "is full"
    if any(sign in text for sign in ("readonly", "read-only", "permission", "unable to open")):
        return "is read-only or cannot be opened"
    return f"cannot be used ({getattr(error, 'strerror', None) or error})"
