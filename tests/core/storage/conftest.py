import pytest

from core.storage import upgrade
from core.storage.database import Database
from core.storage.formats import MIGRATIONS


@pytest.fixture
def database(data_folder):
    return Database(data_folder)


@pytest.fixture
def trial(monkeypatch):
    """Adds a step to the upgrades, as a later release would."""

    def add_step(*statements):
        def step(connection):
            for statement in statements:
                connection.execute(statement)

        monkeypatch.setattr(upgrade, "MIGRATIONS", [*MIGRATIONS, step])

    return add_step
