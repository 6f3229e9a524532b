"""The tables that report how several learners did on one task."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analytics.core import Answer, Context, Note
from analytics.models import curves, verdict
from analytics.models.catalogue import candidates_for
from analytics.models.ensemble import Ensemble
from analytics.models.learner import Learner
from analytics.models.names import BASELINE, ENSEMBLE, LABELS
from analytics.models.scoring import CLASS_MEASURES, ERRORS, ClassScores, scores_of, stacked
from analytics.models.settings import Predicting
from analytics.models.task import make_task
from analytics.models.validation import Validation, validate
from analytics.study import Study

PATIENT_LEVEL = ("patients", "predictions", "votes")


def evaluate(question: Predicting, context: Context) -> Answer:
    study = context.study
    task = make_task(study, question.target_in(study), question.predictors, question.horizon, question.folds)
    # The folds already fill the cores, and linear algebra's own threads would only fight them.
    with threadpool_limits(1, user_api="blas"):
        validation = validate(task, candidates_for(question, task), question, context.map, context.progress)
    scores = {name: scores_of(validation, forecast) for name, forecast in validation.forecasts.items()}
    chosen = scores_of(validation, validation.chosen)
    rows = [{"learner": name, "label": LABELS[name], **each.overall()} for name, each in scores.items()]
    overall = verdict.judged(pd.DataFrame(rows)).assign(patients=len(task.target))
    tables = {"overall": overall, **_patient_tables(validation, study)}
    by_class = {name: each for name, each in scores.items() if isinstance(each, ClassScores)}
    if by_class:
        tables = {"scores": stacked({name: each.by_class for name, each in by_class.items()}), **tables}
        tables |= _class_tables(validation, by_class) | _ensemble_tables(validation) | _selection(validation, study)
    tables["best"] = _best(tables, chosen.overall(), chosen.by_class if isinstance(chosen, ClassScores) else {})
    notes = [*verdict.task_notes(task, study), *validation.notes, *verdict.too_good(overall)]
    if ENSEMBLE in question.learners and ENSEMBLE not in scores:
        notes.append(Note(text="The ensemble was left out: it needs a class to predict, and two other learners."))
    facts = {
        **verdict.task_facts(task, study),
        "labels": {name: LABELS[name] for name in scores},
        "probabilistic": [name for name in scores if _gives_risks(validation.models[f"{name}/0"])],
        "choices": dict(Counter(validation.choices).most_common()),
        "folds": question.folds,
        "repeats": question.repeats,
    }
    if by_class:
        overall["brier"] = overall["brier"].where(overall["learner"].isin(facts["probabilistic"]))
    return Answer(
        tables=tables,
        headline=verdict.headline(task, overall, chosen.overall(), study),
        notes=tuple(notes),
        facts=facts,
        models=validation.models,
        patient_level=tuple(name for name in PATIENT_LEVEL if name in tables),
    )


def _gives_risks(model: Learner | Ensemble) -> bool:
    return isinstance(model, Ensemble) or (model.gives_probabilities and not getattr(model, "balanced", False))


def _patient_tables(validation: Validation, study: Study) -> dict[str, pd.DataFrame]:
    """The first repeat: who was in which fold, and each learner's scores for them."""
    task, classes, names = validation.task, validation.task.target.classes, list(validation.forecasts)
    patients = {
        "patient": study.patients.index[task.rows],
        "row": task.rows,
        "fold": validation.folds[0],
        "actual": pd.Categorical.from_codes(task.target.values, classes) if classes else task.target.values,
        "weight": task.weights,
    }
    levels = {"learner": pd.CategoricalIndex(names, names), "row": task.rows}
    levels |= {"class": pd.CategoricalIndex(classes, classes)} if classes else {}
    predictions = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    predictions["score"] = np.concatenate([each.scores[0].ravel() for each in validation.forecasts.values()])
    return {"patients": pd.DataFrame(patients), "predictions": predictions}


def _class_tables(validation: Validation, scores: dict[str, ClassScores]) -> dict[str, pd.DataFrame]:
    task, classes = validation.task, validation.task.target.classes
    cells = {"actual": np.repeat(classes, len(classes)), "predicted": np.tile(classes, len(classes))}

    def for_each_class(columns: Callable[[np.ndarray, np.ndarray, int], dict[str, Any]]) -> pd.DataFrame:
        parts = [
            {"learner": name, "class": label, **columns(each.scores[:, :, c], task.target.values == c, c)}
            for name, each in validation.forecasts.items()
            if name != BASELINE
            for c, label in enumerate(classes)
        ]
        return pd.concat(map(pd.DataFrame, parts), ignore_index=True)

    counts = {name: {**cells, "count": each.tally(task.weights).ravel()} for name, each in scores.items()}
    return {
        "confusion": stacked(counts),
        "thresholds": for_each_class(lambda x, case, c: curves.threshold_counts(x, case, task, c == 0)),
        "calibration": for_each_class(lambda x, case, _: curves.calibration(x, case, task)),
    }


def _ensemble_tables(validation: Validation) -> dict[str, pd.DataFrame]:
    """Every vote with the precision on record for it, and that record over all the folds."""
    if ENSEMBLE not in validation.forecasts:
        return {}
    task, fold, classes = validation.task, validation.folds[0], validation.task.target.classes
    ensembles = [validation.models[f"{ENSEMBLE}/{each}"] for each in range(fold.max() + 1)]
    names, precision = ensembles[0].learners_, np.array([each.precision_ for each in ensembles])
    said = np.array([validation.forecasts[name].said[0] for name in names])
    voter = np.arange(len(names)).repeat(len(fold))
    votes = {
        "row": np.tile(task.rows, len(names)),
        "learner": pd.Categorical.from_codes(voter, names),
        "says": pd.Categorical.from_codes(said.ravel(), classes),
        "precision": precision[np.tile(fold, len(names)), voter, said.ravel()],
    }
    records = [
        {"learner": name, "class": label, **_trust(ensembles, m, c), "votes": (said[m] == c).sum()}
        for m, name in enumerate(names)
        for c, label in enumerate(classes)
    ]
    return {"votes": pd.DataFrame(votes), "trust": pd.DataFrame(records)}


def _trust(ensembles: list[Ensemble], learner: int, label: int) -> dict[str, float]:
    """The chance of a class when a learner votes for it and when it doesn't, averaged over the folds."""
    chances = []
    for each in ensembles:
        record, prior = each.record_[learner], each.prior_[label]
        against = np.delete(record, label, axis=0)
        chances.append(
            [prior, each.trust_[learner, label, label], (against[:, label].sum() + prior) / (against.sum() + 1)]
        )
    return dict(zip(("prior", "chance_if_for", "chance_if_against"), np.mean(chances, axis=0), strict=True))


def _selection(validation: Validation, study: Study) -> dict[str, pd.DataFrame]:
    """How the risk model's folds ranked the predictors."""
    models = [model for name, model in validation.models.items() if name.startswith("selective_bayes/")]
    if not models:
        return {}
    names = validation.task.table.names
    table = {
        "variable": names,
        "label": [study.variables[name].label for name in names],
        "chi_squared": np.mean([model.chi_squared_ for model in models], axis=0),
        "median_p": np.median([model.p_ for model in models], axis=0),
        "folds_chosen": np.bincount([column for model in models for column in model.chosen_], minlength=len(names)),
    }
    ranked = pd.DataFrame(table).sort_values(["folds_chosen", "median_p"], ascending=[False, True], ignore_index=True)
    return {"selection": ranked}


def _best(tables: dict[str, pd.DataFrame], overall: dict[str, float], by_class: dict[str, Any]) -> pd.DataFrame:
    """The published best-of-all-learners figures, which are optimistic, beside those of the validated choice."""
    rivals = {name: each[each["learner"] != BASELINE] for name, each in tables.items() if name in ("overall", "scores")}
    measures = ("skill", "balanced_accuracy") if by_class else ("skill", *ERRORS)
    rows = [{"class": "", **_compared(rivals["overall"], overall, measure)} for measure in measures]
    for chosen in pd.DataFrame(by_class).to_dict("records"):
        of_class = rivals["scores"][rivals["scores"]["class"] == chosen["class"]]
        rows += [{"class": chosen["class"], **_compared(of_class, chosen, measure)} for measure in CLASS_MEASURES]
    return pd.DataFrame(rows)


def _compared(rivals: pd.DataFrame, chosen: dict, measure: str) -> dict[str, Any]:
    ranked = rivals.sort_values(measure, ascending=measure in ERRORS, kind="stable")
    best = ranked.iloc[0]
    return {
        "measure": measure,
        "optimistic": best[measure],
        "optimistic_learner": "" if np.isnan(best[measure]) else best["learner"],
        "mean": rivals[measure].mean(),
        "maximum": rivals[measure].max(),
        "validated": chosen[measure],
        **{f"validated_{end}": chosen[f"{measure}_{end}"] for end in ("low", "high", "chance")},
    }
