import numpy as np
import pandas as pd
import pytest

import analytics


@pytest.fixture(scope="package")
def shared_workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("explain")


@pytest.fixture(autouse=True)
def workspace(shared_workspace, monkeypatch):
    """One workspace for all these tests, so that each model is fitted once."""
    monkeypatch.setenv("COHORTLENS_HOME", str(shared_workspace))
    return shared_workspace


@pytest.fixture(scope="package")
def planted():
    """The risk is 60% when the marker is at least 70, and otherwise nothing."""
    rng = np.random.default_rng(0)
    marker = rng.integers(0, 101, 900).astype(float)
    table = {
        "id": [f"case-{number}" for number in range(900)],
        "marker": marker,
        "other": np.where(rng.random(900) < 0.05, np.nan, rng.normal(size=900).round(2)),
        "site": rng.choice(["north", "south", "<b>east</b>"], 900),
        "ill": np.where((marker >= 70) & (rng.random(900) < 0.6), "yes", "no"),
    }
    return analytics.open_study(pd.DataFrame(table))
