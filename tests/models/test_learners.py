"""What every learner must do."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from analytics import UserError
from analytics.models.catalogue import LEARNERS, make_learner
from analytics.models.names import ENSEMBLE, LABELS
from analytics.models.table import Table, Target

CLASSIC = ["naive_bayes", "mlp", "svm", "knn", "id3", "c45", "ridor", "selective_bayes"]
CLASSIFIERS = [*CLASSIC, "logistic", "boosting"]
PREDICTORS = ["x", "noise", "colour"]


def test_forms_know_every_learner_by_its_own_label():
    assert {name: each.label for name, each in LEARNERS.items()} | {ENSEMBLE: "Ensemble"} == LABELS


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_finds_a_planted_effect_inside_scikit_learn(name, mixed):
    assert cross_val_score(make_learner(name), mixed[PREDICTORS], mixed["ill"], cv=3).mean() > 0.75


@pytest.mark.parametrize("name", ["mlp", "svm", "knn", "linear", "boosting"])
def test_regresses(name, mixed):
    model = make_learner(name).fit(mixed[PREDICTORS][:200], mixed["amount"][:200])
    assert np.mean((model.predict(mixed[200:]) - mixed["amount"][200:]) ** 2) < 0.5 * mixed["amount"].var()


@pytest.mark.parametrize("name", CLASSIC)
def test_matches_columns_and_categories_by_name(name, mixed):
    model = make_learner(name).fit(mixed[PREDICTORS], mixed["ill"])
    shuffled = mixed[["colour", "ill", "noise", "x"]].assign(
        colour=mixed["colour"].cat.set_categories(["red", "pink", "green", "blue"])
    )
    again = clone(model).fit(mixed[PREDICTORS], mixed["ill"])
    np.testing.assert_array_equal(again.predict_proba(shuffled), model.predict_proba(mixed))
    unseen, missing = (mixed.head(5).assign(colour=value) for value in ("pink", np.nan))
    np.testing.assert_array_equal(model.predict_proba(unseen), model.predict_proba(missing))
    with pytest.raises(UserError, match="needs “colour”"):
        model.predict(mixed[["x", "noise"]])


@st.composite
def awkward_tables(draw):
    """A few rows, with constants, empty columns, ties and classes that have no row."""
    n = draw(st.integers(1, 14))
    numbers = st.lists(st.sampled_from([np.nan, 0.0, -3.5, 1e-7, 1e9]), min_size=n, max_size=n)
    codes = st.lists(st.sampled_from([np.nan, 0.0, 2.0]), min_size=n, max_size=n)
    values = np.array([draw(numbers), draw(numbers), draw(codes)]).T
    classes = np.array(draw(st.lists(st.integers(0, 3), min_size=n, max_size=n)))
    return Table(values, ["a", "b", "c"], [[], [], list("pqr")], [False] * 3), Target(classes, list("wxyz"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", CLASSIFIERS)
@settings(max_examples=20)
@given(awkward_tables())
def test_scores_are_shares_on_any_table(name, drawn):
    table, target = drawn
    quick = {"rounds": 2} if name == "boosting" else {"C": 1} if name == "logistic" else {}
    scores = make_learner(name, **quick).fit(table, target).predict_proba(table)
    assert scores.shape == (len(table), 4)
    assert (scores >= 0).all()
    np.testing.assert_allclose(scores.sum(axis=1), 1)


@pytest.mark.parametrize("name", ["id3", "c45", "ridor"])
def test_rules_say_what_the_model_predicts(name, mixed):
    model = make_learner(name).fit(mixed[PREDICTORS], mixed["ill"])
    rows = mixed.dropna() if name == "c45" else mixed
    rules = model.rules()
    said = np.select([rule.condition.holds(rows) for rule in rules], [rule.outcome for rule in rules], "")
    assert len(rules) > 2
    np.testing.assert_array_equal(said, model.predict(rows))
    assert sum(rule.covered for rule in rules) == pytest.approx(len(mixed))


def test_a_tree_keeps_to_its_depth_and_prints_short_thresholds(mixed):
    rules = make_learner("c45", max_depth=1).fit(mixed[PREDICTORS], mixed["ill"]).rules()
    assert [rule.condition.variables for rule in rules] == [("x",), ("x",)]
    assert len(str(rules[0].condition)) < len("x <= 0.123456")


def test_a_balanced_tree_gives_a_rare_class_its_leaf():
    exposed = pd.DataFrame({"exposed": ["yes"] * 100 + ["no"] * 400})
    ill = ["yes"] * 30 + ["no"] * 70 + ["yes"] * 10 + ["no"] * 390
    assert len(make_learner("c45").fit(exposed, ill).rules()) == 1
    rules = make_learner("c45", balanced=True).fit(exposed, ill).rules()
    assert [(rule.outcome, round(rule.covered), round(rule.correct)) for rule in rules] == [
        ("no", 400, 390),
        ("yes", 100, 30),
    ]


@pytest.mark.parametrize("name", ["svm", "knn"])
def test_too_many_rows_are_declined_before_any_work(name):
    rows = np.zeros((253_680, 1))
    with pytest.raises(UserError, match="takes at most"):
        make_learner(name).fit(rows, np.arange(len(rows)) % 2)
