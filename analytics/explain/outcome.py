"""What really happened to a patient."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Note
from analytics.explain.case import Case
from analytics.study import COMPETING, HAPPENED, Event, Study

FEWEST_TO_IMPLY = 20


def real_outcome(case: Case) -> tuple[str, list[Note]]:
    """With the event's time, since “no” within the horizon may be followed by “yes”."""
    if case.position is None:
        return "", []
    actual = case.patients["actual"].iloc[case.position]
    label = wording.in_sentence(case.trained.facts["target_label"])
    said = f"Real outcome for {label}: {actual if isinstance(actual, str) else 'unknown'}."
    if not (event := case.study.events.get(case.question.target or case.study.default_outcome)):
        doubt = "This outcome is unknown. If that is because it was present at entry, the verdict doesn't apply."
        return said, [] if isinstance(actual, str) else [Note(text=doubt, level="caution")]
    if event.prevalent[case.position]:
        return said, [Note(text="It was already present at the start, so the verdict doesn't apply.", level="caution")]
    return f"{said} {_timing(event, case.position, event.start + case.question.horizon)}".strip(), []


def _timing(event: Event, position: int, horizon: float) -> str:
    time, status = event.time[position], event.status[position]
    if not time > event.start:
        return "There was no follow-up for it."
    year = f"year {wording.number(time)}"
    if status == HAPPENED:
        return f"It came later, at {year}." if time > horizon else f"It came at {year}."
    if time >= horizon:
        return ""
    return f"Death came first, at {year}." if status == COMPETING else f"Follow-up ended at {year}."


def events_of(study: Study, position: int) -> pd.DataFrame:
    """An event is `implied` by another at the same time if it is only a wider name for it, as CVD is for a stroke."""
    happened = [each for each in study.events.values() if each.status[position] == HAPPENED]
    happened.sort(key=lambda each: each.time[position])
    kept = list(happened)
    for wider in reversed(happened):
        together = (each for each in kept if each is not wider and each.time[position] == wider.time[position])
        if any(_implies(each, wider) for each in together):
            kept = [each for each in kept if each is not wider]
    names = {each.name for each in kept}
    rows = [(each.name, each.label, float(each.time[position]), each.name not in names) for each in happened]
    return pd.DataFrame(rows, columns=["event", "label", "years", "implied"])


def _implies(event: Event, wider: Event) -> bool:
    """Whoever had the one had the other by then, in too many cases for that to be chance."""
    cases = np.flatnonzero(event.incident)
    by_then = (wider.status[cases] == HAPPENED) & (wider.time[cases] <= event.time[cases])
    return len(cases) >= FEWEST_TO_IMPLY and bool(by_then.all())
