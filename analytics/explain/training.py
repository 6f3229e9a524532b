"""All that explaining a patient needs and that can be worked out once, beside the cross-validated model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.core import Answer, Context
from analytics.explain.judge import Judge
from analytics.explain.patient_model import ModelChoice
from analytics.explain.uncertainty import fitted_shares, spread_table, standard_spreads
from analytics.models.table import Table
from analytics.study import Study

ROWS_AT_ONCE = 2_000


def trained(context: Context, validated: Answer, choice: ModelChoice) -> Answer:
    study, facts = context.study, validated.facts
    models = {f"model/{fold}": validated.models[f"{choice.learner}/{fold}"] for fold in range(choice.folds)}
    table = Table.of(study.patients[facts["predictors"]])
    patients = validated.tables["patients"].set_index("row")[["fold", "actual", "weight"]].reindex(range(len(study)))
    # No model trained on those whose outcome is unknown, so any of them may score these.
    patients = patients.reset_index(drop=True).assign(fold=lambda each: each["fold"].fillna(0).astype(int))
    judges = [Judge(model, table.take(training_rows(patients, fold))) for fold, model in enumerate(models.values())]
    spreads = spread_table(study, table)
    context.progress(0.95, "Fitting the uncertainty")
    shares = fitted_shares(judges, table.values, patients, spreads["span"].to_numpy(), balanced=choice.balanced)
    scored = _scored(study, patients, judges, table.values, standard_spreads(spreads, "visits"))
    overall = validated.tables["overall"].set_index("learner").loc[choice.learner]
    return Answer(
        tables={
            "quality": validated.tables["scores"].query("learner == @choice.learner").reset_index(drop=True),
            "spreads": spreads,
            "patients": _ranked(study, scored, table.values, facts["focus"]),
        },
        headline=validated.headline,
        notes=validated.notes,
        facts={
            **{name: facts[name] for name in ("target", "target_label", "classes", "focus", "predictors", "patients")},
            "learner": overall["label"],
            "beats_guessing": bool(overall["beats_guessing"]),
            "fitted_shares": shares,
        },
        models=models,
        patient_level=("patients",),
    )


def with_voters(alone: Answer, voters: Answer) -> Answer:
    facts = alone.facts | {"voters": voters.facts["labels"]}
    notes = tuple(dict.fromkeys([*alone.notes, *voters.notes]))
    return replace(alone, facts=facts, notes=notes, models={**alone.models, **voters.models})


def training_rows(patients: pd.DataFrame, fold: int) -> np.ndarray:
    return (patients["actual"].array.codes >= 0) & (patients["fold"].to_numpy() != fold)


def _scored(
    study: Study, patients: pd.DataFrame, judges: list[Judge], rows: np.ndarray, noise: np.ndarray
) -> pd.DataFrame:
    """Everyone's held-out verdict, its score, and how firm it is: its chance under noise, or else that score."""
    scores, chances = np.empty((2, len(study), len(judges[0].classes)))
    for fold, judge in enumerate(judges):
        members = np.flatnonzero(patients["fold"] == fold)
        for own in np.array_split(members, len(members) // ROWS_AT_ONCE + 1):
            scores[own] = judge.scores(rows[own])
            chances[own] = judge.chances(rows[own], noise) if judge.is_exact else scores[own]
    said = scores.argmax(axis=1)
    return patients.assign(
        patient=study.patients.index.astype(str),
        says=pd.Categorical.from_codes(said, judges[0].classes),
        score=scores.max(axis=1),
        firmness=chances[np.arange(len(study)), said],
    )


def _ranked(study: Study, patients: pd.DataFrame, rows: np.ndarray, focus: str) -> pd.DataFrame:
    """Both orders start with those given the focus class. Among equals, fuller records come first."""
    visits = np.bincount(study.visits["patient"], minlength=len(study))
    is_partial, is_focal = np.isnan(rows).any(axis=1) | patients["actual"].isna(), patients["says"] == focus
    by_doubt = np.lexsort((-visits, patients["firmness"].clip(0.5).round(1), is_partial, ~is_focal))
    by_score = np.lexsort((-visits, is_partial, np.where(is_focal, -1, 1) * patients["score"]))
    return patients.assign(doubt_rank=np.argsort(by_doubt), score_rank=np.argsort(by_score))
