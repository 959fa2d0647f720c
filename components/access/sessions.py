"""Sessions: a signed cookie, which counts until its time is up, its password changes or it is signed out."""

import secrets
import time
from dataclasses import dataclass

from flask import session

from components.access.identity import User
from components.access.passwords import Passwords

SESSION_HOURS = 12


def _session_id() -> str:
    return session.get("id", session["name"])  # one that began under release 1.0 has only its name


@dataclass(frozen=True)
class Sessions:
    """The database lists those that were ended, so people can still sign in when it cannot be written."""

    passwords: Passwords

    def begin(self, name: str, role: str) -> None:
        identifier = secrets.token_urlsafe(18)
        session.clear()
        session.update(
            id=identifier,
            name=name or role,
            role=role,
            person=f"{role}\n{name.casefold() or identifier}",
            stamp=self.passwords.stamp(role),
        )

    def user(self) -> User | None:
        if "role" not in session or session.get("stamp") != self.passwords.stamp(session["role"]):
            return None
        if self.passwords.database.select("SELECT 1 FROM ended_sessions WHERE id = ?", _session_id()):
            return None
        return User(session["name"], session["role"], session.get("person", ""), signed_in=True)

    def end(self) -> None:
        """This browser is signed out even if it raises."""
        if "role" not in session:
            return
        identifier, now = _session_id(), time.time()
        session.clear()
        with self.passwords.database.transaction(write=True) as connection:
            connection.execute("DELETE FROM ended_sessions WHERE ended < ?", (now - SESSION_HOURS * 3600,))
            connection.execute("REPLACE INTO ended_sessions VALUES (?, ?)", (identifier, now))
