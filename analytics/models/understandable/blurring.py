"""Copies of the patients as if measured again, so that a bound is judged by how near they lie and not by side alone."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.models.table import Table
from analytics.models.understandable.sample import Sample, levels_of
from analytics.models.understandable.settings import MOST_ROWS

MOST_PAIRS = 4


def blurred(sample: Sample, table: Table, cuts: list[list[float]], rng: np.random.Generator) -> Sample:
    """The sample several times over, with Gaussian noise on its numbers. A patient's copies share one weight.

    The noise shrinks with the fifth root of the number of patients, as a kernel's width does, and a large sample needs
    none. Copies come in mirrored pairs. One pair stays exact, so that a sharp threshold is found where it lies.
    """
    pairs = min(MOST_PAIRS, MOST_ROWS // (2 * len(sample)))
    if pairs < 2 or table.sizes.all():
        return sample
    width = _spread_within_classes(table.values, sample.labels) * (table.sizes == 0) / 2 / len(sample) ** 0.2
    noise = rng.normal(size=(pairs, *table.values.shape)) * width
    noise[0] = 0
    values = np.concatenate([*(table.values + noise), *(table.values - noise)])
    copies = 2 * pairs
    labels, class_weights = np.tile(sample.labels, copies), sample.class_weights / copies
    return replace(sample, levels=levels_of(values, cuts), labels=labels, class_weights=class_weights, copies=copies)


def _spread_within_classes(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each value, the standard deviation in its column and class, estimated from the mean distance to the mean."""
    frame = pd.DataFrame(values)
    distance = (frame - frame.groupby(labels).transform("mean")).abs().groupby(labels).transform("mean")
    return np.nan_to_num(distance.to_numpy() * np.sqrt(np.pi / 2), posinf=0)
