"""The SQLite file, one transaction at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from core.errors import InputError
from core.storage.copies import format_of
from core.storage.upgrade import latest_format, upgrade

FILE_NAME = "shortlist.db"
LOCK_SECONDS = 90  # long enough to wait while another worker upgrades a large file


class StorageError(InputError):
    """The data folder cannot be used. Nothing was changed."""


@dataclass(frozen=True)
class Database:
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / FILE_NAME

    def connect(self) -> sqlite3.Connection:
        """To the file as it stands, in whatever format."""
        if not self.path.exists():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        connection = sqlite3.connect(self.path, timeout=LOCK_SECONDS, isolation_level=None)
        connection.row_factory = sqlite3.Row
        # With the rollback journal, unlike a write-ahead log, this leaves no copy of what was deleted.
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Committed, and on the disk, when the block ends; rolled back if it raises."""
        with explained("The data folder"), closing(self.connect()) as connection:
            self._make_current(connection)
            if write:
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection
            connection.execute("COMMIT")
            if write:
                _shrink_from_now_on(connection)

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        """Makes no file where nothing has been stored yet."""
        with explained("The data folder"):
            if not self.path.exists():
                return []
        with self.transaction() as connection:
            return connection.execute(query, values).fetchall()

    def _make_current(self, connection: sqlite3.Connection) -> None:
        found = format_of(connection)
        if found < latest_format():
            needs = f" needs upgrading from format {found}, but" if found else ""
            with explained(f"The data folder{needs}"):
                upgrade(connection, self.path)
            found = format_of(connection)
        if found > latest_format():
            raise StorageError(
                f"The data folder is in format {found}, from a later release. Upgrade Shortlist to open it."
            )


def now() -> str:
    """As the file holds a time."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def _shrink_from_now_on(connection: sqlite3.Connection) -> None:
    """Rewrites the file, once, so that SQLite gives back the space of whatever is deleted."""
    with suppress(sqlite3.DatabaseError):  # the write itself is safe, and the next one tries again
        if not connection.execute("PRAGMA auto_vacuum").fetchone()[0]:
            connection.executescript("PRAGMA auto_vacuum = FULL; VACUUM")


@contextmanager
def explained(subject: str) -> Iterator[None]:
    """Turns a failure of SQLite or of the disk into a sentence about `subject`."""
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise StorageError(
            f"{subject} {_trouble(error)}. Nothing was changed. Tell the administrator."
        ) from error


def _trouble(error: Exception) -> str:
    text = str(getattr(error, "strerror", None) or error)
    if "full" in text.lower() or "no space" in text.lower():
        return "is full"
    if any(sign in text.lower() for sign in ("readonly", "read-only", "permission", "unable to open")):
        return "is read-only or cannot be opened"
    return f"cannot be used ({text})"
