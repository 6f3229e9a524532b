"""What other models say of the case: the ensemble's votes, and the nearest prototype patients."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context
from analytics.explain.case import Case, value_text
from analytics.explain.training import training_rows
from analytics.models.names import ENSEMBLE

MOST_PROTOTYPES = 5
MOST_DIFFERENCES = 3


def second_opinions(case: Case, _: Context) -> Answer:
    parts = [_votes(case), _prototypes(case)]
    return Answer(
        {name: table for part in parts for name, table in part.tables.items()},
        facts={name: fact for part in parts for name, fact in part.facts.items()},
        patient_level=("prototypes",),
    )


def _votes(case: Case) -> Answer:
    models, facts, row = case.trained.models, case.trained.facts, replace(case.table, values=case.row[None])
    ensemble = models[f"{ENSEMBLE}/{case.fold}"]
    said = {name: str(models[f"{name}/{case.fold}"].predict(row)[0]) for name in ensemble.learners_}
    votes = ensemble.votes(said)
    classes, chances = case.judge.classes, votes["chance"].to_numpy().reshape(len(said), -1).mean(axis=0)
    at = classes.index(facts["focus"]) if len(classes) == 2 else int(chances.argmax())
    name, prior = classes[at], ensemble.prior_[at]
    sentence = (
        f"The class “{name}” gets {list(said.values()).count(name)} of {len(said)} votes. Trusting each by its record, "
        f"the ensemble puts it at {wording.percent(chances[at])}, against {wording.percent(prior)} in training."
    )
    votes = votes.iloc[at :: len(classes)].reset_index(drop=True)
    votes.insert(1, "label", [facts["voters"][learner] for learner in said])
    return Answer({"votes": votes}, facts={"votes": sentence, "voted_on": name, "prior": float(prior)})


def _prototypes(case: Case) -> Answer:
    model = case.trained.models.get(f"sbl/{case.fold}")
    if model is None or np.isnan(case.row).all():
        return Answer({})
    away = model.prototype_distances(replace(case.table, values=case.row[None]))[0]
    nearest = np.argsort(away, kind="stable")[:MOST_PROTOTYPES]
    positions = np.flatnonzero(training_rows(case.patients, case.fold))[model.prototypes_[nearest]]
    table = case.patients[["patient", "actual"]].iloc[positions].reset_index(drop=True)
    weights = model.metric.weights / np.maximum(pd.DataFrame(case.judge.training.values).std().to_numpy(), 1e-12)
    differences = [_differences(case, case.table.values[position], weights) for position in positions]
    sentence = (
        f"The similarity learner lets {case.study.count(len(away))} stand for all. "
        f"The nearest of them had the outcome “{table['actual'].iloc[0]}”."
    )
    table = table.assign(distance=away[nearest], differences=differences)
    return Answer({"prototypes": table}, facts={"prototypes": sentence})


def _differences(case: Case, other: np.ndarray, weights: np.ndarray) -> str:
    """Where a prototype differs most from the case, among the variables that the learner's distance uses."""
    gaps = np.nan_to_num(weights * np.abs(other - case.row))
    columns = [column for column in np.argsort(-gaps, kind="stable")[:MOST_DIFFERENCES] if gaps[column]]
    texts = [
        f"{case.label(column)} {value_text(case.variables[column], other[column])} (here {case.text(column)})"
        for column in columns
    ]
    return "; ".join(texts) or "none"
