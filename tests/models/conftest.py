import numpy as np
import pandas as pd
import pytest

import analytics


@pytest.fixture(scope="session")
def mixed():
    """Numbers and categories with gaps. `x` and `colour` decide the class, noisily; `noise` decides nothing."""
    random = np.random.default_rng(0)
    x, colour = random.normal(size=300), random.choice(["red", "green", "blue"], 300)
    frame = pd.DataFrame({"x": x, "noise": random.normal(size=300), "colour": pd.Categorical(colour)})
    amount = 2 * x + 2 * (colour == "red") + random.normal(0, 0.5, 300)
    frame = frame.mask(random.random(frame.shape) < 0.05)
    return frame.assign(amount=amount, ill=pd.Categorical(np.where(amount > 1, "yes", "no")))


@pytest.fixture(scope="session")
def flat(mixed):
    return analytics.open_study(mixed)
