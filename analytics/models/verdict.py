"""Which scores beat guessing, and the sentences that say so."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Note
from analytics.models.task import Task
from analytics.stats.multiplicity import ALPHA, holm
from analytics.study import Study

FEW_CASES = 20
SUSPICIOUS_SKILL = 0.97


def judged(table: pd.DataFrame) -> pd.DataFrame:
    """With p adjusted across all the table's rows, and whether each beats guessing after that."""
    adjusted = holm(table["p"])
    return table.assign(p_adjusted=adjusted, beats_guessing=adjusted < ALPHA)


def skill_name(is_numeric: bool, classes: int) -> str:
    return "1 − RRSE" if is_numeric else "AUC" if classes == 2 else "mean AUC over classes"


def skill_text(row: pd.Series | dict, name: str) -> str:
    """As in “AUC 0.71, 95% CI 0.66 to 0.75”."""
    value, low, high = (wording.number(row[column], 2) for column in ("skill", "skill_low", "skill_high"))
    return f"{name}{' =' if name.startswith('1') else ''} {value}, 95% CI {low} to {high}"


def headline(task: Task, overall: pd.DataFrame, validated: dict, study: Study) -> str:
    tested = overall.dropna(subset="p")
    winners, best = tested[tested["beats_guessing"]], tested.loc[tested["skill"].idxmax()]
    target = wording.in_sentence(task.outcome.variable.label)
    name = skill_name(task.target.is_numeric, len(task.target.classes))
    who, p = study.count(len(task.target)), wording.p_value(tested["p_adjusted"].min(), "adjusted p")
    if len(tested) == 1:
        p = wording.p_value(best["p"])
        verb = "beats" if len(winners) else "does not beat"
        return f"{best['label']} {verb} guessing for {target} in {who} ({skill_text(best, name)}; {p})."
    if winners.empty:
        is_ahead = best["skill"] > best["skill_chance"]
        return (
            f"No learner beats guessing for {target} in {who}: the best of {len(tested)} "
            f"({skill_text(best, name)}) {'could be luck' if is_ahead else 'is no better'} ({p})."
        )
    return (
        f"{len(winners)} of {len(tested)} learners {'beats' if len(winners) == 1 else 'beat'} guessing for {target} in "
        f"{who}; the one chosen inside each fold reaches {skill_text(validated, name)}."
    )


def task_notes(task: Task, study: Study) -> list[Note]:
    """Who was left out, and which classes are too small to trust."""
    notes = list(task.notes)
    if task.left_out:
        reasons = wording.listing(f"{n:,} {reason}" for reason, n in task.left_out.items())
        notes.insert(0, Note(text=f"Of {study.count(len(study))}, {len(task.target):,} count. Left out: {reasons}."))
    if not task.target.is_numeric and len(few := np.flatnonzero(task.target.counts < FEW_CASES)):
        listed = wording.listing(f"“{task.target.classes[c]}” on {study.count(task.target.counts[c])}" for c in few)
        notes.append(Note(text=f"Some scores rest on very few cases: {listed}.", level="caution"))
    return notes


def too_good(overall: pd.DataFrame) -> list[Note]:
    """A study declares only the leaks that it knows of, and a near-perfect score is the usual sign of another."""
    if overall["skill"].max() < SUSPICIOUS_SKILL:
        return []
    text = "A score this high often means that a predictor defines the target, or is known only after it. Check them."
    return [Note(text=text, level="caution")]


def task_facts(task: Task, study: Study) -> dict:
    variable, target = task.outcome.variable, task.target
    return {
        "target": variable.name,
        "target_label": variable.label,
        "unit": variable.unit,
        "classes": target.classes,
        "conditions": {label: str(task.condition(label)) for label in target.classes},
        "focus": focus_class(task),
        "skill_name": skill_name(target.is_numeric, len(target.classes)),
        "predictors": task.table.names,
        "predictor_labels": [study.variables[name].label for name in task.table.names],
        "patients": len(target),
        "people": study.about.people,
        "weighted": bool(np.ptp(task.weights) > 1e-9),
        "left_out": task.left_out,
    }


def focus_class(task: Task) -> str:
    """The class to show first: “yes”, else the rarer of two, else the commonest."""
    classes = task.target.classes
    if not classes or "yes" in classes:
        return "yes" if classes else ""
    return classes[task.target.counts.argmin() if len(classes) == 2 else task.target.counts.argmax()]
