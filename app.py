"""Shortlist's entry points: `create_app()`, the WSGI `server`, and `main()`."""

# Otherwise `inspect.signature` would look up names that are imported only for the type checker.
from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dash import Dash

    from components.settings import Settings

# The matrices here are small, so requests share the cores better than BLAS threads do. NumPy reads this
# when it is first imported, and Dash is slow to import, which is why the imports below wait.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def create_app(settings: Settings | None = None, local: bool = False) -> Dash:
    """The dashboard. It requires sign-in unless `local`, in which case it answers this machine alone.

    Its one thread deletes expired uploads, until the app is discarded or told to stop with
    `app.server.extensions["tidier"].stop()`.
    """
    from components.application import build
    from components.settings import Settings

    return build(settings or Settings.from_environment(), local)


def __getattr__(name: str) -> Any:
    """`server` is built when a WSGI server asks for it, so that importing this module starts nothing."""
    if name != "server":
        raise AttributeError(name)
    return globals().setdefault("server", create_app().server)


def main() -> None:
    from components.commands.parser import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
