"""A few patients who stand for their classes."""

import numpy as np

from analytics.models.understandable.tuning import chance, spread

MOST_ADDED = 8


def choose_prototypes(distances: np.ndarray, labels: np.ndarray) -> list[int]:
    """Each class's most central patient, and others while they help the nearest prototype name the right class.

    Then each prototype whose removal costs no more than chance is deleted, though a class keeps one. Classes weigh
    equally, or a rare one would be best served by a prototype whom nobody resembles.
    """
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    weights = len(labels) / len(members) / np.bincount(labels)[labels]
    chosen = [int(rows[distances[np.ix_(rows, rows)].sum(axis=0).argmin()]) for rows in members]

    def errors(prototypes: list[int]) -> np.ndarray:
        return weights * (labels[prototypes][distances[:, prototypes].argmin(axis=1)] != labels)

    for _ in range(MOST_ADDED):
        now, nearer = errors(chosen), distances < distances[:, chosen].min(axis=1, keepdims=True)
        gain = np.einsum("i,ij->j", now - weights, nearer) + np.einsum(
            "i,ij->j", weights, nearer & (labels[:, None] == labels)
        )
        # The best of so many candidates gains something by luck, so the bar is high.
        if gain.max() <= 1.5 * spread(now):
            break
        chosen.append(int(gain.argmax()))
    for row in chosen.copy():
        others = [each for each in chosen if each != row]
        if labels[row] in labels[others] and errors(others).sum() <= errors(chosen).sum() + chance(errors(chosen)):
            chosen = others
    return sorted(chosen, key=lambda row: labels[row])
