"""A flat table in which some people have several rows."""

import numpy as np
import pandas as pd
import pytest

import analytics
from analytics.study.storage import read_study, write_study


@pytest.fixture(scope="module")
def table():
    """Noise, but each person's three rows are alike, so a model that has seen one of them knows the others."""
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.normal(size=(120, 3)), columns=list("xyz"))
    people = people.assign(id=np.arange(120) + 1000, ill=random.choice(["no", "yes"], 120))
    return pd.concat([people] * 3).sample(frac=1, random_state=0, ignore_index=True)


@pytest.mark.parametrize("where", [(), "x > -1"])
def test_a_persons_rows_share_a_fold(table, where):
    question = {"kind": "classifiers", "target": "ill", "learners": ["knn", "naive_bayes"]}
    answer = analytics.ask(analytics.open_study(table), question, where=where)
    patients = answer.tables["patients"]
    assert patients.groupby(table["id"][patients["patient"]].to_numpy())["fold"].nunique().max() == 1
    assert answer.tables["overall"]["accuracy"].max() < 0.7


def test_every_answer_says_that_rows_repeat(table):
    def cautions(table):
        notes = analytics.ask(analytics.open_study(table), {"kind": "summary"}).notes
        return " ".join(note.text for note in notes if note.level == "caution")

    assert "240 rows" in cautions(table)
    assert not cautions(table.drop_duplicates("id"))


def test_storage_keeps_whose_rows_they_are(table, tmp_path):
    study = analytics.open_study(table)
    write_study(study, tmp_path)
    np.testing.assert_array_equal(read_study(tmp_path).persons, study.persons)
    assert study.fingerprint != analytics.open_study(table.assign(id=np.roll(table["id"], 1))).fingerprint


@pytest.mark.parametrize(("target", "learner"), [("ill", "naive_bayes"), ("z", "linear")])
def test_copies_of_a_row_do_not_narrow_an_interval(table, target, learner):
    def width(table):
        question = {"kind": "classifiers", "target": target, "predictors": ["x", "y"], "learners": [learner]}
        overall = analytics.ask(analytics.open_study(table), question).tables["overall"].set_index("learner")
        measure = "accuracy" if target == "ill" else "mae"
        return overall.loc["baseline", f"{measure}_high"] - overall.loc["baseline", f"{measure}_low"]

    assert width(table) == pytest.approx(width(table.drop_duplicates("id")), rel=0.05)
