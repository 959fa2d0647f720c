"""Copying everything stored out to one file, and back."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from core.errors import InputError
from core.storage.copies import copy_database, format_of, is_intact, keep_aside, scratch_beside
from core.storage.database import Database, explained
from core.storage.upgrade import latest_format


def back_up(database: Database, target: Path) -> None:
    """A consistent copy, safe to take while the server runs. An older file is copied without an upgrade."""
    if not (database.path.exists() and database.path.stat().st_size):
        raise InputError(f"There is nothing to back up in {database.folder}.")
    if target.exists():
        raise InputError(f"{target} already exists, and a backup never overwrites a file.")
    with explained("The data folder"), closing(database.connect()) as live:
        if not is_intact(live):
            raise InputError(f"{database.path} is damaged, so no backup was made. Restore an earlier one.")
        with explained(f"The folder of {target}"), scratch_beside(target) as scratch:
            copy_database(live, scratch)
            scratch.replace(target)


def restore(database: Database, backup: Path) -> Path | None:
    """Replaces everything with the backup's contents. Returns where a damaged database was put aside."""
    if database.path.exists() and backup.exists() and backup.samefile(database.path):
        raise InputError(f"{backup} is the database in use, not a backup of it.")
    with closing(_open_backup(backup)) as source, explained("The data folder"):
        aside = _clear_if_damaged(database)
        with closing(database.connect()) as live:
            source.backup(live)
    return aside


def _open_backup(backup: Path) -> sqlite3.Connection:
    address = f"{backup.resolve().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as source:
            if format_of(source) > latest_format():
                raise sqlite3.DatabaseError("it is from a later release")
            if not (is_intact(source) and format_of(source) > 0):
                raise sqlite3.DatabaseError("it is damaged, or is not a backup of Shortlist")
            source.execute("SELECT token FROM versions LIMIT 1")
        return sqlite3.connect(address, uri=True)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{backup} could not be restored: {error}.") from error


def _clear_if_damaged(database: Database) -> Path | None:
    """SQLite cannot copy into a damaged file. Emptied in place, it keeps its owner and its permissions."""
    with closing(database.connect()) as live:
        if is_intact(live):
            return None
    with scratch_beside(database.path) as scratch:
        shutil.copyfile(database.path, scratch)
        aside = keep_aside(scratch, database.path, "damaged")
    os.truncate(database.path, 0)
    return aside
