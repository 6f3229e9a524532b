"""A methods paragraph is quoted in papers, so it must follow the settings that change the numbers."""

import pytest

from analytics.questions import as_question, with_recipes

SLOPE = "gradient(systolic, 5)"


@pytest.mark.parametrize(
    ("fields", "said", "unsaid"),
    [
        ({"kind": "rules"}, "Values are those at entry.", "Wilson"),
        ({"kind": "rules", "antecedent": ["age", SLOPE]}, "except for systolic pressure slope", "after entry"),
        ({"kind": "rules", "antecedent": SLOPE}, "10 years after year 5", "at entry"),
        ({"kind": "rules", "parts.fat.variables": "lipids"}, "from cholesterol and triglycerides", "all variables"),
        ({"kind": "rules", "antecedent": ["age", "follow_up"]}, "from age,", "number of visits"),
        ({"kind": "rules", "consequent": "within(cvd, 5)"}, "incidence 5 years after entry", "10 years"),
        ({"kind": "rules", "consequent": "alcohol"}, "Wilson", "log-rank"),
        ({"kind": "rules", "quantifiers.less_often": 0.2}, "rarer", "commoner"),
        ({"kind": "rules", "allow_leaks": True}, "all variables", "give it away"),
        ({"kind": "rule", "antecedent": "age >= 48"}, "log(−log)", "Wilson"),
        ({"kind": "rule_contrast", "min_ratio": 2}, "a ratio of 2", "group's higher"),
        ({"kind": "discovery"}, "log-rank", "Welch"),
        ({"kind": "ordinal_rules", "horizon": 8}, "within 8 years of year 5", "of entry"),
        ({"kind": "cox", "covariates": ["age", "bmi"]}, "were age and BMI", "key variables"),
    ],
)
def test_methods_follow_the_question(simulated, fields, said, unsaid):
    question = as_question(fields)
    methods = question.methods(with_recipes(simulated, question))
    assert said in methods
    assert unsaid not in methods
