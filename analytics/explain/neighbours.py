"""The patients most like the case, and a map of them by multidimensional scaling."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from analytics import wording
from analytics.core import Answer, Context
from analytics.explain.case import Case
from analytics.explain.risk import observed
from analytics.models.table import Table


def similar(case: Case, _: Context) -> Answer:
    if np.isnan(case.row).all():
        return Answer({}, "Type at least one value to find who is alike.")
    away = distances(case.row[None], case.table.values[case.others], case.judge.training)[0]
    order = np.argsort(away, kind="stable")[: case.question.neighbours]
    nearest = case.others[order]
    rows = np.vstack([case.row, case.table.values[nearest]])
    points, stress = mapped(distances(rows, rows, case.judge.training))
    table = case.patients[["patient", "actual", "says"]].iloc[nearest].reset_index(drop=True)
    table = table.assign(distance=away[order], x=points[1:, 0], y=points[1:, 1])
    focus, counts = case.trained.facts["focus"], table["actual"].value_counts()
    name = focus if len(counts) == 2 else counts.index[0]
    at = case.judge.classes.index(name)
    risk, low, high = (wording.percent(each[at]) for each in observed(case, nearest))
    base = wording.percent(observed(case, case.others)[0][at])
    sentence = (
        f"Of the {case.study.count(len(table))} most alike in the whole {case.question.learn_from}, "
        f"{counts[name]:,} had the outcome “{name}”: a risk of {risk} (95% CI {low} to {high}), "
        f"against {base} overall. "
        f"The map's stress is {stress:.2f}"
        f"{', so it is only a rough sketch' if stress > 0.2 else ''}."
    )
    return Answer({"neighbours": table}, facts={"similar": sentence, "stress": stress}, patient_level=("neighbours",))


def distances(some: np.ndarray, others: np.ndarray, training: Table) -> np.ndarray:
    """The root mean square difference over the variables, in standard deviations; ordered categories by position.

    Two different unordered categories, or an unknown value and any other, differ by √2, as two patients taken at
    random do on a number.
    """
    squares = np.zeros((len(some), len(others)))
    for column, deviation in enumerate(pd.DataFrame(training.values).std().to_numpy()):
        gaps = some[:, [column]] - others[:, column]
        if training.categories[column] and not training.ordered[column]:
            squares += 2 * (gaps != 0)
        elif deviation > 0:
            squares += np.nan_to_num((gaps / deviation) ** 2, nan=2)
    return np.sqrt(squares / some.shape[1])


def mapped(apart: np.ndarray) -> tuple[np.ndarray, float]:
    """Points in the plane with the first at the origin, and their stress: √(Σ(D − d)² / ΣD²).

    SMACOF starts from classical scaling, so the same patients always give the same map.
    """
    from sklearn.manifold import smacof  # slow to import, and only the map needs it

    apart = apart * (1 - np.eye(len(apart)))
    if not apart.any():
        return np.zeros((len(apart), 2)), 0.0
    centring = np.eye(len(apart)) - 1 / len(apart)
    sizes, directions = np.linalg.eigh(-centring @ apart**2 @ centring / 2)
    start = directions[:, :-3:-1] * np.sqrt(sizes[:-3:-1].clip(1e-12))
    points, _ = smacof(apart, init=start, n_init=1, max_iter=100, eps=1e-4)
    return points - points[0], float(np.sqrt(((apart - cdist(points, points)) ** 2).sum() / (apart**2).sum()))
