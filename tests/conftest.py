import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import analytics
from analytics.workspace import runners

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test has an empty workspace of its own."""
    monkeypatch.setenv("COHORTLENS_HOME", str(tmp_path / "workspace"))
    yield tmp_path / "workspace"
    runners.leave()


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("COHORTLENS_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("COHORTLENS_TEST_DATA does not name a folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def stulong(real_data):
    return analytics.open_study(real_data / "stulong.db")


@pytest.fixture(scope="session")
def simulated():
    return analytics.open_study("simulated")
