"""Kills the server 50 times while an analyst saves, then looks for every review that it acknowledged."""

import contextlib
import os
import random
import subprocess
import threading
from pathlib import Path

import requests

from benchmarks.measuring import print_table, summary_file
from core.source import Bundle
from core.storage.database import Database
from core.storage.reviews import Reviews
from core.storage.sources import fetch_bundle
from tests.support.server import Client, serving

KILLS = 50


def run() -> None:
    database, pauses, acknowledged, mid_write = (
        Database(Path(os.environ["SHORTLIST_DATA"])),
        random.Random(0),
        [],
        0,
    )
    for kill in range(KILLS):
        with (
            serving(stderr=subprocess.DEVNULL) as (url, process),
            contextlib.suppress(requests.RequestException),
        ):
            client = Client(url)
            client.upload(summary_file(20, kill))
            acknowledged.append(client.saved_view(f"Review {kill}"))
            threading.Timer(pauses.uniform(0.02, 0.2), process.kill).start()
            for count in range(1000):
                acknowledged.append(client.saved_view(f"Review {kill}.{count}"))
        mid_write += Path(f"{database.path}-journal").exists()
    stored = Reviews(database).every_version()
    whole = {
        (each.token, each.version)
        for each in stored
        if Bundle.of(*fetch_bundle(database, each.bundle).sources).key == each.bundle
        and Reviews(database).snapshot(each.token, each.version)["headline"] == each.headline
    }
    lost = sum((view["review"], view["version"]) not in whole for view in acknowledged)
    with database.transaction() as connection:
        integrity = connection.execute("PRAGMA integrity_check").fetchone()[0]
    print_table(
        ["Kills", "In mid-write", "Saves acknowledged", "Lost", "Integrity check"],
        [[KILLS, mid_write, len(acknowledged), lost, integrity]],
    )
