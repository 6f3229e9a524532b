"""One rule unit of MLP2LN while it is still soft, and its training by gradient descent.

The unit's output is σ(slope · (bias + Σ inputs)). A category is an input with a weight of its own. An ordered column
passes through a linguistic unit, σ(β(x − low)) − σ(β(x − high)), whose two biases are learned with the weights; x is
the level, scaled to between 0 and 1, and an unknown value lies halfway between inside and outside.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analytics.models.learners.compiling import kernel
from analytics.models.understandable.sample import MISSING, Sample

WEIGHT, LOW, HIGH = 0, 1, 2
"""Where an ordered column keeps its parameters. A nominal column keeps a weight for each level."""
HALF_BATCH = 32
SMALL = 0.1
"""A weight below this share of the largest is removed."""


@dataclass(frozen=True)
class Lesson:
    """The rows that the unit should and should not fire on, and how much the former count in the error."""

    sample: Sample
    wanted: np.ndarray
    unwanted: np.ndarray
    share: float
    rng: np.random.Generator


@dataclass(frozen=True)
class SoftUnit:
    columns: np.ndarray
    parameters: np.ndarray
    """A row for each of `columns`."""
    bias: float = 0.0

    @classmethod
    def start(cls, lesson: Lesson) -> Self:
        """Small random weights. Each interval runs from where the classes' histograms differ most to a random end."""
        sample, rng = lesson.sample, lesson.rng
        wanted, unwanted = (sample.histogram(rows)[:, 1:] for rows in (lesson.wanted, lesson.unwanted))
        apart = np.abs(_cumulative(wanted) - _cumulative(unwanted))
        cut = (apart.argmax(axis=1) + 1) / (sample.sizes - 1)
        parameters = rng.normal(0, 0.05, (len(cut), max(sample.sizes.max(), 3)))
        parameters[np.arange(parameters.shape[1]) >= np.where(sample.ordered, 1, sample.sizes)[:, None]] = 0
        bounds = np.sort([cut, rng.choice([-0.2, 1.2], len(cut))], axis=0).T
        parameters[sample.ordered, LOW : HIGH + 1] = bounds[sample.ordered]
        return cls(np.arange(len(cut)), parameters)

    def trained(self, lesson: Lesson, steps: int, *, slope: float, decay: float = 0, pull: float = 0) -> Self:
        """`decay` is λ₁, which shrinks weights; `pull` is λ₂, which draws them to −1, 0 or +1."""
        sample, parameters = lesson.sample, self.parameters.copy()
        drawn = [
            rows[lesson.rng.integers(len(rows), size=(steps, HALF_BATCH))] for rows in (lesson.wanted, lesson.unwanted)
        ]
        bias = _descend(
            sample.levels_by_row,
            self.columns,
            sample.sizes[self.columns],
            sample.ordered[self.columns],
            np.hstack(drawn),
            parameters,
            self.bias,
            lesson.share,
            float(slope),
            # The error shrinks with the smaller share, and the penalties must keep in step with it.
            decay * 2 * min(lesson.share, 1 - lesson.share),
            pull * 2 * min(lesson.share, 1 - lesson.share),
        )
        return replace(self, parameters=parameters, bias=bias)

    def inputs(self, sample: Sample, sharpness: float) -> np.ndarray:
        """What each level of each column adds to the sum."""
        inputs = np.zeros((3, *self.parameters.shape))
        _tabulate(self.parameters, sample.sizes[self.columns], sample.ordered[self.columns], sharpness, inputs)
        return inputs[0]

    def strongest(self, lesson: Lesson, most: int, presence: np.ndarray) -> Self:
        """The unit with only the columns whose input varies most. `presence` is each level's share of the rows."""
        inputs, shares = self.inputs(lesson.sample, 20.0)[:, : presence.shape[1]], presence[self.columns]
        mean = (inputs * shares).sum(axis=1)
        spread = np.sqrt(((inputs - mean[:, None]) ** 2 * shares).sum(axis=1))
        kept = np.isin(np.arange(len(spread)), np.argsort(-spread)[:most]) & (spread >= SMALL * spread.max())
        return type(self)(self.columns[kept], self.parameters[kept], self.bias + mean[~kept].sum())

    def rescaled(self, sample: Sample, presence: np.ndarray) -> Self:
        """The same boundary, with the weight of each column's commonest category at 0 and typical weights near ±1."""
        ordered, parameters = sample.ordered[self.columns], self.parameters.copy()
        is_weight = np.arange(parameters.shape[1]) < np.where(ordered, 1, sample.sizes[self.columns])[:, None]
        commonest = np.where(ordered, 0, parameters[np.arange(len(ordered)), presence[self.columns].argmax(axis=1)])
        seen = is_weight.copy()
        seen[~ordered, : presence.shape[1]] &= presence[self.columns[~ordered]] > 0
        weights = (parameters - commonest[:, None]) * seen
        scale = max(np.abs(weights).max(axis=1).mean(), 1e-9)
        parameters[is_weight] = np.clip(weights / scale, -1.2, 1.2)[is_weight]
        return type(self)(self.columns, parameters, (self.bias + commonest.sum()) / scale)


def _cumulative(counts: np.ndarray) -> np.ndarray:
    return counts.cumsum(axis=1) / np.maximum(counts.sum(axis=1, keepdims=True), 1)


@kernel
def _tabulate(
    parameters: np.ndarray, sizes: np.ndarray, ordered: np.ndarray, sharpness: float, out: np.ndarray
) -> None:
    """Fills in each level's input and, for an ordered column, its linguistic unit's two sigmoids."""
    for column in range(len(sizes)):
        own = parameters[column]
        if not ordered[column]:
            for level in range(sizes[column]):
                out[0, column, level] = own[level]
            continue
        # Levels are evenly spaced, so each exponential is the one before times a constant.
        step = 1 / (sizes[column] - 1)
        ratio = np.exp(-sharpness * step)
        low, high = np.exp(sharpness * (own[LOW] - step / 2)), np.exp(sharpness * (own[HIGH] - step / 2))
        for level in range(MISSING + 1, sizes[column]):
            rise, fall = 1 / (1 + low), 1 / (1 + high)
            out[0, column, level] = own[WEIGHT] * (rise - fall - 0.5)
            out[1, column, level], out[2, column, level] = rise, fall
            low, high = low * ratio, high * ratio


@kernel
def _descend(
    levels: np.ndarray,
    inputs: np.ndarray,
    sizes: np.ndarray,
    ordered: np.ndarray,
    batches: np.ndarray,
    parameters: np.ndarray,
    bias: float,
    share: float,
    slope: float,
    decay: float,
    pull: float,
) -> float:
    """Adam on ½(output − target)² + ½λ₁ΣW² + ½λ₂ΣW²(W² − 1)². Changes the parameters, and returns the bias."""
    columns, width = parameters.shape
    sharpness = 10 * slope
    table, errors = np.zeros((3, columns, width)), np.zeros((columns, width))
    moments, bias_moments = np.zeros((columns, width, 2)), np.zeros(2)
    for step in range(len(batches)):
        _tabulate(parameters, sizes, ordered, sharpness, table)
        bias_error = 0.0
        for at in range(2 * HALF_BATCH):
            row, total = batches[step, at], bias
            for column in range(columns):
                total += table[0, column, levels[row, inputs[column]]]
            output = 1 / (1 + np.exp(-slope * total))
            miss = share * (output - 1) if at < HALF_BATCH else (1 - share) * output
            error = miss * output * (1 - output) * slope / HALF_BATCH
            bias_error += error
            for column in range(columns):
                errors[column, levels[row, inputs[column]]] += error
        rate = 0.1 * (1 - step / len(batches)) * np.sqrt(1 - 0.99 ** (step + 1)) / (1 - 0.9 ** (step + 1))
        bias -= rate * _adam(bias_moments, bias_error)
        for column in range(columns):
            own, error_at = parameters[column], errors[column]
            if ordered[column]:
                weight = low = high = 0.0
                for level in range(1, sizes[column]):
                    rise, fall = table[1, column, level], table[2, column, level]
                    weight += error_at[level] * (rise - fall - 0.5)
                    low -= error_at[level] * rise * (1 - rise) * sharpness * own[WEIGHT]
                    high += error_at[level] * fall * (1 - fall) * sharpness * own[WEIGHT]
                own[LOW] -= 0.2 * rate * _adam(moments[column, LOW], low)
                own[HIGH] = max(own[LOW], own[HIGH] - 0.2 * rate * _adam(moments[column, HIGH], high))
                error_at[WEIGHT] = weight
            for at in range(1 if ordered[column] else sizes[column]):
                w = own[at]
                gradient = error_at[at] + decay * w + pull * w * (w * w - 1) * (3 * w * w - 1)
                own[at] -= rate * _adam(moments[column, at], gradient)
            for level in range(sizes[column]):
                error_at[level] = 0
    return bias


@kernel
def _adam(moments: np.ndarray, gradient: float) -> float:
    moments[0] += 0.1 * (gradient - moments[0])
    moments[1] += 0.01 * (gradient * gradient - moments[1])
    return moments[0] / (np.sqrt(moments[1]) + 1e-8)
