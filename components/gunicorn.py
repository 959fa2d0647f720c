"""Gunicorn's settings: `gunicorn -c python:components.gunicorn app:server`."""

import os

workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
threads = 4  # a pack or a sampler then holds up no one else
keepalive = 0  # a kept connection stays with its worker, and one worker comes to hold most of them
timeout = 120
graceful_timeout = 5
limit_request_line = 8190  # a link carries its capital edits
control_socket_disable = True
# The app believes forwarded headers from SHORTLIST_PROXY alone. Gunicorn would believe any from loopback.
forwarded_allow_ips = ""
