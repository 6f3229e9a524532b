"""The statistics of a rule, against scipy and statsmodels, and on data with a planted effect or with none."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.duration.survfunc import CumIncidenceRight, survdiff
from statsmodels.stats import proportion
from statsmodels.stats.multitest import multipletests

import analytics
from analytics import Condition
from analytics.rules.fisher import log_fisher
from analytics.rules.grading import grade_rules
from analytics.rules.quantifiers import Fourfold
from analytics.rules.validation import half


def noise(seed, rows=600, variables=8):
    random = np.random.default_rng(seed)
    columns = {f"x{i}": pd.Categorical.from_codes(random.integers(3, size=rows), list("abc")) for i in range(variables)}
    return pd.DataFrame(columns).assign(y=np.where(random.random(rows) < 0.2, "yes", "no"))


@pytest.fixture(scope="module")
def planted():
    frame = noise(0, rows=2000)
    raised = (frame["x1"] == "a") & (frame["x4"] == "c") & (np.random.default_rng(1).random(2000) < 0.55)
    return analytics.open_study(frame.assign(y=frame["y"].mask(raised, "yes")))


def ask(study, group=None, **fields):
    return analytics.ask(study, {"kind": "rules", **fields}, group, cache=False)


def rules(study, group=None, **fields):
    return ask(study, group, **fields).tables["rules"]


@pytest.mark.parametrize("scale", [5, 300, 200_000])
def test_fishers_p_is_scipys(scale):
    a, b, c, _ = cells = np.random.default_rng(0).poisson(scale * np.array([[1], [2], [1], [2]]), (4, 100))
    distribution = stats.hypergeom(cells.sum(axis=0), a + c, a + b)
    assert np.exp(log_fisher(Fourfold(*cells))) == pytest.approx(distribution.sf(a - 1), rel=1e-6)
    assert np.exp(log_fisher(Fourfold(*cells), lower=True)) == pytest.approx(distribution.cdf(a), rel=1e-6)


def test_the_textbook_table_and_its_intervals():
    frame = pd.DataFrame(
        {"x": np.repeat(list("aabb"), [30, 10, 20, 40]), "y": np.repeat(list("ynyn"), [30, 10, 20, 40])}
    )
    rule = grade_rules(analytics.open_study(frame), [(Condition.parse('x == "a"'), Condition.parse('y == "y"'))]).iloc[
        0
    ]
    assert [rule.confidence, rule.lift, rule.p] == pytest.approx([0.75, 1.5, 4.154e-5], rel=1e-3)
    assert (rule.risk_low, rule.risk_high) == pytest.approx(proportion.proportion_confint(30, 40, method="wilson"))
    for name, method, compare in (("ratio", "log", "ratio"), ("difference", "newcomb", "diff")):
        expected = proportion.confint_proportions_2indep(30, 40, 20, 60, method=method, compare=compare)
        assert (rule[f"{name}_low"], rule[f"{name}_high"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "settings", [{}, {"keep": "all"}, {"correction": "benjamini_yekutieli"}, {"validation": "holdout"}]
)
def test_a_planted_rule_comes_out_on_top(planted, settings):
    best = rules(planted, literals={"y": {"categories": "yes"}}, **settings).iloc[0]
    assert (best.antecedent, best.consequent, best.evidence) == ("x1 is a and x4 is c", "y is yes", "confirmed")


def test_a_planted_rule_about_an_event_is_confirmed(simulated):
    found = rules(simulated, antecedent=["risk_factors", "diet"], consequent="cvd", max_length=2)
    assert found["antecedent"][0] == "smoking risk is yes and cholesterol risk is yes"
    assert found["evidence"][0] == "confirmed"
    assert not found["antecedent"][found["evidence"] == "confirmed"].str.contains("tea|coffee|sugar").any()


def test_shuffled_outcomes_are_rarely_confirmed():
    studies = [analytics.open_study(noise(seed, rows=300, variables=6)) for seed in range(100)]
    assert sum(ask(study, keep="all").facts["confirmed"] > 0 for study in studies) <= 5


def test_corrections_count_the_whole_search_space(planted):
    layered = rules(planted, max_length=2, keep="all", min_confidence=0.5)
    tried = {1: 8 * 3 * 2, 2: 28 * 9 * 2}
    assert layered["p_adjusted"].tolist() == pytest.approx(
        np.minimum(layered["p"] * 2 * layered["length"].map(tried), 1)
    )
    found = rules(planted, max_length=2, keep="all", min_confidence=0.5, correction="benjamini_yekutieli")
    every_p = np.r_[found["p"], np.ones(sum(tried.values()) - len(found))]
    assert found["p_adjusted"].tolist() == pytest.approx(
        multipletests(every_p, method="fdr_by")[1][: len(found)], rel=1e-6
    )


def test_a_condition_that_adds_nothing_is_dropped_and_a_near_copy_folded(planted):
    frame = planted.patients.assign(twin=planted.patients["x1"].where(np.arange(2000) % 50 > 0, "b"))
    found = rules(analytics.open_study(frame), consequent="y", literals={"y": {"categories": "yes"}})
    assert (found["p_weakest"] <= 0.05).all()
    assert not found["antecedent"].str.contains("x1 is a.*twin is a").any()
    pair = found[found["antecedent"].isin(["x1 is a and x4 is c", "x4 is c and twin is a"])]
    assert pair["cover"].tolist() == [1, 1]
    assert found.set_index("antecedent").loc["x4 is c", "cover"] != 1


def test_protective_rules_are_tested_in_their_own_direction(planted):
    best = rules(planted, quantifiers={"less_often": 0.2}).iloc[0]
    assert (best.antecedent, best.consequent, best.evidence) == ("x1 is a and x4 is c", "y is no", "confirmed")
    assert best.p == pytest.approx(stats.fisher_exact([[best.a, best.b], [best.c, best.d]], alternative="less").pvalue)


def test_a_holdout_shows_only_patients_that_the_search_never_saw(planted):
    found, train = rules(planted, max_length=2, validation="holdout", seed=3), half(planted, 3)
    mined = rules(analytics.open_study(planted.patients[train]), max_length=2)
    sides = list(zip(found["antecedent_where"], found["consequent_where"], strict=True))
    assert set(sides) == set(zip(mined["antecedent_where"], mined["consequent_where"], strict=True))
    tested = grade_rules(planted.take(~train), [tuple(map(Condition.parse, each)) for each in sides])
    pd.testing.assert_frame_equal(found[[*"abcd", "p", "p_adjusted"]], tested[[*"abcd", "p", "p_adjusted"]])


def five_times(people):
    people = people.assign(id=np.arange(len(people)) + 1000)
    return pd.concat([people] * 5).sample(frac=1, random_state=0, ignore_index=True)


@pytest.mark.parametrize(
    ("question", "table", "columns"),
    [
        ({"kind": "rules", "keep": "all"}, "rules", ["a", "b", "c", "d"]),
        ({"kind": "rules"}, "rules", ["a", "b", "c", "d"]),
        ({"kind": "rule_contrast", "first": 'x1 == "a"'}, "contrasts", ["a_first", "b_second"]),
    ],
)
def test_copies_of_a_person_count_as_rows_but_add_no_evidence(planted, question, table, columns):
    people, question = planted.patients.head(400), {**question, "consequent": "y", "max_length": 2}
    once, copied = (
        analytics.ask(analytics.open_study(each), question, cache=False)
        .tables[table]
        .set_index(["antecedent", "consequent"])
        for each in (people, five_times(people))
    )
    assert set(copied.index[copied["evidence"] == "confirmed"]) == set(once.index[once["evidence"] == "confirmed"])
    assert copied["evidence"].is_monotonic_increasing
    estimates = once.filter(regex="^(p$|p_|risk|ratio|difference)")
    np.testing.assert_allclose(copied.loc[once.index, estimates.columns], estimates)
    np.testing.assert_array_equal(copied.loc[once.index, columns], 5 * once[columns])


def test_a_rule_is_tested_on_each_persons_first_row(planted):
    frame = planted.patients.assign(id=np.arange(2000) // 4 + 1000)
    study, first = analytics.open_study(frame), frame.drop_duplicates("id")
    (d, c), (b, a) = pd.crosstab((first["x1"] == "a") & (first["x4"] == "c"), first["y"]).to_numpy()
    low, high = proportion.proportion_confint(a, a + b, method="wilson")
    expected = [stats.fisher_exact([[a, b], [c, d]], alternative="greater").pvalue, a / (a + b), low, high]
    question = {"kind": "rule", "antecedent": 'x1 == "a" and x4 == "c"', "consequent": 'y == "yes"'}
    one, searched = analytics.ask(study, question).tables, ask(study, consequent="y", max_length=2).tables
    for table in (one["rules"], searched["rules"]):
        assert table.loc[0, ["p", "risk", "risk_low", "risk_high"]].tolist() == pytest.approx(expected, rel=1e-6, abs=0)
        assert table.loc[0, list("abcd")].sum() == 2000
    assert one["odds"]["odds_ratio"][0] == pytest.approx(a * d / (b * c))
    assert searched["quotable"]["Cases / n"][0] == f"{a} / {a + b}"


def test_permutations_of_repeated_rows_pass_no_noise():
    found = rules(analytics.open_study(five_times(noise(0, rows=300))), consequent="y", max_length=2, permutations=39)
    assert len(found) and found["p_permutation"].min() > 0.05


@pytest.mark.parametrize("seed", range(5))
def test_a_holdout_of_repeated_rows_confirms_no_noise(seed):
    """Each person has five equal rows. Split by row, or counted five times, a chance rule would pass."""
    table = five_times(noise(seed, rows=300))
    study = analytics.open_study(table)
    assert table.assign(searched=half(study, 0)).groupby("id")["searched"].nunique().max() == 1
    found = rules(study, consequent="y", max_length=2, validation="holdout")
    assert (found[list("abcd")].sum(axis=1) == 150).all()
    assert set(found["evidence"]) == {"exploratory"}


def test_one_rule_can_be_examined_on_the_held_out_half(simulated):
    search = {"antecedent": "risk_factors", "consequent": "cvd", "validation": "holdout", "seed": 4}
    listed = rules(simulated, "RG", **search).iloc[0]
    question = {"kind": "rule", "antecedent": listed["antecedent_where"], "consequent": "cvd", "holdout_seed": 4}
    tables = analytics.ask(simulated, question, "RG", cache=False).tables
    figures = [*"abcd", "risk", "ratio", "ratio_low", "p"]
    assert tables["rules"].iloc[0][figures].tolist() == pytest.approx(listed[figures].tolist())
    assert tables["groups"].set_index("group").loc["RG", figures].tolist() == pytest.approx(listed[figures].tolist())


def test_a_strong_but_rare_condition_is_named_when_the_support_hides_it():
    frame = noise(0, rows=2000, variables=2).assign(drug=np.where(np.arange(2000) < 12, "yes", "no"))
    study = analytics.open_study(frame.assign(y=frame["y"].mask(frame["drug"] == "yes", "yes")))
    search = {"consequent": "y", "literals": {"y": {"categories": "yes"}}}
    assert any("Too rare" in note.text and "drug" in note.text for note in ask(study, **search).notes)
    lowered = ask(study, **search, min_support=0.005)
    assert "drug" in lowered.tables["rules"]["antecedent"][0]
    assert not any("Too rare" in note.text for note in lowered.notes)


def test_the_table_for_a_paper_has_the_confirmed_rules_with_their_intervals(planted):
    table = ask(planted, consequent="y", max_length=2).tables["quotable"]
    frame = planted.patients
    ill = frame["y"][(frame["x1"] == "a") & (frame["x4"] == "c")] == "yes"
    low, high = proportion.proportion_confint(ill.sum(), len(ill), method="wilson")
    expected = [f"{ill.sum()} / {len(ill)}", f"{ill.mean():.1%} ({low:.1%} to {high:.1%})"]
    assert table.loc[0, ["Cases / n", "Risk (95% CI)"]].tolist() == expected
    assert "quotable" not in ask(analytics.open_study(noise(1)), consequent="y").tables


def test_one_rule_says_why_patients_are_left_out(real_data):
    frame = pd.read_csv(real_data / "framingham.csv").query("PERIOD == 1")
    question = {"kind": "rule", "antecedent": "BMI >= 30", "consequent": "cvd"}
    said = analytics.ask(analytics.open_study(real_data / "framingham.csv"), question).facts["left_out"]
    assert f"{((frame['CVD'] == 1) & (frame['TIMECVD'] == 0)).sum()} had the event before follow-up began" in said


def test_permutations_and_splits_tell_the_planted_rule_from_noise(planted):
    found = rules(planted, max_length=2, permutations=39, validation="repeated", min_confidence=0.5)
    assert found.iloc[0][["p_permutation", "splits_survived"]].tolist() == [1 / 40, 10]
    chance = rules(
        analytics.open_study(noise(5)), max_length=2, permutations=39, validation="repeated", min_confidence=0.3
    )
    assert chance["p_permutation"].min() > 0.05
    assert chance["splits_survived"].min() < 10


@pytest.mark.filterwarnings("ignore::RuntimeWarning:statsmodels")
@pytest.mark.parametrize(("extra", "start"), [([], 0), (["mean(systolic, 3)"], 3)])
def test_risks_of_an_event_are_cumulative_incidence(simulated, extra, start):
    found = rules(simulated, antecedent=["cholesterol", *extra], consequent="cvd", horizon=12, max_length=1)
    rule = found[found["antecedent_where"] == "cholesterol >= 260"].iloc[0]
    event, cholesterol = simulated.events["cvd"], simulated.patients["cholesterol"].to_numpy()
    followed = (event.time > start) & ~np.isnan(cholesterol)
    years, status, high = event.time[followed] - start, event.status[followed], cholesterol[followed] >= 260
    for risk, members in ((rule.risk, high), (rule.risk_without, ~high)):
        curve = CumIncidenceRight(years[members], status[members])
        assert risk == pytest.approx(curve.cinc[0][curve.times <= 12][-1])
    cases = (status == 1) & (years <= 12)
    assert rule.a == (cases & high).sum()
    assert rule.confidence > rule.risk
    chi_square = survdiff(np.minimum(years, 12), cases, high)[0]
    assert np.log(rule.p_logrank) == pytest.approx(stats.norm.logsf(np.sqrt(chi_square)))
    assert rule.p_adjusted == pytest.approx(max(rule.p, rule.p_logrank) * (3 + 3 * len(extra)), rel=1e-6, abs=0)


def test_twenty_year_risk_in_the_normal_group_is_not_inflated(stulong):
    question = {"kind": "rule", "antecedent": "age >= 0", "consequent": "cvd", "horizon": 20}
    rule = analytics.ask(stulong, question, "NG", cache=False).tables["rules"].iloc[0]
    assert rule.confidence > 0.28
    assert rule.risk == pytest.approx(0.15, abs=0.01)
