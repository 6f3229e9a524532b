"""C-MLP2LN (Duch, Adamczak and Grąbczewski): a perceptron grown one unit at a time and hardened into logic."""

from collections.abc import Iterator

import numpy as np

from analytics.models.names import LABELS
from analytics.models.understandable.clauses import Clauses
from analytics.models.understandable.hard_unit import HardUnit
from analytics.models.understandable.network import Network
from analytics.models.understandable.rule_learner import RuleLearner
from analytics.models.understandable.sample import MISSING, Sample
from analytics.models.understandable.settings import MOST_CONDITIONS
from analytics.models.understandable.soft_unit import HIGH, LOW, WEIGHT, Lesson, SoftUnit
from analytics.models.understandable.tuning import chance

RESTARTS = 3
MOST_UNITS = 8
CLASSES_TRIED = 2
FIRST_DECAY = 1e-4
DECAY_STAGES = ((1e-3, 8), (2e-3, 5), (4e-3, 4), (4e-3, 3), (4e-3, 2), (4e-3, 1))
"""λ₁, and how many columns may stay in the unit."""
PULL_STAGES = ((0.02, 3), (0.2, 4), (5.0, 6))
"""λ₂, and the slope."""
WIDEST_UNIT = 4
STEPS = 60


class LogicalNetwork(RuleLearner):
    label = LABELS["mlp2ln"]
    inner_folds = 3

    def _search(self, sample: Sample, rng: np.random.Generator) -> Iterator[Clauses]:
        return (network.clauses() for network in grow(sample, rng))


def grow(sample: Sample, rng: np.random.Generator) -> Iterator[Network]:
    """Every network tried. The best grows on until a new unit mends only isolated cases, and is then thinned."""
    network = Network((), sample.usual)
    for _ in range(MOST_UNITS):
        # A low price lets the network overshoot, so that thinning has something to choose from.
        price = chance(network.errors(sample), sample.copies) / 2
        gains = {outcome: network.gains(outcome, sample) for outcome in range(len(sample.class_weights))}
        neediest = sorted(gains, key=lambda outcome: -gains[outcome].clip(0).sum())[:CLASSES_TRIED]
        best, most = network, 0.0
        for outcome in (each for each in neediest if gains[each].clip(0).sum() > price):
            for unit in train_units(sample, gains[outcome], price, rng):
                gain = gains[outcome] @ unit.fires(sample.levels)
                if gain > price and (larger := network.joined(unit, outcome)).length <= MOST_CONDITIONS:
                    yield larger
                    if (worth := gain - price * (larger.length - network.length)) > most:
                        best, most = larger, worth
        if best is network:
            break
        network = best
    while network.length > 1:
        network = network.thinned(sample)
        yield network


def train_units(sample: Sample, gain: np.ndarray, price: float, rng: np.random.Generator) -> Iterator[HardUnit]:
    """Units of several widths from each restart. The restarts range from equal classes to the true proportions."""
    wanted, unwanted = np.flatnonzero(gain > 0), np.flatnonzero(gain < 0)
    if not len(unwanted):
        return
    presence = (sample.histogram(wanted) / len(wanted) + sample.histogram(unwanted) / len(unwanted)) / 2
    odds = max(gain[wanted].sum() / -gain[unwanted].sum(), 0.05)
    for power in np.linspace(0, 1, RESTARTS):
        lesson = Lesson(sample, wanted, unwanted, odds**power / (1 + odds**power), rng)
        for soft in _thinned(lesson, presence):
            yield _hardened(soft, lesson, presence, gain).adjusted(sample, gain, price)


def _thinned(lesson: Lesson, presence: np.ndarray) -> Iterator[SoftUnit]:
    """The unit at each narrow width, as decay grows and the weakest inputs are removed."""
    unit = SoftUnit.start(lesson).trained(lesson, STEPS, slope=2, decay=FIRST_DECAY)
    for decay, most in DECAY_STAGES:
        if len(unit.columns) > most:
            unit = unit.strongest(lesson, most, presence).trained(lesson, STEPS, slope=2, decay=decay)
        if len(unit.columns) == most <= WIDEST_UNIT:
            yield unit


def _hardened(unit: SoftUnit, lesson: Lesson, presence: np.ndarray, gain: np.ndarray) -> HardUnit:
    sample = lesson.sample
    unit = unit.rescaled(sample, presence)
    for pull, slope in PULL_STAGES:
        unit = unit.trained(lesson, STEPS // 2, slope=slope, pull=pull)
    inputs = {}
    for column, own in zip(unit.columns.tolist(), unit.parameters, strict=True):
        size = sample.sizes[column]
        weights = np.rint(own.clip(-1, 1)).astype(int)
        if sample.ordered[column]:
            x = (np.arange(size) - 0.5) / (size - 1)
            inputs[column] = weights[WEIGHT] * ((own[LOW] <= x) & (x < own[HIGH]))
        else:
            inputs[column] = weights[:size]
        if sample.ordered[column] or not presence[column, MISSING]:
            inputs[column][MISSING] = inputs[column][1:].min()
    return HardUnit.fitted(inputs, sample, gain)
