import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier

from analytics.models.understandable import fsm
from analytics.models.understandable.catalogue import LEARNERS
from analytics.models.understandable.similarity import Metric, nearest
from analytics.models.understandable.space import scales_of


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("labels", ["a", "aaa", "ab", "aabbc"])
def test_tiny_and_blank_tables_still_give_probabilities(name, labels):
    X = pd.DataFrame(
        {"same": np.ones(len(labels)), "blank": np.nan, "kind": pd.Categorical([None] * len(labels), ["x"])}
    )
    scores = LEARNERS[name]().fit(X, pd.Categorical(list(labels), list("abcd"))).predict_proba(X)
    assert scores.sum(axis=1) == pytest.approx(1)
    assert not scores[:, 3].any()


@pytest.mark.parametrize("name", ["fsm", "sbl"])
def test_three_wines_are_told_apart_despite_missing_values(name):
    X, y = load_wine(return_X_y=True)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    assert LEARNERS[name]().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.88


def test_a_node_is_a_product_of_gaussians_over_the_known_values():
    rows = fsm.Rows(np.array([[1.0, 2.0], [np.nan, 0.0], [0.5, np.nan]]), np.array([0, 3]), np.array([[0, 0], [1, 1]]))
    node = fsm.Nodes(np.array([0]), np.array([[2, 0.5, 0.5, 0]]), np.array([[3.0, 2.0]]), np.array([0.25]))
    assert rows.log_activations(node)[0] == pytest.approx([0.25 - 3 * 1 - 2 * 1.5, 0.25 - 2 * 0.5, 0.25 - 3 * 2.25])


def test_adaptation_follows_the_true_gradient(monkeypatch):
    rng, errors = np.random.default_rng(0), []
    values = np.column_stack([rng.normal(size=40), rng.integers(0, 3, 40)])
    values[rng.random(values.shape) < 0.2] = np.nan
    minimize = fsm.minimize

    def checking(cost, start, **options):
        point = start + rng.random(len(start))
        errors.append(np.abs(cost(point)[1] - approx_fprime(point, lambda flat: cost(flat)[0])).max())
        return minimize(cost, start, **options)

    monkeypatch.setattr(fsm, "minimize", checking)
    rows, labels = fsm.Rows(values, np.array([0, 3]), scales_of(values)), np.arange(40) % 2
    fsm._adapted(
        fsm._nodes_at([*np.array_split(np.arange(40), 3)[:2], np.array([1, 3])], rows, labels),
        rows,
        labels,
        rng.random(40),
    )
    assert errors[0] < 1e-4


def test_nodes_are_added_for_a_class_in_two_places_and_noise_is_dropped():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 4))
    X[:, :2] += 3 * rng.choice([-1, 1], (600, 2))
    y = X[:, 0] * X[:, 1] > 0
    model = LEARNERS["fsm"]().fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.95
    assert model.nodes.tightness[:, 2:].sum() < 0.05 * model.nodes.tightness.sum()


@pytest.mark.parametrize("power", [1, 2])
def test_distances_match_scipy_and_an_unknown_value_is_a_typical_difference(power):
    values, weights = np.random.default_rng(0).normal(size=(30, 3)), np.array([1.0, 0.0, 2.0])
    metric = Metric.even(values, np.zeros(3, bool), power)._replace(weights=weights)
    expected = cdist(values, values, "minkowski", p=power, w=weights) ** power
    assert metric.between(values, values) == pytest.approx(expected, abs=1e-4)
    assert metric.between(np.full((1, 3), np.nan), values) == pytest.approx(expected.mean(), rel=1e-4)
    assert (nearest(metric.between(values, values), 5) == expected.argsort()[:, :5]).all()


def test_the_search_drops_noise_that_blinds_plain_neighbours():
    X = np.random.default_rng(0).normal(size=(500, 24))
    y = X[:, 0] + X[:, 1] > 0
    model = LEARNERS["sbl"]().fit(X[:300], y[:300])
    assert np.flatnonzero(model.metric.weights).tolist() == [0, 1]
    assert model.score(X[300:], y[300:]) > KNeighborsClassifier().fit(X[:300], y[:300]).score(X[300:], y[300:]) + 0.1


def test_each_cluster_gets_a_prototype_from_its_own_rows():
    cluster = np.arange(150) % 3
    X = 10.0 * cluster[:, None] + np.random.default_rng(0).normal(size=(150, 2))
    model = LEARNERS["sbl"]().fit(X, cluster == 1)
    assert sorted(cluster[model.prototypes_]) == [0, 1, 2]
    assert (cluster[model.prototypes_][model.prototype_distances(X).argmin(axis=1)] == cluster).all()
