"""Feature Space Mapping with rectangular nodes, which are crisp rules."""

from collections.abc import Iterator

import numpy as np

from analytics.models.names import LABELS
from analytics.models.understandable.clauses import Clause, Clauses, inside, length, mistakes, total_error
from analytics.models.understandable.gain import Gain
from analytics.models.understandable.rule_learner import RuleLearner
from analytics.models.understandable.sample import MISSING, Box, Sample
from analytics.models.understandable.settings import MOST_CONDITIONS
from analytics.models.understandable.space import as_points, clusters, scales_of
from analytics.models.understandable.tuning import accuracy_payoff, best_levels, chance, moved, pruned, shortened, tuned

CLUSTERINGS = (1, 2, 3)
MOST_NODES = 10
MOST_SIDES = 4
CLASSES_TRIED = 3


class RectangularMapping(RuleLearner):
    """Adds a node round a cluster of mistakes, lets every node widen or shrink, and repeats; then deletes sides."""

    label = LABELS["fsm_rectangular"]

    def _search(self, sample: Sample, rng: np.random.Generator) -> Iterator[Clauses]:
        values = np.where(sample.levels == MISSING, np.nan, sample.levels - 1).T
        points = as_points(values, np.where(sample.ordered, 0, sample.sizes - 1), scales_of(values))
        nodes, payoff = [Clause({}, sample.usual)], accuracy_payoff(sample)
        for _ in range(MOST_NODES):
            errors = mistakes(nodes, sample)
            price = chance(errors, sample.copies)
            larger = list(_with_new_node(nodes, sample, points, price, rng))
            yield from larger
            best = min([nodes, *larger], key=lambda each: total_error(each, sample) + price * length(each))
            if best is nodes or length(best) > MOST_CONDITIONS:
                break
            nodes = tuned(best, sample, payoff, price)
            yield nodes
        yield from shortened(nodes, sample)


def _with_new_node(
    nodes: Clauses, sample: Sample, points: np.ndarray, price: float, rng: np.random.Generator
) -> Iterator[Clauses]:
    """The new node goes in front, so that it wins where nodes overlap."""
    missed = np.bincount(sample.labels, mistakes(nodes, sample))
    for label in np.argsort(-missed)[:CLASSES_TRIED]:
        if missed[label] > price:
            gain = Gain.at([Clause({}, label), *nodes], 0, sample, accuracy_payoff(sample))
            wanted = np.flatnonzero(gain.by_row > 0)
            for members in (each for most in CLUSTERINGS for each in clusters(points[wanted], most, rng)):
                if box := pruned(moved(_around(wanted[members], sample, gain.by_row), gain, price), gain, price):
                    yield [Clause(box, label), *nodes]


def _around(members: np.ndarray, sample: Sample, gain: np.ndarray) -> Box:
    """Side by side, the box that keeps most of a cluster in and most of the rows that it would get wrong out."""
    box: Box = {}
    rivals = np.flatnonzero(gain < 0)
    while len(box) < MOST_SIDES and len(rivals) and len(members):
        lead = sample.histogram(members) / len(members) - sample.histogram(rivals, -gain) / -gain[rivals].sum()
        total = lead[:, 1:].cumsum(axis=1)
        reach = np.where(sample.ordered, np.ptp(total, axis=1), lead.clip(0).sum(axis=1))
        reach[list(box)] = 0
        if reach[column := int(reach.argmax())] <= 0:
            break
        by_level = lead[column, : sample.sizes[column]]
        box[column] = best_levels(by_level, sample.ordered[column], 0.05 * sample.ordered[column], by_level > 0)
        within = inside(box, sample.levels)
        members, rivals = members[within[members]], rivals[within[rivals]]
    return box
