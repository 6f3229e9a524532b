"""What questions take when they are not told."""

import pandas as pd
import pytest

import analytics
from analytics.study import ALL

ADMINISTRATIVE = {"group", "entry_year"}


def test_the_design_of_the_study_predicts_only_when_named(simulated):
    def predictors(**fields):
        question = {"kind": "classifiers", "target": "cvd", "learners": "naive_bayes", **fields}
        return set(analytics.ask(simulated, question, cache=False).facts["predictors"])

    assert "age" in predictors() and ADMINISTRATIVE.isdisjoint(predictors())
    assert predictors(predictors=["design"]) == ADMINISTRATIVE


def test_the_design_of_the_study_is_in_rules_only_when_named(simulated):
    def searched(**fields):
        return set(analytics.ask(simulated, {"kind": "rules", "max_length": 1, **fields}, cache=False).facts["labels"])

    assert "age" in searched() and ADMINISTRATIVE.isdisjoint(searched())
    assert "group" in searched(antecedent=["group"])


def test_the_mean_of_true_and_false_is_the_share_that_is_true():
    table = pd.DataFrame({"smokes": pd.array([True, False, None, True, True], "boolean"), "town": list("ababa")})
    means = analytics.ask(analytics.open_study(table), {"kind": "summary"}).tables["variables"]["mean"]
    assert means.tolist() == pytest.approx([0.75, float("nan")], nan_ok=True)


@pytest.mark.parametrize(
    "question",
    [
        {"kind": "survival", "compare": "arms"},
        {"kind": "baseline", "compare": "groups"},
        {"kind": "rule_contrast", "antecedent": "age"},
        {"kind": "classifiers_by_group", "target": "smoking_risk", "learners": "naive_bayes"},
    ],
)
def test_an_answer_across_groups_does_not_claim_the_chosen_one(simulated, question):
    source = analytics.ask(simulated, question, "PG", where="age >= 40", cache=False).provenance
    assert (source.group, source.patients) == (ALL, (simulated.patients["age"] >= 40).sum())


@pytest.mark.parametrize(
    ("time", "status", "safe"),
    [
        ("time", "DEATH_EVENT", []),
        ("futime", "status", []),
        ("TIMECVD", "CVD", []),
        ("smoking_years", "smoking", ["smoking_years", "smoking"]),
    ],
)
def test_follow_up_in_a_flat_table_is_no_predictor(time, status, safe):
    columns = {"end_diastolic_volume": range(90, 130, 2), time: range(5, 405, 20), status: [0, 1] * 10}
    study = analytics.open_study(pd.DataFrame(columns).assign(ill=["no", "yes"] * 10))
    assert study.safe_predictors("ill") == ["end_diastolic_volume", *safe]


def test_a_flat_tables_outcome_can_still_be_predicted():
    table = pd.DataFrame({"age": range(40, 80), "futime": range(400, 0, -10), "death": [0] * 20 + [1] * 20})
    study = analytics.open_study(table)
    scores = analytics.ask(study, {"kind": "classifiers", "learners": "naive_bayes"})
    assert (scores.facts["target"], scores.facts["predictors"]) == ("death", ["age"])
    rules = analytics.ask(study, {"kind": "rules"}).tables["rules"]
    assert len(rules) and not rules["antecedent_where"].str.contains("futime").any()


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ("fate colour place", "fate"),
        ("fate colour size", "fate"),
        ("colour place fate", "fate"),
        ("sex fate size", "fate"),
        ("smoker fate size", "fate"),
        ("fate diagnosis size", "diagnosis"),
    ],
)
def test_the_outcome_is_sought_at_either_end(columns, outcome):
    values = {"place": list("abcdefg") * 4, "size": range(100, 128), "colour": list("rgbw") * 7}
    table = pd.DataFrame({name: values.get(name, ["no", "yes"] * 14) for name in columns.split()})
    assert analytics.open_study(table).default_outcome == outcome
