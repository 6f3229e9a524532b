import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analytics
from analytics.study import Subgroup
from analytics.study.simulated import simulated_tables
from analytics.study.stulong import read_stulong, stulong_tables

WITHOUT_EFFECT = ["tea", "coffee", "marital_status", "commute"]


@pytest.fixture(scope="module")
def large():
    """Enough men that a planted effect, or its absence, is beyond doubt."""
    return read_stulong(simulated_tables(seed=3, scale=5))


def ten_year_cvd(study):
    return pd.Series(study.events["cvd"].within(10), index=study.patients.index).astype(float)


def members(study, group):
    return Subgroup(group=group).select(study).patients


def test_it_says_that_it_is_simulated_and_credits_nobody(simulated):
    assert (simulated.about.title, simulated.about.simulated, simulated.about.credit) == ("Simulated cohort", True, "")


def test_a_seed_fixes_every_value(simulated):
    again = read_stulong(simulated_tables(), simulated.about)
    other = read_stulong(simulated_tables(seed=1), simulated.about)
    assert again.fingerprint == simulated.fingerprint != other.fingerprint


def test_sizes_are_the_documented_ones(simulated, large):
    assert [len(members(simulated, group)) for group in ("NG", "RG", "PG")] == [236, 919, 116]
    assert (len(simulated), len(large)) == (1400, 7000)


def test_visits_follow_the_pattern_of_each_group(simulated):
    visits = {group: members(simulated, group)["visit_count"] for group in ("NG", "RG", "PG")}
    assert 10 <= visits["RG"].median() <= 12
    assert (visits["RG"] == 0).any()
    assert (visits["NG"] == 1).mean() > 0.5
    assert visits["PG"].median() <= 2


def test_nobody_is_seen_after_death(simulated):
    assert (simulated.visits["time"] <= simulated.events["death"].time[simulated.visits["patient"]]).all()


def test_groups_follow_the_published_definitions(simulated):
    def has_a_risk(men):
        measured = (men.systolic >= 160) | (men.diastolic >= 95) | (men.cholesterol >= 260) | (men.triglycerides >= 200)
        smokes = men.smoking_ever.isin(["15–20 a day", "over 20 a day"]) & (men.smoking != "stopped over a year ago")
        told = (men.family_risk == "yes") | (men.past_hypertension == "yes")
        return measured | smokes | told | (men.weight > 1.15 * (men.height - 100))

    needed = ["cholesterol", "triglycerides", "smoking", "family_risk", "past_hypertension", "bmi"]
    assert not has_a_risk(members(simulated, "NG")).any()
    assert has_a_risk(members(simulated, "RG").dropna(subset=needed)).all()
    assert simulated.patients.query("past_infarction == 'yes'")["group"].eq("pathological").all()


def test_the_raw_tables_hold_stulongs_traps():
    tables = simulated_tables()
    entry, visits = tables["Entry"], tables["Contr"]
    assert (entry["KOURENI"] == 13).any()
    assert entry["ROKVSTUP"].between(75, 79).all()
    assert (tables["Death"]["ROKUMR"] == 0).any()
    assert isinstance(visits["HDL"].dropna().iloc[0], str)
    assert visits["CHLST"].median() < 10 < entry["CHLST"].median()
    assert visits["MESVYS"].isna().any()


def test_its_columns_are_real_ones(real_data):
    real = stulong_tables(real_data / "stulong.db")
    assert all(set(table) <= set(real[name]) for name, table in simulated_tables(scale=0.1).items())


def test_it_survives_a_folder_of_csv_files(simulated, tmp_path):
    for name, table in simulated_tables().items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    reread = analytics.open_study(tmp_path)
    pd.testing.assert_frame_equal(reread.patients, simulated.patients)
    pd.testing.assert_frame_equal(reread.visits, simulated.visits)


def test_smoking_and_cholesterol_raise_cvd_only_together(large):
    risk = ten_year_cvd(large).groupby([large.patients.smoking_risk, large.patients.cholesterol_risk]).mean()
    assert risk["yes", "yes"] > 3 * risk["no", "no"]
    assert [risk["yes", "no"], risk["no", "yes"]] == pytest.approx([risk["no", "no"]] * 2, abs=0.04)


def test_the_conjunction_stands_out_in_the_default_cohort(simulated):
    men = simulated.patients
    table = pd.crosstab((men.smoking_risk == "yes") & (men.cholesterol >= 260), ten_year_cvd(simulated))
    assert stats.fisher_exact(table).pvalue < 1e-10


@pytest.mark.parametrize(
    ("measurement", "rises"), [("systolic", True), ("diastolic", False), ("cholesterol", False), ("bmi", False)]
)
def test_only_systolic_pressure_climbs_before_onset(simulated, measurement, rises):
    cvd, seen = simulated.events["cvd"], simulated.examinations.dropna(subset=measurement)
    before = seen[seen["time"] < cvd.time[seen["patient"]]]
    change = before.assign(change=before.groupby("patient")[measurement].diff(4)).groupby("patient")["change"].last()
    case = cvd.incident[change.index]
    test = stats.ttest_ind(change[case], change[~case], nan_policy="omit")
    assert test.statistic > 5 if rises else abs(test.statistic) < 2.5


def test_education_predicts_activity_at_work(simulated):
    table = pd.crosstab(simulated.patients["education"], simulated.patients["work_activity"]).to_numpy()
    assert table.max(axis=1).sum() / table.sum() > table.sum(axis=0).max() / table.sum() + 0.15


@pytest.mark.parametrize("name", WITHOUT_EFFECT)
def test_some_variables_have_no_effect(large, name):
    outcomes = ten_year_cvd(large), large.events["death"].incident, large.patients["group"]
    p = [stats.chi2_contingency(pd.crosstab(large.patients[name], outcome)).pvalue for outcome in outcomes]
    assert np.min(p) > 0.005
