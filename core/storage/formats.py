"""The steps from each format of the file to the next.

A released step never changes. It imports nothing from the product, whose meaning moves on, and never calls
`executescript`, which would commit half an upgrade.
"""

from collections.abc import Callable
from sqlite3 import Connection


def _run(connection: Connection, script: str) -> None:
    for statement in script.split(";"):
        connection.execute(statement)


def to_format_1(connection: Connection) -> None:
    _run(
        connection,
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
        """,
    )


MIGRATIONS: list[Callable[[Connection], None]] = [to_format_1]
