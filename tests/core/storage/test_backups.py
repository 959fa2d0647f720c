import os
import random

import pytest

from components.commands.parser import run
from core import InputError
from core.storage.backups import back_up, restore
from core.storage.database import Database, StorageError
from core.storage.reviews import Reviews
from tests.support.storage import FORMAT_1, dump, install, read_only, save, shared_database, sql


def overwritten(content, start, length):
    return content[:start] + random.Random(start).randbytes(length) + content[start + length :]


DAMAGE = {
    "truncated": lambda content: content[:30_000],
    "header": lambda content: overwritten(content, 0, 100),
    "schema": lambda content: content.replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE"),
    "middle": lambda content: overwritten(content, 8192, 8192),
    "text": lambda content: b"not a database" * 99,
}


@pytest.fixture
def copy(database, tmp_path):
    save(database)
    back_up(database, tmp_path / "copy.db")
    return tmp_path / "copy.db"


def test_a_backup_is_private_and_restores_here_or_elsewhere(database, copy, tmp_path):
    before = dump(database.path)
    assert copy.stat().st_mode & 0o077 == 0
    save(database, "Q2")
    with pytest.raises(InputError, match="never overwrites"):
        back_up(database, copy)
    for target in (database, Database(tmp_path / "new machine")):
        assert restore(target, copy) is None
        assert dump(target.path) == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_restoring_over_a_damaged_database_keeps_it_aside(database, copy, damage, capfd):
    saved, damaged = Reviews(database).every_version(), DAMAGE[damage](database.path.read_bytes())
    database.path.write_bytes(damaged)
    assert run(["restore", str(copy)]) == 0
    assert Reviews(database).every_version() == saved
    (aside,) = set(database.folder.iterdir()) - {database.path}
    assert aside.read_bytes() == damaged and aside.stat().st_mode & 0o077 == 0
    assert str(aside) in capfd.readouterr().out


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_backup_is_refused(database, copy, damage):
    before = dump(database.path)
    copy.write_bytes(DAMAGE[damage](copy.read_bytes()))
    with pytest.raises(InputError, match=r"copy\.db could not be restored"):
        restore(database, copy)
    assert dump(database.path) == before


def test_what_is_no_backup_of_this_release_is_refused(database, copy, tmp_path):
    sql(copy, "PRAGMA user_version = 99")
    sql(tmp_path / "other.db", "CREATE TABLE versions (token)")
    for path, reason in [
        (copy, "later release"),
        (tmp_path / "other.db", "not a backup"),
        (tmp_path / "missing.db", "unable to open"),
        (database.path, "in use"),
    ]:
        with pytest.raises(InputError, match=reason):
            restore(database, path)


def test_a_read_only_folder_is_blamed_and_not_the_backup():
    with shared_database() as database:
        save(database)
        back_up(database, copy := database.folder / "copy.db")
        copy.chmod(0o444)
        with read_only(database), pytest.raises(StorageError, match=r"^The data folder is read-only"):
            restore(database, copy)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_leaves_no_backup(database, tmp_path, damage):
    save(database)
    database.path.write_bytes(DAMAGE[damage](database.path.read_bytes()))
    assert run(["backup", str(tmp_path / "copy.db")]) == 2
    assert list(tmp_path.iterdir()) == [database.folder]


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_backup_that_runs_out_of_room_leaves_no_file(database, tmp_path):
    import resource

    save(database)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(StorageError, match=r"The folder of .*copy\.db"):
            back_up(database, tmp_path / "copy.db")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [database.folder]


def test_a_format_1_file_is_backed_up_as_it_is_and_restores(database, tmp_path):
    old = Database(tmp_path / "old")
    install(old)
    back_up(old, tmp_path / "copy.db")
    assert dump(tmp_path / "copy.db") == dump(old.path) == dump(FORMAT_1)
    save(database)
    assert run(["restore", str(tmp_path / "copy.db")]) == 0
    assert len(Reviews(database).every_version()) == 5
