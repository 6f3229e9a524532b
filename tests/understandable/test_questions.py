import numpy as np
import pandas as pd
import pytest

import analytics
from analytics import Condition, UserError
from analytics.errors import NotEnoughData
from analytics.models.understandable.sentences import among_answered
from analytics.models.understandable.simplicity import _headline


@pytest.fixture(scope="module")
def study(planted):
    return analytics.open_study(planted[0])


def ask(study, kind, **fields):
    return analytics.ask(study, {"kind": kind, "target": "ill", **fields}, cache=False)


def test_sensitivity_and_specificity_agree_with_the_shared_evaluation(study):
    answer = ask(study, "short_rules", max_conditions=2)
    recall = ask(study, "classifiers", learners="ssv", max_conditions=2).tables["scores"].query("learner == 'ssv'")
    found = answer.tables["detection"].set_index("class").loc["yes"]
    assert [found["specificity"], found["sensitivity"]] == pytest.approx(recall["recall"].tolist())
    assert [found["npv"], found["ppv"]] == pytest.approx(recall["precision"].tolist())
    assert answer.headline.startswith("1 rule with 2 conditions.")


@pytest.mark.parametrize("kind", ["short_rules", "rule_bounds"])
def test_each_rule_leads_to_the_patients_that_it_counts(study, kind):
    rules = ask(study, kind, max_conditions=6).tables["rules"]
    assert [Condition.parse(each).holds(study.patients).sum() for each in rules["condition"]] == rules[
        "patients"
    ].tolist()


def test_the_curve_and_the_other_learners_share_the_folds_of_the_evaluation(study):
    answer = ask(study, "simplicity", learners=["ssv", "naive_bayes"], seed=4)
    same = ask(study, "classifiers", learners=["ssv", "naive_bayes"], seed=4, max_conditions=3).tables["overall"]
    curve, accuracy = answer.tables["curve"].set_index("limit"), same.set_index("learner")["accuracy"]
    assert curve["accuracy"][[0, 3]].tolist() == pytest.approx([accuracy["baseline"], accuracy["ssv"]])
    assert answer.tables["others"]["accuracy"].item() == pytest.approx(accuracy["naive_bayes"])
    assert (curve["conditions"] <= curve.index).all()
    assert answer.headline.startswith("With at most 2 conditions")


def test_a_rare_outcome_is_said_to_have_no_rule_and_black_boxes_are_reweighed_too():
    rng = np.random.default_rng(0)
    age = rng.uniform(40, 80, 900).round()
    ill = np.where(rng.random(900) < np.where(age >= 65, 0.25, 0.02), "yes", "no")
    study = analytics.open_study(pd.DataFrame({"age": age, "ill": ill}))
    assert "more accurate than saying “no”" in ask(study, "short_rules").headline
    with pytest.raises(NotEnoughData, match="no rule"):
        ask(study, "rule_stability")
    assert any("finds nobody" in note.text for note in ask(study, "short_rules", balanced=True).notes)
    others = ask(study, "simplicity", learners=["ssv", "logistic"], balanced=True).tables["others"]
    assert others["balanced_accuracy"].item() > 0.7


def test_folds_that_kept_no_rule_are_counted():
    """Six cases make a rule, and the four in a fold's training patients are too few."""
    marker = np.where(np.arange(120) < 6, "yes", "no")
    study = analytics.open_study(pd.DataFrame({"sign": np.where(marker == "yes", "seen", "unseen"), "ill": marker}))
    answer = ask(study, "short_rules", predictors=["sign"], balanced=True, max_conditions=1, folds=3)
    assert answer.facts["conditions"] == 1
    assert "find 0% of “yes”" in answer.headline
    bounds = ask(study, "rule_bounds", predictors=["sign"], balanced=True, max_conditions=1, folds=3)
    for each in (answer, bounds):
        assert any(note.text.startswith("In 3 of the 3 folds no rule was kept") for note in each.notes)
    assert among_answered(bounds.tables["curve"], 3, bounds.facts) == "No unseen patients get an answer at this cost."


def test_folds_that_kept_a_rule_are_counted_where_none_is_shown():
    """Half of those with the sign are ill, so a rule gains nothing in all, but does in a fold with more of them."""
    frame = pd.DataFrame({"sign": ["seen"] * 100 + ["unseen"] * 200, "ill": ["yes"] * 50 + ["no"] * 250})
    answer = ask(analytics.open_study(frame), "short_rules", predictors=["sign"], max_conditions=1, folds=3)
    assert answer.facts["conditions"] == 0
    assert answer.tables["detection"].set_index("class")["sensitivity"]["yes"] > 0
    assert any("a rule was kept, though none is shown" in note.text for note in answer.notes)


def test_dont_know_falls_where_the_classes_overlap():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 30, 900).astype(float)
    ill = np.where((x >= 20) | ((x >= 10) & (rng.random(900) < 0.5)), "yes", "no")
    answer = ask(analytics.open_study(pd.DataFrame({"x": x, "ill": ill})), "rule_bounds", max_conditions=1)
    learned, strict = answer.tables["curve"].iloc[0], answer.tables["curve"].set_index("cost").loc[5]
    assert (learned["dont_know"], learned["error"]) == pytest.approx((0, 1 / 6), abs=0.03)
    assert (strict["dont_know"], strict["error"]) == pytest.approx((np.mean((x >= 10) & (x < 20)), 0))
    rules = answer.tables["rules"].query("cost == 5")
    assert rules["outcome"].tolist()[1] == "don't know"
    assert rules["patients"].tolist()[1] == np.sum((x >= 10) & (x < 20))


def test_a_planted_rule_comes_back_and_a_chance_one_does_not(study):
    real = ask(study, "rule_stability", max_conditions=2, resamples=10).tables
    assert real["stability"]["comes_back"].tolist() == [1]
    assert real["variables"].set_index("variable")["used"].to_dict() == {"age": 1, "smoking": 1}
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(200, 30))).add_prefix("x").assign(ill=rng.choice(["no", "yes"], 200))
    chance = ask(analytics.open_study(noise), "rule_stability", max_conditions=3, resamples=10)
    assert chance.tables["stability"]["comes_back"].max() < 0.5


@pytest.mark.parametrize("learner", ["sbl", "fsm"])
def test_profiles_cover_everyone_and_only_real_patients_are_patient_level(study, learner):
    answer = ask(study, "typical_patients", learner=learner)
    assert answer.tables["profiles"]["patients"].sum() == 400
    assert set(answer.tables["values"]["variable"][:2]) == {study.variables[name].title for name in ("age", "smoking")}
    assert bool(answer.patient_level) == (learner == "sbl")


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        ("short_rules", {"target": "age"}, "is a number"),
        ("short_rules", {"max_conditions": 21}, "max_conditions"),
        ("rule_bounds", {"learner": "mlp"}, "learner"),
        ("simplicity", {"learners": ["mlp"]}, "at least one learner of short rules"),
    ],
)
def test_mistakes_get_a_sentence(study, kind, fields, words):
    with pytest.raises(UserError, match=words):
        ask(study, kind, **fields)


@pytest.mark.parametrize(("best", "quoted"), [(0.525, False), (0.56, True)])
def test_the_luckiest_of_many_lists_is_not_quoted(best, quoted):
    """Its own 95% interval clears guessing either way."""
    scores = np.array([0.5, best, *[0.5] * 10])
    curve = pd.DataFrame({"accuracy": scores, "accuracy_low": scores - 0.02, "limit": range(12)})
    curve = curve.assign(conditions=curve["limit"], learner="ssv", label="SSV tree")
    assert ("SSV tree reaches" in _headline({"curve": curve, "others": curve[:0]}, "accuracy")) == quoted


def test_with_equal_classes_the_error_as_learned_is_what_balanced_accuracy_leaves(simulated):
    """Censoring weighs cases and the rest unequally, so counts alone don't balance the classes."""
    fields = {"target": "cvd", "balanced": True, "max_conditions": 1}
    error = ask(simulated, "rule_bounds", **fields).tables["curve"]["error"][0]
    assert error == pytest.approx(1 - ask(simulated, "short_rules", **fields).tables["overall"]["balanced_accuracy"][0])
