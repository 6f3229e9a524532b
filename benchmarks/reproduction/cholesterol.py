"""Serrano's errors in predicting cholesterol, beside the error of guessing the mean."""

from analytics import Study
from analytics.models.names import BASELINE
from analytics.models.settings import PUBLISHED_FOR_NUMBERS
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.shared import SERRANO, cross_validate
from benchmarks.reproduction.verdicts import is_near, of_prediction

ERRORS = {"NG": 24, "RG": 40, "PG": 50}


def section(study: Study) -> Section:
    question = {"target": "cholesterol", "predictors": ["social"], "learners": PUBLISHED_FOR_NUMBERS}
    overall = cross_validate(study, {"kind": "classifiers_by_group", **question}).tables["overall"]
    findings = []
    for group, published in ERRORS.items():
        learners = overall[(overall["group"] == group) & (overall["learner"] != BASELINE)]
        errors, men = learners["mae"], learners["patients"].max()
        ours = (
            f"best learner {errors.min():.1f}, their mean {errors.mean():.1f}; "
            f"guessing {learners['mae_chance'].mean():.1f}; {men} men"
        )
        verdict = of_prediction(men, learners["beats_guessing"].any(), is_near(errors.mean(), published))
        findings.append(Finding(f"Cholesterol error in {group}", f"about {published}", ours, verdict))
    method = (
        f"Mean absolute errors in mg/dL, published by {SERRANO}. Ours predict from the social factors, and guessing "
        "gives each man the mean of the training folds. NG's error is low because its cholesterol is below 260 by "
        "definition."
    )
    return Section("The error in cholesterol", method, findings)
