"""A patient's visits and events, against the bands of their group."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context
from analytics.core.records import records
from analytics.explain.bands import VisitBands, numeric_measurements
from analytics.explain.case import Case
from analytics.explain.outcome import events_of
from analytics.explain.what_if import across_visits
from analytics.study import ALL, Subgroup, Variable


def visits(case: Case, context: Context) -> Answer:
    study, position = case.study, case.position
    if position is None or not study.measurements:
        return Answer({}, "A typed case has no visits." if study.measurements else "This study has no visits.")
    # The whole study keeps its examinations between questions, while a subgroup would have to merge them again.
    whole = context.cohort
    patient = position if study is whole else whole.patients.index.get_loc(study.patients.index[position])
    own = whole.examinations.iloc[slice(*whole.examinations["patient"].searchsorted([patient, patient + 1]))]
    chances = across_visits(case, own)
    if not (measurements := numeric_measurements(study, case.question.measurements)):
        return chances
    record = study.patients.iloc[position : position + 1]
    group = next((each.name for each in study.main_groups if each.condition.holds(record)[0]), ALL)
    bands = context.ask(VisitBands(measurements=case.question.measurements), Subgroup(group=group))
    names = [each.name for each in measurements]
    columns = {
        "variable": np.repeat(names, len(own)),
        "years": np.tile(own["time"], len(names)),
        "value": own[names].to_numpy(float).T.ravel(),
    }
    is_followed = any(each.time[position] > 0 for each in study.events.values())
    tables = {"visits": pd.DataFrame(columns).dropna(), "events": events_of(study, position)}
    sentences = _on_visits(own, bands.tables["bands"], measurements), _on_events(tables["events"], is_followed)
    facts = {
        "history": " ".join(sentences),
        "measurements": [{"name": each.name, "title": each.title, "cuts": list(each.cuts)} for each in measurements],
        "band_group": group,
        "band_label": f"{bands.provenance.subgroup}, n = {bands.provenance.patients:,}",
    }
    return Answer(tables | bands.tables | chances.tables, facts=facts | chances.facts)


def _on_visits(own: pd.DataFrame, bands: pd.DataFrame, measurements: list[Variable]) -> str:
    if own.empty:
        return "No examination was recorded."
    time = own["time"].to_numpy()
    text = (
        f"{len(own):,} examinations over {wording.number(np.ptp(time))} years." if len(own) > 1 else "One examination."
    )
    above, below = [], []
    names, years, *quartiles = (bands[column].to_numpy() for column in ("variable", "years", "p25", "p75"))
    for each in measurements:
        band, values = names == each.name, own[each.name].to_numpy()
        if band.any() and (known := np.isfinite(values).sum()):
            low, high = (np.interp(time, years[band], quartile[band]) for quartile in quartiles)
            above += [wording.in_sentence(each.label)] * int((values > high).sum() > known / 2)
            below += [wording.in_sentence(each.label)] * int((values < low).sum() > known / 2)
    for labels, quarter in ((above, "top"), (below, "bottom")):
        text += f" Mostly in the group's {quarter} quarter: {wording.listing(labels)}." if labels else ""
    return text


def _on_events(events: pd.DataFrame, is_followed: bool) -> str:
    if events.empty:
        return "No event was recorded." if is_followed else "There was no follow-up for events."
    named = [row for row in records(events) if not row["implied"]]
    dated = [f"{wording.in_sentence(row['label'])} ({_when(row['years'])})" for row in named]
    return f"Events: {wording.listing(dated)}."


def _when(years: float) -> str:
    return f"year {wording.number(years)}" if years > 0 else "at entry"
