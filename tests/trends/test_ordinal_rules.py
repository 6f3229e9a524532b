from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics import NotEnoughData, UserError, ask, open_study
from analytics.rules.validation import held_out
from analytics.trends.regions import boxes, expected, inclination, raised_regions


def rules(study, **fields):
    return ask(study, {"kind": "ordinal_rules", "aggregates": ["gradient"], **fields}, cache=False)


@given(st.lists(st.integers(2, 4), min_size=1, max_size=3), st.integers(0, 9), st.integers(0, 9))
def test_boxes_are_exactly_the_maximal_ones_that_fit(sizes, low, width):
    high = low + width
    intervals = [[(a, b) for a in range(size) for b in range(a, size)] for size in sizes]
    fitting = [box for box in product(*intervals) if low <= sum(a for a, _ in box) and sum(b for _, b in box) <= high]
    cells = {box: set(product(*(range(a, b + 1) for a, b in box))) for box in fitting}
    assert boxes(tuple(sizes), (low, high)) == [
        box for box in fitting if not any(cells[box] < other for other in cells.values())
    ]


def test_regions_start_at_the_largest_excess_and_never_overlap():
    counts = np.full((6, 5), 10)
    counts[3:, :2] += 20
    counts[:3, 2:] += 5
    counts[0, 4] -= 12
    regions = [np.s_[a : b + 1, c : d + 1] for (a, b), (c, d) in raised_regions(counts)]
    excess, used = counts - expected(counts), np.zeros(counts.shape)
    every = (excess[a:b, c:d].sum() for a, b, c, d in product(range(7), range(7), range(6), range(6)))
    assert excess[regions[0]].sum() == pytest.approx(max(every))
    for region in regions:
        used[region] += 1
    assert used.max() == 1


def test_inclination_detects_only_a_joint_rise():
    rising = 2 + 40 * np.eye(5)
    assert inclination(rising) > 0.95 > 0.05 > inclination(rising[::-1])
    assert inclination(np.ones((5, 5))) == pytest.approx(0.5)


@pytest.mark.parametrize("screen", ["chi_squared", "inclination"])
def test_a_planted_slope_is_confirmed_on_held_out_patients(cohort_of, screen):
    study = cohort_of(0, patients=3000, measurements=3, slope_effect=1.2)
    answer = rules(study, screen=screen)
    best = answer.tables["rules"].iloc[0]
    assert best["antecedent_where"].startswith("`gradient(x0, 5)` >=")
    assert (best["consequent_where"], best["evidence"]) == ('`within(onset, 10, 5)` == "yes"', "confirmed")
    assert best[["a", "b", "c", "d"]].sum() == (study.event("onset").time > 5)[held_out(study, 0)].sum()


def test_noise_is_found_but_seldom_confirmed(cohort_of):
    tables = [rules(cohort_of(seed, measurements=5)).tables["rules"] for seed in range(10)]
    assert sum(map(len, tables)) > 20
    assert sum((table["evidence"] == "confirmed").any() for table in tables) <= 1


def test_a_rule_that_ties_related_measurements_is_folded_away(cohort_of):
    study = cohort_of(0, measurements=3)
    twins = {name: study.measurement(name).model_copy(update={"related": "pressure"}) for name in ("x0", "x1")}
    study = replace(study, visits=study.visits.eval("x1 = x0 + x1 / 3"), measurements={**study.measurements, **twins})
    tables = rules(study, max_length=1).tables
    assert tables["related_rules"]["evidence"].tolist() == ["confirmed"]
    assert "confirmed" not in set(tables["rules"]["evidence"])


def test_no_listed_rule_has_one_kind_of_measurement_on_both_sides(simulated):
    question = {"kind": "ordinal_rules", "variables": ["systolic", "diastolic", "cigarettes"], "consequent": "trends"}
    tables = ask(simulated, question, "RG", cache=False).tables
    for rule in tables["rules"].itertuples():
        assert not any(kind in rule.antecedent and kind in rule.consequent for kind in ("pressure", "cigarettes"))
    assert len(tables["related_rules"])


def test_too_few_patients_and_too_large_a_search_are_refused(cohort_of, simulated):
    with pytest.raises(NotEnoughData, match="needs 40"):
        rules(cohort_of(0, patients=30))
    with pytest.raises(UserError, match="pairs of sums"):
        rules(simulated, aggregates=["mean", "sd", "gradient"], max_length=3, consequent_length=3)


def test_a_rule_examined_singly_has_the_lists_held_out_counts():
    study = open_study("simulated")
    listed = ask(study, {"kind": "ordinal_rules", "variables": ["systolic", "bmi"], "consequent": "event"}, "RG")
    rule = listed.tables["rules"].iloc[0]
    sides = {side: rule[f"{side}_where"] for side in ("antecedent", "consequent")}
    single = ask(study, {"kind": "rule", **sides, "holdout_seed": listed.facts["holdout_seed"]}, "RG")
    assert single.tables["rules"].iloc[0][list("abcd")].tolist() == rule[list("abcd")].tolist()
