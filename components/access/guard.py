"""The checks that every request passes."""

from collections.abc import Callable, Sequence
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request
from werkzeug.middleware.proxy_fix import ProxyFix

from components.access.identity import User, remember_browser
from components.settings import Settings

VIA_PROXY = "shortlist.via_proxy"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def guard_local(server: Flask) -> None:
    """No sign-in, so nothing but this machine's own browser may get in."""

    @server.before_request
    def only_this_machine() -> None:
        forwarded = any(
            name in request.headers
            for name in ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
        )
        if (
            forwarded
            or not is_loopback(request.remote_addr)
            or not is_loopback(urlsplit(f"//{request.host}").hostname)
        ):
            abort(403, "Without sign-in, Shortlist answers only on 127.0.0.1 or localhost.")
        g.user = User("local user", "analyst", person="local user")


def refuse_cross_site_posts(server: Flask) -> None:
    @server.before_request
    def same_origin() -> None:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
        if site not in ("same-origin", "none") and (
            site or (origin and origin.partition("://")[2] != request.host)
        ):
            abort(403, "Requests from other sites are refused.")


def trust_proxies(server: Flask, settings: Settings) -> None:
    """Forwarded headers count only when they come from a configured address."""
    direct = server.wsgi_app
    forwarded = ProxyFix(direct, x_for=1, x_proto=1, x_host=1)

    def by_peer(environ: dict[str, Any], start_response: Callable[..., Any]) -> Any:
        peer = environ.get("REMOTE_ADDR")
        environ[VIA_PROXY] = bool(peer) and any(
            ip_address(str(peer)) in network for network in settings.proxies
        )
        return (forwarded if environ[VIA_PROXY] else direct)(environ, start_response)

    if settings.proxies:
        server.wsgi_app = by_peer  # type: ignore[method-assign]


def user_from_proxy(settings: Settings) -> User | None:
    if not (settings.user_header and request.environ.get(VIA_PROXY)):
        return None
    if not (person := request.headers.get(settings.user_header)):
        return None
    groups = request.headers.get(settings.role_header or "-", "").lower().split(",")
    name = person.encode("latin-1").decode(errors="replace")  # WSGI hands a header's UTF-8 over as Latin-1
    return User(name, "analyst" if "analyst" in map(str.strip, groups) else "member", person)


def add_headers(server: Flask, settings: Settings, script_hashes: Sequence[str]) -> None:
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; style-src 'self' 'unsafe-inline';"
        " img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'none'; base-uri 'none';"
        " form-action 'self'"
    )

    @server.after_request
    def protect(response: Response) -> Response:
        response.headers.update(
            {
                "Content-Security-Policy": policy,
                "X-Content-Type-Options": "nosniff",
                "Referrer-Policy": "same-origin",
            }
        )
        if not request.path.startswith(
            (f"{settings.prefix}_dash-component-suites/", f"{settings.prefix}assets/")
        ):
            response.cache_control.no_store = True
        return remember_browser(response, settings.prefix)
