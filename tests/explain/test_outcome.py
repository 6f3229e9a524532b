import numpy as np
import pytest

import analytics
from analytics.study import HAPPENED


def explain(study, position, *parts):
    return analytics.ask(study, {"kind": "patient", "patient": study.patients.index[position], "parts": parts})


@pytest.mark.parametrize(
    ("is_late", "words"),
    [(True, "within 10 years: no. It came later, at"), (False, "within 10 years: yes. It came at")],
)
def test_the_outcome_names_its_horizon_and_the_year_of_the_event(simulated, is_late, words):
    event = simulated.events[simulated.default_outcome]
    position = np.flatnonzero(event.incident & ((event.time > 10) == is_late))[0]
    assert explain(simulated, position).facts["outcome"].endswith(f"{words} year {event.time[position]:.1f}.")


def test_one_event_is_not_told_again_under_its_wider_name(simulated):
    narrow, wide = simulated.events["cvd"], simulated.events["cvd_or_death"]
    position = np.flatnonzero((narrow.status == HAPPENED) & (narrow.time == wide.time))[0]
    answer = explain(simulated, position, "visits")
    assert wide.name in answer.tables["events"]["event"].tolist()
    assert wide.label not in answer.facts["history"]
    assert f"(year {narrow.time[position]:.1f})" in answer.facts["history"]
