from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analytics import Subgroup, UserError, ask
from analytics.questions import with_recipes
from analytics.study import Event


def test_an_event_within_a_horizon_is_unknown_for_those_lost_or_already_affected():
    time = np.array([3, 10, 11, 10, 9, 4, 0, np.nan])
    status = np.array([1, 1, 1, 0, 0, 2, 1, 0])
    event = Event("e", "E", time, status)
    assert event.within(10).tolist() == [True, True, False, False, pd.NA, False, pd.NA, pd.NA]
    assert replace(event, start=5).within(5).tolist() == [pd.NA, True, False, False, pd.NA, pd.NA, pd.NA, pd.NA]


def test_a_subgroup_keeps_each_patients_own_visits_and_events(simulated):
    def by_identifier(study):
        return study.visits.assign(patient=study.patients.index[study.visits["patient"]])

    part = Subgroup(group="RG", where=("age >= 48",)).select(simulated)
    whole = by_identifier(simulated)
    expected = whole[whole["patient"].isin(part.patients.index)].reset_index(drop=True)
    pd.testing.assert_frame_equal(by_identifier(part), expected)
    times = pd.Series(simulated.events["cvd"].time, simulated.patients.index)
    np.testing.assert_array_equal(part.events["cvd"].time, times[part.patients.index])


@pytest.mark.parametrize(
    ("target", "kept_out", "allowed"),
    [
        ("cvd", {"visit_count", "cause_of_death", "entry_year"}, {"age", "cholesterol"}),
        ("bmi", {"bmi", "weight", "height", "overweight_risk", "group"}, {"age", "systolic"}),
        ("smoking", {"smoking_ever", "years_smoked", "smoking_risk"}, {"alcohol"}),
        ("group", {"cholesterol", "cholesterol_risk", "systolic", "smoking"}, {"education"}),
    ],
)
def test_predictors_that_give_the_target_away_are_kept_out(simulated, target, kept_out, allowed):
    safe = set(simulated.safe_predictors(target))
    assert not kept_out & safe
    assert allowed <= safe


def test_the_fingerprint_follows_values_events_and_labels(simulated):
    cvd = simulated.events["cvd"]
    changed = [
        replace(simulated, patients=simulated.patients.assign(age=simulated.patients["age"] + 1)),
        replace(simulated, visits=simulated.visits.iloc[1:]),
        replace(simulated, events={**simulated.events, "cvd": replace(cvd, time=cvd.time + 1)}),
        replace(simulated, about=simulated.about.model_copy(update={"title": "Other"})),
    ]
    assert len({study.fingerprint for study in [simulated, *changed]}) == 5
    assert replace(simulated).fingerprint == simulated.fingerprint


def test_a_recipe_works_as_a_filter(simulated):
    cvd = simulated.events["cvd"]
    answer = ask(simulated, {"kind": "summary"}, where='`within(cvd, 5)` == "yes"', cache=False)
    assert answer.provenance.patients == np.sum((cvd.status == 1) & (cvd.time > 0) & (cvd.time <= 5))
    with pytest.raises(UserError, match="wrong count of numbers"):
        with_recipes(simulated, Subgroup(where=("`within(cvd, 1, 2, 3)` > 0",)))


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        ({}, "needs a “kind”"),
        ({"kind": "sumary"}, "Did you mean “summary”"),
        ({"kind": "survival", "horizn": 3}, "Did you mean “horizon”"),
        ({"kind": "survival", "horizon": -1}, "“horizon” can't be -1"),
        ({"kind": "baseline", "variables": ["nothing"]}, "no variable or block called “nothing”"),
    ],
)
def test_a_wrong_question_gets_a_sentence(simulated, question, complaint):
    with pytest.raises(UserError, match=complaint):
        ask(simulated, question)
