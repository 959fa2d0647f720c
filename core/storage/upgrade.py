"""Brings an older file up to this release's format: wholly, or not at all."""

import sqlite3
from contextlib import closing
from pathlib import Path

from core.storage.copies import copy_database, format_of, is_intact, keep_aside, scratch_beside
from core.storage.formats import MIGRATIONS


def latest_format() -> int:
    return len(MIGRATIONS)


def upgrade(connection: sqlite3.Connection, path: Path) -> None:
    """If it raises, closing the connection undoes it."""
    # With foreign keys on, rebuilding a table would delete the rows that refer to it.
    connection.execute("PRAGMA foreign_keys = OFF")
    connection.execute("BEGIN IMMEDIATE")
    found = format_of(connection)  # another worker may have held the lock first
    if found < latest_format():
        if found:
            # SQLite cannot copy through a connection that is writing.
            with scratch_beside(path) as scratch, closing(sqlite3.connect(path)) as reader:
                copy_database(reader, scratch)
                keep_aside(scratch, path, f"format-{found}")
        for migrate in MIGRATIONS[found:]:
            before = _row_counts(connection)
            migrate(connection)
            _check(connection, before)
        connection.execute(f"PRAGMA user_version = {latest_format()}")
    connection.execute("COMMIT")


def _row_counts(connection: sqlite3.Connection) -> dict[str, int]:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {name: connection.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for (name,) in tables}


def _check(connection: sqlite3.Connection, before: dict[str, int]) -> None:
    after = _row_counts(connection)
    if lost := [table for table, rows in before.items() if after.get(table, 0) < rows]:
        raise sqlite3.IntegrityError(f"rows of {', '.join(lost)} would be lost")
    if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.IntegrityError(f"a row of {orphan[0]} refers to nothing")
    if not is_intact(connection):
        raise sqlite3.IntegrityError("the file is damaged")
