"""Data folders in known states."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from core.source import Bundle, Source
from core.storage.database import Database
from core.storage.reviews import Reviews

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.db"
SECRET = Bundle.of(
    Source(
        "file", "q1.csv", b"name,sharpe,years\n" + b"Confidential Partners,0.5,3\n" * 2000, {"min_months": 6}
    )
)
SNAPSHOT = {"headline": {"verdict": ["Confidential verdict"]}, "managers": [["Confidential Partners", 0.5]]}


def bundle_of(content, name="other.csv"):
    return Bundle.of(Source("file", name, content))


def save(database, name="Q1", bundle=SECRET, snapshot=SNAPSHOT, **more):
    return Reviews(database).save(name, bundle, {"tau": 0.3}, snapshot, "analyst", **more)


def install(database, fixture=FORMAT_1):
    database.folder.mkdir(exist_ok=True)
    shutil.copyfile(fixture, database.path)


def on_disk(database):
    return b"".join(path.read_bytes() for path in database.folder.iterdir())


def sql(path, statement, *values):
    """Past the product's own code, so that nothing is upgraded."""
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]


@contextmanager
def shared_database():
    """Outside pytest's own folder, which other users cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield Database(Path(folder))


@contextmanager
def read_only(database):
    user = os.geteuid()
    database.path.chmod(0o444)
    database.folder.chmod(0o555)
    os.seteuid(user or 65534)  # permissions do not bind root
    try:
        yield
    finally:
        os.seteuid(user)
