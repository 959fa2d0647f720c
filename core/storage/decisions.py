"""The decision that was taken on a saved review. Like a version, it never changes once it is written."""

import json
import sqlite3
from dataclasses import asdict, dataclass

from core.allocation.decision import Decision
from core.errors import InputError
from core.storage.database import Database, now
from core.storage.reviews import NOT_FOUND, SavedReview

OWN_COLUMNS = {"reason": "reason", "recorded_by": "decided_by", "recorded_at": "decided_at"}  # by field
DECISIONS = "SELECT decisions.* FROM decisions JOIN versions USING (token, version) WHERE token = ?"
MEETING = "coalesce(as_of, json_extract(approved, '$.as_of'), '')"
LATEST = f"ORDER BY {MEETING} DESC, decided_at DESC, version DESC LIMIT 1"


def _decision(rows: list[sqlite3.Row]) -> Decision | None:
    if not rows:
        return None
    return Decision(
        **json.loads(rows[0]["approved"]), **{name: rows[0][key] for name, key in OWN_COLUMNS.items()}
    )


@dataclass(frozen=True)
class Decisions:
    database: Database

    def record(self, saved: SavedReview, decision: Decision, by: str) -> None:
        """Recording the same decision again, as a double click does, writes nothing."""
        approved = json.dumps(
            {name: value for name, value in asdict(decision).items() if name not in OWN_COLUMNS}
        )
        key = (saved.token, saved.version)
        with self.database.transaction(write=True) as connection:
            if not connection.execute(
                "SELECT 1 FROM versions WHERE token = ? AND version = ?", key
            ).fetchone():
                raise InputError(NOT_FOUND)
            if not (earlier := connection.execute(f"{DECISIONS} AND version = ?", key).fetchone()):
                row = (*key, approved, decision.reason, by, now())
                connection.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)", row)
            elif (earlier["approved"], earlier["reason"]) != (approved, decision.reason):
                raise InputError("This version already has a decision. Save a new version to record another.")

    def on(self, saved: SavedReview) -> Decision | None:
        """The one that was recorded on this very version."""
        return _decision(self.database.select(f"{DECISIONS} AND version = ?", saved.token, saved.version))

    def at(self, token: str, as_of: str | None) -> Decision | None:
        """The one that stands for the meeting of this date: the last recorded on any of its versions."""
        return _decision(self.database.select(f"{DECISIONS} AND {MEETING} = ? {LATEST}", token, as_of or ""))

    def before(self, token: str, as_of: str | None) -> Decision | None:
        """The one that stands for the last meeting before this date to have taken any."""
        return _decision(self.database.select(f"{DECISIONS} AND {MEETING} < ? {LATEST}", token, as_of or ""))
