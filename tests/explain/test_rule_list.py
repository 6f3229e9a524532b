import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from analytics import Condition
from analytics.core import Rule
from analytics.explain import rule_list
from analytics.explain.judge import Judge
from analytics.explain.rule_list import RuleList
from analytics.models.catalogue import LEARNERS, make_learner
from analytics.models.table import Table
from analytics.study import EVERYONE, AllOf, Between, Known, OneOf

NAMES, CATEGORIES = ["x", "y", "kind"], [[], [], ["a", "b", "c"]]
USUAL = [np.array([1.0, 2, 3, 7]), np.array([0.0, 5]), np.array([0.0, 0, 1, 2])]


def chances(conditions, row, spreads):
    rules = [Rule(each, "") for each in (*map(Condition.parse, conditions), EVERYONE)]
    return RuleList(rules, NAMES, CATEGORIES).chances(np.array([row], float), np.array([spreads], float), USUAL)[0]


def first_to_hold(conditions, rows):
    frame = pd.DataFrame(rows, columns=NAMES)
    frame["kind"] = pd.Categorical.from_codes(frame["kind"].astype(int), CATEGORIES[2])
    return np.argmax([each.holds(frame) for each in (*conditions, EVERYONE)], axis=0)


def test_one_interval():
    assert chances(["4 <= x <= 6"], [5.5, 0, 0], [0.5, 0, 0]) == pytest.approx([0.84, 0.16], abs=5e-5)


def test_overlapping_rules_are_not_counted_twice():
    x, y = norm(5, 1), norm(2, 2)
    first, second = x.sf(5) * y.sf(1), x.sf(4) - x.sf(5) * y.sf(1)
    found = chances(["x > 5 and y > 1", "x > 4"], [5, 2, 0], [1, 2, 0])
    assert found == pytest.approx([first, second, x.cdf(4)])


def test_two_tests_of_one_variable_are_not_independent():
    assert chances(["x > 5 and x < 5"], [5, 0, 0], [1, 0, 0]) == pytest.approx([0, 1])


@pytest.mark.parametrize(("condition", "holds"), [("x >= 5", 1), ("x > 5", 0), ("x <= 5", 1), ("x < 5", 0)])
def test_an_exact_value_on_the_threshold(condition, holds):
    assert chances([condition], [5, 0, 0], [0, 0, 0])[0] == holds


def test_an_unknown_value_takes_the_training_shares():
    assert chances(['x >= 2 and kind == "a"'], [np.nan, 0, np.nan], [1, 0, 0])[0] == pytest.approx(3 / 4 * 2 / 4)


bounds = st.integers(0, 6).map(float)
intervals = st.builds(Between, st.sampled_from(["x", "y"]), bounds, bounds, st.booleans(), st.booleans())
sets = st.lists(st.sampled_from("abc"), min_size=1, unique=True).map(lambda each: OneOf("kind", tuple(each)))
tests = st.one_of(intervals, sets).flatmap(lambda each: st.sampled_from([each, ~each, each | ~Known(each.variable)]))
rule_lists = st.lists(st.lists(tests, min_size=1, max_size=3).map(lambda each: AllOf.of(*each)), max_size=5)
cases = st.tuples(bounds, bounds, st.integers(0, 2))


@given(rule_lists, cases)
def test_no_uncertainty_gives_the_crisp_rule(conditions, row):
    crisp = np.eye(len(conditions) + 1)[first_to_hold(conditions, [row])[0]]
    assert chances(conditions, row, [0, 0, 0]).tolist() == crisp.tolist()


@given(rule_lists, cases, st.sampled_from([0, 0.4, 2]), st.sampled_from([0.4, 2]))
def test_the_closed_form_matches_brute_force(conditions, row, x_spread, y_spread):
    spreads, draws = [x_spread, y_spread, 0], 20_000
    decided = first_to_hold(conditions, np.random.default_rng(1).normal(row, spreads, (draws, 3)))
    exact = chances(conditions, row, spreads)
    assert exact.sum() == pytest.approx(1)
    assert within_sampling_error(np.bincount(decided, minlength=len(exact)) / draws, exact, draws)


def within_sampling_error(sampled, exact, draws):
    return (np.abs(sampled - exact) <= 4.5 * np.sqrt(exact * (1 - exact) / draws) + 3 / draws).all()


def judge_of(name):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=300), "y": rng.normal(size=300), "kind": rng.choice(list("abc"), 300)})
    labels = np.select([frame["x"] + frame["y"] > 1, (frame["kind"] == "a") | (frame["x"] < -1)], ["p", "q"], "r")
    frame.loc[::17, "x"] = np.nan
    return Judge(make_learner(name).fit(frame, labels), Table.of(frame))


@pytest.mark.parametrize("name", [name for name, learner in LEARNERS.items() if hasattr(learner, "rules")])
def test_every_learner_of_rules_agrees_with_its_own_predictions(name):
    judge = judge_of(name)
    rows, spreads = judge.training.values[:25], np.array([0.5, 0.3, 0])
    exact = judge.chances(rows, spreads)
    assert judge.is_exact
    assert ((exact > 0.1) & (exact < 0.9)).any()
    assert within_sampling_error(judge.sampled(rows, spreads, 3_000), exact, 3_000)
    complete = rows[~np.isnan(rows).any(axis=1)]
    assert (judge.chances(complete, np.zeros(3)) == np.eye(3)[judge.scores(complete).argmax(axis=1)]).all()


def test_too_many_boxes_are_left_to_monte_carlo(monkeypatch):
    monkeypatch.setattr(rule_list, "MOST_BOXES", 2)
    judge = judge_of("c45")
    rows, spreads = judge.training.values[:5], np.array([0.5, 0.3, 0])
    assert not judge.is_exact
    assert (judge.chances(rows, spreads, 100) == judge.sampled(rows, spreads, 100)).all()
