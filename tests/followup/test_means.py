from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats import weightstats
from statsmodels.stats.multitest import multipletests

import analytics
from analytics.errors import NotEnoughData, UserError
from analytics.followup.differences import paired_test, verdict, welch_test

# Cushny and Peebles's extra hours of sleep, which Student analysed; the expected figures are R's t.test.
DRUG_1 = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
DRUG_2 = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def ask(data, kind, **fields):
    return analytics.ask(analytics.open_study(pd.DataFrame(data)), {"kind": kind, **fields}, cache=False)


def cautions(answer):
    return " ".join(note.text for note in answer.notes if note.level == "caution")


def test_the_paired_test_gives_students_result():
    answer = ask({"a": [*DRUG_1, 1, np.nan], "b": [*DRUG_2, np.nan, 1]}, "paired", first="a", second="b")
    test = answer.tables["tests"].iloc[0]
    assert (test["pairs"], test["incomplete"], test["df"]) == (10, 2, 9)
    expected = [1.58, 4.0621, 0.002833, 0.7001, 2.4599]
    assert list(test[["difference", "t", "p", "low", "high"]]) == pytest.approx(expected, rel=1e-4)
    assert answer.headline == "In 10 patients, b minus a averages 1.6 (95% CI 0.7 to 2.5; p = 0.003)."
    assert answer.tables["histogram"]["count"].sum() == 10


def test_welchs_test_gives_the_textbook_result():
    data = {"sleep": [*DRUG_1, *DRUG_2, 9], "drug": ["one"] * 10 + ["two"] * 10 + [None]}
    answer = ask(data, "welch", variable="sleep", split='drug == "one"')
    test = answer.tables["test"].iloc[0]
    expected = [-1.8608, 17.776, 0.07939, -3.36548, 0.20548]
    assert list(test[["t", "df", "p", "low", "high"]]) == pytest.approx(expected, rel=1e-4)
    assert "does not show equivalence" in answer.headline
    assert any("side is unknown: 1 patient" in note.text for note in answer.notes)


@given(st.integers(0, 1000), st.integers(2, 40), st.floats(0.05, 3))
def test_equivalence_agrees_with_statsmodels_and_with_the_90_percent_interval(seed, n, margin):
    one, other = np.random.default_rng(seed).normal([[0], [0.3]], [[1], [2]], (2, n))
    paired, welch = paired_test(one - other, margin), welch_test(one, other, margin)
    assert paired["p_equivalence"] == pytest.approx(weightstats.ttost_paired(one, other, -margin, margin)[0])
    assert welch["p_equivalence"] == pytest.approx(weightstats.ttost_ind(one, other, -margin, margin, "unequal")[0])
    for test in (paired, welch):
        assert (test["p_equivalence"] < 0.05) == (-margin < test["low_90"] and test["high_90"] < margin)


@pytest.mark.parametrize(
    ("p", "p_equivalence", "expected"),
    [
        (0.01, np.nan, "different"),
        (0.6, np.nan, "inconclusive"),
        (0.6, 0.2, "inconclusive"),
        (0.6, 0.01, "equivalent"),
        (0.01, 0.01, "different, but within the margin"),
        (np.nan, np.nan, "not testable"),
    ],
)
def test_verdicts(p, p_equivalence, expected):
    assert verdict(p, p_equivalence) == expected


def test_a_constant_difference_is_not_tested():
    answer = ask({"a": [5.2, 4.0, 7.7], "b": [5.3, 4.1, 7.8]}, "paired", first="a", second="b", margin=1)
    assert answer.tables["tests"][["p", "p_equivalence"]].isna().all(axis=None)
    assert "can't be tested" in answer.headline


def test_rest_and_stress_are_paired_by_name_and_adjusted(real_data):
    scans = pd.read_csv(real_data / "spectf.csv")
    tests = ask(scans, "paired", margin=2).tables["tests"]
    regions = [(scans[f"roi{i}_stress"], scans[f"roi{i}_rest"]) for i in range(1, 23)]
    p = [weightstats.DescrStatsW(stress - rest).ttest_mean()[1] for stress, rest in regions]
    assert list(tests["difference"]) == pytest.approx([(stress - rest).mean() for stress, rest in regions])
    assert list(tests["p_adjusted"]) == pytest.approx(multipletests(p, method="holm")[1])


def test_change_since_entry_takes_the_nearest_visit_within_a_year(simulated):
    changes = []
    for row, visits in simulated.visits[["patient", "time", "systolic"]].dropna().groupby("patient"):
        gap = (visits["time"] - 5).abs()
        if gap.min() <= 1:
            changes.append(visits["systolic"][gap.idxmin()] - simulated.patients["systolic"].iloc[row])
    answer = analytics.ask(simulated, {"kind": "paired", "first": "systolic", "year": 5}, cache=False)
    test = answer.tables["tests"].iloc[0]
    assert (test["pairs"], test["difference"]) == (len(changes), pytest.approx(np.mean(changes)))
    assert "still attending" in cautions(answer)


def test_the_default_year_moves_to_where_the_visits_are(simulated):
    early = replace(simulated, visits=simulated.visits[simulated.visits["time"].between(2.5, 3.5)])
    later = [
        analytics.ask(study, {"kind": "paired"}, cache=False).tables["tests"]["second"][0]
        for study in (simulated, early)
    ]
    assert later == ["Systolic pressure at year 10", "Systolic pressure at year 4"]


def test_a_rules_patients_stand_against_the_rest_of_their_group(simulated):
    answer = analytics.ask(simulated, {"kind": "welch", "variable": "bmi"}, "RG", where="age >= 48", cache=False)
    men = simulated.patients[simulated.patients["group"].str.startswith("risk")]
    means = men.groupby(men["age"] >= 48)["bmi"].mean()
    assert list(answer.tables["sides"]["mean"]) == pytest.approx([means[True], means[False]])


def test_a_filter_for_known_values_narrows_both_sides(simulated):
    where = "(cholesterol >= 260 or triglycerides >= 200) and known(cholesterol) and known(triglycerides)"
    sides = analytics.ask(simulated, {"kind": "welch", "variable": "age"}, where=where, cache=False).tables["sides"]
    assert sides["known"].sum() == len(simulated.patients.dropna(subset=["cholesterol", "triglycerides"]))


def test_a_group_stands_against_everyone_else(simulated):
    sides = analytics.ask(simulated, {"kind": "welch", "variable": "age"}, "PG", cache=False).tables["sides"]
    assert list(sides["known"]) == [116, 1400 - 116]


@pytest.mark.parametrize("group", ["All", "RG"])
def test_a_bar_leads_to_exactly_its_patients(simulated, group):
    bars = analytics.ask(simulated, {"kind": "welch", "variable": "bmi"}, group, cache=False).tables["histogram"]
    for bar in bars.query("condition != '' and count > 0").iloc[[0, 4, -1]].itertuples():
        answer = analytics.ask(simulated, {"kind": "summary"}, group, where=bar.condition, cache=False)
        assert answer.provenance.patients == bar.count


@pytest.mark.parametrize("kind", ["paired", "welch", "density"])
def test_a_test_confirms_nothing_unless_it_was_planned(simulated, kind):
    suggested, planned = (analytics.ask(simulated, {"kind": kind, "planned": flag}) for flag in (False, True))
    assert "confirms nothing" in cautions(suggested)
    assert "exploratory" in suggested.provenance.methods
    assert "confirms nothing" not in cautions(planned)


@pytest.mark.parametrize(("variable", "circular"), [("cholesterol", True), ("age", False)])
def test_a_measurement_that_defines_the_sides_is_flagged(simulated, variable, circular):
    answer = analytics.ask(simulated, {"kind": "welch", "variable": variable}, "NG", cache=False)
    assert ("by construction" in cautions(answer)) == circular


@pytest.mark.parametrize(
    ("question", "error", "words"),
    [
        ({"kind": "paired", "first": "systolic", "second": "bmi"}, UserError, "needs one unit"),
        ({"kind": "paired", "first": "age", "second": "age"}, UserError, "paired with itself"),
        ({"kind": "paired", "first": "age"}, UserError, "measured only once"),
        ({"kind": "paired", "first": "urine"}, UserError, "holds categories"),
        ({"kind": "paired", "first": ["age", "bmi"], "second": "age"}, UserError, "as many first"),
        ({"kind": "paired", "first": "hdl"}, NotEnoughData, "known for 0 men"),
        ({"kind": "paired", "margin": 0}, UserError, "margin"),
        ({"kind": "welch", "variable": "tea"}, UserError, "holds categories"),
        ({"kind": "welch", "split": "agee > 3"}, UserError, "Did you mean “age”"),
        ({"kind": "welch", "split": "age > 99"}, NotEnoughData, "at least two on each"),
        ({"kind": "density", "x": "age", "y": "age"}, UserError, "on both axes"),
    ],
)
def test_mistakes_get_a_sentence(simulated, question, error, words):
    with pytest.raises(error, match=words):
        analytics.ask(simulated, question, cache=False)


def patients_of_each_bar(study, group="All", **fields):
    bars = analytics.ask(study, {"kind": "paired", **fields}, group, cache=False).tables["histogram"].query("count > 0")
    listed = (
        analytics.ask(study, {"kind": "patients"}, group, where=where, cache=False) for where in bars["condition"]
    )
    return list(bars["count"]), [answer.tables["patients"] for answer in listed]


def test_a_bar_of_changes_selects_as_many_as_it_counts(simulated):
    counts, tables = patients_of_each_bar(simulated, "RG", first="bmi", year=5)
    assert counts == list(map(len, tables))


def test_a_bar_of_differences_selects_its_patients_whatever_the_names():
    study = analytics.open_study(pd.DataFrame({"a - 1, 2": DRUG_1, "b (x, 2)": DRUG_2}))
    counts, tables = patients_of_each_bar(study, first="a - 1, 2", second="b (x, 2)")
    assert counts == list(map(len, tables))
    assert list(tables[-1]["b (x, 2)"]) == [4.6]  # the largest gain
