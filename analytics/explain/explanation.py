"""Finds the patient, and puts together the parts of the explanation that were asked for."""

from typing import Any

import numpy as np

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import UserError
from analytics.explain import history, neighbours, opinions, reasons, what_if
from analytics.explain.case import Case
from analytics.explain.outcome import real_outcome
from analytics.explain.patient import Patient
from analytics.explain.wording import short

PARTS = {
    "why": reasons.why,
    "visits": history.visits,
    "what_if": what_if.curves,
    "similar": neighbours.similar,
    "opinions": opinions.second_opinions,
}
"""Each gives some tables and facts, or else a headline that says why it has none."""


def explained(question: Patient, context: Context, trained: Answer) -> Answer:
    study = context.cohort if question.learn_from == "study" else context.study
    patients = trained.tables["patients"]
    queue = np.flatnonzero(context.subgroup.members(study))
    if question.order != "listed":
        queue = queue[patients[f"{question.order}_rank"].to_numpy()[queue].argsort()]
    case = Case(question, study, trained, _position(question, trained, queue))
    parts = [PARTS[name](case, context) for name in dict.fromkeys(question.parts)]
    tables = {"values": case.values} | {name: table for part in parts for name, table in part.tables.items()}
    notes = [
        Note(text=part.headline, level="info" if len(tables) > 1 else "caution") for part in parts if part.headline
    ]
    facts = {name: trained.facts[name] for name in ("target_label", "classes", "focus", "learner", "beats_guessing")}
    outcome, doubts = real_outcome(case)
    facts |= {
        "outcome": outcome,
        "verdict": case.verdict,
        "has_visits": bool(study.measurements),
        "person": study.about.person,
        "is_exact": case.judge.is_exact,
        "categories": {each.name: list(each.categories) for each in case.variables if not each.is_numeric},
        **_place(case, queue),
        **{name: fact for part in parts for name, fact in part.facts.items()},
    }
    return Answer(
        tables=tables,
        headline=f"The model's verdict on {wording.in_sentence(facts['target_label'])} is “{case.verdict}”.",
        notes=(*doubts, *_notes(case), *notes),
        facts=facts,
        patient_level=tuple(
            tables if case.position is not None else (name for part in parts for name in part.patient_level)
        ),
    )


def _position(question: Patient, trained: Answer, queue: np.ndarray) -> int | None:
    if not question.patient:
        return int(queue[0]) if question.values is None else None
    matches = np.flatnonzero(trained.tables["patients"]["patient"] == question.patient.strip())
    if not len(matches):
        raise UserError(f"Nobody in this {question.learn_from} has the identifier “{question.patient:.40}”.")
    return int(matches[0])


def _place(case: Case, queue: np.ndarray) -> dict[str, Any]:
    """Who it is, and who comes before and after in the subgroup. Outside it, the next is its first."""

    def identifier(position: int | None) -> str:
        return "" if position is None else case.patients["patient"].iloc[position]

    found = np.flatnonzero(queue == case.position)
    place = int(found[0]) if len(found) else -1
    actual = None if case.position is None else case.patients["actual"].iloc[case.position]
    return {
        "patient": identifier(case.position),
        "actual": actual if isinstance(actual, str) else "",
        "place": place + 1,
        "previous": identifier(queue[place - 1] if place > 0 else None),
        "next": identifier(queue[place + 1] if case.position is not None and place + 1 < len(queue) else None),
    }


def _notes(case: Case) -> list[Note]:
    values, notes = case.values, []
    for column in np.flatnonzero(values["out_of_range"]).tolist():
        low, high = (short(values[end].iloc[column]) for end in ("low", "high"))
        text = (
            f"{case.variables[column].label} of {case.text(column)} is outside the study's range ({low} to {high}), "
            "so the model has seen nobody like this."
        )
        notes.append(Note(text=text, level="caution"))
    if case.question.uncertainty == "fitted":
        share = case.trained.facts["fitted_shares"][case.fold]
        text = f"The fitted spread is {share:.0%} of each range. It suits prediction, and is not an instrument's error."
        notes.append(Note(text=text, level="caution"))
    if unused := [name for name in case.question.values or {} if name not in case.table.names]:
        labels = wording.listing(wording.in_sentence(case.study.variable(name).label) for name in unused)
        notes.append(Note(text=f"Typed, but not among this model's predictors: {labels}."))
    return notes
