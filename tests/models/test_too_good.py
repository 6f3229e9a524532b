import numpy as np
import pandas as pd
import pytest

from analytics import ask, open_study


@pytest.mark.parametrize(("predictors", "warned"), [(["stenosis", "age"], True), (["age"], False)])
def test_an_undeclared_leak_gets_a_caution(predictors, warned):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"stenosis": random.uniform(0, 100, 200), "age": random.normal(60, 9, 200)})
    study = open_study(table.assign(diseased=table["stenosis"] > 50))
    question = {"kind": "classifiers", "target": "diseased", "predictors": predictors, "learners": ["naive_bayes"]}
    notes = ask(study, question, cache=False).notes
    assert any("defines the target" in note.text for note in notes) is warned
