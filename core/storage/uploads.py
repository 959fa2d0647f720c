"""Unsaved data, private to one browser."""

import time
from dataclasses import dataclass
from typing import Literal

from core.source import Source
from core.storage.database import Database
from core.storage.sources import keep_source, remove_unused

HOURS_KEPT = 24
# A draft is a file that could not be read yet. The active data stays in use meanwhile.
Slot = Literal["active", "draft"]


@dataclass(frozen=True)
class Uploads:
    database: Database

    def put(self, browser: str, slot: Slot, source: Source) -> None:
        """New active data also ends the draft."""
        with self.database.transaction(write=True) as connection:
            keep_source(connection, source)
            connection.execute(
                "DELETE FROM uploads WHERE browser = ? AND slot IN (?, 'draft')", (browser, slot)
            )
            connection.execute(
                "INSERT INTO uploads VALUES (?, ?, ?, ?)",
                (browser, slot, source.key, time.time() + HOURS_KEPT * 3600),
            )
            remove_unused(connection)

    def key(self, browser: str, slot: Slot) -> str | None:
        if not self.database.path.exists():
            return None
        with self.database.transaction() as connection:
            query = "SELECT source FROM uploads WHERE browser = ? AND slot = ? AND expires >= ?"
            row = connection.execute(query, (browser, slot, time.time())).fetchone()
        return row and row["source"]

    def clear(self, browser: str, slot: Slot = "active") -> None:
        if self.database.path.exists():
            with self.database.transaction(write=True) as connection:
                connection.execute(
                    "DELETE FROM uploads WHERE browser = ? AND slot IN (?, 'draft')", (browser, slot)
                )
                remove_unused(connection)

    def remove_expired(self) -> None:
        if not self.database.path.exists():
            return
        with self.database.transaction() as connection:
            due = connection.execute("SELECT 1 FROM uploads WHERE expires < ?", (time.time(),)).fetchone()
        if due:
            with self.database.transaction(write=True) as connection:
                remove_unused(connection)
