import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.datasets import load_iris

import analytics
from analytics import UserError
from analytics.explain.neighbours import mapped
from analytics.explain.uncertainty import visit_spread
from analytics.explain.wording import chance_text
from analytics.models.learner import Learner
from analytics.study import About, Study, Variable
from components.pages.patient.case import PATIENT
from components.widgets import Drawing, Shown

ALL_PARTS = ["why", "visits", "what_if", "similar", "opinions"]
ONE_RULE = {"max_conditions": 1}


def explain(study, where=(), group="All", **fields):
    return analytics.ask(study, {"kind": "patient", **fields}, group, where=where)


def of_class(answer, name):
    return answer.tables["classes"].set_index("class").loc[name]


def test_noise_and_risk_are_told_apart(planted):
    answer = explain(planted, values={"marker": 75}, spreads={"marker": 5}, **ONE_RULE)
    threshold, ill = answer.tables["stretches"]["start"].iloc[0], of_class(answer, "yes")
    assert threshold == pytest.approx(69.5, abs=1.5)
    assert ill["closed_form"] == pytest.approx(norm(75, 5).sf(threshold))
    assert ill["monte_carlo"] == pytest.approx(ill["closed_form"], abs=4 * ill["monte_carlo_error"])
    assert ill["risk_low"] < 0.6 < ill["risk_high"]
    assert ill["base_rate"] == pytest.approx((planted.patients["ill"] == "yes").mean())
    assert f"marker ≥ {threshold:g} (here 75" in answer.facts["paragraph"]
    assert f"would stand {ill['chance']:.0%} of the time" in answer.facts["paragraph"]


@pytest.mark.parametrize(("marker", "ruled_out"), [(10, ["yes"]), (67, []), (95, [])])
def test_a_class_is_ruled_out_only_beyond_both_noise_and_risk(planted, marker, ruled_out):
    classes = explain(planted, values={"marker": marker}, **ONE_RULE).tables["classes"]
    assert classes["class"][classes["ruled_out"]].tolist() == ruled_out


def test_the_curves_follow_the_normal_law(planted):
    answer = explain(planted, values={"marker": 75}, spreads={"marker": 5}, **ONE_RULE)
    threshold = answer.tables["stretches"]["start"].iloc[0]
    by_value, by_scale = (answer.tables[name].query("`class` == 'yes'") for name in ("by_value", "by_uncertainty"))
    assert by_value["chance"].tolist() == pytest.approx(norm(by_value["value"], 5).sf(threshold))
    assert by_scale["chance"].tolist() == pytest.approx([1, *norm(75, 5 * by_scale["scale"][1:]).sf(threshold)])


def test_a_patient_is_scored_by_a_model_that_never_saw_them(planted):
    """One nearest neighbour repeats the outcome of everyone it trained on, and here it has only noise to go by."""
    fields = {"learner": "knn", "predictors": ["other"], "parts": []}
    held_out = analytics.ask(planted, {"kind": "patient_model", "learner": "knn", "predictors": ["other"]})
    patients = held_out.tables["patients"].query("actual == 'yes'").head(25)
    verdicts = [explain(planted, patient=each, **fields).facts["verdict"] for each in patients["patient"]]
    assert verdicts == patients["says"].tolist()
    assert verdicts.count("yes") < 12


def test_a_patient_s_own_outcome_is_left_out_of_the_risk(planted):
    patients = analytics.ask(planted, {"kind": "patient_model"}).tables["patients"].set_index("patient")
    answer = explain(planted)
    others = patients.drop(answer.facts["patient"]).query("says == 'yes'")
    assert of_class(answer, "yes")[["peers", "risk"]].tolist() == pytest.approx(
        [len(others), (others["actual"] == "yes").mean()]
    )


@pytest.mark.parametrize("order", ["doubt", "score", "listed"])
def test_stepping_meets_each_patient_of_the_subgroup_once_and_fits_nothing(planted, order, monkeypatch):
    explain(planted)
    monkeypatch.setattr(Learner, "fit", None)
    met = [explain(planted, "marker == 70", order=order, parts=[]).facts]
    while met[-1]["next"]:
        met.append(explain(planted, "marker == 70", order=order, parts=[], patient=met[-1]["next"]).facts)
    assert sorted(each["patient"] for each in met) == sorted(planted.patients.query("marker == 70").index)
    assert [each["previous"] for each in met] == ["", *(each["patient"] for each in met[:-1])]


def test_nothing_private_is_written(planted, workspace):
    explain(planted)
    before = sorted(workspace.rglob("*"))
    assert not explain(planted, patient="case-7", values={"marker": 71.2345}).cached
    assert sorted(workspace.rglob("*")) == before


def test_a_typed_case_s_explanation_names_nobody(planted):
    answer = explain(planted, values={"marker": 75})
    assert answer.patient_level == ("neighbours",)
    assert "case-" not in str(answer.facts)
    assert set(explain(planted).patient_level) == set(explain(planted).tables)


def test_an_unknown_value_is_allowed_and_a_wild_one_flagged(planted):
    unknown = explain(planted, patient="case-7", values={"marker": ""}, **ONE_RULE)
    assert of_class(unknown, "yes")["chance"] == pytest.approx(0.31, abs=0.04)
    assert "not knowing marker" in unknown.facts["paragraph"]
    wild = explain(planted, values={"marker": 250})
    assert "250 is outside the study's range (0 to 100)" in wild.notes[0].text


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        *(({"values": {"marker": each}}, "must be a number") for each in ("abc", "5,5", "nan", "inf", True, [1])),
        ({"values": {"site": "west"}}, "no category"),
        ({"values": {"markr": 1}}, "Did you mean “marker”"),
        ({"spreads": {"marker": -1}}, "greater than or equal to 0"),
        ({"spreads": {"site": 1}}, "can't have a spread"),
        ({"patient": "nobody"}, "Nobody in this study"),
        ({"vary": "ill"}, "no predictor"),
        ({"target": "marker"}, "is a number"),
        ({"learner": "ensemble"}, "no learner"),
    ],
)
def test_mistakes_get_a_sentence(planted, fields, complaint):
    with pytest.raises(UserError, match=complaint):
        explain(planted, **fields)


def test_a_model_without_rules_is_explained_by_what_sways_it(planted):
    answer = explain(planted, values={"marker": 95, "other": 0, "site": "north"}, learner="logistic")
    assert answer.tables["influence"]["variable"].iloc[0] == "marker"
    assert np.isnan(of_class(answer, "yes")["closed_form"])
    assert "raised by marker (95)" in answer.facts["paragraph"]


@pytest.mark.parametrize(("error", "least", "most"), [(0, 0, 0.02), (7, 0.03, 0.08)])
def test_fitted_uncertainty_finds_a_planted_error(error, least, most):
    """A rule's bound lies at one of 63 cuts, which are 1.6% of the range apart, so even no error is fitted as some."""
    rng = np.random.default_rng(0)
    truth = rng.uniform(0, 100, 900)
    table = pd.DataFrame({"marker": rng.normal(truth, error), "ill": np.where(truth > 50, "yes", "no")})
    shares = analytics.ask(analytics.open_study(table), {"kind": "patient_model", **ONE_RULE}).facts["fitted_shares"]
    assert least <= min(shares) <= max(shares) <= most


def test_the_spread_between_visits_finds_a_planted_error():
    rng, level = np.random.default_rng(0), Variable(name="level", label="Level", kind="numeric")
    values = rng.normal(rng.normal(100, 30, 500).repeat(4), 6)
    visits = pd.DataFrame({"patient": np.arange(500).repeat(4), "time": np.tile([0.0, 1, 2, 3], 500), "level": values})
    study = Study(About(title=""), pd.DataFrame(index=range(500)), {}, visits, {"level": level})
    assert visit_spread(study, "level") == pytest.approx(6, rel=0.06)


def test_the_map_recovers_a_plane():
    points = np.random.default_rng(0).normal(size=(30, 2))
    found, stress = mapped(cdist(points, points))
    assert cdist(found, found) == pytest.approx(cdist(points, points), abs=1e-6)
    assert stress < 1e-6


def test_neighbours_are_the_nearest_others(planted):
    answer = explain(planted, patient="case-7", predictors=["marker"], neighbours=30)
    gaps = (planted.patients["marker"] - planted.patients["marker"]["case-7"]).abs().drop("case-7")
    assert gaps[answer.tables["neighbours"]["patient"]].tolist() == sorted(gaps)[:30]


def test_second_opinions(planted):
    answer = explain(planted, values={"marker": 97, "other": 0, "site": "north"}, parts=["opinions"])
    votes, prototypes = answer.tables["votes"], answer.tables["prototypes"]
    assert votes.query("says == 'yes'")["precision"].between(0.45, 0.8).sum() >= 4
    assert f"at {votes['chance'].mean():.0%}" in answer.facts["votes"]
    assert prototypes["actual"].tolist() == planted.patients["ill"][prototypes["patient"]].tolist()
    assert prototypes["actual"].iloc[0] == "yes"


def test_visits_stand_against_the_group_s_percentiles(simulated):
    answer = explain(simulated, group="NG", parts=["visits"])
    own = simulated.visits[simulated.visits["patient"] == simulated.patients.index.get_loc(answer.facts["patient"])]
    drawn = answer.tables["visits"].query("variable == 'systolic' and years > 0")
    assert drawn["value"].tolist() == own["systolic"].dropna().tolist()
    normal = simulated.take(simulated.group("NG").condition.holds(simulated.patients))
    fifth = normal.visits[normal.visits["time"].round() == 5].groupby("patient")["systolic"].mean().dropna()
    band = answer.tables["bands"].query("variable == 'systolic' and years == 5").iloc[0]
    assert band[["p10", "median", "p90"]].tolist() == pytest.approx(np.percentile(fifth, [10, 50, 90]))


def test_each_visit_is_judged_as_if_it_had_been_typed(simulated):
    fields = {"predictors": ["cholesterol"], **ONE_RULE}
    answer = explain(simulated, parts=["visits"], **fields)
    visit = answer.tables["visits"].query("variable == 'cholesterol'").iloc[3]
    typed = explain(simulated, patient=answer.facts["patient"], values={"cholesterol": visit["value"]}, **fields)
    then = answer.tables["by_visit"].query("years == @visit.years")
    assert then["chance"].tolist() == pytest.approx(typed.tables["classes"]["chance"].tolist())


@pytest.mark.parametrize("group", ["NG", "RG", "PG"])
def test_stulong_opens_on_a_real_rule(stulong, group):
    answer = explain(stulong, group=group)
    assert "because rule" in answer.facts["paragraph"]
    assert of_class(answer, "yes")["base_rate"] < of_class(answer, "yes")["risk_low"] < 0.3


@pytest.fixture(scope="module")
def iris():
    flowers = load_iris(as_frame=True)
    return analytics.open_study(flowers.data.assign(species=flowers.target_names[flowers.target]))


@pytest.mark.parametrize(
    ("study", "fields"),
    [
        ("simulated", {}),
        ("simulated", {"values": {}}),
        ("simulated", {"balanced": False, "target": "stroke", "uncertainty": "fitted"}),
        ("planted", {"parts": ALL_PARTS, "vary": "site"}),
        ("planted", {"learner": "c45", "values": {"site": "north"}}),
        ("planted", {"learner": "logistic"}),
        ("planted", {"learner": "logistic", "values": {}}),
        ("iris", {"scale": 0}),
    ],
)
def test_every_card_can_be_drawn(request, study, fields):
    study = request.getfixturevalue(study)
    answer = explain(study, **fields)
    for view in (view for view in PATIENT.views if view.table in answer.tables):
        body = view.body(Shown(answer, PATIENT.options, study, PATIENT.name))
        assert body is not None
        if isinstance(view, Drawing):
            assert not re.search(r"\b(nan|inf)\b", str(body), re.IGNORECASE)
        assert "nan" not in PATIENT.sentence(view, answer, {}).split()


@pytest.mark.parametrize(
    ("chance", "text"), [(0, "0%"), (0.004, "under 1%"), (0.5, "50%"), (0.996, "over 99%"), (1, "100%")]
)
def test_rounding_makes_no_certainty(chance, text):
    assert chance_text(chance) == text
