"""MLP2LN's hardened network: how it decides, gains a unit and loses an input."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from analytics.models.understandable.clauses import Clause, Clauses
from analytics.models.understandable.hard_unit import HardUnit
from analytics.models.understandable.sample import Sample
from analytics.models.understandable.tuning import ANY_GAIN, without


class Wired(NamedTuple):
    unit: HardUnit
    outcome: int


@dataclass(frozen=True)
class Network:
    """Frozen units, each wired to one class; the first that fires decides.

    An exception unit is wired to the usual class and stands in front, as a weight of −1 on the other outputs would.
    """

    units: tuple[Wired, ...]
    usual: int

    @property
    def length(self) -> int:
        return sum(len(box) for unit, _ in self.units for box in unit.boxes)

    def clauses(self) -> Clauses:
        return [*(Clause(box, outcome) for unit, outcome in self.units for box in unit.boxes), Clause({}, self.usual)]

    def outputs(self, levels: np.ndarray) -> np.ndarray:
        outputs = np.full(levels.shape[1], self.usual)
        for unit, outcome in reversed(self.units):
            outputs = np.where(unit.fires(levels), outcome, outputs)
        return outputs

    def errors(self, sample: Sample) -> np.ndarray:
        return sample.weights * (self.outputs(sample.levels) != sample.labels)

    def gains(self, outcome: int, sample: Sample) -> np.ndarray:
        """Each row's weight: positive if a new unit for this class should fire on it, and 0 if it has no say there."""
        if outcome == self.usual:
            has_say = self.outputs(sample.levels) != self.usual
        else:
            has_say = self._undecided(len(self.units), sample)
        return sample.weights * np.where(sample.labels == outcome, 1, -1) * has_say

    def joined(self, unit: HardUnit, outcome: int) -> Self:
        new = Wired(unit, outcome)
        return replace(self, units=(new, *self.units) if outcome == self.usual else (*self.units, new))

    def thinned(self, sample: Sample) -> Self:
        """Without the unit or the input that is missed least, and with the other inputs refitted."""
        network = min(self._with_one_less(sample), key=lambda each: each.errors(sample).sum())
        for at in reversed(range(len(network.units))):
            refitted = network.units[at].unit.adjusted(sample, network._gains_at(at, sample), ANY_GAIN)
            network = network._with_unit(at, refitted)
        return network

    def _with_one_less(self, sample: Sample) -> Iterator[Self]:
        for at, (unit, _) in enumerate(self.units):
            yield replace(self, units=self.units[:at] + self.units[at + 1 :])
            gain = self._gains_at(at, sample)
            for column in unit.inputs if len(unit.inputs) > 1 else ():
                narrower = HardUnit.fitted(without(unit.inputs, column), sample, gain)
                yield self._with_unit(at, narrower.adjusted(sample, gain, ANY_GAIN))

    def _with_unit(self, at: int, unit: HardUnit) -> Self:
        return replace(self, units=(*self.units[:at], Wired(unit, self.units[at].outcome), *self.units[at + 1 :]))

    def _gains_at(self, at: int, sample: Sample) -> np.ndarray:
        """What each row wins if this unit fires on it, over what the later units would make of it."""
        later = replace(self, units=self.units[at + 1 :]).outputs(sample.levels)
        won = (sample.labels == self.units[at].outcome).astype(int) - (sample.labels == later)
        return sample.weights * won * self._undecided(at, sample)

    def _undecided(self, at: int, sample: Sample) -> np.ndarray:
        """The rows on which no unit before this position fires."""
        return ~np.any([np.zeros(len(sample)), *(each.unit.fires(sample.levels) for each in self.units[:at])], axis=0)
