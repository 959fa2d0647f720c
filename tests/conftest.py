import os
from pathlib import Path

import pytest
from hypothesis import settings

import app  # noqa: F401 (sets the BLAS threads before NumPy loads)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")


def pytest_setup_options():
    from tests.support.chromium import chromium_options

    return chromium_options()


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the real data folder, or inherits a deployment's settings."""
    for name in [name for name in os.environ if name.startswith("SHORTLIST_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SHORTLIST_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public fund files in ../shared/data are not part of the project")
    return folder
