import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from analytics import open_study
from analytics.opening import read_source


@pytest.fixture
def signs():
    random = np.random.default_rng(0)
    return pd.DataFrame({name: (random.random(600) < 0.2).astype(int) for name in ("smokes", "a", "b")})


def left_out(study):
    return set(study.variables) - {study.default_outcome, *study.safe_predictors(study.default_outcome)}


@pytest.mark.parametrize("names", [("stroke", "mi"), ("outcome_early", "outcome_late"), ("LAD", "RCA")])
def test_the_parts_of_a_composite_outcome_do_not_predict_it(signs, names):
    frame = signs.assign(outcome=signs["a"] | signs["b"]).rename(columns=dict(zip("ab", names, strict=True)))
    frame.loc[0, "outcome"] ^= 1
    study = open_study(frame)
    assert left_out(study) == set(names)
    assert study.leaks("outcome", names[0])


def test_a_perfect_rule_of_unrelated_columns_is_kept(signs):
    assert not left_out(open_study(signs.assign(outcome=signs["a"] | signs["b"])))


def test_a_related_column_that_only_raises_the_risk_is_kept(signs):
    frame = signs.assign(outcome=signs["a"] | signs["b"]).rename(columns={"a": "stroke"}).drop(columns="b")
    assert not left_out(open_study(frame))


def test_a_rare_outcome_is_not_explained_by_its_absence(signs):
    frame = pd.concat([signs] * 10).rename(columns={"a": "stroke", "b": "mi"})
    assert not left_out(open_study(frame.assign(outcome=np.arange(len(frame)) % 150 == 0)))


def test_the_finding_is_written_down_and_can_be_undone(signs, write):
    frame = signs.assign(outcome=signs["a"] | signs["b"]).rename(columns={"a": "stroke", "b": "mi"})
    _, description = read_source(write("table.csv", frame.to_csv(index=False)))
    toml = description.as_toml() + '[derived.both]\nformula = "stroke + mi"\n'
    assert toml.count('part_of = "outcome"') == 2
    assert left_out(open_study(write("study.toml", toml))) == {"stroke", "mi", "both"}
    assert not left_out(open_study(write("study.toml", toml.replace('part_of = "outcome"', 'part_of = "nothing"'))))


@pytest.mark.parametrize(("name", "parts"), [("z-alizadeh-sani.xlsx", {"LAD", "LCX", "RCA"}), ("wisconsin.csv", set())])
def test_public_tables(real_data, name, parts):
    assert left_out(open_study(real_data / name)) == parts


def test_odour_predicts_the_mushroom(real_data):
    frame = pd.read_csv(real_data / "mushroom.csv")
    study = open_study(frame.rename(columns={frame.columns[0]: "class"}))
    assert (study.default_outcome, left_out(study)) == ("class", set())


def test_petals_predict_the_iris():
    iris = load_iris(as_frame=True)
    assert not left_out(open_study(iris.data.round().assign(target=iris.target == 0)))
