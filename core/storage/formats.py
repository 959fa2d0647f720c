"""The steps from each format of the file to the next.

A released step never changes. It imports nothing from the product, whose meaning moves on, and never calls
`executescript`, which would commit half an upgrade.
"""

import json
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


def to_format_2(connection: Connection) -> None:
    """Several files to a data set, several uploads to an owner, and a snapshot with each version."""
    connection.create_function("settings_from", 1, _settings_from_format_1)
    _run(
        connection,
        """
    ALTER TABLE sources RENAME TO old_sources;
    ALTER TABLE uploads RENAME TO old_uploads;
    ALTER TABLE versions RENAME TO old_versions;

    CREATE TABLE bundles (key TEXT PRIMARY KEY);
    CREATE TABLE sources (
        bundle TEXT NOT NULL REFERENCES bundles ON DELETE CASCADE, position INTEGER NOT NULL,
        kind TEXT NOT NULL, name TEXT NOT NULL, options TEXT NOT NULL, sha256 TEXT NOT NULL REFERENCES files,
        PRIMARY KEY (bundle, position));
    CREATE TABLE uploads (
        id INTEGER PRIMARY KEY, owner TEXT NOT NULL, bundle TEXT NOT NULL REFERENCES bundles,
        readable INTEGER NOT NULL, active INTEGER NOT NULL, uploaded REAL NOT NULL);
    CREATE TABLE versions (
        id INTEGER PRIMARY KEY, token TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
        version INTEGER NOT NULL, format INTEGER NOT NULL, bundle TEXT NOT NULL REFERENCES bundles,
        settings TEXT NOT NULL, headline TEXT NOT NULL, title TEXT NOT NULL, as_of TEXT,
        commentary TEXT NOT NULL, saved_by TEXT NOT NULL, saved_at TEXT NOT NULL, once TEXT UNIQUE,
        UNIQUE (token, version));
    CREATE TABLE snapshots (
        token TEXT NOT NULL, version INTEGER NOT NULL, content TEXT NOT NULL, PRIMARY KEY (token, version),
        FOREIGN KEY (token, version) REFERENCES versions (token, version) ON DELETE CASCADE);
    CREATE TABLE decisions (
        token TEXT NOT NULL, version INTEGER NOT NULL, approved TEXT NOT NULL, reason TEXT NOT NULL,
        decided_by TEXT NOT NULL, decided_at TEXT NOT NULL, PRIMARY KEY (token, version),
        FOREIGN KEY (token, version) REFERENCES versions (token, version) ON DELETE CASCADE);
    CREATE TABLE kept_references (
        bundle TEXT NOT NULL REFERENCES bundles, kept_by TEXT NOT NULL, kept_at TEXT NOT NULL);
    CREATE TABLE ended_sessions (id TEXT PRIMARY KEY, ended REAL NOT NULL);

    INSERT INTO bundles SELECT key FROM old_sources;
    INSERT INTO sources SELECT key, 0, kind, name, options, sha256 FROM old_sources;
    INSERT INTO uploads
        SELECT NULL, browser, source, slot = 'active', slot = 'active', expires - 24 * 3600
        FROM old_uploads ORDER BY expires;
    INSERT INTO versions
        SELECT rowid, token, version, 1, source, settings_from(assumptions), results, '', NULL, '',
            saved_by, saved_at, NULL
        FROM old_versions;
    INSERT INTO snapshots SELECT token, version, '{"headline": ' || results || '}' FROM old_versions;

    DROP TABLE old_versions;
    DROP TABLE old_uploads;
    DROP TABLE old_sources
        """,
    )


def _settings_from_format_1(assumptions: str) -> str:
    """Format 1 named managers by position. Who they were is for whoever opens the review to work out."""
    settings = json.loads(assumptions) | {"model": "plain"}
    positions = {name: at for name in ("focus", "rival") if (at := settings.pop(name, None)) is not None}
    edits = [edit.split(":") for edit in settings.pop("capital", "").split(",") if edit]
    if capital := {int(at): float(amount) for at, amount in edits}:  # the last edit of a position counted
        positions["capital"] = list(capital.items())
    return json.dumps(settings | ({"positions": positions} if positions else {}))


MIGRATIONS: list[Callable[[Connection], None]] = [to_format_1, to_format_2]
