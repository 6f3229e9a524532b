import numpy as np
import pandas as pd
import pytest

from benchmarks.reproduction import cholesterol, rule_sets, trends
from benchmarks.reproduction.page import Finding, Section, render
from benchmarks.reproduction.verdicts import Verdict, is_near, of_prediction, of_trend, reaches


@pytest.mark.parametrize(
    ("ours", "published", "near"),
    [(109, 100, True), (89, 100, False), (0, 0, True), (1, 0, False), ([10, 30], [10, 20], False), (np.nan, 1, False)],
)
def test_counts_agree_within_a_tenth(ours, published, near):
    assert is_near(ours, published) is near


def test_a_score_is_reached_by_the_top_of_the_interval():
    assert reaches(0.67, 0.66)
    assert reaches(1 - 1e-16, 1)
    assert not reaches(0.9999, 1)
    assert not reaches(np.nan, 0.5)


@pytest.mark.parametrize(
    ("z", "direction", "cases", "verdict"),
    [
        (2.0, 1, 20, Verdict.REPLICATES),
        (-2.0, -1, 20, Verdict.REPLICATES),
        (1.9, 1, 100, Verdict.DIFFERS),
        (-5.0, 1, 100, Verdict.DIFFERS),
        (5.0, 1, 19, Verdict.TOO_FEW),
    ],
)
def test_a_trend_must_be_clear_and_point_the_published_way(z, direction, cases, verdict):
    assert of_trend(z, direction, cases) is verdict


@pytest.mark.parametrize(
    ("cases", "beats_guessing", "matches", "verdict"),
    [
        (2, True, True, Verdict.TOO_FEW),
        (np.nan, False, None, Verdict.TOO_FEW),
        (100, False, True, Verdict.GUESSING),
        (100, True, True, Verdict.REPLICATES),
        (100, True, np.False_, Verdict.DIFFERS),
        (100, True, None, Verdict.BEATS_GUESSING),
    ],
)
def test_matching_a_figure_counts_only_with_enough_cases_and_skill(cases, beats_guessing, matches, verdict):
    assert of_prediction(cases, beats_guessing, matches) is verdict


def test_the_summary_names_what_fails():
    mixed = [Finding("Held", "1", "1", Verdict.REPLICATES), Finding("Fell", "1", "2", Verdict.DIFFERS)]
    grid = [Finding("Pair", "", "0.5", Verdict.GUESSING, group) for group in "ABC"]
    grid += [Finding("Pair", "", "0.7", Verdict.BEATS_GUESSING, "D")]
    page = render([Section("Mixed", "", mixed), Section("Grid", "", grid)])
    assert "**Does not replicate**\n\n- Mixed: Fell.\n" in page
    assert "**No better than guessing**\n\n- Grid: all but Pair in D.\n" in page
    assert "| Grid |  |  | 3 |  | 1 |" in page


def test_the_first_rule_decides_and_none_holds_on_a_missing_value():
    table = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5, np.nan], "truth": ["low", "mid", "high", "mid", "low"]})
    assert rule_sets.count_errors(table, {"low": ("x < 1",), "mid": ("x < 2",)}, "high") == 2


def test_a_section_runs_on_the_simulated_cohort(simulated):
    findings = {each.subject: each for each in trends.section(simulated).findings}
    risk_group = simulated.groups["RG"].condition.holds(simulated.patients)
    unseen = set(np.flatnonzero(risk_group)) - set(simulated.visits["patient"])
    assert findings["Men with no visit"].ours == str(len(unseen))


def test_the_published_cholesterol_errors_are_no_better_than_guessing(stulong):
    normal, *others = cholesterol.section(stulong).findings
    assert "guessing 24." in normal.ours
    assert {each.verdict for each in (normal, *others)} == {Verdict.GUESSING}
