import pytest

from core.storage.database import Database


@pytest.fixture
def database(data_folder):
    return Database(data_folder)
