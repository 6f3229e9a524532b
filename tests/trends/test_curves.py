import numpy as np
import pytest
from scipy import stats

from analytics import NotEnoughData, ask


def means(study, kind, group="All", **fields):
    answer = ask(study, {"kind": kind, **fields}, group, cache=False)
    return answer.tables["means"].set_index(["series", "x"]).sort_index()


def test_a_patient_counts_once_at_a_point(study_of):
    visits = {"patient": [0, 0, 1, 2, 3, 4], "time": [3.8, 4.2, 4, 4, 4, 4], "x": [0, 20, 1, 2, 3, 4]}
    visits = {name: [*values, value] for (name, values), value in zip(visits.items(), (4, 30, 0), strict=True)}
    point = means(study_of([40] * 5, [0] * 5, visits, age=[50.0] * 5), "trajectories").loc["All", 4]
    own = [10, 1, 2, 3, 4]
    assert point[["patients", "mean"]].tolist() == pytest.approx([5, 4])
    assert point[["low", "high"]].tolist() == pytest.approx(stats.ttest_1samp(own, 0).confidence_interval())


def test_entry_is_the_first_point_of_each_group(stulong):
    at_entry = means(stulong, "trajectories", variables="cholesterol").xs(0, level="x").round(2)
    assert at_entry.loc[["NG", "RG", "PG"], "mean"].tolist() == [211.19, 241.46, 246.60]


@pytest.mark.parametrize(("axis", "inside"), [("years", (0, 30)), ("age", (30, 85)), ("calendar", (1974, 2003))])
def test_each_axis_is_on_its_own_scale(simulated, axis, inside):
    places = means(simulated, "trajectories", "RG", variables="bmi", axis=axis).reset_index()
    assert places["x"].between(*inside).all()
    assert set(places["series"]) == {"RGI", "RGC"}


def test_other_units_convert_values_and_thresholds(simulated):
    question = {"kind": "trajectories", "variables": "cholesterol", "individuals": 3}
    usual, other = (ask(simulated, question | {"other_units": each}, cache=False) for each in (False, True))
    assert other.facts["measurements"][0]["unit"] == "mmol/L"
    assert other.facts["measurements"][0]["cuts"] == pytest.approx([5.17, 6.72], abs=0.01)
    np.testing.assert_allclose(usual.tables["means"]["mean"], 38.67 * other.tables["means"]["mean"])
    assert other.tables["individuals"].groupby("series")["patient"].nunique().tolist() == [3, 3, 3]
    assert other.patient_level == ("individuals",)


@pytest.mark.parametrize("question", [{"kind": "before_event"}, {"kind": "trajectories", "by": "outcome"}])
def test_nothing_from_onset_or_later_is_used(study_of, question):
    patient, time = np.divmod(np.arange(120), 10)
    visits = {"patient": patient, "time": time, "x": (time >= 6) & (patient < 6)}
    study = study_of([6] * 6 + [9] * 6, [1] * 6 + [0] * 6, visits, age=[50.0] * 12)
    assert means(study, **question)["mean"].eq(0).all()


def test_others_are_averaged_over_every_case_that_they_could_match(study_of):
    random = np.random.default_rng(0)
    until, case = random.uniform(3, 12, 60), np.arange(60) < 20
    patient, time = np.nonzero(np.arange(12) < until[:, None])
    value = random.normal(time)
    study = study_of(until, case, {"patient": patient, "time": time, "x": value}, age=[50.0] * 60)
    matched = [~case[patient] & (until[patient] >= onset) & (np.ceil(onset - time) == 2) for onset in until[case]]
    expected = np.mean([value[rows].mean() for rows in matched if rows.any()])
    assert means(study, "before_event")["mean"]["Others", -2] == pytest.approx(expected)


def test_ageing_alone_parts_the_curves_only_under_the_published_alignment(study_of):
    onset = np.random.default_rng(0).uniform(3, 30, 600)
    patient, time = np.nonzero(np.arange(16) < onset[:, None])
    study = study_of(np.minimum(onset, 15), onset < 15, {"patient": patient, "time": time, "x": time}, age=[50.0] * 600)
    matched, last = (means(study, "before_event", align=align)["mean"] for align in ("matched", "last"))
    assert matched["Others", -1] == pytest.approx(matched["Cases", -1])
    assert last["Others", -1] > last["Cases", -1] + 4


def test_the_published_alignment_makes_the_others_three_years_older(stulong):
    cases, others = ask(stulong, {"kind": "before_event", "align": "last"}, "RG", cache=False).tables["ages"][
        "mean_age"
    ]
    assert round(others - cases) == 3


def test_a_lag_drops_the_last_year(simulated):
    assert means(simulated, "before_event", lag=12).reset_index()["x"].max() == -2


def test_too_few_cases_get_a_sentence(simulated):
    with pytest.raises(NotEnoughData, match="0 men here had"):
        ask(simulated, {"kind": "before_event"}, where='`ever(cvd, 0)` == "no"', cache=False)


@pytest.mark.parametrize("kind", ["before_event", "trends"])
def test_choosing_the_cases_alone_is_named_as_hindsight(simulated, kind):
    answer = ask(simulated, {"kind": kind, "variables": "bmi"}, where='`ever(cvd, 0)` == "yes"', cache=False)
    assert "known only afterwards" in answer.notes[0].text
    assert kind == "trends" or answer.headline.startswith("Everyone here had the event")
