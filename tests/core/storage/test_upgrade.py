"""The machinery of upgrades, tried with steps that no release has."""

import os
import signal
import subprocess
import sys

import pytest

from core.storage.database import StorageError
from core.storage.reviews import Reviews
from tests.support.server import ROOT
from tests.support.storage import FORMAT_1, dump, install, read_only, save, shared_database, sql

REBUILD = (
    "CREATE TABLE rebuilt (token TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
    "INSERT INTO rebuilt SELECT token, name FROM reviews",
    "DROP TABLE reviews",
    "ALTER TABLE rebuilt RENAME TO reviews",
)


def copies(database):
    return [path for path in database.folder.iterdir() if path != database.path]


@pytest.mark.parametrize("write", [True, False])
def test_a_rebuilt_table_keeps_its_versions_whichever_access_comes_first(database, trial, write):
    install(database)
    trial(*REBUILD)
    with database.transaction(write) as connection:
        assert connection.execute("SELECT count(*) FROM versions").fetchone()[0] == 5
        assert connection.execute("PRAGMA foreign_keys").fetchone()[0] == write
    (aside,) = copies(database)
    assert dump(aside) == dump(FORMAT_1) and aside.stat().st_mode & 0o077 == 0
    assert aside.name.startswith("shortlist.format-1.")


@pytest.mark.parametrize(
    ("statements", "reason"),
    [
        (["DELETE FROM versions WHERE version = 2"], "rows of versions would be lost"),
        (["UPDATE reviews SET token = name"], "refers to nothing"),
        ([*REBUILD, "SELECT nothing_of_the_kind"], "no such column"),
        (
            [
                "CREATE TABLE odd (n CHECK (n > 0))",
                "PRAGMA ignore_check_constraints = ON",
                "INSERT INTO odd VALUES (0)",
                "PRAGMA ignore_check_constraints = OFF",
            ],
            "damaged",
        ),
    ],
)
def test_an_upgrade_that_goes_wrong_changes_nothing(database, trial, statements, reason):
    install(database)
    trial(*statements)
    for _ in range(2):
        with pytest.raises(StorageError, match=f"needs upgrading from format 1.*{reason}"):
            save(database)
    assert dump(database.path) == dump(FORMAT_1) and len(copies(database)) == 1


def test_an_old_read_only_folder_says_what_it_needs():
    with shared_database() as database:
        install(database)
        with read_only(database), pytest.raises(StorageError, match="from format 1, but is read-only"):
            Reviews(database).every_version()
        assert database.path.read_bytes() == FORMAT_1.read_bytes() and not copies(database)


def test_a_new_folder_gets_no_copy(database):
    save(database)
    assert not copies(database)


def test_an_upgraded_file_shrinks(database):
    install(database)
    sql(database.path, "INSERT INTO files VALUES ('large', zeroblob(2000000))")
    sql(database.path, "DELETE FROM files WHERE sha256 = 'large'")
    assert database.path.stat().st_size > 2_000_000
    save(database)
    assert database.path.stat().st_size < 300_000


WORKER = """
import os, signal, sys, time
from pathlib import Path
from core.storage.database import Database
from core.storage.formats import MIGRATIONS

def step(connection):
    connection.execute("CREATE TABLE spilt AS SELECT zeroblob(5000000)")  # more than SQLite holds in memory
    os.kill(os.getpid(), signal.SIGKILL) if sys.argv[1] == "die" else time.sleep(0.2)

MIGRATIONS.append(step)
print(flush=True)
input()
with Database(Path(os.environ["SHORTLIST_DATA"])).transaction(sys.argv[1] == "write") as connection:
    print(connection.execute("SELECT count(*) FROM versions").fetchone()[0])
"""


def together(*modes):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen([sys.executable, "-c", WORKER, mode], cwd=ROOT, **pipes) for mode in modes]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        print(file=worker.stdin, flush=True)
    return [(worker.communicate()[0].strip(), worker.returncode) for worker in workers]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_an_upgrade_survives_a_kill_and_then_workers_that_start_together(database):
    install(database)
    assert together("die") == [("", -signal.SIGKILL)]
    assert database.path.stat().st_size > FORMAT_1.stat().st_size  # it died with the file half written
    assert together("write", "read", "write") == [("5", 0)] * 3
    assert [dump(path) for path in copies(database)] == [dump(FORMAT_1)]
