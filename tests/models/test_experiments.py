from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import analytics
from analytics import NotEnoughData, UserError
from analytics.core import Context
from analytics.models.association_map import AssociationMap
from analytics.models.catalogue import candidates_for
from analytics.models.classifiers import Classifiers
from analytics.models.disorders import at_visit
from analytics.models.future import usual_horizons
from analytics.models.task import make_task
from analytics.models.validation import in_turn

QUICK = ["naive_bayes", "c45"]


def ask(study, kind="classifiers", group="All", where=(), **fields):
    return analytics.ask(study, {"kind": kind, **fields}, group, where=where, cache=False)


def notes(answer):
    return " ".join(note.text for note in answer.notes)


def test_every_learner_scores_at_chance_on_a_shuffled_target(mixed):
    study = analytics.open_study(mixed.assign(ill=np.random.default_rng(0).permutation(mixed["ill"])))
    answer = ask(study, target="ill")
    assert len(answer.tables["overall"]) == 11
    assert (answer.tables["overall"]["auc"] - 0.5).abs().max() < 0.1
    assert answer.headline.startswith("No learner beats guessing")


@pytest.mark.parametrize("folds", [2, 3, 5])
def test_the_choice_of_learner_is_validated(folds):
    """The best of many subsets of noise looks skilful, and the validated choice does not."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(90, 40))).add_prefix("x").assign(ill=["no", "yes"] * 45)
    answer = ask(analytics.open_study(frame), "subset_search", target="ill", max_size=1, folds=folds)
    assert answer.tables["subsets"]["skill"].max() > max(0.58, answer.facts["validated"]["skill"] + 0.03)
    assert answer.headline.startswith("Of 40 subsets tried, none")


def test_repeats_do_not_narrow_intervals(flat):
    once, often = (ask(flat, target="ill", predictors="x", learners="naive_bayes", repeats=n).tables for n in (1, 4))
    assert often["confusion"].query("learner == 'naive_bayes'")["count"].sum() == 300
    widths = [(each["overall"]["skill_high"] - each["overall"]["skill_low"]).iloc[1] for each in (once, often)]
    assert widths[1] == pytest.approx(widths[0], rel=0.1)


def test_predictors_that_give_the_target_away_stay_out(simulated):
    assert not {"visit_count", "cause_of_death"} & set(make_task(simulated, "cvd").table.names)
    assert not {"weight", "height", "overweight_risk", "group"} & set(make_task(simulated, "bmi").table.names)
    assert "weight" not in make_task(simulated, "bmi", ["body"]).table.names
    forced = make_task(simulated, "bmi", ["weight"])
    assert [note.level for note in forced.notes if "give the target away" in note.text] == ["caution"]


def test_a_trend_predicts_only_what_comes_after_it(simulated):
    fields = {"predictors": "gradient(systolic, 5)", "learners": "naive_bayes"}
    later = ask(simulated, target="cvd", horizon=5, **fields)
    assert later.facts["target"] == "within(cvd, 5, 5)"
    assert "give the target away" not in notes(later)
    assert "give the target away" in notes(ask(simulated, target="within(cvd, 5)", **fields))
    cell = ask(simulated, "future_disorders", targets="cvd", horizons=5, **fields).tables["cells"].iloc[0]
    assert (cell["target"], cell["patients"]) == ("within(cvd, 5, 5)", later.facts["patients"])


def test_a_learner_that_samples_says_so(mixed):
    task = make_task(analytics.open_study(pd.concat([mixed] * 40, ignore_index=True)), "ill")
    candidates = candidates_for(Classifiers(learners=("ssv", "c45")), task)
    assert ("random sample" in candidates["ssv"].caveat, candidates["c45"].caveat) == (True, "")


def test_a_rare_class_and_an_unfit_learner_get_a_sentence_and_the_rest_runs(mixed):
    grade = mixed["ill"].astype(str).mask(mixed.index < 2, "unsure")
    answer = ask(analytics.open_study(mixed.assign(ill=grade)), target="ill", learners=["c45", "linear", "ensemble"])
    assert list(answer.tables["overall"]["learner"]) == ["baseline", "c45"]
    assert answer.facts["patients"] == 298
    for sentence in ("“unsure” (2 patients)", "Linear regression was left out", "The ensemble was left out"):
        assert sentence in notes(answer)


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({"target": "education", "where": 'education == "basic"'}, NotEnoughData, "same for everyone"),
        ({"target": "cvd", "horizon": 90}, NotEnoughData, "shorter horizon"),
        ({"target": "bmi", "learners": "c45"}, NotEnoughData, "can't predict a number"),
        ({"target": "cvd", "learners": "c4.5"}, UserError, "Did you mean “c45”"),
        ({"target": "cdv"}, UserError, "no variable or event"),
        ({"target": "age", "predictors": "age"}, UserError, "No predictor is left"),
        ({"kind": "subset_search", "max_size": 9}, UserError, "Choose fewer"),
        ({"kind": "association_map", "sources": "sozial"}, UserError, "social"),
    ],
)
def test_what_cannot_be_answered_says_why(simulated, fields, error, words):
    with pytest.raises(error, match=words):
        ask(simulated, **fields)


def test_groups_side_by_side_repeat_each_groups_own_scores(simulated):
    fields = {"target": "work_activity", "predictors": "social", "learners": QUICK}
    together, alone = ask(simulated, "classifiers_by_group", **fields), ask(simulated, group="NG", **fields)
    own = together.tables["scores"].query("group == 'NG'").drop(columns="group")
    pd.testing.assert_frame_equal(own, alone.tables["scores"])
    assert list(together.facts["groups"]) == ["NG", "RG", "PG"]


def test_the_map_finds_what_was_planted_and_a_cell_is_its_charts(simulated):
    answer = ask(
        simulated,
        "association_map",
        sources="social",
        targets=["work_activity", "tea", "sugar"],
        learners=[*QUICK, "linear"],
    )
    cells = answer.tables["cells"].set_index(["group", "target"])
    assert set(cells[cells["beats_guessing"]].index.get_level_values("target")) == {"work_activity"}
    opened = (
        ask(simulated, group="RG", target="work_activity", predictors="social", learners=QUICK).tables["best"].iloc[0]
    )
    cell = cells.loc["RG", "work_activity"]
    assert (cell["skill"], cell["optimistic"]) == pytest.approx((opened["validated"], opened["optimistic"]))
    assert len(answer.tables["learners"]) == 3 * (2 + 2 + 1)


def test_the_map_fills_in_as_it_goes(flat):
    filled = []
    context = Context(flat, analytics.Subgroup(), None, in_turn, lambda share, doing, so_far: filled.append(so_far))
    AssociationMap(targets=("ill", "colour"), learners=("naive_bayes",)).answer(context)
    assert [each.tables["cells"]["skill"].count() for each in filled] == [1, 2]


def test_subset_search_names_the_variable_that_carries_the_effect(flat):
    answer = ask(flat, "subset_search", target="ill", predictors=["x", "noise", "colour"])
    variables = answer.tables["variables"]
    assert len(answer.tables["subsets"]) == 7
    assert [label.lower() for label in variables["variable"]] == ["x", "colour", "noise"]
    assert variables["best_without"].iloc[0] < 0.8 < variables["best_with"].iloc[0]


def test_forecasts_account_for_everyone(simulated):
    cells = ask(simulated, "future_disorders", "RG", learners="naive_bayes").tables["cells"]
    reasons = ["already_affected", "dead", "not_measured_then", "never_followed_up", "lost_before_the_horizon"]
    assert len(cells) == 16
    assert (cells[["patients", *reasons]].sum(axis=1) == len(analytics.Subgroup(group="RG").select(simulated))).all()


def test_horizons_follow_the_visits_where_nobody_is_seen_at_ten_years(simulated):
    assert usual_horizons(simulated) == [10, 20]
    visits = pd.DataFrame({"patient": [0, 0, 1, 1, 1], "time": [5.9, 12.1, 3.0, 6.2, 11.8]})
    assert usual_horizons(replace(simulated, visits=visits)) == [6, 12]


def test_a_disorder_is_read_at_the_nearest_visit_within_a_year(simulated):
    flags = pd.Categorical(["yes", "no", "yes", None, "yes"], ["no", "yes"])
    visits = pd.DataFrame(
        {"patient": [0, 0, 1, 2, 2], "time": [9.2, 10.5, 11.1, 10.0, 10.9], "high_cholesterol": flags}
    )
    values = at_visit(replace(simulated, visits=visits), "high_cholesterol", 10)[1]
    assert values.iloc[:3].astype(object).fillna("unknown").tolist() == ["no", "unknown", "yes"]


def test_the_risk_model_selects_planted_predictors(simulated):
    answer = ask(simulated, "risk_model")
    assert answer.tables["selection"]["folds_chosen"].sum() == 9
    assert {"cholesterol", "cholesterol_risk"} & set(answer.tables["selection"]["variable"][:3])
    assert answer.tables["overall"]["beats_guessing"].any()


def test_cause_of_death_counts_only_the_dead(simulated):
    answer = ask(simulated, "cause_of_death", learners="naive_bayes")
    assert answer.facts["patients"] == simulated.patients["cause_of_death"].count()
    assert "risk of dying" in notes(answer)


@pytest.mark.parametrize(("learner", "target"), [("c45", "infarction"), ("id3", "cvd"), ("ridor", "work_activity")])
def test_a_rules_condition_selects_exactly_its_patients(simulated, learner, target):
    rules = ask(simulated, "tree", "RG", learner=learner, target=target, max_depth=2, balanced=True).tables["rules"]
    assert len(rules) > 1
    for rule in rules[rules["patients"] > 0].tail(4).itertuples():
        assert ask(simulated, "summary", "RG", rule.condition).provenance.patients == rule.patients


def test_stulongs_published_cholesterol_error_is_that_of_guessing(stulong):
    answer = ask(stulong, group="NG", target="cholesterol", predictors="social", learners=["svm", "linear"])
    assert answer.tables["overall"]["mae"].iloc[0] == pytest.approx(24, abs=0.3)
    assert answer.headline.startswith("No learner beats guessing")


def test_stulongs_twenty_year_diastolic_hypertension_has_two_cases_in_the_normal_group(stulong):
    cells = ask(stulong, "future_disorders", "NG", targets="diastolic_hypertension", learners="c45").tables["cells"]
    assert (cells["patients"].iloc[0], cells["cases"].iloc[1]) == (165, 2)
    assert "need two classes" in cells["note"].iloc[1]
