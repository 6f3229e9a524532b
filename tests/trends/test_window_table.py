from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from analytics import NotEnoughData, Subgroup, UserError, ask, open_study
from analytics.questions import with_recipes
from analytics.stats.clustered import BinTest, equal_count_bins, rate_interval
from analytics.stats.intervals import wilson


def trends(study, group="All", **fields):
    return ask(study, {"kind": "trends", **fields}, group, cache=False)


def test_the_risk_group_gives_the_known_figures(stulong):
    answer = trends(stulong, "RG")
    tests, rates = answer.tables["tests"].set_index(["variable", "window"]), answer.tables["rates"]
    assert len(tests) == 27
    assert tests.loc["systolic", 5][["patients", "windows", "cases", "case_windows"]].tolist() == [588, 5582, 122, 126]
    assert rates["case_windows"][:5].tolist() == [21, 18, 25, 22, 40]
    assert tests["z"]["systolic"].round(1).tolist() == [2.5, 0.8, -0.7]
    assert tests["z"][[("bmi", 5), ("bmi", 10), ("hdl", 5)]].round(1).tolist() == [-0.6, 1.9, -0.5]
    assert round(tests["z_age"]["systolic", 5], 1) == 2.1
    assert answer.tables["visit_count"].round(2).loc[0, ["auc", "without_visits"]].tolist() == [0.36, 61]
    assert answer.headline.startswith("No slope is shown to foretell")


def test_about_one_test_in_twenty_is_significant_with_no_effect(cohort_of):
    answers = [
        trends(cohort_of(seed, measurements=25), variables=[f"x{i}" for i in range(25)], windows=[5], horizon=5)
        for seed in range(16)
    ]
    tests = pd.concat([answer.tables["tests"] for answer in answers])
    assert (tests[["p", "p_age", "p_any_shape"]] < 0.05).mean().between(0.025, 0.075).all()
    assert sum((answer.tables["tests"]["p_adjusted"] < 0.05).any() for answer in answers) <= 3


def test_the_number_of_visits_fools_the_global_approach_and_not_the_windows(cohort_of):
    answer = trends(cohort_of(1, patients=3000, measurements=9), windows=[3, 5])
    assert (answer.tables["global"]["p_adjusted"] < 0.05).all()
    assert answer.tables["tests"]["p_adjusted"].min() > 0.05
    assert (answer.tables["tests"]["p_any_shape"] < 0.05).sum() <= 3
    assert answer.tables["visit_count"]["high"][0] < 0.2


def test_a_planted_slope_is_found_and_no_other(simulated):
    tests = trends(simulated, windows=5).tables["tests"]
    assert tests["variable"][tests["p_age_adjusted"] < 0.05].tolist() == ["systolic"]


def test_the_sentence_rests_on_the_age_adjusted_test(cohort_of):
    (cell,) = trends(cohort_of(2, patients=2000, slope_by_age=0.1), windows=5).tables["tests"].itertuples()
    assert cell.z > 4 > 2 > abs(cell.z_age)
    assert "no clear trend" in cell.finding


def test_the_score_test_equals_that_of_generalised_estimating_equations():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(300), 4)
    bins, age = random.integers(0, 5, 300)[patient], random.normal(size=1200)
    case = random.random(1200) < 1 / (1 + np.exp(1 - 0.15 * bins - age - random.normal(size=300)[patient]))
    full, null = (
        sm.GEE(case.astype(float), sm.add_constant(np.column_stack(columns)), patient, family=sm.families.Binomial())
        for columns in ([age, bins], [age])
    )
    assert BinTest.of(bins, case, patient, age).z ** 2 == pytest.approx(
        full.compare_score_test(null.fit())["statistic"], rel=1e-4
    )


def test_a_rare_bin_that_happens_to_hold_no_case_proves_nothing():
    bins, case = np.repeat([2, 4], [980, 20]), np.arange(1000) < 30
    assert abs(BinTest.of(bins, case, np.arange(1000)).z) < 1


def test_copies_of_a_patients_window_do_not_narrow_the_interval():
    case = np.arange(200) < 30
    assert rate_interval(np.repeat(case, 6), np.repeat(np.arange(200), 6)) == pytest.approx(wilson(30, 200))


def test_ties_share_a_bin():
    assert equal_count_bins(np.array([-1, 0.3, 0.1 + 0.2, *[0.3] * 6, 2]), 5).tolist() == [0, *[2] * 8, 4]


def test_the_global_figures_equal_scipys(cohort_of):
    study = cohort_of(3)
    tables, case = trends(study).tables, study.event("onset").incident
    visits, rates = np.bincount(study.visits["patient"]), tables["global_rates"]
    wins = stats.mannwhitneyu(visits[case], visits[~case]).statistic
    assert tables["visit_count"]["auc"][0] == pytest.approx(wins / case.sum() / (~case).sum())
    counts = [rates["cases"], rates["patients"] - rates["cases"]]
    assert tables["global"]["p"][0] == pytest.approx(stats.chi2_contingency(counts).pvalue)


@pytest.mark.parametrize("fields", [{}, {"unit": "years", "missing": "interpolate", "lag": 6, "aggregate": "sd"}])
def test_a_bar_selects_exactly_its_patients(simulated, fields):
    tables = trends(simulated, "RG", variables="hdl", windows=5, **fields).tables
    for bar in (*tables["rates"].itertuples(), *tables["global_rates"].itertuples()):
        chosen = Subgroup(group="RG", where=[bar.condition])
        assert chosen.members(with_recipes(simulated, chosen)).sum() == bar.patients


def test_what_is_left_out_is_counted(study_of):
    visits = {"patient": [0, 0, 0, 1, 1, 2, 2, 2], "time": [0, 1, 1, 0, 1, 2, 2, 2], "x": range(8)}
    study = study_of([9, 9, 9, np.nan], [0, 0, 0, 0], visits, age=[50.0] * 4)
    study = replace(study, about=study.about.model_copy(update={"visit_repairs": {"were out of order": 2}}))
    answer = trends(study)
    (cell,), notes = answer.tables["tests"].itertuples(), " ".join(note.text for note in answer.notes)
    assert (cell.windows, cell.cases, cell.patients_too_few_values, cell.windows_undefined) == (1, 0, 1, 1)
    assert np.isnan([cell.z, cell.p_adjusted]).all()
    assert answer.headline.startswith("Nobody here had onset")
    for counted in ("1 patient with no follow-up", "2 visits were out of order", "3 visits had the date"):
        assert counted in notes


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"windows": [2]}, "at least 3"),
        ({"windows": [4.5]}, "whole number"),
        ({"windows": [-1], "unit": "years"}, "longer than 0"),
        ({"horizon": 0}, "horizon"),
        ({"variables": ["chest_pain"]}, "no order"),
        ({"event": "cdv"}, "no event called"),
    ],
)
def test_a_mistake_gets_a_sentence(simulated, fields, advice):
    with pytest.raises(UserError, match=advice):
        trends(simulated, **fields)


@pytest.mark.parametrize("kind", ["trends", "windows", "trajectories", "before_event", "ordinal_rules", "cox"])
def test_a_flat_table_is_told_what_it_lacks(kind):
    with pytest.raises(NotEnoughData, match="This study has no"):
        ask(open_study(pd.DataFrame({"x": np.arange(30.0)})), {"kind": kind}, cache=False)
