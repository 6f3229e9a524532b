"""What a user may ask, and what happens to a question that is wrong."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import analytics
from analytics import NotEnoughData, UserError
from analytics.questions import as_question
from analytics.rules.sentences import rule_patients


def ask(study, kind="rules", group=None, **fields):
    return analytics.ask(study, {"kind": kind, **fields}, group, cache=False)


def variables_used(answer):
    return {
        name
        for text in answer.tables["rules"]["antecedent_where"]
        for name in analytics.Condition.parse(text).variables
    }


@pytest.fixture(scope="module")
def trial():
    """Treatment helps only the smokers."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.choice(["no", "yes"], 3000) for name in ("treated", "smokes", "tall")})
    frame["years"] = random.normal(55, 8, 3000)
    risk = 0.1 + 0.25 * ((frame["smokes"] == "yes") & (frame["treated"] == "no")) + 0.1 * (frame["years"] > 55)
    return analytics.open_study(frame.assign(ill=np.where(random.random(3000) < risk, "yes", "no")))


def test_seven_of_twenty_five_meets_a_support_and_a_confidence_of_028():
    study = analytics.open_study(pd.DataFrame({"x": ["a"] * 25, "y": ["yes"] * 7 + ["no"] * 18}))
    for threshold, kept in ((0.28, [7, 18]), (0.2800001, [18])):
        for field in ("min_support", "min_confidence"):
            assert sorted(ask(study, keep="all", **{field: threshold}).tables["rules"]["a"]) == kept


def test_numbers_are_cut_clinically_or_at_quantiles_or_as_told(simulated):
    def cuts(**fields):
        table = ask(simulated, antecedent=["systolic", "height"], **fields).tables["cuts"]
        return table.groupby("variable")["cut"].agg(list).to_dict()

    thirds = simulated.patients["height"].quantile([1 / 3, 2 / 3]).tolist()
    assert cuts() == {"systolic": [140, 160], "height": pytest.approx(thirds, abs=1)}
    assert cuts(cuts={"height": [180]}, **{"cuts.systolic": "150, 130"}) == {"systolic": [130, 150], "height": [180]}


def test_what_gives_the_consequent_away_stays_out(simulated):
    fields = {"antecedent": ["age", "systolic", "visit_count"], "consequent": "hypertension_risk", "keep": "all"}
    answer = ask(simulated, **fields)
    assert variables_used(answer) == {"age"}
    assert any("systolic pressure and number of visits" in note.text for note in answer.notes)
    assert variables_used(ask(simulated, allow_leaks=True, **fields)) == {"age", "systolic", "visit_count"}


def test_related_variables_never_share_a_rule(simulated):
    fields = {"antecedent": "pressure", "keep": "all"}
    assert ask(simulated, **fields).tables["rules"]["length"].max() == 2
    assert ask(simulated, one_per_related=True, **fields).tables["rules"]["length"].max() == 1


def test_a_cut_list_keeps_the_best_and_says_so(simulated):
    fields = {"antecedent": ["social", "drinking"], "consequent": "work_activity", "keep": "all"}
    whole, cut = ask(simulated, **fields), ask(simulated, max_rules=20, **fields)
    assert np.log(cut.tables["rules"]["p"]).tolist() == pytest.approx(np.log(whole.tables["rules"]["p"][:20]).tolist())
    assert f"best 20 of {len(whole.tables['rules']):,} rules" in cut.notes[0].text


@pytest.mark.parametrize(
    ("kind", "fields", "named"),
    [
        ("rules", {"min_support": 0.9}, "minimum support of 90%"),
        ("rules", {"min_confidence": 0.99}, "minimum confidence of 99%"),
        ("rules", {"quantifiers": {"support": 0.1, "more_often": 9}}, "above average"),
        ("rules", {"antecedent": "tall"}, "earning its place"),
        ("rule_contrast", {"min_difference": 0.9}, "min_difference"),
        ("rule_contrast", {"min_ratio": 90}, "min_ratio"),
    ],
)
def test_an_empty_result_names_its_threshold(trial, kind, fields, named):
    answer = ask(trial, kind, **fields)
    assert next(iter(answer.tables.values())).empty
    assert named in answer.headline


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"min_suport": 0.1}, "Did you mean “min_support”"),
        ({"antecedent": "agee"}, "Did you mean “age”"),
        ({"quantifiers": {"fischer": 0.05}}, "Did you mean “fisher”"),
        ({"quantifiers": {"confidence": 70}}, "between 0 and 1"),
        ({"quantifiers": {"patients": -1}}, "0 or more"),
        ({"literals": {"smoking": {"categories": "nevr"}}}, "Did you mean “never”"),
        ({"literals": {"smoking": {"coeficient": "cut"}}}, "coeficient"),
        ({"cuts": {"smoking": [1]}}, "holds categories"),
        ({"cuts": {"age": "young"}}, "cuts.age"),
        ({"antecedent": "visit_count"}, "give the consequent away"),
        ({"max_length": 8}, r"would try [\d,]+ rules.*Shorten the rules"),
        ({"permutations": 9999}, "9,999 permutations"),
        ({"horizon": 60}, "shorter horizon"),
        ({"parts": {"one": {"variables": "age"}, "two": {"variables": "social"}}}, "two parts"),
        ({"kind": "rule", "antecedent": "agee > 3"}, "Did you mean “age”"),
        ({"kind": "rule", "antecedent": "age > 300"}, "Nobody"),
        ({"kind": "rule", "antecedent": "age > 3", "consequent": "cvdd"}, "Did you mean “cvd”"),
        ({"kind": "rule_contrast", "first": "RG", "second": "RGI"}, "don't overlap"),
        ({"kind": "rule_contrast", "first": "XG"}, "no group called"),
    ],
)
def test_a_mistake_gets_a_sentence(simulated, fields, message):
    with pytest.raises(UserError, match=message):
        ask(simulated, **fields)


@pytest.mark.parametrize(
    "fields", [{"kind": "rules"}, {"kind": "rule", "antecedent": "age > 40"}, {"kind": "rule_contrast"}]
)
@pytest.mark.parametrize("where", ["age > 49 and bmi > 31", "not known(bmi)", "cholesterol > 390"])
def test_a_tiny_subgroup_gets_an_answer_or_a_sentence(simulated, fields, where):
    try:
        said = analytics.ask(simulated, fields, where=where, cache=False).headline
    except NotEnoughData as error:
        said = str(error)
    assert said.endswith(".")
    assert " nan" not in said


def test_one_rule_from_every_side(simulated):
    text = 'smoking_risk == "yes" and (cholesterol >= 260 or triglycerides >= 200)'
    answer = ask(simulated, "rule", "RG", antecedent=text, covariates=["age", "education"])
    rule = answer.tables["rules"].iloc[0]
    assert rule.evidence == "exploratory"
    assert (
        ask(simulated, "rule", antecedent="cholesterol >= 260", prespecified=True).tables["rules"].evidence[0]
        == "confirmed"
    )
    assert answer.tables["conditions"]["p"].max() == pytest.approx(rule.p_weakest)
    assert answer.tables["groups"].set_index("group").loc["RG", "risk"] == rule.risk
    curve = answer.tables["curves"].query("set == 'Meet the “if”' and years <= 10")
    assert curve["risk"].iloc[-1] == pytest.approx(rule.risk)
    chosen = analytics.ask(simulated, {"kind": "summary"}, "RG", where=rule_patients(rule), cache=False)
    assert chosen.provenance.patients == rule.a + rule.b
    assert as_question(answer.provenance.question).fields() == answer.provenance.question


def test_a_rule_that_points_the_other_way_says_so(trial):
    assert "say nothing of this lower one" in ask(trial, "rule", antecedent='treated == "yes"').headline
    assert "p < 0.001" in ask(trial, "rule", antecedent='treated == "yes"', lower=True).headline


def test_the_adjusted_odds_ratio_is_logistic_regressions(trial):
    odds = ask(trial, "rule", antecedent='smokes == "yes"', covariates=["years", "treated"]).tables["odds"]
    frame = trial.patients.assign(case=(trial.patients["ill"] == "yes").astype(int))
    for row, formula in zip(odds.itertuples(), ("case ~ smokes", "case ~ smokes + years + treated"), strict=True):
        fit = smf.logit(formula, frame).fit(disp=False)
        expected = np.exp([fit.params["smokes[T.yes]"], *fit.conf_int().loc["smokes[T.yes]"]])
        assert [row.odds_ratio, row.low, row.high] == pytest.approx(expected, rel=1e-4)
    itself = ask(trial, "rule", antecedent='smokes == "yes"', covariates="smokes").tables["odds"]
    assert np.isnan(itself["odds_ratio"][1])


def test_a_contrast_finds_whom_the_treatment_helps(trial):
    found = ask(trial, "rule_contrast", first='treated == "no"', literals={"ill": {"categories": "yes"}}).tables[
        "contrasts"
    ]
    best, smokers = found.iloc[0], trial.patients.query("smokes == 'yes'")
    counts = pd.crosstab(smokers["treated"], smokers["ill"])[["yes", "no"]].to_numpy()
    assert (best.antecedent, best.evidence) == ("smokes is yes", "confirmed")
    assert [[best.a_first, best.b_first], [best.a_second, best.b_second]] == counts.tolist()
    assert best.p == pytest.approx(2 * stats.fisher_exact(counts, alternative="greater").pvalue, rel=1e-6, abs=0)
    assert best.p_interaction < 0.001
    assert not found["antecedent"][found["evidence"] == "confirmed"].str.contains("smokes is no").any()


def test_arms_with_the_same_risk_show_no_confirmed_difference(simulated):
    answer = ask(simulated, "rule_contrast", first="RGI", second="RGC")
    assert answer.facts["kept"] > 100
    assert answer.facts["confirmed"] == 0


def test_a_contrast_with_the_rest_counts_everyone_else(simulated):
    question = {"kind": "rule_contrast", "first": "age >= 48", "second": "the rest", "antecedent": "smoking"}
    answer = analytics.ask(simulated, question)
    assert any(f"the rest ({simulated.count((simulated.patients['age'] < 48).sum())})" in n.text for n in answer.notes)


def test_a_table_of_numbers_has_a_contrast_to_open_on():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": np.arange(200.0) % 100, "y": random.random(200), "ill": random.choice(["no", "yes"], 200)}
    )
    notes = analytics.ask(analytics.open_study(table), {"kind": "rule_contrast"}).notes
    assert any("(100 patients) and the rest (100 patients)" in note.text for note in notes)


def test_a_table_with_only_fine_categories_is_still_searched():
    codes = [f"c{i}" for i in range(60)] * 30
    table = pd.DataFrame({"code": codes, "outcome": ["yes" if code == "c7" else "no" for code in codes]})
    best = analytics.ask(analytics.open_study(table), {"kind": "rules"}).tables["rules"].iloc[0]
    assert (best["a"], best["b"], best["c"]) == (30, 0, 0)
