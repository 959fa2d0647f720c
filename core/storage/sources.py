"""Stored files and recipes. Each is kept once, and only while something refers to it."""

import json
import sqlite3
import time

from core.errors import InputError
from core.source import Source
from core.storage.database import Database


def keep_source(connection: sqlite3.Connection, source: Source) -> None:
    connection.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (source.sha256, source.content))
    row = (source.key, source.kind, source.name, json.dumps(source.options), source.sha256)
    connection.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?, ?)", row)


def remove_unused(connection: sqlite3.Connection) -> None:
    connection.execute("DELETE FROM uploads WHERE expires < ?", (time.time(),))
    connection.execute(
        "DELETE FROM sources WHERE key NOT IN (SELECT source FROM uploads UNION SELECT source FROM versions)"
    )
    connection.execute("DELETE FROM files WHERE sha256 NOT IN (SELECT sha256 FROM sources)")


def fetch_source(database: Database, key: str) -> Source:
    with database.transaction() as connection:
        query = "SELECT kind, name, content, options FROM sources JOIN files USING (sha256) WHERE key = ?"
        row = connection.execute(query, (key,)).fetchone()
    if row is None:
        raise InputError("This data has been deleted or has expired.")
    return Source(row["kind"], row["name"], row["content"], json.loads(row["options"]))
