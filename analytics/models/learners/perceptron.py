"""The multilayer perceptron, trained one row at a time. scikit-learn's trains on batches, with another loss."""

from typing import Any

import numpy as np
from scipy import special

from analytics.errors import NotEnoughData
from analytics.models.learner import Learner
from analytics.models.learners.compiling import kernel
from analytics.models.learners.encoding import one_hot, spans
from analytics.models.learners.lanes import WIDTH, clipped, load, spread, store, summed
from analytics.models.names import LABELS
from analytics.models.table import Table, Target

FIRST_WEIGHTS = 0.05
MOST_HALVINGS = 20
MOST_UPDATES = 4e11


class Perceptron(Learner):
    """One hidden layer of sigmoids, with half as many units as inputs and outputs together; squared error.

    Inputs are scaled to ±1, and a missing one is 0. If the weights overflow, training restarts at half the rate.
    """

    label = LABELS["mlp"]
    regresses = True

    def __init__(self, *, epochs: int = 500, rate: float = 0.3, momentum: float = 0.2, random_state: int = 0) -> None:
        self.epochs = epochs
        self.rate = rate
        self.momentum = momentum
        self.random_state = random_state

    def _too_large(self, table: Table, target: Target) -> str:
        inputs = one_hot(table.values[:1], table.categories).shape[1]
        for_each_row = self.epochs * inputs * max(inputs / 2, WIDTH)
        if for_each_row * len(table) <= MOST_UPDATES:
            return ""
        return f"with {inputs:,} inputs it takes at most {MOST_UPDATES // for_each_row:,.0f} rows"

    def _fit(self, table: Table, target: Target) -> None:
        self.low_, self.span_ = spans(one_hot(table.values, table.categories))
        if target.is_numeric:
            self.centre_ = float(target.values.max() + target.values.min()) / 2
            self.reach_ = float(np.ptp(target.values)) / 2
            wanted = (target.values[:, None] - self.centre_) / (self.reach_ or 1)
        else:
            wanted = np.eye(len(target.classes))[target.values]
        random = np.random.default_rng(self.random_state)
        order = random.permutation(len(table))
        inputs, wanted = self._inputs(table.values[order]), wanted[order].astype(np.float32)
        for halvings in range(MOST_HALVINGS):
            self._train(inputs, wanted, self.rate / 2**halvings, random)
            if np.isfinite(self.output_).all() and np.isfinite(self.hidden_).all():
                return
        raise NotEnoughData("The perceptron was left out: its weights overflowed at every learning rate.")

    def _train(self, inputs: np.ndarray, wanted: np.ndarray, rate: float, random: np.random.Generator) -> None:
        width, outputs = inputs.shape[1], wanted.shape[1]
        units = max((width - 1 + outputs) // 2, 1)
        blocks = -(-units // WIDTH)
        in_use = (np.arange(blocks * WIDTH) < units).astype(np.float32)

        def first_weights(*shape: int) -> np.ndarray:
            return random.uniform(-FIRST_WEIGHTS, FIRST_WEIGHTS, shape).astype(np.float32)

        network = first_weights(blocks, width, WIDTH), first_weights(outputs, blocks, WIDTH)
        bias = first_weights(outputs).repeat(WIDTH)
        settings: Any = self.epochs, np.float32(rate), np.float32(self.momentum), not len(self.classes_)
        hidden, output, bias = _backpropagate(inputs, wanted, *network, bias, in_use, *settings)
        self.hidden_ = hidden.transpose(1, 0, 2).reshape(width, -1)[:, :units].copy()
        self.output_ = np.vstack([output.reshape(outputs, -1).T[:units], bias[::WIDTH]])

    def _inputs(self, values: np.ndarray) -> np.ndarray:
        """With a last column of ones, for the bias."""
        scaled = 2 * (one_hot(values, self.categories_) - self.low_) / self.span_ - np.isfinite(self.span_)
        inputs = np.ones((len(values), len(self.low_) + 1), np.float32)
        inputs[:, :-1] = np.where(np.isnan(scaled), 0, scaled)
        return inputs

    def _scores(self, values: np.ndarray) -> np.ndarray:
        sums = special.expit(self._inputs(values) @ self.hidden_.astype(float)) @ self.output_[:-1] + self.output_[-1]
        if len(self.classes_):
            return special.softmax(special.log_expit(sums), axis=1)
        return sums[:, 0] * self.reach_ + self.centre_


@kernel
def _sigmoid(x: Any) -> Any:
    """To about six digits: exp(−x) is the 16th power of a short series."""
    t = clipped(x, 16.0) * -0.0625
    square = t * t
    power = (1.0 + t) + square * (0.5 + t * (1 / 6)) + square * square * (1 / 24 + t * (1 / 120) + square * (1 / 720))
    for _ in range(4):
        power = power * power
    return 1.0 / (1.0 + power)


@kernel
def _backpropagate(
    inputs: np.ndarray,
    wanted: np.ndarray,
    hidden: np.ndarray,
    output: np.ndarray,
    bias: np.ndarray,
    in_use: np.ndarray,
    epochs: int,
    rate: float,
    momentum: float,
    is_linear: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The trained weights. Hidden units come in blocks of WIDTH, of which `in_use` masks the spare ones.

    One pass over the hidden weights both applies the last row's step and sums this row's inputs.
    """
    # Copies made here are aligned for vector loads, which numpy's arrays need not be.
    hidden, output, bias = hidden.copy(), output.copy(), bias.copy()
    hidden_step, output_step, bias_step = np.zeros_like(hidden), np.zeros_like(output), np.zeros_like(bias)
    active, blame = np.zeros_like(in_use), np.zeros_like(in_use)
    blocks, width, last = hidden.shape[0], hidden.shape[1], 0
    for epoch in range(epochs + 1):
        for row in range(len(inputs)):
            for block in range(blocks):
                unit, total = load(active, block), spread(0)
                delta = load(blame, block) * (unit * (1.0 - unit))
                for i in range(width):
                    step = delta * inputs[last, i] + momentum * load(hidden_step, block * width + i)
                    weight = load(hidden, block * width + i) + step
                    store(hidden_step, block * width + i, step)
                    store(hidden, block * width + i, weight)
                    total = total + weight * inputs[row, i]
                store(active, block, _sigmoid(total) * load(in_use, block))
                store(blame, block, spread(0))
            if epoch == epochs:  # This pass only applied the last step.
                break
            for k in range(wanted.shape[1]):
                total = spread(0)
                for block in range(blocks):
                    total = total + load(output, k * blocks + block) * load(active, block)
                said = summed(total) + load(bias, k)
                if is_linear:
                    delta = rate * (wanted[row, k] - said)
                else:
                    said = _sigmoid(said)
                    delta = (rate * said) * (1.0 - said) * (wanted[row, k] - said)
                for block in range(blocks):
                    weight = load(output, k * blocks + block)
                    step = delta * load(active, block) + momentum * load(output_step, k * blocks + block)
                    store(blame, block, load(blame, block) + delta * weight)
                    store(output_step, k * blocks + block, step)
                    store(output, k * blocks + block, weight + step)
                step = delta + momentum * load(bias_step, k)
                store(bias_step, k, step)
                store(bias, k, load(bias, k) + step)
            last = row
        if not np.isfinite(bias[0]):
            break
    return hidden, output, bias
