"""Whole copies of the SQLite file, which are private and never left half written."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


def format_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def is_intact(connection: sqlite3.Connection) -> bool:
    """A file that is locked or cannot be opened raises instead, as it may be sound."""
    try:
        return connection.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError) and error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        return False
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes
        return False


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """An empty private file, which is removed unless the block renames it."""
    scratch = path.with_name(f".{path.name}.partial")
    scratch.unlink(missing_ok=True)  # left by a process that was killed
    scratch.touch(mode=0o600, exist_ok=False)
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def copy_database(source: sqlite3.Connection, scratch: Path) -> None:
    with closing(sqlite3.connect(scratch)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")  # a copy that fails is thrown away
        source.backup(copy)


def keep_aside(scratch: Path, original: Path, label: str) -> Path:
    """Names a copy by its contents, so that a retry adds no file and a different copy overwrites none."""
    with scratch.open("r+b") as file:
        os.fsync(file.fileno())
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return scratch.replace(original.with_stem(f"{original.stem}.{label}.{digest[:8]}"))
