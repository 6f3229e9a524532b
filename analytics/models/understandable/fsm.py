"""Feature Space Mapping (Duch and Diercksen) with Gaussian nodes: a few fuzzy rules, each a blur round a centre."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import softmax

from analytics.models.folds import assign_folds
from analytics.models.learner import Learner
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.models.understandable.sample import at_most, weights_of_classes
from analytics.models.understandable.settings import MOST_ROWS
from analytics.models.understandable.sizing import simplest_adequate
from analytics.models.understandable.space import as_points, clusters, scales_of
from analytics.models.understandable.tuning import spread

INNER_FOLDS = 3
GROWTH_ROUNDS = 3
ADAPTATION_STEPS = 40


class Nodes(NamedTuple):
    """A node's activation is its height times exp(−(x − centre)² · tightness) for each known variable."""

    labels: np.ndarray
    centres: np.ndarray
    tightness: np.ndarray
    """One over the squared width, for each variable. At 0 the node has no condition on it."""
    log_heights: np.ndarray


class Rows:
    """Patients as points, with what the activations need worked out once."""

    def __init__(self, values: np.ndarray, categories: np.ndarray, scales: np.ndarray) -> None:
        self.points = as_points(values, categories, scales)
        self.known = 1.0 * ~np.isnan(values)
        self.widths = np.maximum(categories, 1)
        self.squares = self.by_variable(self.points**2)

    def by_variable(self, by_coordinate: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_coordinate, self.widths.cumsum() - self.widths, axis=1)

    def by_coordinate(self, by_variable: np.ndarray) -> np.ndarray:
        return np.repeat(by_variable, self.widths, axis=1)

    def log_activations(self, nodes: Nodes) -> np.ndarray:
        """A row for each node."""
        return (
            nodes.log_heights[:, None]
            - nodes.tightness @ self.squares.T
            + 2 * (self.by_coordinate(nodes.tightness) * nodes.centres) @ self.points.T
            - (nodes.tightness * self.by_variable(nodes.centres**2)) @ self.known.T
        )


class FeatureSpaceMapping(Learner):
    """The class of the most active node wins, and a class's score is in proportion to its most active node.

    Nodes start from each class's clusters, and are added where mistakes gather for as long as inner cross-validation
    says that it helps. An unknown value's factor is left out. `balanced` weighs the classes equally.
    """

    label = LABELS["fsm"]

    def __init__(self, *, balanced: bool = False, random_state: int = 0) -> None:
        self.balanced = balanced
        self.random_state = random_state

    @property
    def nodes(self) -> Nodes:
        return Nodes(*self.nodes_)

    def rows(self, values: np.ndarray) -> Rows:
        return Rows(values, self.nominal_, self.scales_)

    def _fit(self, table: Table, target: Target) -> None:
        class_weights = weights_of_classes(target, self.balanced)
        rows = at_most(MOST_ROWS, target, np.random.default_rng(self.random_state))
        table, target = table.take(rows), target.take(rows)
        self.scales_, self.nominal_ = scales_of(table.values), np.where(table.ordered, 0, table.sizes)
        weights = class_weights[target.values]
        rounds = self._best_rounds(table.values, target, weights)
        *_, nodes = self._grow(table.values, target.values, weights, rounds)
        self.nodes_ = list(nodes)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        nodes = self.nodes
        highest = np.full((len(self.classes_), len(values)), -np.inf)
        np.maximum.at(highest, nodes.labels, self.rows(values).log_activations(nodes))
        return softmax(highest, axis=0).T

    def _best_rounds(self, values: np.ndarray, target: Target, weights: np.ndarray) -> int:
        if len(target) < INNER_FOLDS:
            return 0
        fold, labels = assign_folds(target, INNER_FOLDS, self.random_state), target.values
        errors = np.zeros((GROWTH_ROUNDS + 1, len(target)))
        for out in (fold == each for each in range(INNER_FOLDS)):
            held_out = self.rows(values[out])
            for rounds, nodes in enumerate(self._grow(values[~out], labels[~out], weights[~out], GROWTH_ROUNDS)):
                errors[rounds:, out] = weights[out] * (_winners(nodes, held_out) != labels[out])
        return simplest_adequate(errors)

    def _grow(self, values: np.ndarray, labels: np.ndarray, weights: np.ndarray, rounds: int) -> Iterator[Nodes]:
        """One node for each class, and then one more for each class that has mistakes, round after round."""
        rows, rng = self.rows(values), np.random.default_rng(self.random_state)
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        nodes = _adapted(_nodes_at(groups, rows, labels), rows, labels, weights)
        yield nodes
        for _ in range(rounds):
            wrong = _winners(nodes, rows) != labels
            missed = [np.flatnonzero(wrong & (labels == label)) for label in np.unique(labels[wrong])]
            if not missed:
                return
            groups = [each[max(clusters(rows.points[each], 2, rng), key=len)] for each in missed]
            nodes = Nodes(*map(np.concatenate, zip(nodes, _beside(nodes, groups, rows, labels), strict=True)))
            nodes = _adapted(nodes, rows, labels, weights)
            yield nodes


def _winners(nodes: Nodes, rows: Rows) -> np.ndarray:
    return nodes.labels[rows.log_activations(nodes).argmax(axis=0)]


def _nodes_at(groups: list[np.ndarray], rows: Rows, labels: np.ndarray) -> Nodes:
    """A wide node at the mean of each group of rows."""
    known = rows.by_coordinate(np.array([rows.known[group].sum(axis=0) for group in groups]))
    centres = np.array([rows.points[group].sum(axis=0) for group in groups]) / np.maximum(known, 1)
    tightness = np.full((len(groups), len(rows.widths)), 1 / len(rows.widths))
    return Nodes(labels[[group[0] for group in groups]], centres, tightness, np.zeros(len(groups)))


def _beside(nodes: Nodes, groups: list[np.ndarray], rows: Rows, labels: np.ndarray) -> Nodes:
    """New nodes, about as active on their own rows as the nodes that win there now."""
    new = _nodes_at(groups, rows, labels)
    new = new._replace(tightness=new.tightness + nodes.tightness.mean(axis=0))
    lead = rows.log_activations(nodes).max(axis=0) - rows.log_activations(new)
    return new._replace(log_heights=np.array([np.median(lead[at, group]) for at, group in enumerate(groups)]))


def _adapted(start: Nodes, rows: Rows, labels: np.ndarray, weights: np.ndarray) -> Nodes:
    """Descends on the cross-entropy, which draws and widens a node towards its class and shrinks it from the others.

    Tightness has a price, which removes the conditions that don't earn it; and centres are held near their start.
    """
    own = start.labels[:, None] == labels
    price = 0.4 * spread(weights)
    ends = np.cumsum([start.centres.size, start.tightness.size])

    def unpacked(flat: np.ndarray) -> Nodes:
        centres, tightness, log_heights = np.split(flat, ends)
        return Nodes(start.labels, centres.reshape(len(own), -1), tightness.reshape(len(own), -1), log_heights)

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        nodes = unpacked(flat)
        shares = softmax(rows.log_activations(nodes), axis=0) + 1e-300
        right = (shares * own).sum(axis=0)
        push = shares * (1 - own / right) * weights
        on_points, on_known, drift = push @ rows.points, push @ rows.known, nodes.centres - start.centres
        by_centre = 2 * rows.by_coordinate(nodes.tightness) * (on_points - nodes.centres * rows.by_coordinate(on_known))
        by_tightness = (
            2 * rows.by_variable(on_points * nodes.centres)
            - push @ rows.squares
            - on_known * rows.by_variable(nodes.centres**2)
        )
        value = -weights @ np.log(right) + price * (nodes.tightness.sum() + (drift**2).sum())
        slopes = (by_centre + 2 * price * drift, by_tightness + price, push.sum(axis=1))
        return value, np.concatenate(slopes, axis=None)

    flat = np.concatenate(start[1:], axis=None)
    lowest = np.full(len(flat), -np.inf)
    lowest[ends[0] : ends[1]] = 0
    options = {"maxiter": ADAPTATION_STEPS}
    return unpacked(minimize(cost, flat, jac=True, method="L-BFGS-B", bounds=Bounds(lowest), options=options).x)
