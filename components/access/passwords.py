"""One password a role, stored as a hash, and the key that signs sessions."""

import hashlib
import secrets
from dataclasses import dataclass

from werkzeug.security import check_password_hash, generate_password_hash

from components.settings import ROLES
from core.storage.database import Database


@dataclass(frozen=True)
class Passwords:
    database: Database

    def _stored(self) -> dict[str, str]:
        with self.database.transaction() as connection:
            return dict(connection.execute("SELECT name, value FROM secrets").fetchall())

    def settle(self, given: dict[str, str], reset: bool = False) -> dict[str, str]:
        """Stores the `given` passwords and makes any that are missing. Returns those that it made.

        It is one transaction, so of several workers starting together only one makes and prints them.
        """
        made = {}
        with self.database.transaction(write=True) as connection:
            connection.execute(
                "INSERT OR IGNORE INTO secrets VALUES ('session', ?)", (secrets.token_hex(32),)
            )
            stored = dict(connection.execute("SELECT name, value FROM secrets").fetchall())
            for role in ROLES:
                password = given.get(role)
                if password is None and (reset or role not in stored):
                    password = made[role] = secrets.token_urlsafe(12)
                if password and not (role in stored and check_password_hash(stored[role], password)):
                    connection.execute(
                        "REPLACE INTO secrets VALUES (?, ?)", (role, generate_password_hash(password))
                    )
        return made

    @property
    def session_key(self) -> str:
        return self._stored()["session"]

    def drop_session_key(self) -> None:
        """Ends every session when the server next starts."""
        with self.database.transaction(write=True) as connection:
            connection.execute("DELETE FROM secrets WHERE name = 'session'")

    def role_of(self, password: str) -> str | None:
        stored = self._stored()
        return next(
            (role for role in ROLES if role in stored and check_password_hash(stored[role], password)), None
        )

    def stamp(self, role: str) -> str:
        """Changes with the role's password, which ends the sessions that began under the old one."""
        return hashlib.sha256(self._stored().get(role, "").encode()).hexdigest()[:16]


def announcement(made: dict[str, str]) -> str:
    lines = [f"  {role}: {password}" for role, password in made.items()]
    return "\n".join(["New passwords. They are shown only this once:", *lines])
