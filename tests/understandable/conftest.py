import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def planted():
    """Ill if over 60 and smoking, with a twentieth of the labels flipped. The rest is noise, some of it missing."""
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "age": rng.integers(40, 80, 400).astype(float),
            "smoking": rng.choice(["never", "former", "light", "heavy"], 400),
            "weight": np.where(rng.random(400) < 0.1, np.nan, rng.normal(80, 10, 400).round()),
            "tea": rng.choice(["none", "some", None], 400),
        }
    )
    truth = (frame["age"] > 60) & frame["smoking"].isin(["light", "heavy"])
    frame["ill"] = np.where(truth ^ (rng.random(400) < 0.05), "yes", "no")
    return frame, np.where(truth, "yes", "no")
