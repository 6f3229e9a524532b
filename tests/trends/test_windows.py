from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics import UserError, ask
from analytics.questions import RECIPES
from analytics.study.recipes import derive
from analytics.trends import landmark_variables
from analytics.trends.windows import Series, sliding

# Months since the visit before, which may be none, and a value, which may be missing.
VISITS = st.lists(st.tuples(st.integers(0, 30), st.none() | st.integers(80, 200)), max_size=14)
DESIGNS = st.tuples(
    st.integers(3, 6), st.sampled_from(["examinations", "years"]), st.sampled_from(["shift", "interpolate"])
)


def series_of(patients):
    rows = [
        (number, months / 12, value)
        for number, visits in enumerate(patients)
        for months, (_, value) in zip(np.cumsum([gap for gap, _ in visits]), visits, strict=True)
    ]
    patient, time, value = np.array(rows, dtype=float).reshape(-1, 3).T.copy()
    return Series(patient.astype(np.int64), time, value)


def filled(time, value):
    known = np.flatnonzero(~np.isnan(value))
    for row, own in enumerate(value):
        before, after = known[known <= row][-1], [*known[known >= row], None][0]
        if after is None or time[after] == time[before]:
            yield value[before]
        else:
            yield own if before == after else np.interp(time[row], time[[before, after]], value[[before, after]])


def by_numpy(time, value, length, unit, missing):
    """Each window from the patient's history up to its end, and nothing more."""
    kept = ~np.isnan(value) if missing == "shift" else np.cumsum(~np.isnan(value)) > 0
    time, value = time[kept], value[kept]
    for stop in range(1, len(time) + 1):
        t, y = time[:stop], np.array(list(filled(time[:stop], value[:stop])))
        back = np.round((t[-1] - t) * 12) if unit == "years" else np.arange(stop)[::-1]
        reach = length * 12 if unit == "years" else length - 1
        inside = back <= reach
        if back[0] >= reach and np.isfinite(value[:stop][inside]).sum() >= 3:
            t, y = t[inside], y[inside]
            line = np.polyfit(t, y, 1) if np.ptp(t) else (np.nan, np.nan)
            yield y.mean(), y.std(ddof=1), *line, np.corrcoef(t, y)[0, 1] if np.ptp(t) and np.ptp(y) else np.nan


@given(st.lists(VISITS, max_size=4), DESIGNS)
def test_aggregates_equal_numpys_fit(patients, design):
    series = series_of(patients)
    owns = [series.take(series.patient == number) for number in range(len(patients))]
    expected = [row for own in owns for row in by_numpy(own.time, own.value, *design)]
    np.testing.assert_allclose(sliding(series, *design).aggregates.T, np.reshape(expected, (-1, 5)), atol=1e-7)


@given(VISITS, VISITS, DESIGNS)
def test_later_visits_never_change_a_window(earlier, later, design):
    before, after = (sliding(series_of([visits]), *design).aggregates for visits in (earlier, earlier + later))
    np.testing.assert_array_equal(after[:, : before.shape[1]], before)


def test_a_flat_series_has_a_gradient_of_exactly_zero():
    windows = sliding(series_of([[(7, 26.3)] * 6]), 5)
    assert windows["gradient"].tolist() == windows["sd"].tolist() == [0, 0]
    assert np.isnan(windows["correlation"]).all()


@pytest.fixture
def four_patients(study_of):
    """Seen yearly to year 7: onset at 6, lost at 7, dead of something else at 9, and affected at entry."""
    patient, time = np.divmod(np.arange(32), 8)
    return study_of([6, 7, 9, 0], [1, 0, 2, 1], {"patient": patient, "time": time, "x": time**2}, age=[50.0] * 4)


@pytest.mark.parametrize(
    ("design", "ends", "cases"),
    [
        ({}, {"p0": [2, 3, 4, 5], "p1": [2, 3, 4, 5], "p2": [2, 3, 4, 5]}, [5]),
        ({"horizon": 2}, {"p0": [2, 3, 4, 5], "p1": [2, 3, 4, 5], "p2": [2, 3, 4, 5]}, [4, 5]),
        ({"lag": 12}, {"p0": [2, 3, 4], "p1": [2, 3, 4], "p2": [2, 3, 4]}, [4]),
        ({"take": "first"}, {"p0": [2], "p1": [2], "p2": [2]}, []),
        ({"take": "first", "horizon": 6}, {"p0": [2]}, [2]),
        ({"take": "last"}, {"p0": [5], "p1": [5], "p2": [5]}, [5]),
    ],
)
def test_windows_end_before_onset_and_need_a_known_outcome(four_patients, design, ends, cases):
    study = replace(four_patients, events={"onset": replace(four_patients.events["onset"], found_at_visits=True)})
    windows = ask(study, {"kind": "windows", "window": 3, **design}, cache=False).tables["windows"]
    assert windows.groupby("patient")["end"].agg(list).to_dict() == ends
    assert windows["end"][windows["case"]].tolist() == cases
    assert windows["onset_in_year"].dropna().tolist() == [6 - end for end in ends["p0"]]


def test_follow_up_that_needs_no_visits_lasts_until_a_competing_death(four_patients):
    windows = ask(four_patients, {"kind": "windows", "window": 3}, cache=False).tables["windows"]
    assert windows.query("patient == 'p2'")["end"].tolist() == [2, 3, 4, 5, 6, 7]


def test_a_landmark_feature_sees_only_the_first_years(four_patients):
    values = derive(four_patients, ["gradient(x, 4)", "mean(x, 8)", "sd(x, 1)"], RECIPES).patients
    assert values["gradient(x, 4)"].tolist() == pytest.approx([np.polyfit(range(5), np.arange(5) ** 2, 1)[0]] * 4)
    assert values["mean(x, 8)"].notna().tolist() == [False, False, True, False]
    assert values["sd(x, 1)"].isna().all()


def test_a_landmark_feature_counts_only_those_still_at_risk(simulated):
    answer = ask(simulated, {"kind": "cox", "covariates": ["gradient(systolic, 5)"]}, cache=False)
    known = derive(simulated, ["gradient(systolic, 5)"], RECIPES).patients["gradient(systolic, 5)"].notna()
    assert answer.facts["patients"] == (known & (simulated.event("cvd").time > 5)).sum()


def test_every_offered_landmark_variable_can_be_derived(simulated):
    offered = landmark_variables(simulated, 5)[::7]
    derived = derive(simulated, [each.name for each in offered], RECIPES)
    assert [derived.variable(each.name) for each in offered] == offered


@pytest.mark.parametrize(
    ("name", "advice"),
    [("gradient(systolic, 0)", "after entry"), ("mean(chest_pain, 5)", "no order"), ("sd(sistolic, 5)", "systolic")],
)
def test_a_wrong_recipe_gets_a_sentence(simulated, name, advice):
    with pytest.raises(UserError, match=advice):
        derive(simulated, [name], RECIPES)
