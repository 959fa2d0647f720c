"""Saved reviews. A version never changes once it is written."""

import json
import secrets
import sqlite3
import unicodedata
from dataclasses import dataclass, fields
from typing import Any

from core.errors import InputError
from core.source import Bundle
from core.storage.database import Database, now
from core.storage.sources import keep_bundle
from core.storage.upgrade import latest_format
from core.storage.uploads import tidy

LONGEST_NAME = 120
NOT_FOUND = "There is no saved review at this link. It may have been deleted."


@dataclass(frozen=True)
class SavedReview:
    """One version, without its snapshot, which can run to megabytes."""

    token: str
    name: str
    version: int
    bundle: str  # the key of its data
    settings: dict[str, Any]
    headline: dict[str, Any]  # the snapshot's leading figures and words
    title: str
    as_of: str | None
    commentary: str
    saved_by: str
    saved_at: str
    format: int  # in which it was saved. Links to a version of format 1 name managers by position.

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> SavedReview:
        return cls(**dict(row) | {name: json.loads(row[name]) for name in ("settings", "headline")})


VERSIONS = (
    f"SELECT {', '.join(each.name for each in fields(SavedReview))} FROM versions JOIN reviews USING (token)"
)
LATEST = f"{VERSIONS} WHERE token = ? AND version = coalesce(?, version) ORDER BY version DESC LIMIT 1"


class NameTaken(InputError):
    def __init__(self, latest: SavedReview) -> None:
        super().__init__(
            f"There is already a review called “{latest.name}”, last saved by {latest.saved_by}."
            " Choose another name, or save this as its next version."
        )
        self.latest = latest


@dataclass(frozen=True)
class Reviews:
    database: Database

    def save(
        self,
        name: str,
        bundle: Bundle,
        settings: dict[str, Any],
        snapshot: dict[str, Any],
        by: str,
        *,
        token: str | None = None,
        once: str | None = None,
        title: str = "",
        as_of: str | None = None,
        commentary: str = "",
    ) -> SavedReview:
        """Starts a review called `name`, or adds a version to the one at `token`, which keeps its own name.

        A save that repeats an earlier one's `once` writes nothing, and returns what that one did.
        """
        if len(title) > LONGEST_NAME:
            raise InputError(f"Give the meeting a title of up to {LONGEST_NAME} characters.")
        content = json.dumps(snapshot)
        row: dict[str, Any] = {
            "format": latest_format(),
            "settings": json.dumps(settings),
            "headline": json.dumps(snapshot["headline"]),
            "title": " ".join(title.split()),
            "as_of": as_of,
            "commentary": commentary,
            "saved_by": by,
            "saved_at": now(),
            "once": once or None,
        }
        with self.database.transaction(write=True) as connection:
            if earlier := connection.execute(f"{VERSIONS} WHERE once = ?", (once,)).fetchone():
                return SavedReview.from_row(earlier)
            latest = None if token is None else _latest(connection, token)
            if latest and (as_of or "") < (latest.as_of or ""):
                raise InputError(
                    f"“{latest.name}” has a later meeting, as of {latest.as_of}, and earlier meetings never"
                    " change. Save this under another name."
                )
            version = latest.version + 1 if latest else 1
            token = token or _start_review(connection, name)
            row |= {"token": token, "version": version, "bundle": keep_bundle(connection, bundle).key}
            connection.execute(f"INSERT INTO versions ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
            connection.execute("INSERT INTO snapshots VALUES (?, ?, ?)", (token, version, content))
            return _latest(connection, token)

    def was_saved(self, once: str | None) -> bool:
        return bool(self.database.select("SELECT 1 FROM versions WHERE once = ?", once))

    def open(self, token: str, version: int | None = None) -> SavedReview:
        """The latest version, unless one is named."""
        return SavedReview.from_row(_found(self.database.select(LATEST, token, version)))

    def snapshot(self, token: str, version: int) -> dict[str, Any]:
        query = "SELECT content FROM snapshots WHERE token = ? AND version = ?"
        return json.loads(_found(self.database.select(query, token, version))["content"])

    def every_version(self) -> list[SavedReview]:
        """Newest first."""
        return [SavedReview.from_row(row) for row in self.database.select(f"{VERSIONS} ORDER BY id DESC")]

    def meetings(self, token: str) -> list[SavedReview]:
        """The series, oldest first: the last version that was saved for each as-of date."""
        rows = self.database.select(f"{VERSIONS} WHERE token = ? ORDER BY as_of, version", token)
        return list({row["as_of"]: SavedReview.from_row(row) for row in rows}.values())

    def delete(self, token: str) -> None:
        """Removes every version, and each file that no other review and no upload uses."""
        with self.database.transaction(write=True) as connection:
            if not connection.execute("DELETE FROM reviews WHERE token = ?", (token,)).rowcount:
                raise InputError(NOT_FOUND)
            tidy(connection)


def _found(rows: list[sqlite3.Row]) -> sqlite3.Row:
    if not rows:
        raise InputError(NOT_FOUND)
    return rows[0]


def _latest(connection: sqlite3.Connection, token: str) -> SavedReview:
    return SavedReview.from_row(_found(connection.execute(LATEST, (token, None)).fetchall()))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _start_review(connection: sqlite3.Connection, name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Give the review a name of up to {LONGEST_NAME} characters.")
    # Format 1 allowed both "Q1" and "q1", so the exact spelling is looked at first.
    for token, taken in connection.execute(
        "SELECT token, name FROM reviews ORDER BY name <> ?", (name,)
    ).fetchall():
        if _folded(taken) == _folded(name):
            raise NameTaken(_latest(connection, token))
    token = secrets.token_urlsafe(18)
    connection.execute("INSERT INTO reviews VALUES (?, ?)", (token, name))
    return token
