from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LassoCV
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale

import analytics
from analytics.followup.etree import ETree, Tree, chi_squared, importance
from analytics.followup.lasso import cross_validated


def ask(table, **fields):
    return analytics.ask(analytics.open_study(table), {"kind": "importance", **fields}, cache=False)


def coded_patients(seed, n=150):
    random = np.random.default_rng(seed)
    codes = random.integers(0, [2, 3, 2, 2], (n, 4))
    classes = (codes @ [1, 0.6, 0.8, 0] + random.normal(0, 0.5, n) > 1.8).astype(int)
    return np.where(random.random(codes.shape) < 0.1, -1, codes), classes


def pearson(column, classes):
    counts = np.array([np.bincount(classes[column == code], minlength=2) for code in np.unique(column[column >= 0])])
    return stats.chi2_contingency(counts[:, counts.any(axis=0)], correction=False)


def every_score(codes, classes, rows, depth, alternatives):
    """Of every tree whose splits each gain something, listed in full."""
    worth = 1 / (2 * np.bincount(classes))
    earned = np.bincount(classes[rows], minlength=2) * worth
    scores = []
    if depth and len(rows) >= 20:
        p = [pearson(column, classes[rows]).pvalue for column in codes[rows].T]
        for column in (each for each in np.argsort(p)[:alternatives] if p[each] < 0.05):
            values = codes[rows, column]
            stay = np.sum(classes[rows[values < 0]] == earned.argmax()) * worth[earned.argmax()]
            parts = [rows[values == code] for code in np.unique(values[values >= 0])]
            below = [every_score(codes, classes, part, depth - 1, alternatives) for part in parts]
            scores += [stay + sum(choice) for choice in product(*below)]
    return [score for score in scores if score > earned.max() + 1e-12] or [earned.max()]


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_chi_squared_agrees_with_scipy(seed):
    codes, classes = coded_patients(seed)
    expected = [pearson(column, classes)[:2] for column in codes.T]
    assert np.transpose(chi_squared(codes, classes)) == pytest.approx(np.array(expected))


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 3), st.integers(1, 3), st.integers(1, 12))
def test_etree_keeps_the_best_of_all_its_trees(seed, alternatives, depth, most):
    codes, classes = coded_patients(seed)
    trees = ETree(codes, classes, alternatives, depth, most).trees()
    expected = sorted(every_score(codes, classes, np.arange(len(codes)), depth, alternatives), reverse=True)[:most]
    assert [tree.score for tree in trees] == pytest.approx(expected)
    assert [balanced_accuracy_score(classes, tree.predict(codes)) for tree in trees] == pytest.approx(expected)


def test_importance_is_a_share_of_the_strength_of_all_splits():
    leaves = ((0, Tree(0, 0)), (1, Tree(0, 0)))
    deep = Tree(0, 0, column=0, strength=60, branches=((0, Tree(0, 0, 1, 10, leaves)), leaves[1]))
    stump = Tree(0, 0, column=1, strength=30, branches=leaves)
    assert list(importance([deep, stump], 3)) == pytest.approx([0.6, 0.4, 0])
    assert not importance([Tree(0, 0)], 3).any()


def test_both_recover_a_planted_numeric_target():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(1500, 4)) * [1, 100, 1, 1], columns=["strong", "weak", "noise", "y"])
    table["site"] = random.choice(["a", "b", "c"], 1500)
    table["y"] += 2 * table["strong"] - 0.01 * table["weak"] + 1.5 * (table["site"] == "b")
    answer = ask(table, target="y")
    found = answer.tables["importance"].set_index("variable")
    variance = 4 + 1 + 0.5 + 1
    names = ["strong", "weak", "site", "noise"]
    assert list(found["lasso"][names]) == pytest.approx(np.sqrt(np.array([4, 1, 0.5, 0]) / variance), abs=0.04)
    assert list(found["direction"][names[:3]]) == ["higher", "lower", ""]
    assert list(found["etree"].sort_values(ascending=False).index) == names
    assert answer.tables["scores"]["score"][1] == pytest.approx(1 - 1 / variance, abs=0.02)
    assert answer.headline == "For y, ETree and LASSO both put strong first; on held-out data both beat guessing."


@pytest.mark.parametrize("classes", [2, 3])
def test_noise_does_not_beat_guessing(classes):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(200, 30))).add_prefix("x")
    answer = ask(table.assign(y=random.choice(list("abc")[:classes], 200)))
    assert not answer.tables["scores"]["beats_guessing"].any()
    assert "neither" in answer.headline.lower()


def test_the_planted_conjunction_leads_and_hindsight_stays_out(simulated):
    table = analytics.ask(simulated, {"kind": "importance"}, "RG", cache=False).tables["importance"]
    leaders = " ".join(table["variable"][:4])
    assert "cholesterol" in leaders
    assert "smoking" in leaders
    assert not {"visit_count", "cause_of_death"} & set(table["variable"])


def test_wall_motion_and_valves_predict_the_ejection_fraction(real_data):
    answer = ask(pd.read_excel(real_data / "z-alizadeh-sani.xlsx", engine="openpyxl"), target="EF-TTE")
    assert {"Region RWMA", "VHD"} <= set(answer.tables["importance"]["variable"][:4])
    assert answer.tables["scores"]["beats_guessing"].all()


@pytest.mark.parametrize("rows", [203, 14])
def test_the_cross_validated_lasso_is_scikit_learns(rows):
    random = np.random.default_rng(0)
    design = scale(random.normal(size=(rows, 12)) @ random.normal(size=(12, 12)))
    actual = scale(design[:, :2] + random.normal(size=(rows, 2)))
    theirs = LassoCV(alphas=40, eps=0.005, cv=KFold(5, shuffle=True, random_state=3), max_iter=10_000)
    expected = np.column_stack([theirs.fit(design, column).coef_ for column in actual.T])
    np.testing.assert_allclose(cross_validated(design, actual, seed=3), expected, atol=2e-3)
