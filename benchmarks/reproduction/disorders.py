"""Serrano's forecasts of five disorders, ten and twenty years after entry."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analytics import Answer, Study, ask, wording
from analytics.models.settings import PUBLISHED
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.shared import SERRANO, cross_validate
from benchmarks.reproduction.verdicts import of_prediction, reaches

PRECISION, RECALL = 0.85, 0.65
"""The perceptron's, roughly, over all groups."""
IN_NG = (
    ("Diastolic hypertension at 20 years in NG", "near 100%", "at_visit(diastolic_hypertension, 20)", 0.9),
    ("Systolic hypertension at 10 years in NG", "no case detected", "at_visit(systolic_hypertension, 10)", 0),
)
"""The subject, what was published, the target, and the recall that we take it to mean."""


def section(study: Study) -> Section:
    question = {"kind": "future_disorders", "horizons": [10, 20], "learners": PUBLISHED, "only_new": False}
    pooled = cross_validate(study, question | {"targets": study.about.suggested.disorders})
    normal = cross_validate(study, question | {"targets": ["systolic_hypertension", "diastolic_hypertension"]}, "NG")
    method = (
        f"{SERRANO} give one rough precision and recall for the perceptron over all groups. We take them to be for the "
        "men with the disorder, and our perceptron must reach both. The AUC is that of a learner chosen inside each "
        "fold. As published, men affected at entry stay in, which makes forecasting easier. Only survivors who stayed "
        "are seen, and a few of them lack a record of the disorder. The three kinds of hypertension exclude each "
        "other, so the systolic and diastolic kinds are rare."
    )
    return Section("Disorders at ten and twenty years", method, [*_seen(study), *_pooled(pooled), *_normal(normal)])


def _seen(study: Study) -> Iterator[Finding]:
    def seen(years: int, group: str | None) -> int:
        examined = " or ".join(f"known(`at_visit({name}, {years})`)" for name in ("systolic", "diastolic_hypertension"))
        return ask(study, {"kind": "summary"}, group, where=examined).provenance.patients

    ours = f"{seen(10, None)} and {seen(20, None)}; in NG {seen(10, 'NG')} and {seen(20, 'NG')}"
    yield Finding("Men seen at 10 and 20 years, ± 1", "", ours, None)


def _pooled(answer: Answer) -> Iterator[Finding]:
    perceptron = answer.tables["learners"].query("learner == 'mlp'").set_index("target")
    for cell in answer.tables["cells"].to_dict("records"):
        scores = perceptron.loc[cell["target"]]
        ours = (
            f"{wording.percent(scores['precision'])}, {wording.percent(scores['recall'])}; "
            f"AUC {wording.number(cell['skill'], 2)}; {_cases(cell)}"
        )
        matches = reaches(scores["precision_high"], PRECISION) and reaches(scores["recall_high"], RECALL)
        verdict = of_prediction(cell["cases"], cell["beats_guessing"], matches)
        subject = f"{cell['target_label']} at {cell['horizon']:g} years"
        yield Finding(subject, f"precision {PRECISION:.0%}, recall {RECALL:.0%}", ours, verdict)


def _normal(answer: Answer) -> Iterator[Finding]:
    cells, learners = answer.tables["cells"].set_index("target"), answer.tables["learners"]
    for subject, published, target, recall in IN_NG:
        cell, best = cells.loc[target], learners.loc[learners["target"] == target, "recall"].max()
        verdict = of_prediction(cell["cases"], cell["beats_guessing"], best >= recall if recall else best == 0)
        yield Finding(subject, published, _cases(cell), verdict)


def _cases(cell: pd.Series | dict[Any, Any]) -> str:
    return f"{wording.count(cell['cases'], 'case')} among {cell['patients']:.0f} men"
