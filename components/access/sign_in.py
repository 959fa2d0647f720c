"""Sign-in, required on every route but the health check and the sign-in page."""

import logging
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from flask import Flask, abort, g, make_response, redirect, render_template_string, request
from flask.sessions import SecureCookieSessionInterface
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from components.access.guard import user_from_proxy
from components.access.identity import BROWSER_COOKIE
from components.access.passwords import Passwords, announcement
from components.access.sessions import SESSION_HOURS, Sessions
from components.settings import Settings
from core.storage.database import StorageError

FAILED_ATTEMPTS = "10 per 5 minutes"
PAGE = Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8")
log = logging.getLogger("shortlist")


class _SecureOverTls(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def _next_address(prefix: str) -> str:
    """Where the person was going, if that is on this site."""
    target = request.args.get("next", "")
    is_ours = target.startswith(prefix) and not target.startswith("//") and "\\" not in target
    return target if is_ours and target.isprintable() else prefix


def require_sign_in(server: Flask, settings: Settings, passwords: Passwords) -> None:
    if made := passwords.settle(settings.passwords):
        print(announcement(made), file=sys.stderr, flush=True)
    server.secret_key, server.session_interface = passwords.session_key, _SecureOverTls()
    server.config.update(
        SESSION_COOKIE_NAME="shortlist_session",
        SESSION_COOKIE_PATH=settings.prefix,
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(hours=SESSION_HOURS),
    )
    address, downloads = f"{settings.prefix}sign-in", f"{settings.prefix}download/"
    sessions = Sessions(passwords)
    limiter = Limiter(get_remote_address, app=server, storage_uri="memory://")

    @server.before_request
    def identify() -> Any:
        if request.endpoint in ("sign_in", f"{settings.prefix}health"):  # Dash names a route by its path
            return None
        wants_page = "text/html" in request.headers.get("Accept", "")
        if user := user_from_proxy(settings) or sessions.user():
            g.user = user
        elif wants_page and request.endpoint == "sign_out":  # from a page left open after its session lapsed
            return sign_out()
        elif wants_page and request.method == "GET":
            return redirect(f"{address}?{urlencode({'next': request.full_path.rstrip('?')})}")
        else:
            abort(401, "Sign in first.")
        return None

    @server.route(address, methods=["GET", "POST"])
    @limiter.limit(
        FAILED_ATTEMPTS, methods=["POST"], deduct_when=lambda response: response.status_code == 401
    )
    def sign_in() -> Any:
        if request.method != "POST":
            return render_template_string(PAGE)
        request.max_content_length = 10_000
        name = " ".join(request.form.get("name", "").split())[:80]
        if (role := passwords.role_of(request.form.get("password", ""))) is None:
            log.warning("failed sign-in from %s", request.remote_addr)
            return render_template_string(PAGE, problem="That password is not right.", name=name), 401
        sessions.begin(name, role)
        target = _next_address(settings.prefix)
        if target.startswith(downloads):  # a browser that is sent a file stays on the page that it shows
            target = f"{settings.prefix}signed-in?{urlencode({'next': target})}"
        return redirect(target, 303)

    @server.get(f"{settings.prefix}signed-in")
    def signed_in() -> Any:
        target = _next_address(settings.prefix)
        if not target.startswith(downloads):
            return redirect(target)
        review = f"{settings.prefix}?{urlsplit(target).query}".rstrip("?")
        return render_template_string(PAGE, download=target, review=review)

    @server.post(f"{settings.prefix}sign-out")
    def sign_out() -> Any:
        try:
            sessions.end()
            response = make_response(redirect(address, 303))
        except StorageError as error:
            problem = f"This browser is signed out, but the server could not record it. {error}"
            response = make_response(render_template_string(PAGE, problem=problem, action=address), 503)
        # Whatever name the next person types, they get none of these uploads.
        response.delete_cookie(BROWSER_COOKIE, path=settings.prefix)
        return response

    @server.errorhandler(429)
    def too_many(_: Exception) -> Any:
        problem = "Too many wrong passwords. Try again in five minutes."
        return render_template_string(PAGE, problem=problem), 429
