import os
import random
import signal
import subprocess
import sys
import time

import pytest

from core.source import Bundle
from core.storage.database import Database
from core.storage.reviews import Reviews
from core.storage.sources import fetch_bundle
from core.storage.uploads import Uploads
from tests.support.reviews import summary_csv
from tests.support.server import ROOT, SECURED, Client, serving
from tests.support.storage import sql

RECORDS = summary_csv([1.9, 0.2, 0.4, -0.3, 0.8], ["Confidential Partners", *"BCDE"]).encode()


def test_roles_versions_and_deletion_across_workers(data_folder, tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        serving(SECURED | {"SHORTLIST_PREFIX": "/x/"}, workers=2, stderr=log) as (url, _),
    ):
        analyst, member = Client(url, "analyst"), Client(url, "member")
        analyst.upload(RECORDS)
        assert "Manager 19" in member.headline()
        first = analyst.saved_view("Q1", {"tau": 0})
        second = analyst.saved_view("Q1", first | {"data": analyst.key()})
        assert (first["review"], second["version"]) == (second["review"], 2)

        for refused in (
            member.upload(RECORDS),
            member.save("Mine"),
            member.delete(first["review"]),
            member.press("override", choice="apply"),
        ):
            assert refused.status_code == 403
        assert "Expect about 0.60" not in member.headline(first | {"tau": 2})
        assert "Confidential Partners has the best record, 1.90. Expect about 0.60" in member.headline(first)
        assert "Expect about 0.60" not in member.headline({"review": first["review"]})

        assert analyst.delete(first["review"]).ok
        for _ in range(4):  # a new connection each time, so that both workers are asked
            assert "no saved review" in Client(url, "member").draw(first).text
    database = Database(data_folder)
    ((owner, key),) = sql(database.path, "SELECT owner, bundle FROM uploads")  # deleting spares the upload
    Uploads(database).discard(owner, key)
    assert b"Confidential" not in database.path.read_bytes()
    logged = (tmp_path / "log").read_text()
    assert "'Test analyst' saved 'Q1', version 2" in logged and "'Test analyst' deleted 'Q1'" in logged
    assert "Confidential" not in logged and first["review"] not in logged


def test_a_page_left_open_keeps_its_data_until_that_expires(data_folder):
    with serving() as (url, _):
        client = Client(url)
        seeded = {"data": client.key()}
        client.upload(RECORDS)
        uploaded = {"data": client.key()}
        assert "Manager 19" in client.headline(seeded) and "Confidential" in client.headline(uploaded)
        assert "Confidential" not in Client(url).draw(uploaded).text
        sql(Database(data_folder).path, "UPDATE uploads SET uploaded = 0")
        answer = client.draw(uploaded).json()
        assert answer["isStale"] and "texts" not in answer


SAVER = """
import os, sys
from pathlib import Path
from core.source import Bundle, Source
from core.storage.database import Database
from core.storage.reviews import Reviews
reviews = Reviews(Database(Path(os.environ["SHORTLIST_DATA"])))
for _ in sys.stdin:
    if not os.fork():
        print(os.getpid(), flush=True)
        for _ in range(500):
            bundle = Bundle.of(Source("file", "a.csv", os.urandom(200_000)))
            saved = reviews.save(os.urandom(8).hex(), bundle, {}, {"headline": {}}, "analyst")
            os.write(1, f"{saved.token} {saved.bundle}\\n".encode())
        os._exit(0)
    os.wait()
    print("gone", flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fifty_kills_during_saves_lose_nothing(data_folder):
    """The store alone, for speed. benchmarks/durability.py does the same to the whole server."""
    acknowledged, pauses = {}, random.Random(0)
    with subprocess.Popen(
        [sys.executable, "-c", SAVER], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as saver:
        for _ in range(50):
            print(file=saver.stdin, flush=True)
            child, lines = int(saver.stdout.readline()), [saver.stdout.readline()]
            time.sleep(pauses.uniform(0, 0.02))
            os.kill(child, signal.SIGKILL)
            lines += iter(saver.stdout.readline, "gone\n")
            acknowledged |= dict(line.split() for line in lines)
    database = Database(data_folder)
    stored = {each.token: each.bundle for each in Reviews(database).every_version()}
    assert len(acknowledged) >= 50 and acknowledged.items() <= stored.items()
    assert all(Bundle.of(*fetch_bundle(database, key).sources).key == key for key in stored.values())
    with database.transaction() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
