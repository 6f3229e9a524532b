import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analytics import Subgroup, UserError, ask, open_study

PLANTED = {1: "cholesterol >= 260", 2: 'smoking_risk == "yes"'}


def discovery(study, **fields):
    return ask(study, {"kind": "discovery", **fields}, cache=False).tables


def flat(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(300, 5)), columns=list("abcde"))
    return table.assign(ill=random.choice(["no", "yes"], 300))


def test_following_the_suggestions_finds_the_planted_subgroup(simulated):
    first = discovery(simulated, variables=["lipids", "smoking_risk", "diet"])["suggestions"].iloc[0]
    second = discovery(simulated, variables=["smoking_risk", "diet"], splits={1: first["split"]}, node=2)
    assert [first["split"], second["suggestions"]["split"][0]] == list(PLANTED.values())
    assert second["suggestions"]["p_adjusted"].lt(0.05).tolist() == [True, False, False, False]


def test_each_node_is_a_subgroup_with_the_same_patients(simulated):
    nodes = discovery(simulated, variables="age", splits=PLANTED | {3: 'education == "university"'})["nodes"]
    assert nodes["node"].tolist() == [1, 2, 4, 5, 3, 6, 7]
    assert nodes["patients"].tolist() == [
        Subgroup(where=[text]).members(simulated).sum() for text in nodes["condition"]
    ]
    children = nodes.set_index("node")["patients"][[2, 3]].sum()
    assert children == simulated.patients["cholesterol"].notna().sum()


def test_the_tests_equal_scipys():
    table = flat(0)
    study, high, ill = open_study(table), table["a"] >= 0.5, table["ill"] == "yes"
    shares = discovery(study, outcome="ill", splits={1: "a >= 0.5"}, own_split="a >= 0.5")
    chi_squared = stats.chi2_contingency(pd.crosstab(high, ill), correction=False).pvalue
    assert [shares["nodes"]["p"][0], shares["suggestions"]["p"][0]] == pytest.approx([chi_squared] * 2)
    uncut = shares["suggestions"].set_index("variable")["variable_p"]["b"]
    assert uncut == pytest.approx(stats.ttest_ind(table["b"][ill], table["b"][~ill], equal_var=False).pvalue)
    means = discovery(study, outcome="b", splits={1: "a >= 0.5"})["nodes"]
    assert means["p"][0] == pytest.approx(stats.ttest_ind(table["b"][high], table["b"][~high], equal_var=False).pvalue)


def test_unequal_follow_up_neither_inflates_a_rate_nor_makes_a_split(study_of):
    random = np.random.default_rng(0)
    late, onset = np.arange(6000) % 2, random.exponential(40, 6000)
    lost = random.uniform(0, np.where(late, 13, 60))
    study = study_of(np.minimum(onset, lost), onset < lost, late=late.astype(float))
    nodes = discovery(study, splits={1: "late >= 1"})["nodes"]
    assert nodes["mean"].tolist() == pytest.approx([1 - np.exp(-10 / 40)] * 3, abs=0.025)
    assert nodes["test"][0] == "log-rank"
    assert nodes["p"][0] > 0.05


def test_noise_seldom_yields_a_significant_split():
    best = pd.DataFrame([discovery(open_study(flat(seed)))["suggestions"].iloc[0] for seed in range(20)])
    assert (best["p"] < 0.05).sum() >= 10
    assert (best["p_adjusted"] < 0.05).sum() <= 2


def test_hindsight_is_never_suggested(simulated):
    assert not {"visit_count", "cause_of_death"} & set(discovery(simulated)["suggestions"]["variable"])


def test_an_empty_node_has_no_rate_and_no_suggestion(simulated):
    tables = discovery(simulated, variables="age", splits={1: "age >= 200"}, node=2)
    assert np.isnan(tables["nodes"]["mean"][1])
    assert tables["suggestions"].empty


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"node": 2}, "no node 2"),
        ({"splits": {0: "age > 1"}}, "no node 0"),
        ({"splits": {1: "visit_count > 3"}}, "gives the outcome away"),
        ({"own_split": "age is old"}, "not a condition"),
        ({"outcome": "education", "category": "none"}, "no category"),
    ],
)
def test_a_mistake_gets_a_sentence(simulated, fields, advice):
    with pytest.raises(UserError, match=advice):
        discovery(simulated, **fields)


def test_no_risk_is_quoted_for_a_horizon_that_nobody_reached(simulated):
    with pytest.raises(UserError, match="Nobody here was followed for 50 years"):
        discovery(simulated, horizon=50)
