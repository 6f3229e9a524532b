import numpy as np
import pandas as pd
import pytest

from analytics import ask, open_study


@pytest.mark.parametrize("name", ["raised(crp)", "within(range)"])
def test_a_column_that_is_spelt_like_a_recipe_can_be_the_outcome(name):
    study = open_study(pd.DataFrame({"age": np.arange(30.0, 90), name: ["no"] * 40 + ["yes"] * 20}))
    scores = ask(study, {"kind": "classifiers", "target": name, "learners": ["naive_bayes"]}).tables["scores"]
    assert scores.groupby("class")["support"].max().to_dict() == {"no": 40, "yes": 20}
    best = ask(study, {"kind": "rules", "consequent": [name]}).tables["rules"].iloc[0]
    assert best[["a", "b", "c", "d"]].sum() == 60
