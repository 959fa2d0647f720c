"""The commands that run and look after the server. Their imports wait, as the web stack is slow to load."""

import logging
from argparse import Namespace
from pathlib import Path

from components.settings import ROLES, Settings
from core.errors import InputError
from core.storage import backups
from core.storage.database import Database, StorageError

THREADS = 6


def serve(arguments: Namespace) -> None:
    import waitress

    from components.access.guard import is_loopback
    from components.application import build

    settings, host = Settings.from_environment(), arguments.host
    # Setting a password or a proxy says that other people will connect, even through loopback.
    local = is_loopback(host) and not (settings.passwords or settings.proxies)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = build(settings, local).server
    try:
        server = waitress.create_server(
            app,
            host=host,
            port=arguments.port,
            threads=THREADS,
            clear_untrusted_proxy_headers=False,
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {host}:{arguments.port} ({error}). Choose another with serve --port."
        ) from error
    address = f"[{host}]" if ":" in host else host
    print(
        "Shortlist is at"
        f" http://{address}:{arguments.port}{settings.prefix}{'' if local else ' (sign-in required)'}",
        flush=True,
    )
    server.run()


def health(arguments: Namespace) -> str:
    from http.client import HTTPConnection

    connection = HTTPConnection("127.0.0.1", arguments.port, timeout=8)
    connection.request("GET", f"{Settings.from_environment().prefix}health")
    # Dash answers 200 to any path, so the body is what counts.
    if connection.getresponse().read() != b"OK":
        raise InputError("The server answered, but not as Shortlist does.")
    return "OK"


def reset_passwords(_: Namespace) -> str:
    from components.access.passwords import Passwords, announcement

    settings = Settings.from_environment()
    if len(settings.passwords) == len(ROLES):
        raise InputError("Both passwords come from the environment. Change them there, and restart.")
    return announcement(Passwords(Database(settings.data)).settle(settings.passwords, reset=True))


def backup(arguments: Namespace) -> str:
    backups.back_up(Database(Settings.from_environment().data), Path(arguments.path))
    return f"Wrote {arguments.path}"


def restore(arguments: Namespace) -> str:
    from components.access.passwords import Passwords

    database = Database(Settings.from_environment().data)
    damaged = backups.restore(database, Path(arguments.path))
    try:
        Passwords(database).drop_session_key()  # the backup does not know who has signed out since
    except StorageError as error:
        raise InputError(f"Restored {arguments.path}, but could not then open it. {error}") from error
    kept = f" The database it replaced was damaged, and is kept as {damaged}." if damaged else ""
    return f"Restored {arguments.path}.{kept} Restart the server."
