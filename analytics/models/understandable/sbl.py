"""The similarity-based learner (Duch and Grudziński): a search among nearest-neighbour models, with prototypes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from analytics.models.learner import Learner
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.models.understandable.prototypes import choose_prototypes
from analytics.models.understandable.sample import Sample, at_most, cuts_of, weights_of_classes
from analytics.models.understandable.settings import MOST_ROWS, MOST_ROWS_FOR_SIMILARITY
from analytics.models.understandable.similarity import Metric, nearest
from analytics.models.understandable.space import scales_of
from analytics.models.understandable.ssv import best_splits
from analytics.models.understandable.tuning import spread

NEIGHBOURS = (1, 3, 5, 9, 15, 25)
MOST_PASSES = 2
ROWS_AT_ONCE = 256


class SimilarityLearner(Learner):
    """The k most similar training patients vote. `balanced` weighs the classes equally.

    Fitted: `k_`, `metric` (its `power` and each column's `weights`) and `prototypes_`, positions among the training
    rows. An unknown value counts as a typical difference.
    """

    label = LABELS["sbl"]

    def __init__(self, *, balanced: bool = False, random_state: int = 0) -> None:
        self.balanced = balanced
        self.random_state = random_state

    @property
    def metric(self) -> Metric:
        return Metric(*self.metric_)

    def prototype_distances(self, X: Any) -> np.ndarray:
        """From each row to each of `prototypes_`."""
        values = self._scaled(Table.of(X).values_as(self.names_, self.categories_))
        return self.metric.between(values, self.prototype_values_) ** (1 / self.metric.power)

    def _fit(self, table: Table, target: Target) -> None:
        rng = np.random.default_rng(self.random_state)
        self.class_weights_ = weights_of_classes(target, self.balanced)
        nominal = (table.sizes > 0) & ~np.array(table.ordered)
        self.scales_ = np.where(nominal, [[0], [1]], scales_of(table.values) * [[1], [2]])
        # Shuffled, so that a file sorted by class does not settle ties in distance.
        kept = rng.permutation(at_most(MOST_ROWS, target, rng))
        self.reference_, self.labels_ = self._scaled(table.values[kept]), target.values[kept]
        rows = kept[at_most(MOST_ROWS_FOR_SIMILARITY, target.take(kept), rng)]
        table, target = table.take(rows), target.take(rows)
        search = Search(self._scaled(table.values), Sample.of(table, target, cuts_of(table), self.class_weights_))
        metric, self.k_ = search.best()
        self.metric_: list[Any] = list(metric)
        chosen = choose_prototypes(metric.between(search.values, search.values), target.values)
        self.prototypes_, self.prototype_labels_ = rows[chosen], target.values[chosen]
        self.prototype_values_ = search.values[chosen]

    def _scores(self, values: np.ndarray) -> np.ndarray:
        batches = np.array_split(self._scaled(values), len(values) // ROWS_AT_ONCE + 1)
        found = np.vstack([nearest(self.metric.between(batch, self.reference_), self.k_) for batch in batches])
        tally = votes(self.labels_[found], self.class_weights_)
        return tally / tally.sum(axis=1, keepdims=True)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        """Two standard deviations count as much as a change of category."""
        return np.clip((values - self.scales_[0]) / self.scales_[1], -1e6, 1e6)


def votes(neighbours: np.ndarray, class_weights: np.ndarray) -> np.ndarray:
    """Each class's weighted count among the neighbours. The nearest has a casting vote."""
    tally = (neighbours[..., None] == np.arange(len(class_weights))).sum(axis=1) * class_weights
    tally[np.arange(len(tally)), neighbours[:, 0]] += 1e-6
    return tally


class Search:
    """Starts from every column at equal weight, and accepts a change that clearly lowers leave-one-out error."""

    def __init__(self, values: np.ndarray, sample: Sample) -> None:
        self.values, self.sample = values, sample
        self.choices = [k for k in NEIGHBOURS if k < len(values)] or [1]

    def best(self) -> tuple[Metric, int]:
        metrics = self._metrics()
        metric = next(metrics)
        errors, k = self._best_k(self._distances(metric))
        for other in metrics:
            trial, other_k = self._best_k(self._distances(other))
            if _clearly_fewer(trial, errors):
                metric, errors, k = other, trial, other_k
        metric = self._reweighed(metric, k)
        return metric, self._best_k(self._distances(metric))[1]

    def _metrics(self) -> Iterator[Metric]:
        """Manhattan and Euclidean, on all columns, and on the half, quarter and so on that separate best alone."""
        columns = len(self.sample.sizes)
        ranked = [column for column, *_ in best_splits(self.sample, np.arange(len(self.sample)), columns)]
        even = [Metric.even(self.values, ~self.sample.ordered, power) for power in (1, 2)]
        yield from even
        while ranked := ranked[: len(ranked) // 2]:
            yield from (each._replace(weights=1.0 * np.isin(np.arange(columns), ranked)) for each in even)

    def _reweighed(self, metric: Metric, k: int) -> Metric:
        """Tries to drop and to double each column in use, and to take in each that is not."""
        weights, distances = metric.weights.copy(), self._distances(metric)
        errors = self._errors(nearest(distances, k))
        for _ in range(MOST_PASSES):
            before = errors
            for column in range(len(weights)):
                for change in (-weights[column], weights[column]) if weights[column] else (1.0,):
                    changed = distances.copy()
                    metric.add(changed, self.values, self.values, column, change)
                    trial = self._errors(nearest(changed, k))
                    if _clearly_fewer(trial, errors) and weights.sum() + change > 0:
                        distances, errors = changed, trial
                        weights[column] += change
                        break
            if errors is before:
                break
        return metric._replace(weights=weights)

    def _distances(self, metric: Metric) -> np.ndarray:
        distances = metric.between(self.values, self.values)
        np.fill_diagonal(distances, np.inf)
        return distances

    def _best_k(self, distances: np.ndarray) -> tuple[np.ndarray, int]:
        """The errors, and the largest k that makes fewest."""
        found = nearest(distances, self.choices[-1])
        return min(((self._errors(found[:, :k]), k) for k in reversed(self.choices)), key=lambda each: each[0].sum())

    def _errors(self, found: np.ndarray) -> np.ndarray:
        labels = self.sample.labels
        return self.sample.weights * (votes(labels[found], self.sample.class_weights).argmax(axis=1) != labels)


def _clearly_fewer(errors: np.ndarray, before: np.ndarray) -> bool:
    """By more than a standard deviation, since so many changes are tried."""
    return errors.sum() < before.sum() - spread(before)
