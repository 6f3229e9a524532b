"""Prototype patients and Gaussian nodes, as profiles that can be read side by side."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context
from analytics.models import verdict
from analytics.models.table import Table
from analytics.models.understandable.fsm import FeatureSpaceMapping
from analytics.models.understandable.questions import TypicalPatients
from analytics.models.understandable.sbl import SimilarityLearner
from analytics.models.understandable.trial import Trial, overall_of, share_of


class Profiles(NamedTuple):
    labels: np.ndarray
    texts: list[list[str]]
    """For each profile, its value of each predictor."""
    importance: np.ndarray
    """Of each predictor. It is 0 for one that is not used."""
    nearest: np.ndarray
    """Each patient's profile."""


def describe_profiles(question: TypicalPatients, context: Context) -> Answer:
    trial = Trial(question, context)
    task, validation, model = trial.task, trial.validated(question.learner), trial.fitted(question.learner)
    profiles = (_prototypes if question.learner == "sbl" else _nodes)(model, task.table)
    kept = sorted(np.unique(profiles.nearest), key=lambda at: profiles.labels[at])
    noun = "Prototype" if question.learner == "sbl" else "Node"
    names = {at: f"{noun} {number}" for number, at in enumerate(kept, 1)}
    summary = pd.DataFrame(
        {
            "profile": name,
            "class": task.target.classes[profiles.labels[at]],
            "patients": int((profiles.nearest == at).sum()),
            **share_of(task.target.values == profiles.labels[at], task, profiles.nearest == at, "confidence"),
        }
        for at, name in names.items()
    )
    used = np.argsort(-profiles.importance, kind="stable")[: np.count_nonzero(profiles.importance)]
    values = pd.DataFrame(
        {
            "variable": [trial.study.variables[task.table.names[column]].title for column in used],
            **{name: [profiles.texts[at][column] for column in used] for at, name in names.items()},
        }
    )
    overall = overall_of(validation, model.label)
    size = f"{wording.count(len(kept), noun.lower())} on {wording.count(len(used), 'variable')}"
    return Answer(
        tables={"values": values, "profiles": summary, "overall": overall},
        headline=f"{verdict.headline(task, overall, {}, trial.study)} It comes down to {size}.",
        notes=tuple(trial.notes),
        facts=trial.facts,
        patient_level=("values",) if question.learner == "sbl" else (),
    )


def _prototypes(model: SimilarityLearner, table: Table) -> Profiles:
    """A predictor matters as much as it sets the prototypes apart."""
    texts = [list(map(_value, row, table.categories)) for row in table.values[model.prototypes_]]
    metric, points = model.metric, model.prototype_values_
    alone = (metric._replace(weights=only) for only in np.diag(metric.weights))
    apart = np.array([each.between(points, points).mean() for each in alone])
    importance = apart + 1e-9 * metric.weights
    return Profiles(model.prototype_labels_, texts, importance, model.prototype_distances(table).argmin(axis=1))


def _nodes(model: FeatureSpaceMapping, table: Table) -> Profiles:
    nodes, rows = model.nodes, model.rows(table.values)
    texts = []
    for centre, tightness in zip(nodes.centres, nodes.tightness, strict=True):
        parts = zip(
            np.split(centre, rows.widths.cumsum()[:-1]), tightness, *model.scales_, table.categories, strict=True
        )
        texts.append([_blur(*part) for part in parts])
    return Profiles(nodes.labels, texts, nodes.tightness.max(axis=0), rows.log_activations(nodes).argmax(axis=0))


def _value(value: float, categories: list[str]) -> str:
    if np.isnan(value):
        return "unknown"
    return categories[int(np.clip(round(value), 0, len(categories) - 1))] if categories else _figure(value, 4)


def _blur(centre: np.ndarray, tightness: float, mean: float, spread: float, categories: list[str]) -> str:
    """A node's condition on one variable. At the stated distance from the centre its factor has fallen to 1/e."""
    if not tightness:
        return "any"
    if len(centre) > 1:
        return f"most like {categories[centre.argmax()]}"
    middle = mean + spread * centre[0]
    if categories:
        return f"about {_value(middle, categories)}"
    return f"{_figure(middle, 3)} ± {_figure(spread / np.sqrt(tightness), 2)}"


def _figure(value: float, digits: int) -> str:
    return wording.exact(float(f"{value:.{digits}g}"))
