"""Stored files and recipes. Each is kept once, and only while something refers to it."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from core.errors import InputError
from core.source import Bundle, Source
from core.storage.database import Database


def keep_bundle(connection: sqlite3.Connection, bundle: Bundle) -> Bundle:
    """Returns it as stored. Its key differs if an upgrade has rewritten what that key already names."""
    rows = [(each.kind, each.name, json.dumps(each.options), each.sha256) for each in bundle.sources]
    key = bundle.key
    query = "SELECT kind, name, options, sha256 FROM sources WHERE bundle = ? ORDER BY position"
    while stored := connection.execute(query, (key,)).fetchall():
        if _meaning(stored) == _meaning(rows):
            return replace(bundle, key=key)
        key = hashlib.sha256(key.encode()).hexdigest()
    connection.execute("INSERT INTO bundles VALUES (?)", (key,))
    for position, (source, row) in enumerate(zip(bundle.sources, rows, strict=True)):
        connection.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (source.sha256, source.content))
        connection.execute("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?)", (key, position, *row))
    return replace(bundle, key=key)


def _meaning(rows: Sequence[tuple[str, str, str, str]]) -> str:
    parsed = [[kind, name, json.loads(options), sha256] for kind, name, options, sha256 in rows]
    return json.dumps(parsed, sort_keys=True)


def remove_unused(connection: sqlite3.Connection) -> None:
    connection.execute(
        "DELETE FROM bundles WHERE key NOT IN (SELECT bundle FROM uploads UNION SELECT bundle FROM versions"
        " UNION SELECT bundle FROM kept_references)"
    )
    connection.execute("DELETE FROM files WHERE sha256 NOT IN (SELECT sha256 FROM sources)")


def fetch_bundle(database: Database, key: str) -> Bundle:
    rows = database.select(
        "SELECT kind, name, content, options FROM sources JOIN files USING (sha256)"
        " WHERE bundle = ? ORDER BY position",
        key,
    )
    if not rows:
        raise InputError("This data has been deleted or has expired.")
    sources = (Source(kind, name, content, json.loads(options)) for kind, name, content, options in rows)
    return Bundle(tuple(sources), key)
