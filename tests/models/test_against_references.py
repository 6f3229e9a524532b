"""The learners against Weka 3.6.14's figures, published constants and plain restatements of their methods."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import datasets, svm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import analytics
from analytics.models.catalogue import make_learner
from analytics.models.folds import assign_folds, out_of_fold
from analytics.models.learners.risk_model import chi_squared
from analytics.models.learners.tree_pruning import added_errors
from analytics.models.learners.yardsticks import CHOICES_OF_C
from analytics.models.table import Table, Target
from analytics.models.task import make_task


@pytest.mark.parametrize(("n", "errors", "added"), [(6, 0, 1.2378), (16, 1, 1.4757), (14, 5, 1.7611)])
def test_pessimistic_errors(n, errors, added):
    assert added_errors(float(n), float(errors)) == pytest.approx(added, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "correct"), [("c45", 147), ("naive_bayes", 144), ("knn", 150), ("svm", 145), ("mlp", 148)]
)
def test_iris_training_counts_are_wekas(name, correct):
    x, y = datasets.load_iris(return_X_y=True)
    assert (make_learner(name).fit(x, y).predict(x) == y).sum() == correct


def test_ljubljana_tree_shares_out_missing_values(real_data):
    patients = analytics.open_study(real_data / "ljubljana.csv").patients.astype("category")
    x, y = patients.drop(columns="outcome"), patients["outcome"]
    tree = make_learner("c45").fit(x, y)
    largest = max(tree.rules(), key=lambda rule: rule.covered)
    assert (len(tree.rules()), (tree.predict(x) == y).sum()) == (4, 217)
    assert str(largest.condition) == 'node_caps == "no"'
    assert (largest.covered, largest.covered - largest.correct) == pytest.approx((228.39, 53.4), abs=0.01)
    assert (make_learner("knn").fit(x, y).predict(x) == y).sum() == 280


def test_neighbours_match_a_search_of_every_pair(mixed):
    table, y = Table.of(mixed[["x", "noise", "colour"]]), mixed["amount"].to_numpy()
    low, span = (
        np.nanmin(table.values[:200], axis=0),
        np.nanmax(table.values[:200], axis=0) - np.nanmin(table.values[:200], axis=0),
    )
    scaled = (table.values - low) / span
    a, b = scaled[200:, None], scaled[None, :200]
    known = np.fmax(a, b)
    gaps = np.where(np.isnan(a - b), np.nan_to_num(np.maximum(known, 1 - known), nan=1), a - b)
    gaps[..., 2] = a[..., 2] != b[..., 2]
    distances = (gaps**2).sum(axis=2)
    for k in (1, 4):
        near = distances <= np.sort(distances)[:, [k - 1]] + 1e-12
        model = make_learner("knn", k=k).fit(table.take(np.arange(200)), y[:200])
        np.testing.assert_allclose(model.predict(table.take(np.arange(200, 300))), near @ y[:200] / near.sum(axis=1))


@pytest.mark.parametrize("inputs", [3, 40])
def test_perceptron_is_plain_backpropagation(inputs):
    random = np.random.default_rng(1)
    x, y = random.uniform(-1, 1, (30, inputs)), random.integers(0, 3, 30)
    x[:2] = [[-1], [1]]
    start = make_learner("mlp", epochs=0).fit(x, y)
    hidden, output = start.hidden_.astype(float), start.output_.astype(float)
    hidden_step = output_step = 0
    for row in np.tile(np.random.default_rng(0).permutation(30), 20):
        given = np.append(x[row], 1)
        active = np.append(special.expit(given @ hidden), 1)
        said = special.expit(active @ output)
        delta = (np.eye(3)[y[row]] - said) * said * (1 - said)
        hidden_step = 0.3 * np.outer(given, (output @ delta * active * (1 - active))[:-1]) + 0.2 * hidden_step
        output_step = 0.3 * np.outer(active, delta) + 0.2 * output_step
        hidden, output = hidden + hidden_step, output + output_step
    trained = make_learner("mlp", epochs=20).fit(x, y)
    assert hidden.shape == (inputs + 1, (inputs + 3) // 2)
    np.testing.assert_allclose(trained.output_, output, atol=0.01)
    np.testing.assert_allclose(trained.hidden_, hidden, atol=0.01)


def test_perceptron_halves_a_rate_that_overflows(mixed):
    model = make_learner("mlp", rate=500, epochs=5).fit(mixed[["x", "colour"]], mixed["amount"])
    assert np.isfinite(model.predict(mixed)).all()


def test_svm_solves_repeated_rows_as_scikit_learn_does():
    random = np.random.default_rng(2)
    x = random.integers(0, 2, (400, 5)).astype(float)
    y = (x @ [2, 1, 1, 0.5, 0] + random.normal(0, 0.4, 400)).clip(0, 3.9) // 1.3
    ours = make_learner("svm").fit(x, y.astype(int)).predict(x)
    np.testing.assert_array_equal(ours, svm.SVC(kernel="linear").fit(x, y).predict(x))


def test_chi_squared_is_scipys_without_the_missing():
    first, second = np.random.default_rng(3).integers(-1, 3, (2, 200))
    counts = pd.crosstab(first, second).iloc[1:, 1:]
    expected = stats.chi2_contingency(counts)
    assert chi_squared(first, second) == pytest.approx((*expected[:2], stats.contingency.association(counts)))


# Weka's accuracy in percent over ten runs of three folds (three runs for the perceptron), from benchmarks/weka.py.
WEKA_LEARNERS = ("naive_bayes", "mlp", "svm", "knn", "c45", "ridor")
WEKA = {
    ("ljubljana.csv", "outcome"): (72.5, 66.8, 69.9, 72.5, 72.0, 71.3),
    ("wisconsin.csv", "diagnosis"): (96.1, 95.1, 96.7, 95.6, 94.2, 95.0),
    ("cleveland.csv", "Target"): (56.2, 56.0, 59.5, 55.1, 52.9, 52.7),
    ("spectf.csv", "diagnosis"): (68.6, 76.4, 79.6, 70.6, 75.4, 77.4),
    ("z-alizadeh-sani.xlsx", "Cath"): (81.7, 83.6, 86.1, 77.1, 81.2, 80.6),
}


@pytest.mark.parametrize(("file", "target"), WEKA)
def test_accuracy_is_within_two_points_of_wekas(real_data, file, target):
    study = analytics.open_study(real_data / file)
    arteries = ("LAD", "LCX", "RCA")  # Their stenoses define the catheterisation's result.
    task = make_task(study, target, [name for name in study.variables if name not in arteries])
    for name, theirs in zip(WEKA_LEARNERS, WEKA[file, target], strict=True):
        runs = [
            out_of_fold(make_learner(name, seed), task.table, task.target, assign_folds(task.target, 3, seed))[0]
            for seed in range(5 if name == "mlp" else 10)
        ]
        assert 100 * np.mean(np.argmax(runs, axis=2) == task.target.values) > theirs - 2, name


@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_chooses_its_penalty_as_a_grid_search_does(classes):
    random = np.random.default_rng(classes)
    x = random.normal(size=(300, 12)) * np.arange(1, 13)
    y = pd.qcut(x[:, 0] + random.normal(size=300), classes, labels=False)
    steps = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=10_000))
    grid, folds = {"logisticregression__C": CHOICES_OF_C}, PredefinedSplit(assign_folds(Target.of(y)))
    expected = GridSearchCV(steps, grid, scoring="neg_log_loss", cv=folds).fit(x, y).predict_proba(x)
    assert make_learner("logistic").fit(x, y).predict_proba(x) == pytest.approx(expected, abs=2e-3)
