"""Sign-in, required on every route but the health check and the sign-in page."""

import logging
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Flask, abort, g, redirect, render_template_string, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from components.access.guard import user_from_proxy
from components.access.identity import BROWSER_COOKIE, User
from components.access.passwords import Passwords, announcement
from components.settings import Settings

FAILED_ATTEMPTS = "10 per 5 minutes"
SESSION_HOURS = 12
PAGE = Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8")
log = logging.getLogger("shortlist")


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def require_sign_in(server: Flask, settings: Settings, passwords: Passwords) -> None:
    if made := passwords.settle(settings.passwords):
        print(announcement(made), file=sys.stderr, flush=True)
    server.secret_key, server.session_interface = passwords.session_key, _Sessions()
    server.config.update(
        SESSION_COOKIE_NAME="shortlist_session",
        SESSION_COOKIE_PATH=settings.prefix,
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(hours=SESSION_HOURS),
    )
    address = f"{settings.prefix}sign-in"
    limiter = Limiter(get_remote_address, app=server, storage_uri="memory://")

    @server.before_request
    def identify() -> Any:
        if request.path in (address, f"{settings.prefix}health") and request.endpoint in (
            "sign_in",
            request.path,
        ):
            return None
        if user := user_from_proxy(settings):
            g.user = user
        elif "role" in session and session.get("stamp") == passwords.stamp(session["role"]):
            g.user = User(session["name"], session["role"], signed_in=True)
        elif request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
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
        session.clear()
        session.update(name=name or role, role=role, stamp=passwords.stamp(role))
        target = request.args.get("next", "")
        is_ours = (
            target.startswith(settings.prefix)
            and not target.startswith("//")
            and "\\" not in target
            and target.isprintable()
        )
        return redirect(target if is_ours else settings.prefix, 303)

    @server.post(f"{settings.prefix}sign-out")
    def sign_out() -> Any:
        session.clear()
        response = redirect(address, 303)
        response.delete_cookie(
            BROWSER_COOKIE, path=settings.prefix
        )  # the next person gets none of these uploads
        return response

    @server.errorhandler(429)
    def too_many(_: Exception) -> Any:
        return (
            render_template_string(PAGE, problem="Too many wrong passwords. Try again in five minutes."),
            429,
        )
