"""Who is asking, and from which browser."""

import hashlib
import secrets
from dataclasses import dataclass

from flask import Response, abort, g, request

BROWSER_COOKIE = "shortlist_browser"
COOKIE_DAYS = 30


@dataclass(frozen=True)
class User:
    name: str
    role: str
    person: str  # tells apart those who share a browser
    signed_in: bool = False  # with a password, and so able to sign out

    @property
    def is_analyst(self) -> bool:
        return self.role == "analyst"


def current_user() -> User:
    return g.user


def require_analyst() -> User:
    if not current_user().is_analyst:
        abort(403, "Only analysts can upload, save or delete.")
    return current_user()


def owner_id() -> str:
    """What uploads are filed under: this person, on this browser, since anyone can type a name.

    It is a hash, so the database holds no usable cookie.
    """
    token = request.cookies.get(BROWSER_COOKIE) or g.setdefault("new_browser", secrets.token_urlsafe(24))
    return hashlib.sha256(f"{token} {current_user().person}".encode()).hexdigest()


def remember_browser(response: Response, path: str) -> Response:
    """The cookie comes with the page itself, before callbacks can race to make several."""
    if (
        "user" in g
        and BROWSER_COOKIE not in request.cookies
        and (response.mimetype == "text/html" or "new_browser" in g)
    ):
        owner_id()
        response.set_cookie(
            BROWSER_COOKIE,
            g.new_browser,
            max_age=COOKIE_DAYS * 86400,
            path=path,
            httponly=True,
            samesite="Lax",
            secure=request.is_secure,
        )
    return response
