"""The sentences of the window-length table. They rest on the age-adjusted test wherever the study knows age."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.core import Note
from analytics.stats.multiplicity import ALPHA, HINT, HOLDS
from analytics.study import Event, Study
from analytics.trends.labelling import WindowDesign
from analytics.trends.measurements import AGGREGATE_LABELS
from analytics.trends.rates import FEWEST_CASES


def headline(design: WindowDesign, study: Study, event: Event, tests: pd.DataFrame) -> str:
    z, _, adjusted = (tests[column] for column in deciding(by_age=bool(study.about.age)))
    label, summary = wording.in_sentence(event.label), AGGREGATE_LABELS[design.aggregate]
    if not event.incident.any():
        return f"Nobody here had {label}, so nothing is tested."
    if z.isna().all():
        return (
            f"Nothing can be tested: that needs at least {FEWEST_CASES} {study.about.people} with a full window "
            f"before onset, and {FEWEST_CASES} without onset. Try shorter windows or a larger group."
        )
    made, (held, hints) = z.notna().sum(), (tests["evidence"].eq(grade).sum() for grade in (HOLDS, HINT))
    allowing = f"after allowing for {'age and ' * bool(study.about.age)}{wording.count(made, 'test')}"
    if not held:
        chance = f"The table has {wording.count(hints, 'hint')}, and chance alone gives one in twenty tests."
        return f"No {summary} is shown to foretell {label}, {allowing}. {chance if hints else ''}".strip()
    best = z.abs().idxmax()
    return (
        f"{wording.count(held, 'cell holds', 'cells hold')} {allowing}. The clearest sign of onset is a "
        f"{'higher' if z[best] > 0 else 'lower'} {_feature(design, tests.loc[best])} "
        f"({wording.p_value(adjusted[best], 'adjusted p')})."
    )


def finding(design: WindowDesign, study: Study, cell: pd.Series) -> str:
    z, p, adjusted = (cell[column] for column in deciding(by_age=bool(study.about.age)))
    if np.isnan(z):
        return (
            f"The {_feature(design, cell)} can't be tested: of {study.count(cell['patients'])} with a window, "
            f"{cell['cases']} had onset {design.horizon_text()}. A test needs {FEWEST_CASES} with onset, "
            f"{FEWEST_CASES} seen free of it for that long, and values that vary."
        )
    event = wording.in_sentence(chosen_event(study, design.event).label)
    evidence = f"z = {wording.number(z)}, {wording.p_value(p)}, {wording.p_value(adjusted, 'adjusted p')}"
    opening = "At the same age, the" if study.about.age else "The"
    if p >= ALPHA:
        return f"{opening} rate of {event} shows no clear trend with the {_feature(design, cell)} ({evidence})."
    doubt = "" if adjusted < ALPHA else ", but among so many tests this may be chance"
    moves = "rises" if z > 0 else "falls"
    return f"{opening} rate of {event} {moves} with the {_feature(design, cell)}{doubt} ({evidence})."


def global_warning(study: Study, event: Event, evidence: pd.Series) -> str:
    reason = (
        "The published global approach sums up each patient's whole series. It is misleading: the length of a series "
        "is known only afterwards."
    )
    if np.isnan(evidence["auc"]):
        return reason
    auc, low, high = (wording.number(evidence[column], 2) for column in ("auc", "low", "high"))
    verdict = "does not clearly predict" if evidence["low"] <= 0.5 <= evidence["high"] else "predicts"
    return (
        f"{reason} Here the number of visits alone {verdict} {wording.in_sentence(event.label)}, with an AUC of {auc} "
        f"(95% CI {low} to {high}; 0.5 is chance): cases had {wording.number(evidence['mean_visits_cases'])} visits on "
        f"average, and other {study.about.people} {wording.number(evidence['mean_visits_others'])}."
    )


def notes(design: WindowDesign, study: Study, event: Event, tests: pd.DataFrame) -> tuple[Note, ...]:
    remarks = tuple(Note(text=text) for text in (*_left_out(study, event, tests), *_visit_remarks(study)))
    last = "Which window is a patient's last depends on the outcome, so these rates are not risks."
    return (Note(text=last, level="caution"), *remarks) if design.take == "last" else remarks


def _visit_remarks(study: Study) -> list[str]:
    remarks = [f"In the whole study, {n:,} visits {mended}." for mended, n in study.about.visit_repairs.items() if n]
    if repeated := int(study.visits.duplicated(["patient", "time"]).sum()):
        remarks.append(f"{wording.count(repeated, 'visit')} had the date of the one before. Each is an examination.")
    return remarks


def _left_out(study: Study, event: Event, tests: pd.DataFrame) -> list[str]:
    remarks = []
    if absent := int((~event.at_risk).sum()):
        had = int(event.prevalent.sum())
        remarks.append(f"Left out: {study.count(absent - had)} with no follow-up, and {had} already affected.")
    if (short := tests["patients_too_few_values"]).any():
        remarks.append(f"{_span(short)} more had too few values for a window before onset or the end of follow-up.")
    if (unknown := tests["windows_outcome_unknown"]).any():
        remarks.append(f"{_span(unknown)} windows are dropped because follow-up ended within the horizon.")
    return remarks


def _span(counts: pd.Series) -> str:
    low, high = counts.min(), counts.max()
    return f"{low:,}" if low == high else f"Depending on the cell, {low:,} to {high:,}"


def deciding(*, by_age: bool) -> tuple[str, str, str]:
    """The columns of z, p and adjusted p that conclusions rest on."""
    return ("z_age", "p_age", "p_age_adjusted") if by_age else ("z", "p", "p_adjusted")


def _feature(design: WindowDesign, cell: pd.Series) -> str:
    label = f"{wording.in_sentence(cell['label'])} {AGGREGATE_LABELS[design.aggregate]}"
    return f"{label} over {design.length_text(cell['window'])}"
