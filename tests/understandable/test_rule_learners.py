from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from analytics.models.table import Table, Target
from analytics.models.understandable import mlp2ln, ssv
from analytics.models.understandable.blurring import blurred
from analytics.models.understandable.catalogue import LEARNERS
from analytics.models.understandable.clauses import Clause, inside, length, mistakes, outcomes, total_error
from analytics.models.understandable.gain import Gain
from analytics.models.understandable.hard_unit import HardUnit
from analytics.models.understandable.sample import Sample, at_most, cuts_of
from analytics.models.understandable.settings import RULE_LEARNERS
from analytics.models.understandable.sizing import best_price
from analytics.models.understandable.soft_unit import Lesson, SoftUnit
from analytics.models.understandable.tuning import best_levels, shortened

each_rule_learner = pytest.mark.parametrize("learner", [LEARNERS[name] for name in RULE_LEARNERS])


def sample_of(X, y):
    table, target = Table.of(X), Target.of(y)
    return Sample.of(table, target, cuts_of(table), np.ones(len(target.classes)))


def by_rules(rules, frame):
    first = np.argmax([rule.condition.holds(frame) for rule in rules], axis=0)
    return np.array([rule.outcome for rule in rules])[first]


def messy(seed, rows):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "number": rng.normal(size=rows).round(1),
            "grade": pd.Categorical(rng.choice(list("abcd"), rows), list("abcde"), ordered=True),
            "colour": pd.Categorical(rng.choice(list("rgb"), rows), list("rgby")),
            "constant": 1.0,
            "empty": np.nan,
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.2)
    score = frame["number"].abs().fillna(2) + frame["grade"].cat.codes / 2 + frame["colour"].isna()
    return frame, pd.cut(score + rng.normal(0, 0.3, rows), [-9, 1.2, 2.2, 9], labels=list("xyz"))


@each_rule_learner
def test_finds_a_planted_rule_and_nothing_more(learner, planted):
    frame, truth = planted
    model = learner().fit(frame.drop(columns="ill"), frame["ill"])
    rule, otherwise = model.rules()
    assert set(rule.condition.variables) == {"age", "smoking"}
    assert (rule.outcome, otherwise.outcome) == ("yes", "no")
    assert (model.predict(frame) == truth).all()
    assert (rule.covered, rule.correct) == ((truth == "yes").sum(), ((truth == "yes") & (frame["ill"] == "yes")).sum())


@each_rule_learner
@settings(max_examples=8)
@given(seed=st.integers(0, 1000), rows=st.integers(1, 150), limit=st.integers(1, 12), balanced=st.booleans())
def test_predicts_by_its_rules_within_the_limit(learner, seed, rows, limit, balanced):
    model = learner(max_conditions=limit, balanced=balanced).fit(*messy(seed, rows))
    unseen = messy(seed + 1, 200)[0].assign(constant=5.0, empty=1.0)
    assert (model.predict(unseen) == by_rules(model.rules(), unseen)).all()
    assert sum(len(rule.condition.variables) for rule in model.rules()) <= limit


@each_rule_learner
def test_one_search_serves_every_limit(learner):
    X, y = messy(0, 500)
    long, short = (learner(max_conditions=limit).fit(X, y) for limit in (20, 3))
    assert length(long.clauses) > 3
    assert (long.classes_[outcomes(long.clauses_within(3), long.levels(Table.of(X).values))] == short.predict(X)).all()


@each_rule_learner
def test_a_rare_class_gets_rules_only_when_classes_weigh_equally(learner):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.integers(40, 80, 800).astype(float)})
    y = rng.random(800) < np.where(X["age"] >= 65, 0.25, 0.02)
    assert len(learner().fit(X, y).rules()) == 1
    assert learner(balanced=True).fit(X, y).predict(pd.DataFrame({"age": [50.0, 75.0]})).tolist() == [False, True]


@each_rule_learner
def test_noise_seldom_gets_a_rule(learner):
    rng = np.random.default_rng(0)
    models = [learner().fit(rng.normal(size=(200, 4)), rng.random(200) < 0.3) for _ in range(4)]
    assert sum(len(model.rules()) > 1 for model in models) <= 1


@each_rule_learner
@pytest.mark.parametrize(("cases", "rules"), [(4, 0), (5, 1)])
def test_a_rule_needs_five_patients_however_much_they_weigh(learner, cases, rules):
    X = pd.DataFrame({"marker": np.where(np.arange(200) < cases, "present", "absent")})
    assert len(learner(balanced=True, max_conditions=1).fit(X, np.arange(200) < cases).rules()) - 1 == rules


@settings(max_examples=25)
@given(seed=st.integers(0, 1000), rows=st.integers(1, 70), position=st.integers(0, 2))
def test_counting_bits_agrees_with_deciding_each_row(seed, rows, position):
    rng, sample = np.random.default_rng(seed), sample_of(*messy(seed, rows))
    sample, payoff = replace(sample, class_weights=rng.random(3)), rng.normal(size=(3, 3))
    boxes = [{at: rng.random(sample.sizes[at]) < 0.6 for at in rng.choice(3, 2).tolist()} for _ in range(3)]
    clauses = [Clause(box, rng.integers(3)) for box in [*boxes, {}]]
    assert total_error(clauses, sample) == pytest.approx(mistakes(clauses, sample).sum())
    with_it, without_it = (
        payoff[sample.labels, outcomes(each, sample.levels)].sum()
        for each in (clauses, clauses[:position] + clauses[position + 1 :])
    )
    gain = Gain.at(clauses, position, sample, payoff)
    assert gain.of(boxes[position]) == pytest.approx(with_it - without_it)
    assert gain.by_level(boxes[position], 0).sum() == pytest.approx(with_it - without_it)


def test_blurred_copies_keep_each_patients_weight_class_categories_and_gaps():
    X, y = messy(0, 100)
    table, sample = Table.of(X), sample_of(X, y)
    noisy = blurred(sample, table, cuts_of(table), np.random.default_rng(0))
    copies = noisy.levels.reshape(5, noisy.copies, 100)
    assert noisy.weights.reshape(-1, 100).sum(axis=0) == pytest.approx(sample.weights)
    assert (noisy.labels.reshape(-1, 100) == sample.labels).all()
    assert (copies[1:] == sample.levels[1:, None]).all()
    assert ((copies[0] == 0) == X["number"].isna().to_numpy()).all()
    assert (copies[0] == sample.levels[0]).all(axis=1).tolist() == [True, False, False, False] * 2


@pytest.mark.parametrize(
    ("mended", "broken", "prices"), [(0, 0, [0, 2]), (5, 4, [0, 2]), (12, 4, [2, 2]), (0, 9, [0, 1])]
)
def test_a_shorter_list_needs_a_standard_error_unless_classes_weigh_equally(mended, broken, prices):
    errors = np.tile(np.arange(100) < 30, (4, 1)).astype(float)
    errors[2, :mended], errors[2, 30 : 30 + broken], errors[3, 80:] = 0, 1, 1
    assert [best_price(errors, balanced=each) for each in (False, True)] == prices


@pytest.mark.parametrize(("mended", "price"), [(0, 3), (13, 3), (16, 2)])
def test_balanced_rules_must_beat_having_none_by_a_standard_error(mended, price):
    """Ten patients are broken, so 13 mended gain 3 ± √23 and 16 gain 6 ± √26."""
    errors = np.tile(np.arange(100) < 30, (4, 1)).astype(float)
    errors[:3, :mended], errors[:3, 30:40] = 0, 1
    assert best_price(errors, balanced=True) == price


def test_noise_seldom_gets_a_rule_when_classes_weigh_equally():
    rng, learner = np.random.default_rng(0), ssv.SeparabilityTree
    models = [learner(balanced=True).fit(rng.normal(size=(200, 4)), rng.random(200) < 0.3) for _ in range(20)]
    assert sum(len(model.rules()) > 1 for model in models) <= 7


def test_separability_on_iris_is_as_published():
    sample = sample_of(*load_iris(return_X_y=True))
    assert [(column, score) for column, _, score in ssv.best_splits(sample, np.arange(150), 2)] == [(2, 1e4), (3, 1e4)]
    column, left, score = next(ssv.best_splits(sample, np.arange(50, 150), 1))
    assert (column, score) == (3, 4426)
    assert (left[sample.levels[3]] == (load_iris().data[:, 3] < 1.65)).all()


@given(st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=4), min_size=1, max_size=4), st.integers(1, 6))
def test_a_units_rules_hold_exactly_where_it_fires(inputs, threshold):
    unit = HardUnit({column: np.array(each) - min(each) for column, each in enumerate(inputs)}, threshold)
    levels = np.array(list(product(*(range(len(each)) for each in inputs)))).T
    held = [inside(box, levels) for box in unit.boxes]
    assert (np.any([np.zeros(levels.shape[1]), *held], axis=0) == unit.fires(levels)).all()
    assert not any(one is not other and (one <= other).all() for one, other in product(held, held))


@pytest.mark.parametrize(("cause", "level"), [("dose", 6.0), ("site", "c")])
def test_a_unit_trades_a_stand_in_for_the_cause(cause, level):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.integers(0, 10, 600), "dose": rng.integers(0, 10, 600)}, dtype=float)
    X["site"] = rng.choice(list("abcd"), 600)
    X["stand_in"] = 1.0 * ((X[cause] >= level) ^ (rng.random(600) < 0.2))
    ill = ((X["age"] >= 5) & (X[cause] >= level)).to_numpy()
    sample = sample_of(X, ill)
    unit = HardUnit({3: np.array([0, 0, 1]), 0: 1 * (np.arange(11) > 5)}, 2)
    assert (unit.fires(sample.levels) != ill).any()
    assert (unit.adjusted(sample, np.where(ill, 1.0, -1.0), 1).fires(sample.levels) == ill).all()


@settings(max_examples=40)
@given(seed=st.integers(0, 1000), rows=st.integers(1, 80), threshold=st.integers(1, 3), price=st.floats(0, 3))
def test_a_unit_changes_only_for_more_than_the_price(seed, rows, threshold, price):
    rng, sample = np.random.default_rng(seed), sample_of(*messy(seed, rows))
    inputs = {at: rng.integers(3, size=sample.sizes[at]) for at in rng.choice(5, 3).tolist()}
    unit, gain = HardUnit({at: each - each.min() for at, each in inputs.items()}, threshold), rng.normal(size=rows)
    adjusted = unit.adjusted(sample, gain, price)
    assert len(adjusted.inputs) == len(unit.inputs)
    assert adjusted is unit or gain @ adjusted.fires(sample.levels) > gain @ unit.fires(sample.levels) + price


def test_shortening_joins_neighbouring_intervals():
    x = np.arange(10.0).repeat(5)
    sample, level = sample_of(x[:, None], x >= 6), np.arange(11)
    clauses = [Clause({0: level > 8}, 1), Clause({0: (level > 6) & (level <= 8)}, 1), Clause({}, 0)]
    (shorter,) = shortened(clauses, sample)
    assert length(shorter) == 1
    assert (outcomes(shorter, sample.levels) == (x >= 6)).all()


def test_rules_reproduce_every_hardened_network():
    sample = sample_of(*messy(3, 300))
    every_row = np.array(list(product(*map(range, sample.sizes)))).T
    networks = list(mlp2ln.grow(sample, np.random.default_rng(0)))
    assert max(len(network.units) for network in networks) > 1
    for network in networks:
        assert (outcomes(network.clauses(), every_row) == network.outputs(every_row)).all()


def test_a_linguistic_unit_learns_its_interval_and_the_pull_makes_its_weight_whole():
    x = np.arange(50.0).repeat(4)
    wanted = (x >= 15) & (x < 30)
    sample = sample_of(x[:, None], wanted)
    lesson = Lesson(sample, np.flatnonzero(wanted), np.flatnonzero(~wanted), 0.5, np.random.default_rng(0))
    unit = SoftUnit(np.array([0]), np.array([[0.7, 0.1, 0.9, *np.zeros(48)]])).trained(lesson, 200, slope=4, pull=1)
    assert unit.parameters[0, :3] == pytest.approx([1, 15 / 50, 30 / 50], abs=0.06)


def test_the_network_learns_two_of_three():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (500, 5)).astype(float))
    sample = sample_of(X, (X[[0, 1, 2]] >= 6).sum(axis=1) >= 2)
    exact = [
        n for n in mlp2ln.grow(sample, np.random.default_rng(0)) if (n.outputs(sample.levels) == sample.labels).all()
    ]
    assert any(len(n.units) == 1 and n.units[0].unit.threshold == 2 and len(n.clauses()) == 4 for n in exact)


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=9))
def test_the_best_interval_matches_brute_force(gain):
    gain = np.array([0.0, *gain])
    best = max(gain[start:stop].sum() for start in range(1, len(gain) + 1) for stop in range(start, len(gain) + 1))
    assert gain @ best_levels(gain, True, 0, np.zeros(len(gain), bool)) == best


@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=20, unique=True))
def test_cuts_part_all_neighbouring_values(values):
    (cuts,) = cuts_of(Table.of(np.array(values)[:, None]))
    assert np.searchsorted(cuts, sorted(values), "right").tolist() == list(range(len(values)))


def test_a_sample_keeps_each_class():
    target = Target.of([0] * 9_000 + [1] * 999 + [2])
    assert target.take(at_most(100, target, np.random.default_rng(0))).counts.tolist() == [90, 10, 1]


@each_rule_learner
def test_a_few_rules_name_the_poisonous_mushrooms(learner, real_data):
    frame = pd.read_csv(real_data / "mushroom.csv", na_values="?")
    train, test = frame[frame.index % 5 > 0], frame[::5]
    model = learner().fit(train.drop(columns="edibility"), train["edibility"])
    assert model.score(test, test["edibility"]) >= 0.998
    assert len(model.rules()) <= 7
