import numpy as np
import pandas as pd
import pytest

import analytics
from analytics import Condition
from analytics.errors import NotEnoughData, UserError
from analytics.rules.validation import half

RAW, SHALLOW, BINNED = "C4.5, raw values", "C4.5, raw values, depth 3", "C4.5, bins"


def ask(study, **fields):
    return analytics.ask(study, {"kind": "against_trees", **fields}, cache=False)


@pytest.fixture(scope="module")
def noisy():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(400, 5)).round(1), columns=list("pqrst"))
    table["left"] = np.where((table["p"] > 0) & (table["q"] > -0.5) | (random.random(400) < 0.2), "narrow", "clear")
    table["right"] = np.where(table["p"] + table["r"] + random.normal(size=400) > 0, "narrow", "clear")
    return analytics.open_study(table.mask(random.random(table.shape) < 0.03))


@pytest.fixture(scope="module")
def answer(noisy):
    return ask(noisy, targets=["left", "right"], min_confidence=0.7)


@pytest.fixture(scope="module")
def clean():
    """Disease is exactly “age above 50”, and nothing else varies with it."""
    age = np.tile(np.arange(31, 71), 5)
    return analytics.open_study(pd.DataFrame({"age": age, "ill": np.where(age > 50, "yes", "no")}))


def test_every_listed_rule_is_counted_and_judged_as_by_hand(noisy, answer):
    rules = answer.tables["examples"].groupby("method").sample(8, replace=True, random_state=0)
    for rule in rules.itertuples():
        left, right = Condition.parse(rule.antecedent_where), Condition.parse(rule.consequent_where)
        known = noisy.patients.dropna(subset=[*left.variables, *right.variables])
        covered, outcome = left.holds(known), right.holds(known)
        a = np.sum(covered & outcome)
        assert (rule.a, rule.b) == (a, np.sum(covered & ~outcome))
        strong = a >= 4 and a / covered.sum() >= 0.7 and a / covered.sum() / outcome.mean() >= 1.2
        assert rule.usable == (strong and len(left.variables) <= 3)


def test_the_search_is_the_rules_questions_own(noisy, answer):
    question = {"kind": "rules", "consequent": ["left", "right"], "min_confidence": 0.7, "keep": "all"}
    rules = analytics.ask(noisy, question, cache=False).tables["rules"].query("lift >= 1.2")
    row = answer.tables["comparison"].set_index("method").loc["Rules, all (as published)"]
    assert (row["rules"], row["mean_confidence"]) == (len(rules), pytest.approx(rules["confidence"].mean()))


def test_paths_divide_the_patients_and_respect_the_depth(noisy, answer):
    complete = noisy.patients.dropna()
    paths = answer.tables["examples"].query("consequent.str.startswith('left')")
    for method in (RAW, SHALLOW, BINNED):
        covers = [
            Condition.parse(text).holds(complete) for text in paths["antecedent_where"][paths["method"] == method]
        ]
        assert (np.sum(covers, axis=0) == 1).all()
    longest = answer.tables["examples"].groupby("method")["length"].max()
    assert longest[SHALLOW] <= 3 < longest[RAW]


def test_no_target_predicts_another(answer):
    assert not answer.tables["examples"]["antecedent"].str.contains("left|right").any()
    assert list(answer.tables["comparison"]["runs"]) == [1, 1, 2, 2, 2, 2]


def test_an_unrestricted_tree_overfits_noise(answer):
    tree = answer.tables["comparison"].set_index("method").loc[RAW]
    assert tree["test_confidence"] < tree["train_confidence"] - 0.05


def test_every_method_is_retested_on_the_same_unseen_half():
    """The outcome is reversed in the half that is held out, so nothing found on the other can hold."""
    sign = np.arange(200) // 2 % 2 == 0
    table = pd.DataFrame({"sign": np.where(sign, "+", "−")})
    table["ill"] = np.where(sign == half(analytics.open_study(table), seed=5), "yes", "no")
    comparison = ask(analytics.open_study(table), targets="ill", seed=5).tables["comparison"]
    assert (
        comparison[["retested", "train_confidence", "test_confidence", "held"]].to_numpy().tolist()
        == [[2, 1, 0, 0]] * 6
    )


@pytest.mark.parametrize(("cut", "moved"), [(51, 0), (50.5, 0), (45, 6 / 40)])
def test_a_split_is_measured_against_the_nearest_familiar_cut(clean, cut, moved):
    splits = ask(clean, targets="ill", cuts={"age": [35, cut]}).tables["splits"]
    assert splits[["threshold", "nearest_cut", "moved"]].to_numpy().tolist() == [[50, cut, moved]] * 2


def test_binned_trees_use_the_chosen_cuts(clean):
    rules = ask(clean, targets="ill", cuts={"age": [45]}).tables["examples"]
    assert set(rules["antecedent"][rules["method"] == BINNED]) == {"age < 45 years", "age ≥ 45 years"}


def test_a_rare_event_gets_a_confidence_within_reach(simulated):
    answer = analytics.ask(simulated, {"kind": "against_trees", "max_length": 2}, "RG", cache=False)
    best = answer.tables["examples"].iloc[0]
    assert answer.facts["min_confidence"] == round(2 * (best["a"] + best["c"]) / best[list("abcd")].sum(), 2) < 0.7
    assert "cholesterol" in best["antecedent"]
    assert "visit_count" not in " ".join(answer.tables["examples"]["antecedent_where"])


@pytest.mark.parametrize(
    ("fields", "where", "error", "words"),
    [
        ({"targets": "cdv"}, (), UserError, "no variable or block"),
        ({"predictors": "visit_count"}, (), UserError, "No predictor is left"),
        ({"targets": "tea"}, 'tea == "none"', NotEnoughData, "same for everyone"),
        ({}, "systolic >= 195", NotEnoughData, "needs 20"),
    ],
)
def test_mistakes_get_a_sentence(simulated, fields, where, error, words):
    with pytest.raises(error, match=words):
        analytics.ask(simulated, {"kind": "against_trees", **fields}, where=where, cache=False)


def test_on_three_arteries_trees_give_few_short_rules_and_small_leaves(real_data):
    study = analytics.open_study(pd.read_excel(real_data / "z-alizadeh-sani.xlsx", engine="openpyxl"))
    answer = ask(study, targets=["LAD", "LCX", "RCA"], without="Cath", max_length=2)
    table = answer.tables["comparison"].set_index("method")
    assert answer.facts["min_confidence"] == 0.7
    assert table["usable"]["Rules, productive"] > 10 * table["usable"][table["is_tree"]].max() > 0
    assert table["median_patients"][RAW] < table["median_patients"]["Rules, productive"]
